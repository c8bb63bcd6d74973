"""Finds which of a row's columns are the member, the server and the chips. What is unclear is refused.

Reads ids and amounts as other programs write them, and notices ids that those programs have rounded.
"""

import math
import random
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from itertools import islice

from bot.casino.amounts import CEILING, read_chips
from bot.casino.refusals import Refusal
from bot.casino.settings import read_id
from bot.text.messages import Message, Text, _, joined
from engine.text import quote

# Names are compared in lower case, by their letters and digits.
MEMBER = ("userid", "discordid", "memberid", "discorduserid")
LIKE_MEMBER = (*MEMBER, "uid", "user", "member", "id")
SERVER = ("guildid", "serverid", "guild", "server", "gid")
WALLETS = ("chips", "balance", "bal", "coins", "money", "credits", "points", "amount", "currency", "cash", "wallet")
CHIPS = (*WALLETS, "bank", "staked", "total")
MOST_LISTED = 15
NESTED_NUMBERS = "…"
"""Stands in a cell for a list or an object with numbers in it."""

_NAMES = ("displayname", "nickname", "globalname", "username", "userusername", "name")
_LIKE_CHIPS = re.compile("chip|balance|coin|money|credit|currency|cash|wallet|bank|purse|pocket|saving|vault|deposit")
_ABOUT_CHIPS = re.compile(
    r"\bs?(default|max|limit|space|cap(acity)?\b|size|last|time|cooldown|level|rank|streak)"
    r"|\b(flip|earned|spent|won\b|lost)|(time|level|streak|cooldown|(?<!ac)count)$"
)
# A bank can go by any name in any language, so a number is passed over only if one of these words explains it.
_NOT_CHIPS = """id uid userid v version index unnamed row no nr pos position place xp exp experience lvl prestige rep
    reputation karma name username nickname displayname user member tag discriminator avatar age at date day created
    updated joined seen expires daily weekly monthly hourly yearly work worked rob robbed beg crime vote claim claimed
    message msg voice command invite warn warning win loss losses tie draw push pushes game hand round played wagered
    multiplier luck hp health energy item inventory inv badge achievement pet job log history transaction setting is
    has premium banned blacklisted passive guild server channel role partner married"""
_NUMBER = re.compile(rf"(\D{{0,3}}\W)?(\d[\d.,'’\s]*([eE][-+]?\d+|\D{{1,10}})?|Infinity)|{NESTED_NUMBERS}")


RICHEST = 10 * CEILING  # A payout can pass the ceiling, and an export must read back.

_ENDLESS = 10**400
_JSON_NUMBER = re.compile(r"\d{1,400}(\.\d{1,400})?([eE][-+]?\d{1,3})?", re.ASCII)
# Three digits after a lone mark may be thousands.
_FRACTION = re.compile(r"\d{1,40}([.,]\d\d?|\.\d{4,40})|\d{1,3}([,. '’])\d{3}(\2\d{3}){0,11}(?!\2)[.,]\d{1,40}")
_CURRENCY = r"(?:(?:[A-Z]{1,2}\$|[$£¥\u20a0-\u20bf\U0001f300-\U0001faff]|USD|EUR|GBP|BRL|RUB|CHF|kr|zł|руб)\.? ?)?"
_MONEY = re.compile(rf"([-−(]?) ?{_CURRENCY}([-−(]?)(\d.*?) ?{_CURRENCY}(?:coins?|credits?|points?)?(\)?)")

# How JavaScript, a column of floats and a spreadsheet write an id, each with the chance that it leaves one unchanged.
_ROUNDINGS: list[tuple[Callable[[int], int], Callable[[int], float]]] = [
    (lambda id_: int(Decimal(repr(float(id_)))), lambda id_: 1 / math.ulp(id_)),
    (lambda id_: int(float(id_)), lambda id_: 1 / math.ulp(id_)),
    (lambda id_: round(id_, 15 - len(str(id_))), lambda id_: 0.1 ** (len(str(id_)) - 15)),
]
_MOST_IDS_TESTED = 100_000
_EXACT_UP_TO = 2**54
MOST_ROUNDED_BY = 10_000
"""No rounding moves an id this far: a spreadsheet keeps 15 of its 19 digits."""


class CellKind(IntEnum):
    EMPTY = 0
    TEXT = 1
    NUMBER = 2
    ID = 3
    OUR_ID = 4


@dataclass(frozen=True, slots=True)
class ColumnChoices:
    """Holds the columns that the admin named. Several of chips are joined by `+`, and the server may be `none`."""

    member: str = ""
    chips: str = ""
    server: str = ""

    @property
    def parts(self) -> list[str]:
        return [part.strip() for part in re.split("[+,]", self.chips) if part.strip()]

    @property
    def ignores_servers(self) -> bool:
        return plain(self.server) == "none"


@dataclass(frozen=True, slots=True)
class ColumnRoles:
    """Says what each column of a row is, by its position."""

    members: list[int]  # If there are several, they must agree. So must the servers.
    servers: list[int]
    name: int | None
    chips: list[int]
    parts: list[int]  # These must add up to the chips, which are then a total.
    staked: list[int]  # These are among the chips, and were in play.
    currencies: list[int]  # These name a currency, which must be the same in every row.
    unread: list[int]  # These are the other numbers,
    unexplained: list[int]  # of which these may be chips too.


class UnclearColumns(Refusal):
    """Refuses a file until the admin names a column. Each front end says how to do that."""

    def __init__(self, cause: Message, names: Iterable[str]) -> None:
        super().__init__(_("{cause} The columns are {names}.", cause=cause, names=listed(names)))


def unclear_chips(candidates: Iterable[str], names: Iterable[str]) -> UnclearColumns:
    return UnclearColumns(_("The chips may be any of {names}, or their sum.", names=listed(candidates)), names)


def listed(names: Iterable[str]) -> Text:
    """Return the first few names, each in quotes."""
    shown = [quote(name) for name in islice(names, MOST_LISTED + 1)]
    return joined(", ", [*shown[:MOST_LISTED], "…" if shown[MOST_LISTED:] else None])


def plain(name: str) -> str:
    """Return a name as it is compared."""
    return name.lower() if name.isalnum() else re.sub(r"[\W_]", "", name.lower())


def kind_of(cell: str, our_id: str) -> CellKind:
    if cell.isdigit():
        return CellKind.NUMBER if len(cell) < 15 else CellKind.OUR_ID if cell == our_id else CellKind.ID
    return CellKind.EMPTY if not cell else CellKind.NUMBER if _NUMBER.fullmatch(cell) else CellKind.TEXT


@lru_cache(maxsize=1024)
def _is_explained(name: str) -> bool:
    """Tell whether a column's name shows that it holds no chips."""
    words = re.findall(r"[^\W\d_]+", re.sub("([a-z])([A-Z])", r"\1 \2", name).lower())
    if _ABOUT_CHIPS.search(_LIKE_CHIPS.sub(" ", " ".join(words))) or name in ("#", "#1"):  # These count the rows.
        return True
    telling = [word for word in words if word not in LIKE_MEMBER[:-1] + SERVER] or words  # As in `user.bank`.
    is_known = any({word, word.removesuffix("s")}.intersection(_NOT_CHIPS.split()) for word in telling)
    return is_known and not _LIKE_CHIPS.search(plain(name))


@lru_cache(maxsize=16)  # Most rows are like the last.
def find_roles(names: tuple[str, ...], kinds: tuple[CellKind, ...], place: str, choices: ColumnChoices) -> ColumnRoles:
    """Return the role of each column. `place` is the name that the row is under, which a choice may put first."""
    header = _Header(names, kinds, place)
    members = header.chosen([choices.member]) if choices.member else header.members()
    servers = header.servers(members) if not choices.server else header.chosen([choices.server])
    numbers = [at for at, kind in enumerate(kinds) if kind >= CellKind.NUMBER and at not in members + servers]
    chips, parts = (header.chosen(choices.parts), []) if choices.chips else header.chips(numbers)
    header.check_no_twins(chips + parts)
    name = next((at for word in _NAMES for at in header.named([word]) if kinds[at] and at not in members), None)
    unread = [at for at in numbers if at not in chips and header.plain[at] not in ("id", "v", "rank")]
    unknown = [at for at in unread if at not in parts and not _is_explained(names[at])]
    if not choices.member and [header.plain[at] for at in members] == ["id"]:
        members += [at for at in unknown if kinds[at] == CellKind.ID]  # The `id` may be the row's own.
    unexplained = [] if choices.chips else [at for at in unknown if kinds[at] == CellKind.NUMBER]
    staked = [at for at in chips if header.plain[at] == "staked"]
    currencies = [at for at in header.named(("currency", "currencyid", "currencyname")) if at not in chips]
    return ColumnRoles(members, servers, name, chips, parts, staked, currencies, unread, unexplained)


class _Header:
    def __init__(self, names: tuple[str, ...], kinds: tuple[CellKind, ...], place: str) -> None:
        self.names, self.kinds, self.place = names, kinds, plain(place)
        self.plain = [plain(name) for name in names]

    def named(self, words: Iterable[str]) -> list[int]:
        return [at for at, name in enumerate(self.plain) if name in words]

    def chosen(self, names: list[str]) -> list[int]:
        words = [plain(name) for name in names]
        return [at for at, name in enumerate(self.plain) if name in words or self.place + name in words]

    def check_no_twins(self, found: list[int]) -> None:
        for at in found:
            if self.plain.count(self.plain[at]) > 1:
                raise Refusal(_("Two columns are named {name}. Remove one.", name=quote(self.names[at])))

    def members(self) -> list[int]:
        """Return the member's columns. A plain `id` is the row's own if any other column may be the member."""
        vague = [at for at in self.named(("uid", "user", "member")) if self.kinds[at] != CellKind.TEXT]
        found = self.named(MEMBER) or vague or self.named(("id",)) or self.named(LIKE_MEMBER)
        return [at for at in found if self.kinds[at] == CellKind.ID] or found[:1]

    def servers(self, members: list[int]) -> list[int]:
        alike = [at for at, name in enumerate(self.plain) if re.search("(guild|server)(id)?$", name)]
        found = [at for at in alike if self.kinds[at] >= CellKind.ID]
        found = found or (self.named(SERVER) + self.named(("guildname", "servername")))[:1]
        ours = [at for at, kind in enumerate(self.kinds) if kind == CellKind.OUR_ID and at not in members]
        if ours and not found:
            name = listed(self.names[at] for at in ours)
            raise UnclearColumns(_("{name} holds this server's id, and may be the server.", name=name), self.names)
        return found

    def chips(self, numbers: list[int]) -> tuple[list[int], list[int]]:
        """Return the columns whose sum is the balance, and those that must add up to the same."""
        # `currency` is as often the currency's name.
        known = [at for at in self.named(CHIPS) if self.plain[at] != "currency" or at in numbers]
        self.check_no_twins(known)
        staked = self.named(("staked",))
        total = self.named(("total",)) or (self.named(("chips",)) if len(known) > 1 + len(staked) else [])
        parts = [at for at in known if at not in total]
        if not total and sum(self.plain[at] in WALLETS for at in parts) > 1:
            raise unclear_chips([self.names[at] for at in known], self.names)
        return (total, parts) if total else (parts, [])


class JsonFloat(str):
    """Keeps a JSON number as it was written. Its point is surely a decimal point."""

    __slots__ = ()


def read_discord_id(text: str) -> int:
    found = read_id(text.strip("='\"<@!> "))  # Also as a mention, or guarded from a spreadsheet.
    if found is None and re.fullmatch(r"[\d.,]+e\+?\d+|[\d,]+[.,]\d+", text[:100], re.IGNORECASE):
        raise Refusal(_("A spreadsheet has ruined the id {text}. Export again, with ids as text.", text=quote(text)))
    if found is None:
        raise Refusal(_("{text} is not a Discord id. Use the number from Copy User ID.", text=quote(text)))
    return found


def rounded_forms(id_: int) -> set[str]:
    """Return what an id turns into when it is rounded, or cut at 15 digits."""
    cut = str(id_)[:15].ljust(len(str(id_)), "0")
    return {cut, *(str(rounding(id_)) for rounding, _chance in _ROUNDINGS)} - {str(id_)}


def doubtful_ids(ids: list[int]) -> list[int]:
    """Return the ids that rounding could have made, the most suspect first. One real id in fifty looks so."""
    even = [id_ for id_ in ids if id_ > _EXACT_UP_TO and id_ % 2 == 0]  # Each rounding gives an even number.
    found = (id_ for rounding, _chance in reversed(_ROUNDINGS) for id_ in even if _looks_rounded(id_, rounding))
    return list(dict.fromkeys(found))


def find_rounded(ids: list[int]) -> int | None:
    """Return one of the ids, if more of them look rounded than chance explains. Any one real id may look so."""
    if len(ids) > _MOST_IDS_TESTED:
        ids = random.Random(0).sample(ids, _MOST_IDS_TESTED)  # At random, since every tenth could share a last digit.
    ids = [id_ for id_ in ids if id_ > _EXACT_UP_TO]
    for rounding, chance in _ROUNDINGS:
        suspects = [id_ for id_ in ids if _looks_rounded(id_, rounding)]
        tested = [*suspects, *(id_ for id_ in ids if rounding(id_) != id_)]
        count, others, expected = len(suspects), len(tested) - len(suspects), sum(map(chance, tested))
        if count > expected:
            # Chernoff's bound on the logarithm of the chance of so many.
            log_chance = count * math.log(expected / count)
            log_chance += others and others * math.log((len(tested) - expected) / others)
            if log_chance < math.log(0.02 if count >= others else 0.001):
                return suspects[0]
    return None


def _looks_rounded(id_: int, rounding: Callable[[int], int]) -> bool:
    # A real id ends in a counter of 12 bits, which is often 0. A float holds such an id exactly.
    return rounding(id_) == id_ and (id_ % 4096 != 0 or id_ % 10**6 == 0)


def add_up(amounts: Collection[str]) -> int | Fraction:
    """Return the sum of a row's amounts, of which one at least is not empty. Cash may be in debt to the bank."""
    return sum([_read_amount(amount) for amount in [each for each in amounts if each] or [""]])


def into_range(total: int | Fraction, amounts: list[str]) -> tuple[int, Message | None]:
    """Return the balance that a wallet can hold for the sum of these amounts, and what was wrong with the sum."""
    if 0 <= total <= RICHEST and total.denominator == 1:
        return int(total), None
    text = " + ".join(map(quote, amounts[:3]))
    if total < 0:
        return 0, _("{text} is negative.", text=text)
    if total > RICHEST:
        return CEILING, _("{text} is over the ceiling of {most} chips.", text=text, most=CEILING)
    return math.floor(total), _("{text} holds a fraction of a chip.", text=text)


def _read_amount(text: str) -> int | Fraction:
    if text.isascii() and text.isdigit() and len(text) <= 400:
        return int(text)
    if text.lstrip("-") == "Infinity":
        return -_ENDLESS if text[0] == "-" else _ENDLESS
    money = _MONEY.fullmatch(" ".join(text.split())) if len(text) < 1000 else None
    if not money or (money[1] and money[2]) or ("(" in money[1] + money[2]) != bool(money[4]):
        return read_chips(text, _ENDLESS)
    sign, digits = -1 if money[1] or money[2] else 1, money[3]  # Accountants put a debt in brackets.
    if isinstance(text, JsonFloat) and _JSON_NUMBER.fullmatch(digits):
        return sign * Fraction(digits)
    if fraction := _FRACTION.fullmatch(digits):
        return sign * Fraction(digits.replace(fraction[2] or " ", "").replace(",", "."))
    return sign * read_chips(digits, _ENDLESS)
