"""Reading another bot's balances from CSV or JSON, however the file was saved."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any, TextIO

from bot.casino.amounts import CEILING, read_chips
from bot.casino.settings import read_id
from bot.cli.long_json import LONGEST, LongList, LongObject, json_values
from engine import BlackjackError, ParseError
from engine.text import csv_rows, quote

MOST_MEMBERS = 2_000_000

_RICHEST = 10 * CEILING  # A payout can pass the ceiling, and an export must read back.
_MOST_IN_ALL = 10**18
_MOST_WRAPPER_TEXT = 10_000  # In the names of an object that wraps the members.

# The likeliest name first, in lower case and letters only.
_IDS = ("userid", "discordid", "memberid", "discorduserid", "uid", "id", "user", "member")
_CHIPS = ("chips", "total", "balance", "bal", "coins", "money", "credits", "points", "amount", "currency")
_PARTS = ("cash", "wallet", "bank")
_NO_COLUMNS = "needs a member's id and chips, under names such as user_id and chips (or balance, total, cash)."

_Entry = tuple[str, str, list[str]]
"""Where it is in the file, the id, and the amounts to add up."""


def read_balances(file: TextIO) -> dict[int, int]:
    """Each member's chips. The first entry that is in doubt is refused, with its place."""
    is_json = re.match(r'\s*(\{|\[\s*[{\]\["0-9])', file.read(LONGEST))
    file.seek(0)
    balances: dict[int, int] = {}
    for where, id_text, amounts in _json_entries(file) if is_json else _csv_entries(file):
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


@lru_cache(maxsize=16)  # Most entries have the same names.
def _columns(names: tuple[str, ...]) -> tuple[int, list[int]] | None:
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


def _csv_entries(file: TextIO) -> Iterator[_Entry]:
    rows = csv_rows(file, lambda cells: _columns(tuple(cells)) is not None)
    _, header = next(rows, (0, []))
    columns = _columns(tuple(header))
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


def _json_entries(file: TextIO) -> Iterator[_Entry]:
    number = 0
    for count, value in enumerate(json_values(file)):
        if count > 2 * MOST_MEMBERS:  # Or a file of nothing but {} would take minutes.
            raise ParseError(f"The file has over {MOST_MEMBERS:,} empty entries. Check that it is the right one.")
        for member in _members(value, number + 1):
            number += 1
            if isinstance(member, LongObject):
                raise _too_long(number)
            if not (columns := _columns(_names(member))):
                raise ParseError(f"Entry {number} {_NO_COLUMNS}")
            cells = [str(value).strip() if value is not None else "" for _, value in member]
            yield f"Entry {number}", cells[columns[0]], [cells[column] for column in columns[1]]


def _names(value: Any) -> tuple[str, ...]:
    return tuple([name for name, _ in value]) if isinstance(value, tuple) else ()


def _members(value: Any, number: int, depth: int = 0) -> Iterable[Any]:
    """From a list of members, an object by id, one member, or an object that wraps any of these.

    `number` is that of the first, for a refusal to name.
    """
    if isinstance(value, list):
        return value
    if isinstance(value, LongList):
        return value.items
    if isinstance(value, LongObject):
        return _long_members(value, number, depth)
    if not value:
        return []
    if not isinstance(value, tuple) or _columns(_names(value)):
        return [value]
    if value[0][0][:1].isdigit():
        return _by_id(value)
    wrapped = [inner for _, inner in value if isinstance(inner, list | tuple)]
    return _members(wrapped[0], number, depth + 1) if len(wrapped) == 1 and depth < 2 else [value]


def _long_members(value: LongObject, number: int, depth: int) -> Iterator[Any]:
    """The same, for an object that goes by once: what it wraps is read before it is known to wrap nothing else."""
    names: tuple[str, ...] = ()
    size = wrapped = 0
    for name, inner in value.pairs:
        if not names and name[:1].isdigit():
            yield from _by_id(chain([(name, inner)], value.pairs))
            return
        names += (name,)
        size += len(name) + 1
        if size > _MOST_WRAPPER_TEXT:
            raise ParseError(f"Entry {number} {_NO_COLUMNS}")
        if isinstance(inner, list | tuple | LongList | LongObject):
            wrapped += 1
            if wrapped > 1 or depth >= 2 or _columns(names):
                break
            yield from _members(inner, number, depth + 1)
    if _columns(names):
        raise _too_long(number)
    if names and (wrapped != 1 or depth >= 2):
        raise ParseError(f"Entry {number} {_NO_COLUMNS}")


def _by_id(pairs: Iterable[tuple[str, Any]]) -> Iterator[Any]:
    for key, about in pairs:
        if isinstance(about, LongList | LongObject):
            yield about
        else:
            yield ("user_id", key), *(about if isinstance(about, tuple) else [("chips", about)])


def _too_long(number: int) -> ParseError:
    return ParseError(f"Entry {number} is over {LONGEST:,} characters long. Keep only each member's id and chips.")
