"""Request bodies against Discord's OpenAPI description, where DISCORD_OPENAPI names a copy."""

import json
import os
from functools import cache
from pathlib import Path

from .refusals import invalid
from .wire import Callback

SPEC = os.environ.get("DISCORD_OPENAPI")
MEASURED_ELSEWHERE = {"content", "title", "description", "name", "value", "text", "label", "custom_id"}
_allowed = set()

CALLBACKS = {
    Callback.MESSAGE: "CreateMessageInteractionCallbackRequest",
    Callback.THINKING: "CreateMessageInteractionCallbackRequest",
    Callback.SILENT: "UpdateMessageInteractionCallbackRequest",
    Callback.UPDATE: "UpdateMessageInteractionCallbackRequest",
    Callback.CHOICES: "ApplicationCommandAutocompleteCallbackRequest",
    Callback.MODAL: "ModalInteractionCallbackRequest",
}


@cache
def schemas():
    return json.loads(Path(SPEC).read_bytes())["components"]["schemas"]


@cache
def validator(name):
    from jsonschema import Draft202012Validator

    return Draft202012Validator(inlined(schemas()[name]))


def inlined(node):
    """Follow each reference once, instead of on every request."""
    if isinstance(node, list):
        return [inlined(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return inlined(schemas()[node["$ref"].rpartition("/")[2]])
    return {key: inlined(value) for key, value in node.items()}


def with_text_ids(message):
    """discord.py sends the ids of attachments, mentions and recipients as numbers; the description wants text."""
    message = dict(message)
    if recipient_id := message.get("recipient_id"):
        message["recipient_id"] = str(recipient_id)
    if attachments := message.get("attachments"):
        message["attachments"] = [item | {"id": str(item.get("id"))} for item in attachments]
    if allowed := message.get("allowed_mentions"):
        ids = {kind: list(map(str, allowed[kind])) for kind in ("users", "roles") if allowed.get(kind)}
        message["allowed_mentions"] = allowed | ids
    if data := message.get("data"):
        message["data"] = with_text_ids(data)
    return message


def shape(node, key=None):
    """Return the JSON without its words and ids. limits.py checks the lengths of those texts in every request."""
    if isinstance(node, list):
        return [shape(item) for item in node]
    if isinstance(node, dict):
        return {key: shape(value, key) for key, value in node.items()}
    return "text" * bool(node) if key in MEASURED_ELSEWHERE and isinstance(node, str) else node


def check(name, body):
    """Refuse a body that the description does not allow. That is slow, so a message's shape is checked once."""
    from jsonschema.exceptions import best_match

    seen_as = name, json.dumps(body if "Command" in name else shape(body))
    if seen_as in _allowed:
        return
    if error := best_match(validator(name).iter_errors(with_text_ids(body))):
        raise invalid(f"{name} at {error.json_path}: {error.message[:300]}")
    _allowed.add(seen_as)
