"""Reading another bot's balances from CSV or JSON, however the file was saved."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from bot.casino.amounts import CEILING, read_chips
from bot.casino.settings import read_id
from engine import BlackjackError, ParseError
from engine.text import csv_rows, quote

MOST_MEMBERS = 2_000_000

_RICHEST = 10 * CEILING  # A payout can pass the ceiling, and an export must read back.
_MOST_IN_ALL = 10**18

# The likeliest name first, in lower case and letters only.
_IDS = ("userid", "discordid", "memberid", "discorduserid", "uid", "id", "user", "member")
_CHIPS = ("chips", "total", "balance", "bal", "coins", "money", "credits", "points", "amount", "currency")
_PARTS = ("cash", "wallet", "bank")
_NO_COLUMNS = "needs a member's id and chips, under names such as user_id and chips (or balance, total, cash)."

_Entry = tuple[str, str, list[str]]
"""Where it is in the file, the id, and the amounts to add up."""


def read_balances(text: str) -> dict[int, int]:
    """Each member's chips. The first entry that is in doubt is refused, with its place."""
    is_json = re.match(r'\s*(\{|\[\s*[{\]\["0-9])', text)
    balances: dict[int, int] = {}
    for where, id_text, amounts in _json_entries(text) if is_json else _csv_entries(text):
        try:
            user_id = _read_user(id_text)
            if user_id in balances:
                raise ParseError(f"{user_id} is there twice. Keep one of them.")
            balances[user_id] = _read_sum(amounts)
        except BlackjackError as error:
            raise ParseError(f"{where}: {error} Nothing was imported.") from None
        if len(balances) > MOST_MEMBERS:
            raise ParseError(f"The file has over {MOST_MEMBERS:,} members. Split it, and import each part.")
    if not balances:
        raise ParseError("The file has no members in it. Check that it is the right one.")
    if sum(balances.values()) > _MOST_IN_ALL:
        raise ParseError(f"The balances add up to over {_MOST_IN_ALL:,} chips. Scale them down.")
    # A spreadsheet may also keep 15 digits and write zeros for the rest. One real id in a thousand looks like that.
    if len(balances) >= 3 and all(re.fullmatch(r"\d{8,14}[1-9]0{2,}", str(user_id)) for user_id in balances):
        raise ParseError("A spreadsheet has rounded every id to 15 digits. Export again, with that column as text.")
    return balances


def _read_user(text: str) -> int:
    user_id = read_id(text.strip("='\"<@!> "))  # Also as a mention, or guarded from a spreadsheet.
    if user_id is None and re.fullmatch(r"[\d.,]+e\+?\d+|[\d,]+[.,]\d+", text, re.IGNORECASE):
        raise ParseError(f"A spreadsheet has ruined the id {quote(text)}. Export again, with that column as text.")
    if user_id is None:
        raise ParseError(f"{quote(text)} is not a Discord id. Use the number from Copy User ID.")
    return user_id


def _read_sum(amounts: list[str]) -> int:
    if len(amounts) == 1:
        return read_chips(amounts[0], _RICHEST)
    # Cash may be in debt to the bank.
    signed = (-read_chips(amount[1:]) if amount.startswith("-") else read_chips(amount or "0") for amount in amounts)
    return read_chips(str(sum(signed)))


def _columns(names: list[str]) -> tuple[int, list[int]] | None:
    """Where the id is, and where the amounts."""
    plain = [re.sub(r"[^a-z0-9]", "", name.lower()) for name in names]
    ids = [plain.index(name) for name in _IDS if name in plain]
    whole = [plain.index(name) for name in _CHIPS if name in plain][:1]
    if whole and "bank" in plain and plain[whole[0]] not in ("chips", "total"):  # A balance beside a bank's.
        whole.append(plain.index("bank"))
    amounts = whole or [plain.index(name) for name in _PARTS if name in plain]
    if not (ids and amounts):
        return None
    for column in (ids[0], *amounts):
        if plain.count(plain[column]) > 1:
            raise ParseError(f"Two columns are named {quote(names[column])}. Remove one.")
    return ids[0], amounts


def _csv_entries(text: str) -> Iterator[_Entry]:
    rows = csv_rows(text, lambda cells: _columns(cells) is not None)
    _, header = next(rows, (0, []))
    columns = _columns(header)
    if columns is None:
        raise ParseError(f"The file has no header row. It {_NO_COLUMNS}")
    id_column, amount_columns = columns
    named = max(column for column, name in enumerate(header) if name) + 1
    for line, cells in rows:
        if cells == header:  # Two exports joined.
            continue
        if any(cells[named:]):
            raise ParseError(f"Line {line} has more cells than the header. Put quotes around a number like 1,234.")
        cells += [""] * (named - len(cells))
        yield f"Line {line}", cells[id_column], [cells[column] for column in amount_columns]


def _json_entries(text: str) -> Iterator[_Entry]:
    known: dict[tuple[str, ...], tuple[int, list[int]] | None] = {}
    for number, member in enumerate(chain.from_iterable(map(_members, _json_values(text))), start=1):
        names = tuple(name for name, _ in member) if isinstance(member, tuple) else ()
        if names not in known:
            known[names] = _columns(list(names))
        if not (columns := known[names]):
            raise ParseError(f"Entry {number} {_NO_COLUMNS}")
        cells = [str(value).strip() if value is not None else "" for _, value in member]
        yield f"Entry {number}", cells[columns[0]], [cells[column] for column in columns[1]]


def _json_values(text: str) -> Iterator[Any]:
    """One value, or one after another. An object is a tuple of pairs, so that no repeated key is lost."""
    decoder = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str)
    start, gap = 0, re.compile(r"[\s\ufeff]*")
    while (start := gap.match(text, start).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, start = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise ParseError(f"Line {error.lineno} is not JSON ({error.msg}). Export the file again.") from None
        except RecursionError:
            raise ParseError("The JSON is nested too deeply. Check that it is the right file.") from None
        yield value


def _members(value: Any, depth: int = 0) -> list[Any]:
    """From a list of members, an object by id, one member, or an object that wraps any of these."""
    if isinstance(value, list):
        return value
    if not value or _columns([name for name, _ in value] if isinstance(value, tuple) else []):
        return [value] if value else []
    if not isinstance(value, tuple):
        return [value]
    if value[0][0][:1].isdigit():
        return [
            (("user_id", key), *(about if isinstance(about, tuple) else [("chips", about)])) for key, about in value
        ]
    wrapped = [inner for _, inner in value if isinstance(inner, list | tuple)]
    return _members(wrapped[0], depth + 1) if len(wrapped) == 1 and depth < 2 else [value]
