"""Reads one server's balances from another bot's file, and gives an account of how it did so.

Whatever in the file could change a balance, or whose it is, is either used or refused.
"""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from bot.casino.importing import columns
from bot.casino.importing.columns import (
    RICHEST,
    ColumnChoices,
    ColumnRoles,
    UnclearColumns,
    add_up,
    find_rounded,
    into_range,
    listed,
    plain,
    read_discord_id,
    rounded_forms,
)
from bot.casino.importing.rows import BARE, ImportRow, read_rows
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
_DIGITS = re.compile(r"\d{5}")  # Text with so many in a row is meant as an id.
_SUM = re.compile(r"\b(tota(l|ls|le|ux)|sum(s|a|me)?|somm?[ae]|gesamt\w*|итого?|всего|сумма)\b", re.IGNORECASE)
_TWO_IDS = re.compile(r"\d{17,19}[-_:./]?\d{17,19}")


@dataclass(slots=True)
class BalanceFile:
    """Holds what a file says of each member, and notes on which columns were read and what was left out or fixed."""

    balances: dict[int, int] = field(default_factory=dict)
    staked: dict[int, int] = field(default_factory=dict)  # The part of a balance that was in play.
    names: dict[int, str] = field(default_factory=dict)
    doubtful_ids: list[int] = field(default_factory=list)  # These look rounded, though chance could explain that.
    notes: list[Text] = field(default_factory=list)


class BadRows(Refusal):
    """Refuses a file for rows that cannot be read, and lists them."""

    def __init__(self, rows: list[Message], count: int, fixable: int) -> None:
        super().__init__(
            ngettext("{count} row is bad. Nothing was imported.", "{count} rows are bad. Nothing was imported.", count)
        )
        self.rows, self.count, self.fixable = rows, count, fixable

    def listing(self, most: int = MOST_BAD_ROWS) -> Text:
        more = self.count - len(self.rows[:most])
        return lines(*self.rows[:most], ngettext("And {count} more.", "And {count} more.", more) if more else None)


def read_balances(
    name: str, data: bytes, guild_id: int, choices: ColumnChoices, *, fix: bool, most: int
) -> BalanceFile:
    """Return the server's balances in a file. With `fix`, fractions, debts and giants are brought into range."""
    reader = _BalanceReader(guild_id, choices, fix)
    try:
        for number, row in enumerate(read_rows(name, data, str(guild_id), choices), 1):
            reader.add(number, row)
            if len(reader.file.balances) > most:
                raise Refusal(_("The file has over {most} members. Split it, and import each part.", most=most))
            if number > 5 * most:  # Or a file of nothing but {} would take minutes.
                raise Refusal(_("The file has over {most} entries. Keep only this server's.", most=5 * most))
    except ParseError as error:
        raise Refusal(_("The file cannot be read. {cause}", cause=str(error))) from None
    return reader.finish()


class RoundedIds(Refusal):
    """Refuses a file in which an id has lost its last digits."""

    def __init__(self, example: int | str) -> None:
        mention = f"<@{example}>"
        cause = _(
            "Ids such as {id} were rounded, by JavaScript or a spreadsheet. Export again, with ids as text. "
            "If it is right, write it as {mention}.",
            id=str(example),
            mention=mention,
        )
        super().__init__(cause)


class _FoundRow(NamedTuple):
    """Holds a row with what was found in it."""

    number: int
    row: ImportRow
    roles: ColumnRoles
    amounts: list[str]
    member: str | None
    source: str  # The member's column.

    def located(self, cause: Message) -> Message:
        """Return the cause, headed by the row's line and member."""
        where = _("Line {n}", n=str(self.row.line)) if self.row.line else _("Entry {n}", n=str(self.number))
        if self.member and self.member.isdigit() and len(self.member) < 20:
            where = _("{where}, member {id}", where=where, id=self.member)
        return _("{where}: {cause}", where=where, cause=cause)


class _FirstNames(dict[str, None]):
    """Keeps the first few names that it is given, in order."""

    def note(self, *names: str) -> None:
        for name in names:
            if len(self) <= columns.MOST_LISTED:
                self[name[:100]] = None

    def said(self, separator: str = ", ") -> Text:
        special = {_KEYS: _("the ids in the nesting"), BARE: _("the number under each id")}
        return joined(separator, [special.get(name) or quote(name) for name in self])


class _BalanceReader:
    def __init__(self, guild_id: int, choices: ColumnChoices, fix: bool) -> None:
        self.file = BalanceFile()
        self._our_id, self._choices, self._fix = str(guild_id), choices, fix
        self._our_id_rounded, self._ignores_servers = rounded_forms(guild_id), choices.ignores_servers
        self._all, self._member, self._server, self._chips, self._name = (_FirstNames() for _each in range(5))
        self._unread, self._unexplained, self._places, self._left_out = (_FirstNames() for _each in range(4))
        self._labels: defaultdict[str, _FirstNames] = defaultdict(_FirstNames)  # Servers and currencies, by column.
        self._unseen = {plain(name): name for name in (choices.member, choices.server, *choices.parts) if name}
        self._unseen.pop("none", None)
        self._last: tuple[ColumnRoles, bool] | None = None
        self._has_serverless = False
        self._plain_ids: list[int] = []  # A mention is text, which nothing rounds.
        self._sum: int | Fraction = 0
        self._without_id: list[_FoundRow] = []
        self._bad: list[tuple[int, Message]] = []
        self._bad_count = self._fixable = self._elsewhere = self._without_chips = 0

    def add(self, number: int, row: ImportRow) -> None:
        if row.is_stray:
            self._left_out.note(row.names[0])
            return
        kinds = tuple([columns.kind_of(cell, self._our_id) for cell in row.cells])
        roles = columns.find_roles(row.names, kinds, "".join(row.places[-1:]), self._choices)
        chips = [0] if row.names == (BARE,) else roles.chips
        found = _FoundRow(number, row, roles, [row.cells[at] for at in chips], *self._find_member(row, roles))
        if not (self._last and self._last[0] is roles and self._last[1] == (found.member is None)):
            self._last = roles, found.member is None
            self._survey(row, roles, chips, is_member=found.member is not None)
        if chips and not _DIGITS.search(found.member or "") and len(self._without_id) < MOST_BAD_ROWS:
            self._without_id.append(found)  # Only the whole file shows whether it is a sum, a shop's item or a fault.
        else:
            self._judge(found)

    def _find_member(self, row: ImportRow, roles: ColumnRoles) -> tuple[str | None, str]:
        """Return the member's id as it is written, and its column."""
        is_nested = row.key or (row.ids and roles.servers)
        if roles.members:
            name, cell = row.names[roles.members[0]], row.cells[roles.members[0]]
            if any(row.cells[at] != cell for at in roles.members):
                names = listed(row.names[at] for at in roles.members)
                raise UnclearColumns(_("The member may be any of {names}.", names=names), row.names)
            is_own_id = plain(name) == "id" and not self._choices.member and not re.fullmatch(r"\d{15,}", cell)
            if not (is_nested and is_own_id):
                return (None if cell == self._our_id and not roles.chips else cell), name
        if row.key and row.key not in row.ids:
            return row.key, _KEYS
        servers = [self._our_id, *(row.cells[at] for at in roles.servers)]
        others = [each for each in row.ids if each not in servers] if is_nested else []
        return (others[-1] if others else None), _KEYS

    def _judge(self, found: _FoundRow) -> None:
        """Take a row's balance, leave the row out, or list it as bad."""
        row, member = found.row, found.member
        if member is None and not (found.amounts and ".".join(row.places) in ("", *self._places)):
            return  # Settings, a shop or the like.
        try:
            if row.fault:
                raise Refusal(row.fault)
            if not self._is_ours(found):
                self._elsewhere += bool(found.amounts)
            elif member is None:
                raise Refusal(_("It has chips but no member's id. Add one, or remove it."))
            else:
                self._take(found, member)
        except (UnclearColumns, RoundedIds):
            raise
        except Refusal as refusal:
            self._bad_count += 1
            if len(self._bad) < MOST_BAD_ROWS:
                self._bad.append((found.number, found.located(refusal.message)))

    def _is_ours(self, found: _FoundRow) -> bool:
        row, roles, member = found.row, found.roles, found.member or ""
        if self._ignores_servers:
            return True
        if len(member) > 30 and _TWO_IDS.fullmatch(member):
            self._server.note(found.source)
            return member.startswith(self._our_id) or member.endswith(self._our_id)
        if roles.servers:
            name, cell = row.names[roles.servers[0]], row.cells[roles.servers[0]]
            if any(row.cells[at] != cell for at in roles.servers):
                names = listed(row.names[at] for at in roles.servers)
                raise UnclearColumns(_("The server may be any of {names}.", names=names), row.names)
            self._server.note(name)
            servers = re.findall(r"\d{15,19}", cell)
            if not servers and re.search(r"\de\+\d", cell, re.IGNORECASE):
                raise Refusal(_("{text} is not a server's id. Correct it, or remove the row.", text=quote(cell)))
            # Ids say which rows are ours. Names cannot, so there must be one alone, and no id beside it.
            self._labels[name].note(next(filter(_DIGITS.search, self._labels[name]), cell) if servers else cell)
            if not servers:
                return True
        elif servers := [each for each in row.ids if each != member]:
            self._server.note(_KEYS)
        self._has_serverless |= not servers and bool(roles.chips)
        if not servers or self._our_id in servers:
            return True
        if rounded := self._our_id_rounded.intersection(servers):
            raise RoundedIds(min(rounded))
        if member[:14] == servers[-1][:14] and member in rounded_forms(int(servers[-1])):  # Its own key is no server.
            raise RoundedIds(member)
        return False

    def _take(self, found: _FoundRow, member: str) -> None:
        row, roles, amounts, file = found.row, found.roles, found.amounts, self.file
        if row.names != (BARE,):
            self._unexplained.note(*[row.names[at] for at in roles.unexplained if row.cells[at].strip("0.")])
        if not amounts:
            self._without_chips += 1
            return
        if len(member) > 30:
            member = member.removeprefix(self._our_id).removesuffix(self._our_id).strip("-_:./")
        user_id = read_discord_id(member)
        if str(user_id) == self._our_id:
            raise Refusal(_("That is the server's id, not a member's. Remove the row."))
        if user_id in file.balances:
            raise Refusal(_("That member is there twice. Keep one of them."))
        file.balances[user_id] = 0  # So that a twin of a bad row is found in the same run.
        self._member.note(found.source)
        self._places.note(".".join(row.places))
        for at in roles.currencies:
            self._labels[row.names[at]].note(row.cells[at])
        if not member.startswith("<@"):
            self._plain_ids.append(user_id)
        total = add_up(amounts)
        self._sum += total
        if roles.parts:
            _check_total(found, total)
        file.balances[user_id], wrong = into_range(total, amounts)
        if roles.staked and (staked := int(add_up(["0", row.cells[roles.staked[0]]]))) > 0:
            file.staked[user_id] = min(staked, file.balances[user_id])
        if roles.name is not None and len(file.names) < MOST_NAMES:
            # A name from JSON may hold half a character, which cannot be stored.
            file.names[user_id] = row.cells[roles.name][:_LONGEST_NAME].encode(errors="ignore").decode()
        if wrong:
            self._fixable += 1
            if not self._fix:
                raise Refusal(wrong)

    def _survey(self, row: ImportRow, roles: ColumnRoles, chips: list[int], is_member: bool) -> None:
        """Note the columns of a row that is unlike the last."""
        names = row.names
        if is_member or ".".join(row.places) in ("", *self._places) or not self._all:
            self._all.note(*filter(None, names))
        for name in names if self._unseen else ():
            self._unseen.pop(plain(name), None)
            self._unseen.pop(plain("".join(row.places[-1:]) + name), None)
        if is_member:
            self._chips.note(*[names[at] for at in chips])
            self._unread.note(*[names[at] for at in roles.unread if at not in chips])
            if chips and roles.name is not None:
                self._name.note(names[roles.name])

    def finish(self) -> BalanceFile:
        has_sums = False
        for found in self._without_id:
            if _is_row_of_sums(found, self._sum):
                has_sums = True
            else:
                self._judge(found)
        self._check_columns()
        if rounded := find_rounded(self._plain_ids):  # First, since rounding may be why a member is there twice.
            raise RoundedIds(rounded)
        if self._bad:
            rows = [message for _number, message in sorted(self._bad, key=lambda bad: bad[0])]
            raise BadRows(rows, self._bad_count, 0 if self._fix else self._fixable)
        balances = self.file.balances
        if not balances and self._elsewhere:
            raise Refusal(
                _("Every row belongs to a server other than {id}. Check that it is the right file.", id=self._our_id)
            )
        if not balances:
            raise Refusal(_("The file has no members in it. Check that it is the right one."))
        if sum(balances.values()) > _MOST_IN_ALL:
            raise Refusal(_("The balances add up to over {most} chips. Scale them down.", most=_MOST_IN_ALL))
        self.file.doubtful_ids = columns.doubtful_ids(self._plain_ids)
        self.file.notes = [note for note in self._notes(has_sums) if note]
        return self.file

    def _check_columns(self) -> None:
        """Refuse what is unclear in the file as a whole, though in no single row."""
        if self._all and self._unseen:
            raise UnclearColumns(_("The file has no column {names}.", names=listed(self._unseen.values())), self._all)
        if self._all and not self._chips:
            raise UnclearColumns(_("It is not clear which columns are the member and the chips."), self._all)
        if self._server and self._has_serverless:
            raise UnclearColumns(_("Some entries name a server, and others do not."), self._all)
        for name, labels in self._labels.items():
            if len(labels) > 1:
                column, values = quote(name), listed(labels)
                raise Refusal(_("{column} has {values}. Keep only the rows to import.", column=column, values=values))
        wallets = {plain(name) for name in self._chips} - {BARE, "bank", "staked"}
        if self._unexplained or (len(wallets) > 1 and not self._choices.chips):
            raise columns.unclear_chips(filter(None, self._chips | self._unexplained), self._all)
        if len(self._places) > max(1, len(self._choices.parts)):
            names = [f"{place.rpartition('.')[2]}.{name}".strip(".") for place in self._places for name in self._chips]
            cause = _("There are balances in several places: {places}.", places=listed(self._places))
            raise UnclearColumns(cause, dict.fromkeys(names))

    def _notes(self, has_sums: bool) -> list[Message | None]:
        elsewhere, without, fixed = self._elsewhere, self._without_chips, self._fixable
        server = _("Server: {columns}", columns=self._server.said())
        return [
            _("Member: {columns}", columns=self._member.said()),
            server if self._server else _("Server: none, so every row counts"),
            _("Chips: {columns}", columns=self._chips.said(" + ")),
            _("Name: {columns}", columns=self._name.said()) if self._name else None,
            _("Numbers not counted: {columns}", columns=listed(self._unread)) if self._unread else None,
            _("Left out the row of sums.") if has_sums else None,
            _("Left out what is no member's: {names}", names=listed(self._left_out)) if self._left_out else None,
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


def _check_total(found: _FoundRow, total: int | Fraction) -> None:
    """Refuse a total that is not the sum of its parts. It may be of something else, such as all that was earned."""
    row, roles = found.row, found.roles
    parts = [row.cells[at] for at in roles.parts]
    if any(parts) and min(int(add_up(parts)), RICHEST) != min(int(total), RICHEST):
        names = listed(row.names[at] for at in sorted(roles.parts + roles.chips))
        cause = _("The chips may be any of {names}, or their sum.", names=names)
        raise UnclearColumns(found.located(cause), row.names)


def _is_row_of_sums(found: _FoundRow, total: int | Fraction) -> bool:
    """Tell whether a row holds the sum of all balances, under a word for that or under none."""
    label = " ".join([found.row.key, *found.row.cells])
    with suppress(Refusal):
        return add_up(found.amounts) == total and bool(_SUM.search(label) or not re.search(r"[^\W\d]{2}", label))
    return False
