"""Finds a file's rows: the lines of CSV, or the objects of JSON at any depth."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TextIO

from bot.casino.decoding import MEGABYTE, open_text
from bot.casino.importing import columns
from bot.casino.importing.columns import NESTED_NUMBERS, ColumnChoices, JsonFloat, UnclearColumns, plain
from bot.casino.refusals import Refusal
from bot.text.messages import Message, _
from engine.text import DELIMITERS, csv_rows

BARE = ""
"""Names the column of a number that stands alone under a member's id."""

_LARGEST_DOCUMENT = 32 * MEGABYTE
_ID = re.compile(r"(?<![^\W_])\d{17,19}(?![^\W_])")  # Shorter numbers are also keys of other things.
_MEANT_AS_ID = re.compile(r"^\d[\d.,eE+]*$|\d{17,}")
# The second half finds JSON below a comment or a code fence, so that the refusal names those.
_JSON = re.compile(r'\A\s*(\{|\[\s*[{\]\["0-9])|^(.*(\*/|```\w*|=))?[\s\[]*\{\s*"[^"]', re.MULTILINE)
_REMARK = re.compile("name|nick|tag|note|comment|remark|reason")
_CROWDS = ("users", "members", "players", "accounts", "leaderboard", "balances")
_NO_NAME = (*_CROWDS, "", "data", "economy")
_NESTED = (list, tuple)
_WRAPPED = ("$numberLong", "$numberInt", "$numberDouble", "$numberDecimal", "$oid", "$date")

_Pairs = tuple[tuple[str, Any], ...]


class ImportRow(NamedTuple):
    """Holds a line of CSV, or an object of JSON with what it is nested under."""

    names: tuple[str, ...]
    cells: list[str]
    line: int = 0  # Only CSV has one.
    fault: Message | None = None  # Why the cells may not stand under their names.
    ids: tuple[str, ...] = ()  # The ids that it is nested under, outermost first,
    key: str = ""  # the one that it is directly under,
    places: tuple[str, ...] = ()  # and the names of the lists and objects that hold it.
    is_stray: bool = False  # Whether it is a plain value under a name, among members' objects.


def read_rows(name: str, data: bytes, our_id: str, choices: ColumnChoices) -> Iterator[ImportRow]:
    """Yield the rows of a file of CSV or JSON. `name` is what a refusal calls the file."""
    start = open_text(name, data[: 4 * MEGABYTE]).read()  # Enough to refuse a long document before it is decoded.
    if not _JSON.search(start[:2000]):
        yield from _csv_rows(open_text(name, data), choices)
        return
    too_long = _("JSON of over {size} MB must have a member to a line. Save it as CSV or JSON Lines.", size=32)
    if is_long := len(data) > _LARGEST_DOCUMENT:
        try:
            _DECODER.raw_decode(start.lstrip().partition("\n")[0])
        except (ValueError, RecursionError):
            raise Refusal(too_long) from None
    file, walk = open_text(name, data), _JsonWalk(our_id, choices)
    try:
        for line, text in enumerate(file if is_long else [file.read()], 1):
            if len(text) > _LARGEST_DOCUMENT:
                raise Refusal(too_long)
            for value in _json_values(text, line):
                yield from walk.rows(value, _JsonPath())
    except RecursionError:
        raise Refusal(_("The JSON is nested too deeply. Check that it is the right file.")) from None


def _csv_rows(file: TextIO, choices: ColumnChoices) -> Iterator[ImportRow]:
    members = [plain(choices.member)] if choices.member else columns.LIKE_MEMBER
    chips = [plain(part) for part in choices.parts] or columns.CHIPS

    def is_header(cells: list[str]) -> bool:
        names = set(map(plain, cells))
        return not names.isdisjoint(members) and not names.isdisjoint(chips)

    rows = csv_rows(file, is_header, titles=True, delimiters=DELIMITERS + " ")
    for line, header in rows:
        if is_header(header):
            break
        if any(map(_ID.search, header)) and any(cell[-1:].isdigit() and not _ID.search(cell) for cell in header):
            raise Refusal(_("Line {n} looks like a member's, but is above the header. Move it below.", n=str(line)))
    else:
        for _line, cells in csv_rows(file, lambda cells: sum(bool(re.match(r"[^\W\d]", c)) for c in cells) > 1):
            raise UnclearColumns(_("It is not clear which columns are the member and the chips."), filter(None, cells))
        raise Refusal(_("The file has no header row. Add one that names the columns, such as user_id,chips."))
    width = max(column for column, name in enumerate(header) if name) + 1
    names = tuple([name or f"#{column}" for column, name in enumerate(header[:width], 1)])
    for line, cells in rows:
        for cell in cells:
            if "\n" in cell and re.search(r"\d{17,19}>?\s*[,;\t|]|[,;\t|]\s*\d{17,19}|\n\d{17,19} ", cell):
                first = str(line - "".join(cells).count("\n"))
                raise Refusal(_('A quote (") on line {n} swallows the rows below it. Remove the quote.', n=first))
        if cells not in (header, ["```"]):  # Two exports were joined, or one was copied from a message.
            fault = None if len(cells) == width else _misalignment(names, cells, len(header))
            yield ImportRow(names, (cells + [""] * width)[:width], line, fault)


def _misalignment(names: tuple[str, ...], cells: list[str], header_width: int) -> Message | None:
    """Say why a row of the wrong length cannot be trusted. A cell more or less moves the ones after it."""
    has_split_number = len(cells) > header_width and re.search(r"\n\D?\d{1,3}\n\d{3}\n", "\n".join(["", *cells]))
    if any(cells[len(names) :]) or has_split_number:
        return _("It has more cells than the header. Put quotes around a number like 1,234, or a name with a space.")
    if not all(_REMARK.search(name.lower()) for name in names[len(cells) :]):
        return _("It has fewer cells than the header. Add the ones that are missing.")
    return None


def _json_values(text: str, first_line: int) -> Iterator[Any]:
    """Yield one value, or one after another. A number is its text, and an object is a tuple of pairs."""
    end = 0
    while start := _NEXT_VALUE.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            line = str(first_line + error.lineno - 1)
            cause = _("Line {n} is not JSON ({cause}). Export the file again.", n=line, cause=error.msg)
            if text.startswith(("//", "/*", "#", "```", "~~~"), error.pos):
                cause = _("Line {n} has a comment or a code fence, which is not JSON. Remove it.", n=line)
            raise Refusal(cause) from None
        yield value


def _json_object(pairs: list[tuple[str, Any]]) -> _Pairs | str:
    """Return an object's pairs, so that a repeated key is not lost. MongoDB's `{"$numberLong": "5"}` is its number."""
    if len(pairs) != 1 or pairs[0][0] not in _WRAPPED:
        return tuple(pairs)
    wrapper, inner = pairs[0]
    return JsonFloat(inner) if wrapper.startswith("$number") and isinstance(inner, str) else wrapper


_DECODER = json.JSONDecoder(object_pairs_hook=_json_object, parse_int=str, parse_float=JsonFloat, parse_constant=str)
_NEXT_VALUE = re.compile(r"[^\s\ufeff]")  # Joined files keep their byte order marks.


class _JsonPath(NamedTuple):
    ids: tuple[str, ...] = ()
    key: str = ""
    name: str = ""  # This is the value's own name. It becomes a place for what the value holds.
    places: tuple[str, ...] = ()

    def under(self, key: str) -> "_JsonPath":
        """Return the path of what is under a key: a name, an id, or both, as in `money_SERVER_MEMBER`."""
        places = (*self.places, self.name) if self.name else self.places
        ids = tuple(_ID.findall(key))
        if not (keys := ids or _MEANT_AS_ID.findall(key)):
            return _JsonPath(self.ids, "", key, places)
        name = _MEANT_AS_ID.sub("", key).strip("_-:.<@!> ")
        return _JsonPath(self.ids + ids, keys[-1], "", (*places, name) if name else places)

    def row(self, fields: list[tuple[str, str]]) -> ImportRow:
        names, cells = tuple([name for name, _cell in fields]), [cell for _name, cell in fields]
        return ImportRow(names, cells, 0, None, self.ids, self.key, self.places)


class _JsonWalk:
    def __init__(self, our_id: str, choices: ColumnChoices) -> None:
        self._our_id, self._choices = our_id, choices
        self._chips = {*columns.CHIPS, *map(plain, choices.parts)}
        self._members = {*columns.LIKE_MEMBER, plain(choices.member) or "id"}
        self._ids = {*self._members, *columns.SERVER, plain(choices.server) or "id"}

    def rows(self, value: Any, path: _JsonPath) -> Iterator[ImportRow]:
        if isinstance(value, list):
            below = path.under("")
            for item in value:
                if isinstance(item, _NESTED):
                    yield from self.rows(item, below)
                elif not (below.places or path.key):
                    raise Refusal(_("The list holds plain values. Each entry needs a member's id and chips, by name."))
                elif path.key and _has_number(item):
                    yield from self.rows(NESTED_NUMBERS, path)  # It may be a member's chips.
                    return
        elif isinstance(value, tuple):
            if self._is_wrapper(value, path):
                yield from self._inside(value, path._replace(ids=path.ids + self._own_ids(_flat(value))))
            else:
                yield path.row(list(_flat(value, is_whole=True)))
        elif path.key:
            place = "".join(path.places[-1:])
            yield path.row([(BARE if plain(place) in _NO_NAME and not self._choices.chips else place, _cell(value))])

    def _inside(self, pairs: _Pairs, path: _JsonPath) -> Iterator[ImportRow]:
        are_nested = {isinstance(inner, _NESTED) for key, inner in pairs if _ID.fullmatch(key)}
        for key, inner in pairs:
            below = path.under(key)
            if below.key or isinstance(inner, _NESTED):
                yield from self.rows(inner, below)
            elif False in are_nested:  # Among plain balances, a name may be a member's.
                yield from self.rows(inner, below._replace(key=key))
            elif are_nested:
                yield below.row([(key, _cell(inner))])._replace(is_stray=True)

    def _is_wrapper(self, pairs: _Pairs, path: _JsonPath) -> bool:
        """Tell whether the members are inside an object, whatever id or total it has of its own."""
        nested = [key for key, inner in pairs if isinstance(inner, _NESTED)]
        if not nested and not any(key[-1:].isdigit() or key[:1].isdigit() for key, _inner in pairs):
            return False
        names = {plain(name) for name, _cell in _flat(pairs)}
        chips = names & self._chips
        if chips and names & (self._members - {"id"}):
            return False
        if chips - {"total", "bank"} and path.key not in ("", self._our_id):
            return any(_ID.fullmatch(key) or plain(key) in _CROWDS for key in nested) and self._has_ids(pairs)
        if any(plain(key) in _CROWDS or _ID.fullmatch(key) for key in nested):
            return True
        if not (path.key or names & self._members):
            return not chips or self._has_ids(pairs)
        is_ours = self._our_id in (path.key, *self._own_ids(_flat(pairs)))
        return (is_ours or chips <= {"total"}) and self._has_ids(pairs)

    def _has_ids(self, value: Any) -> bool:
        """Tell whether a value holds ids, as keys or in the objects of a list."""
        if isinstance(value, list):
            return any(self._own_ids(_flat(item)) or self._has_ids(item) for item in value if isinstance(item, tuple))
        return isinstance(value, tuple) and any(_ID.search(key) or self._has_ids(inner) for key, inner in value)

    def _own_ids(self, fields: Iterable[tuple[str, str]]) -> tuple[str, ...]:
        return tuple([cell for name, cell in fields if _ID.fullmatch(cell) and plain(name) in self._ids])


def _flat(pairs: _Pairs, prefix: str = "", *, is_whole: bool = False) -> Iterator[tuple[str, str]]:
    """Yield an object's plain values, and those of the objects in it under names like `user.id`.

    With `is_whole`, each list or deeper object that holds a number has a cell too, so that none goes unseen.
    """
    for name, value in pairs:
        if not isinstance(value, _NESTED):
            yield prefix + name or "#", _cell(value)
        elif isinstance(value, tuple) and prefix.count(".") < 2 and not _MEANT_AS_ID.search(name):
            yield from _flat(value, f"{prefix}{name[:100]}.", is_whole=is_whole)
        elif is_whole and _has_number(value):
            yield prefix + name or "#", NESTED_NUMBERS


def _has_number(value: Any) -> bool:
    if isinstance(value, _NESTED):
        return any(_has_number(item[1] if isinstance(value, tuple) else item) for item in value)
    return columns.kind_of(_cell(value), "") == columns.CellKind.NUMBER


def _cell(value: Any) -> str:
    return value if isinstance(value, JsonFloat) else "" if value is None else str(value).strip()
