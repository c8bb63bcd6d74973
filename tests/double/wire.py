"""Discord's ids, numbers and encodings."""

import itertools
import json
import re
import time
from enum import IntEnum, IntFlag

from aiohttp import web

EPOCH_MS = 1_420_070_400_000
EPHEMERAL, LOADING = 64, 128
LONG_AGO = "2020-01-01T00:00:00+00:00"


class Permission(IntFlag):
    ADMINISTRATOR = 1 << 3
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    EMBED_LINKS = 1 << 14
    ATTACH_FILES = 1 << 15
    SEND_MESSAGES_IN_THREADS = 1 << 38


ORDINARY = Permission(sum(Permission) - Permission.ADMINISTRATOR)


class Kind(IntEnum):
    COMMAND = 2
    COMPONENT = 3
    AUTOCOMPLETE = 4
    SUBMIT = 5


class Callback(IntEnum):
    MESSAGE = 4
    THINKING = 5
    SILENT = 6
    UPDATE = 7
    CHOICES = 8
    MODAL = 9


class Component(IntEnum):
    ROW = 1
    BUTTON = 2
    SELECT = 3
    TEXT_INPUT = 4
    USER_SELECT = 5
    CHANNEL_SELECT = 8
    LABEL = 18


class Option(IntEnum):
    SUBCOMMAND = 1
    GROUP = 2
    STRING = 3
    INTEGER = 4
    BOOLEAN = 5
    USER = 6
    CHANNEL = 7
    ROLE = 8
    ATTACHMENT = 11


def _snowflakes():
    last = 0
    while True:
        last = max(last + 1, (time.time_ns() // 1_000_000 - EPOCH_MS) << 22)
        yield last


snowflake = _snowflakes().__next__

# The same in every run, as one application's id is. Servers count up in the bits that choose a shard.
APPLICATION_ID = 900_000_000_000_000_001


def guild_ids():
    return itertools.count(200_000_000_000 << 22, 1 << 22)


def user_payload(user_id, name, bot=False):
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None, "bot": bot}


BOT_USER = user_payload(APPLICATION_ID, "Blackjack", bot=True)


def respond(body, status=200, headers=None):
    # Not `json_response`: discord.py leaves a body as text if its type names a charset.
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers, content_type="application/json")


def split_multipart(raw, content_type):
    """The JSON text and the uploads, as {index: (name, data)}. Split by hand, to keep benchmarks cheap."""
    boundary = content_type.partition("boundary=")[2].strip('"').encode()
    text, uploads = b"", {}
    for part in raw.split(b"--" + boundary)[1:-1]:
        head, _, data = part[:-2].partition(b"\r\n\r\n")
        if upload := re.search(r'name="files\[(\d+)\]"; filename="(.*)"', head.decode()):
            uploads[int(upload[1])] = (upload[2], data)
        elif b'name="payload_json"' in head:
            text = data
    return text, uploads
