"""Finding a file's entries: the rows of CSV, or the objects of JSON at any depth."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TextIO

from bot.casino.moving_in import columns, long_json
from bot.casino.moving_in.columns import Choices, Doubt, plain
from bot.casino.moving_in.long_json import LongList, LongObject
from bot.casino.refusals import Refusal
from bot.text.messages import _
from engine.text import csv_rows

BARE = ""
"""The column of a number that stands alone under a member's id."""

_ID = re.compile(r"(?<![^\W_])\d{17,19}(?![^\W_])")  # Shorter numbers are also keys of other things.
_MEANT_AS_ID = re.compile(r"\d[\d.,eE+]*")
_CROWDS = ("users", "members", "players", "accounts", "leaderboard", "balances")
_NO_NAME = (*_CROWDS, "", "data", "economy")
_NESTED = (list, tuple, LongList, LongObject)
_WRAPPED = ("$numberLong", "$numberInt", "$numberDouble", "$numberDecimal", "$oid", "$date")
_DEEPEST = 50
_MOST_IN_WRAPPER = 1000

_Pairs = tuple[tuple[str, Any], ...]


class Entry(NamedTuple):
    names: tuple[str, ...]
    cells: list[str]
    line: int = 0
    """In CSV."""
    ids: tuple[str, ...] = ()
    """Those that it is nested under, outermost first."""
    key: str = ""
    """The one that it is directly under."""
    place: str = ""
    """The name of the list or object that holds it."""


def read_entries(file: TextIO, our_id: str, choices: Choices) -> Iterator[Entry]:
    is_json = re.match(r'\s*(\{|\[\s*[{\]\["0-9])', file.read(long_json.LONGEST))
    file.seek(0)
    if not is_json:
        yield from _rows(file, choices)
        return
    walk = _Walk(our_id, choices)
    for value in long_json.json_values(file):
        yield from walk.entries(value, _Path())


def _rows(file: TextIO, choices: Choices) -> Iterator[Entry]:
    members = [plain(choices.member)] if choices.member else columns.LIKE_MEMBER
    chips = [plain(part) for part in choices.parts] or columns.CHIPS

    def is_header(cells: list[str]) -> bool:
        names = set(map(plain, cells))
        return not names.isdisjoint(members) and not names.isdisjoint(chips)

    rows = csv_rows(file, is_header)
    _line, header = next(rows, (0, []))
    if not header:
        for _line, cells in csv_rows(file, lambda cells: sum(bool(re.match(r"[^\W\d]", c)) for c in cells) > 1):
            raise Doubt(_("It is not clear which columns are the member and the chips."), filter(None, cells))
        raise Refusal(_("The file has no header row. Add one that names the columns, such as user_id,chips."))
    named = max(column for column, name in enumerate(header) if name) + 1
    names = tuple([name or f"#{column}" for column, name in enumerate(header[:named], 1)])
    for line, cells in rows:
        if cells != header:  # Two exports joined.
            yield Entry(names, cells + [""] * (named - len(cells)), line)


class _Path(NamedTuple):
    ids: tuple[str, ...] = ()
    key: str = ""
    name: str = ""
    """That of the value itself."""
    place: str = ""
    depth: int = 0

    def item(self) -> "_Path":
        return _Path(self.ids, "", "", self.name or self.place, self.depth + 1)

    def under(self, key: str) -> "_Path":
        """A key may be a name, an id, or both, as in `money_SERVER_MEMBER`."""
        ids, place = tuple(_ID.findall(key)), self.name or self.place
        if not ids and _MEANT_AS_ID.fullmatch(key):
            return _Path(self.ids, key, "", place, self.depth + 1)
        if not ids:
            return _Path(self.ids, "", key, place, self.depth + 1)
        return _Path(self.ids + ids, ids[-1], "", _ID.sub("", key).strip("_-:.<@!> ") or place, self.depth + 1)


class _Walk:
    def __init__(self, our_id: str, choices: Choices) -> None:
        self._our_id, self._choices = our_id, choices
        self._chips = {*columns.CHIPS, *map(plain, choices.parts)}
        self._members = {*columns.LIKE_MEMBER, plain(choices.member) or "id"}
        self._ids = {*self._members, *columns.SERVER, plain(choices.server) or "id"}

    def entries(self, value: Any, path: _Path) -> Iterator[Entry]:
        if path.depth > _DEEPEST:
            raise long_json.too_deep()
        if isinstance(value, list | LongList):
            for item in value if isinstance(value, list) else value.items:
                if isinstance(item, _NESTED):
                    yield from self.entries(item, path.item())
                elif not (path.name or path.place or path.key):
                    raise Refusal(_("The list holds plain values. Each entry needs a member's id and chips, by name."))
                elif isinstance(value, LongList):  # Passing over millions would take minutes.
                    raise _too_long()
        elif isinstance(value, LongObject):
            yield from self._long(value, path)
        elif isinstance(value := _unwrapped(value), tuple):
            fields = _flat(value)
            if self._is_wrapper(value, fields, path):
                yield from self._inside(value, path._replace(ids=path.ids + self._own_ids(fields)))
            else:
                names = tuple([name or "#" for name, _cell in fields])
                yield Entry(names, [cell for _name, cell in fields], 0, path.ids, path.key, path.place)
        elif path.key:
            name = BARE if plain(path.place) in _NO_NAME and not self._choices.chips else path.place
            yield Entry((name,), [_cell(value)], 0, path.ids, path.key, path.place)

    def _inside(self, pairs: _Pairs, path: _Path) -> Iterator[Entry]:
        for key, inner in pairs:
            yield from self.entries(inner, self._step(path, key, inner, pairs[0][0]))

    def _step(self, path: _Path, key: str, inner: Any, first_key: str) -> _Path:
        below = path.under(key)
        if not below.key and _ID.fullmatch(first_key) and not isinstance(inner, _NESTED):
            return below._replace(key=key)  # A name among ids is a bad row.
        return below

    def _is_wrapper(self, pairs: _Pairs, fields: list[tuple[str, str]], path: _Path) -> bool:
        """Whether the members are inside it, whatever id or total it has of its own."""
        nested = [(key, inner) for key, inner in pairs if isinstance(_unwrapped(inner), _NESTED)]
        if not nested and not any(key[-1:].isdigit() or key[:1].isdigit() for key, _inner in pairs):
            return False
        names = {plain(name) for name, _cell in fields}
        chips = names & self._chips
        if chips and names & (self._members - {"id"}):
            return False
        if any(plain(key) in _CROWDS or _ID.fullmatch(key) for key, _inner in nested):
            return True
        if not (path.key or names & self._members):
            return not chips or self._has_ids(pairs, path.depth)
        is_ours = self._our_id in (path.key, *self._own_ids(fields))
        return (is_ours or chips <= {"total"}) and self._has_ids(pairs, path.depth)

    def _has_ids(self, value: Any, depth: int) -> bool:
        """As keys, or in the objects of a list."""
        if depth > _DEEPEST:
            raise long_json.too_deep()
        if isinstance(value, list):
            objects = (item for item in value if isinstance(item, tuple))
            return any(self._own_ids(_flat(item)) or self._has_ids(item, depth + 1) for item in objects)
        pairs = value if isinstance(value, tuple) else ()
        return any(_ID.search(key) or self._has_ids(inner, depth + 1) for key, inner in pairs)

    def _own_ids(self, fields: Iterable[tuple[str, str]]) -> tuple[str, ...]:
        return tuple([cell for name, cell in fields if _ID.fullmatch(cell) and plain(name) in self._ids])

    def _long(self, value: LongObject, path: _Path) -> Iterator[Entry]:
        """An object that goes by once is read as a wrapper, and refused if it turns out to be something else."""
        names: set[str] = set()
        first_key, has_members = "", False
        for key, inner in value.pairs:
            first_key = first_key or key
            below = self._step(path, key, inner, first_key)
            if not below.key and len(names) < _MOST_IN_WRAPPER:
                names.add(plain(key[:100]))
            ids = () if below.key else self._own_ids(_flat(((key, inner),)))
            if ids := tuple([each for each in ids if each not in path.ids]):
                if has_members and self._our_id not in path.ids + ids and not self._choices.ignores_servers:
                    raise Refusal(_("The file names another server, {id}, after its members. Remove them.", id=ids[0]))
                path = path._replace(ids=(path.ids + ids)[-_DEEPEST:])
            for entry in self.entries(inner, below):
                has_members = has_members or bool(entry.key or self._members.intersection(map(plain, entry.names)))
                yield entry
        is_member = names & self._chips - {"total"} and (path.key or names & self._members)
        if (is_member and names.isdisjoint(_CROWDS)) or (names and not has_members and not path.name):
            raise _too_long()


def _too_long() -> Refusal:
    most = long_json.LONGEST
    return Refusal(_("An entry is over {most} characters long. Keep only each member's id and chips.", most=most))


def _unwrapped(value: Any) -> Any:
    """MongoDB writes a number as `{"$numberLong": "5"}`."""
    if not (isinstance(value, tuple) and len(value) == 1 and value[0][0] in _WRAPPED):
        return value
    wrapper, inner = value[0]
    return long_json.Number(inner) if wrapper.startswith("$number") and isinstance(inner, str) else "…"


def _flat(pairs: _Pairs, prefix: str = "") -> list[tuple[str, str]]:
    """An object's plain values, and those of the objects in it under names like `user.id`."""
    fields = []
    for name, value in pairs:
        inner = _unwrapped(value)
        if not isinstance(inner, _NESTED):
            fields.append((prefix + name, _cell(inner)))
        elif isinstance(inner, tuple) and prefix.count(".") < 2 and not _ID.search(name):
            fields += _flat(inner, f"{prefix}{name[:100]}.")
    return fields


def _cell(value: Any) -> str:
    return value if isinstance(value, long_json.Number) else "" if value is None else str(value).strip()
