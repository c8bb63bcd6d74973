"""One server's balances from another bot's file, with an account of how it was read."""

import re
from dataclasses import dataclass, field
from typing import TextIO

from bot.casino.moving_in import columns
from bot.casino.moving_in.cells import read_balance, read_discord_id
from bot.casino.moving_in.columns import Choices, Columns, Doubt, listed, plain
from bot.casino.moving_in.entries import BARE, Entry, read_entries
from bot.casino.refusals import Refusal
from bot.text.messages import Message, Text, _, joined, lines, ngettext
from engine import ParseError
from engine.text import quote

MOST_MEMBERS = 2_000_000
MOST_NAMES = 100_000
MOST_BAD_ROWS = 10_000

_MOST_IN_ALL = 10**18
_LONGEST_NAME = 32  # As in Discord.
_KEYS = "\0"  # In place of a column's name, where an id came from the nesting.


@dataclass(slots=True)
class Reading:
    balances: dict[int, int] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)
    notes: list[Text] = field(default_factory=list)
    """Which columns were read, and what was left out or fixed."""


class BadRows(Refusal):
    def __init__(self, rows: list[Message], count: int, fixable: int) -> None:
        super().__init__(
            ngettext("{count} row is bad. Nothing was imported.", "{count} rows are bad. Nothing was imported.", count)
        )
        self.rows, self.count, self.fixable = rows, count, fixable

    def listing(self, most: int = MOST_BAD_ROWS) -> Text:
        more = self.count - len(self.rows[:most])
        return lines(*self.rows[:most], ngettext("And {count} more.", "And {count} more.", more) if more else None)


def read_balances(file: TextIO, guild_id: int, choices: Choices, *, fix: bool, most: int) -> Reading:
    """With `fix`, fractions are rounded down, and debts and giants brought into range."""
    reader = _Reader(guild_id, choices, fix)
    try:
        for number, entry in enumerate(read_entries(file, str(guild_id), choices), 1):
            reader.add(number, entry)
            if len(reader.reading.balances) > most:
                raise Refusal(_("The file has over {most} members. Split it, and import each part.", most=most))
            if number > 5 * most:  # Or a file of nothing but {} would take minutes.
                raise Refusal(_("The file has over {most} entries. Keep only this server's.", most=5 * most))
    except ParseError as error:
        raise Refusal(_("The file cannot be read. {cause}", cause=str(error))) from None
    return reader.finish()


def _check_total(entry: Entry, found: Columns) -> None:
    """A `total` may also be of something else, such as all that was ever earned."""
    total, *parts = cells = [entry.cells[at] for at in found.chips + found.summed]
    if all(re.fullmatch(r"-?[0-9]{1,15}", cell) for cell in cells) and int(total) != sum(map(int, parts)):
        raise columns.chips_in_doubt([entry.names[at] for at in found.summed + found.chips], entry.names)


class _Names(dict[str, None]):
    """The first few, in order."""

    def note(self, *names: str) -> None:
        for name in names:
            if len(self) <= columns.MOST_LISTED:
                self[name[:100]] = None

    def said(self, separator: str = ", ") -> Text:
        special = {_KEYS: _("the ids in the nesting"), BARE: _("the number under each id")}
        return joined(separator, [special.get(name) or quote(name) for name in self])


class _Reader:
    def __init__(self, guild_id: int, choices: Choices, fix: bool) -> None:
        self.reading = Reading()
        self._our_id, self._choices, self._fix = str(guild_id), choices, fix
        self._ignores_servers = choices.ignores_servers
        self._all, self._member, self._server, self._chips = _Names(), _Names(), _Names(), _Names()
        self._name, self._unread, self._places = _Names(), _Names(), _Names()
        self._unseen = {plain(name): name for name in (choices.member, choices.server, *choices.parts) if name}
        self._unseen.pop("none", None)
        self._last: tuple[Columns, bool] | None = None
        self._has_serverless = False
        self._bad: list[Message] = []
        self._bad_count = self._fixable = self._elsewhere = self._without_chips = 0

    def add(self, number: int, entry: Entry) -> None:
        cells = entry.cells
        kinds = tuple([columns.kind_of(cell, self._our_id) for cell in cells[: len(entry.names)]])
        found = columns.find(entry.names, kinds, entry.place, self._choices)
        chips = (0,) if entry.names == (BARE,) else found.chips
        member, source = self._find_member(entry, found)
        if not (self._last and self._last[0] is found and self._last[1] == (member is None)):
            self._last = found, member is None
            self._survey(entry, found, chips, is_member=member is not None)
        if member is None and not (chips and (not entry.place or entry.place in self._places)):
            return  # Settings, a shop or the like.
        try:
            if not self._is_ours(entry, found, member):
                self._elsewhere += bool(chips)
            elif not chips:
                self._without_chips += 1
            elif member is None:
                raise Refusal(_("It has chips but no member's id. Add one, or remove it."))
            else:
                self._member.note(source)
                self._take(entry, found, member, [cells[at] for at in chips])
        except Doubt:
            raise
        except Refusal as refusal:
            self._bad_count += 1
            if len(self._bad) < MOST_BAD_ROWS:
                where = _("Line {n}", n=str(entry.line)) if entry.line else _("Entry {n}", n=str(number))
                if member and member.isdigit() and len(member) < 20:
                    where = _("{where}, member {id}", where=where, id=member)
                self._bad.append(_("{where}: {cause}", where=where, cause=refusal.message))

    def _find_member(self, entry: Entry, found: Columns) -> tuple[str | None, str]:
        """The id as it is written, and its column."""
        is_nested = entry.key or (entry.ids and found.server is not None)
        if found.member is not None:
            name, cell = entry.names[found.member], entry.cells[found.member]
            is_own_id = plain(name) == "id" and not self._choices.member and not re.fullmatch(r"\d{15,}", cell)
            if not (is_nested and is_own_id):
                return (None if cell == self._our_id and not found.chips else cell), name
        if entry.key and entry.key not in entry.ids:
            return entry.key, _KEYS
        server = "" if found.server is None else entry.cells[found.server]
        others = [each for each in entry.ids if each not in (self._our_id, server)] if is_nested else []
        return (others[-1] if others else None), _KEYS

    def _is_ours(self, entry: Entry, found: Columns, member: str | None) -> bool:
        if self._ignores_servers:
            return True
        if found.server is not None:
            self._server.note(entry.names[found.server])
            cell = entry.cells[found.server]
            try:
                return cell == self._our_id or str(read_discord_id(cell)) == self._our_id
            except Refusal:
                raise Refusal(
                    _("{text} is not a server's id. Correct it, or remove the row.", text=quote(cell))
                ) from None
        if servers := [each for each in entry.ids if each != member]:
            self._server.note(_KEYS)
        self._has_serverless |= not servers and bool(found.chips)
        return not servers or self._our_id in servers

    def _take(self, entry: Entry, found: Columns, member: str, amounts: list[str]) -> None:
        balances, names = self.reading.balances, self.reading.names
        if any(entry.cells[len(entry.names) :]):
            raise Refusal(_("It has more cells than the header. Put quotes around a number like 1,234."))
        user_id = read_discord_id(member)
        if member == self._our_id:
            raise Refusal(_("That is the server's id, not a member's. Remove the row."))
        if user_id in balances:
            raise Refusal(_("That member is there twice. Keep one of them."))
        self._places.note(entry.place)
        if found.summed:
            _check_total(entry, found)
        balances[user_id] = 0  # So that a twin of a bad row is found in the same run.
        balances[user_id], wrong = read_balance(amounts)
        if found.name is not None and len(names) < MOST_NAMES:
            # A name from JSON may hold half a character, which cannot be stored.
            names[user_id] = entry.cells[found.name][:_LONGEST_NAME].encode(errors="ignore").decode()
        if wrong:
            self._fixable += 1
            if not self._fix:
                raise Refusal(wrong)

    def _survey(self, entry: Entry, found: Columns, chips: tuple[int, ...], is_member: bool) -> None:
        names = entry.names
        if is_member or entry.place in ("", *self._places) or not self._all:
            self._all.note(*filter(None, names))
        for name in names if self._unseen else ():
            self._unseen.pop(plain(name), None)
            self._unseen.pop(plain(entry.place + name), None)
        if is_member:
            self._chips.note(*[names[at] for at in chips])
            self._unread.note(*[names[at] for at in found.unread if at not in chips])
            if chips and found.name is not None:
                self._name.note(names[found.name])

    def finish(self) -> Reading:
        self._check_columns()
        if self._bad:
            raise BadRows(self._bad, self._bad_count, 0 if self._fix else self._fixable)
        balances = self.reading.balances
        if not balances and self._elsewhere:
            raise Refusal(
                _("Every row belongs to a server other than {id}. Check that it is the right file.", id=self._our_id)
            )
        if not balances:
            raise Refusal(_("The file has no members in it. Check that it is the right one."))
        if sum(balances.values()) > _MOST_IN_ALL:
            raise Refusal(_("The balances add up to over {most} chips. Scale them down.", most=_MOST_IN_ALL))
        # A spreadsheet may also keep 15 digits and write zeros for the rest. One real id in a thousand looks like that.
        if len(balances) >= 3 and all(re.fullmatch(r"\d{8,14}[1-9]0{2,}", str(user_id)) for user_id in balances):
            raise Refusal(_("A spreadsheet has rounded every id to 15 digits. Export again, with that column as text."))
        self.reading.notes = [note for note in self._notes() if note]
        return self.reading

    def _check_columns(self) -> None:
        """The doubts that no single entry shows."""
        if self._all and self._unseen:
            raise Doubt(_("The file has no column {names}.", names=listed(self._unseen.values())), self._all)
        if self._all and not self._chips:
            raise Doubt(_("It is not clear which columns are the member and the chips."), self._all)
        if self._server and self._has_serverless:
            raise Doubt(_("Some entries name a server, and others do not."), self._all)
        if self._choices.chips:
            return
        read = {plain(name) for name in self._chips} - {BARE}
        if len(read - {"bank"}) > 1:
            raise columns.chips_in_doubt(self._chips, self._all)
        if read == {"bank"} and self._unread:
            raise columns.chips_in_doubt([*self._unread, *self._chips], self._all)
        if len(self._places) > 1:
            names = [f"{place}.{name}".strip(".") for place in self._places for name in self._chips]
            raise Doubt(_("There are balances in several places: {places}.", places=listed(self._places)), names)

    def _notes(self) -> list[Message | None]:
        elsewhere, without, fixed = self._elsewhere, self._without_chips, self._fixable
        return [
            _("Member: {columns}", columns=self._member.said()),
            _("Server: {columns}", columns=self._server.said())
            if self._server
            else _("Server: none, so every row counts"),
            _("Chips: {columns}", columns=self._chips.said(" + ")),
            _("Name: {columns}", columns=self._name.said()) if self._name else None,
            _("Numbers not counted: {columns}", columns=listed(self._unread)) if self._unread else None,
            ngettext("Left out {count} row of another server.", "Left out {count} rows of other servers.", elsewhere)
            if elsewhere
            else None,
            ngettext("Left out {count} entry with no chips.", "Left out {count} entries with no chips.", without)
            if without
            else None,
            ngettext("Fixed {count} fraction, debt or giant.", "Fixed {count} fractions, debts or giants.", fixed)
            if fixed
            else None,
        ]
