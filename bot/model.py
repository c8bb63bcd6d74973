"""Defines the plain values that every layer shares: the store fills them, and the front ends show them.

None of them can reach the database.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

from engine import Move, Rules

EVERYWHERE = None
"""This is the scope of work that covers every casino."""


OWN_CASINO_ID = 1
"""This is the id of the bot's own casino. Discord gives no server an id this small."""


# Shards


class Shards(NamedTuple):
    """Names the shards that one process has, from `first` to `last`, of the `total` that the servers are divided into.

    What belongs to no server, such as the bot's own casino, is on shard 0.
    """

    first: int
    last: int
    total: int

    def __str__(self) -> str:
        return f"{self.first}/{self.total}" if self.first == self.last else f"{self.first}-{self.last}/{self.total}"

    @property
    def ids(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def share(self) -> float:
        """Return the fraction of all shards that these are."""
        return len(self.ids) / self.total

    @property
    def is_main(self) -> bool:
        """Return whether their process does what is done once for the whole bot, such as backups."""
        return self.first == 0

    def has(self, casino_id: int) -> bool:
        """Return whether a server or a casino is on one of these shards."""
        return (casino_id >> SHARD_SHIFT) % self.total in self.ids


SHARD_SHIFT = 22
"""Discord drops this many bits of a server's id, and divides the rest by the number of shards."""

ALL_SHARDS = Shards(0, 0, 1)
"""These are the shards of a process that has every server, however many shards Discord divides them into."""


# The ledger


class HouseAccount(IntEnum):
    """Names the accounts that are not wallets: stakes in play and in escrow, and the house by why it paid or took."""

    TABLE = 0
    PLAY = -1
    STARTING = -2
    DAILY = -3
    ADMIN = -4
    IMPORT = -5
    SEASON = -6
    DELETED = -7
    ESCROW = -8
    PRIZES = -9
    SHOP = -10
    RESCUE = -11


class Flow(NamedTuple):
    """A flow is all that went from one member to another."""

    source: int
    target: int
    gifts: int
    duels: int

    @property
    def chips(self) -> int:
        return self.gifts + self.duels


class Drop(NamedTuple):
    id: int
    entry_id: int
    amount: int
    role_id: int | None
    began_at: int
    ends_at: int
    channel_id: int


# The shop

FOR_GOOD = 2**62
"""A role that was bought with no end is paid for until this time."""


class Look(StrEnum):
    """A look is a felt or a card back. Green and blue are those that everybody has."""

    GREEN = "green"
    LAGOON = "lagoon"
    BURGUNDY = "burgundy"
    FOREST = "forest"
    MIDNIGHT = "midnight"
    ROYAL = "royal"
    ONYX = "onyx"

    BLUE = "blue"
    RUBY = "ruby"
    TIDE = "tide"
    HARLEQUIN = "harlequin"
    LOTUS = "lotus"
    MOON = "moon"
    SUN = "sun"


FELTS = (Look.GREEN, Look.LAGOON, Look.BURGUNDY, Look.FOREST, Look.MIDNIGHT, Look.ROYAL, Look.ONYX)
CARD_BACKS = (Look.BLUE, Look.RUBY, Look.TIDE, Look.HARLEQUIN, Look.LOTUS, Look.MOON, Look.SUN)


class Looks(NamedTuple):
    """These are the felt and the card back that a hand is drawn with."""

    felt: Look = Look.GREEN
    card_back: Look = Look.BLUE

    def with_look(self, look: Look) -> "Looks":
        return self._replace(felt=look) if look in FELTS else self._replace(card_back=look)

    def without(self, look: Look) -> "Looks":
        """Return these looks with the plain one in place of `look`, if that is in use."""
        return Looks(*(plain if mine is look else mine for mine, plain in zip(self, PLAIN_LOOKS, strict=True)))


PLAIN_LOOKS = Looks()


class RoleOnSale(NamedTuple):
    role_id: int
    price: int
    seconds: int
    """A purchase lasts this long, or for good if this is 0."""
    disabled_reason: str | None = None
    """This is a `DisabledReason` if the bot has stopped selling the role."""


class PurchaseState(StrEnum):
    WAITING = "waiting"  # It is paid for, and Discord has yet to give the role.
    PAID = "paid"
    FAILED = "failed"  # The role could not be given, so the chips went back.
    REFUNDED = "refunded"


class Purchase(NamedTuple):
    id: int
    user_id: int
    item: Look | int
    """This is a look, or the id of a role."""
    price: int
    seconds: int
    at: int
    state: PurchaseState

    @property
    def is_paid(self) -> bool:
        return self.state in (PurchaseState.WAITING, PurchaseState.PAID)


# The admins' log

HOST = NOBODY = 0


class AdminAction(StrEnum):
    GRANT = "grant"
    TAKE = "take"
    SET = "set"
    BAR = "bar"
    UNBAR = "unbar"
    BAR_ENDED = "bar ended"
    HIDE = "hide"
    UNHIDE = "unhide"
    SEASON = "season"
    IMPORT = "import"
    SETTING = "setting"
    TOURNAMENT = "tournament"
    CHANGE_TOURNAMENT = "change tournament"
    CALL_OFF = "call off"
    DROP = "drop"
    SELL = "sell"
    STOP_SELLING = "stop selling"
    REFUND = "refund"
    UNDO = "undo"


class LogEntry(NamedTuple):
    """An entry records one deed of an admin. An id of None is a member whose data is deleted."""

    at: int
    actor_id: int | None
    action: AdminAction
    subject_id: int | None = NOBODY
    reason: str = ""
    amount: int | None = None
    """This counts chips or, for an import, balances."""
    before: int | None = None
    """This is what a wallet held before it was set."""
    setting: str | None = None
    value: str | None = None
    """This is a setting's value, the id of a role or of a season's channel, a bar's end, or the action undone."""
    undoes: int | None = None
    missed: int | None = None
    """An undo could not move this many chips."""


class LogLine(NamedTuple):
    """A line is an entry as it is read, with its members' stored names."""

    id: int
    actor: str
    subject: str
    is_undone: bool
    transfers_unknown: bool
    """If true, it is not known which transfers are its own."""
    entry: LogEntry


# Leaderboards and statistics

QUALIFYING = 20
"""A win rate needs this many rounds, and skill this many decisions. The schema's indexes say it too."""


RANKED = 5000
"""Counting those ahead costs as many steps, so ranks stop here."""


class Board(StrEnum):
    CHIPS = "chips"
    PROFIT = "profit"
    WIN_RATE = "win_rate"
    SKILL = "skill"


class Standing(NamedTuple):
    user_id: int
    name: str
    score: float


def shared_ranks(scores_best_first: Iterable[object]) -> list[int]:
    """Return each score's rank, from 1. Equal scores share a rank, and the ranks that they use up are skipped.

    >>> shared_ranks([900, 900, 750])
    [1, 1, 3]
    """
    first_seen: dict[object, int] = {}
    return [first_seen.setdefault(score, position) for position, score in enumerate(scores_best_first, 1)]


class Winner(NamedTuple):
    season: int
    place: int
    user_id: int | None
    name: str
    chips: int
    ended_at: int


class RoleHolder(NamedTuple):
    user_id: int
    role_id: int


@dataclass(frozen=True, slots=True)
class Stats:
    """Over the `graded` rounds, the net is `expected` − `mistakes` − `forgone` + `luck`."""

    rounds: int = 0
    wins: int = 0
    pushes: int = 0
    blackjacks: int = 0
    net: int = 0
    best_streak: int = 0
    biggest_win: int = 0
    graded: int = 0
    decisions: int = 0
    best_decisions: int = 0
    expected: float = 0.0
    mistakes: float = 0.0
    luck: float = 0.0
    rounding: float = 0.0
    """Whole chips cause this part of `expected`, which is never above zero."""
    forgone: float = 0.0
    """This is the mean cost of moves that were made for the member, and of those that they could not afford."""

    @property
    def losses(self) -> int:
        return self.rounds - self.wins - self.pushes


class MemberDay(NamedTuple):
    """This is what a member won on one day, and how much of that was luck in the rounds that are graded."""

    day: int
    net: int
    luck: float


class Mistake(NamedTuple):
    """Describes one kind of mistake, and how often it was made."""

    hand: str
    upcard: int
    move: Move
    best: Move
    times: int
    cost: float


# The daily challenge

CHALLENGE_LENGTH = 10


@dataclass(frozen=True, slots=True)
class Challenge:
    day: int
    rules: Rules
    seed: str = field(repr=False)

    @property
    def fingerprint(self) -> int:
        """Return the number that its buttons hold.

        The day would not do: after a restore, it may have other questions.
        """
        return int.from_bytes(hashlib.sha256(self.seed.encode()).digest()[:6])


class ChallengeAnswer(NamedTuple):
    move: Move
    cost: int


@dataclass(frozen=True, slots=True)
class Attempt:
    day: int
    name: str = ""
    answers: tuple[ChallengeAnswer, ...] = ()
    streak: int = 0
    is_shared: bool = False
    is_erased: bool = False

    @property
    def is_finished(self) -> bool:
        return self.streak > 0

    @property
    def right(self) -> int:
        return sum(not answer.cost for answer in self.answers)

    @property
    def cost(self) -> int:
        return sum(answer.cost for answer in self.answers)


# Contests


class ContestKind(StrEnum):
    DUEL = "duel"
    TOURNAMENT = "tournament"


class ContestState(StrEnum):
    OFFERED = "offered"
    SCHEDULED = "scheduled"  # A tournament whose start has not come.
    RUNNING = "running"
    ENDING = "ending"  # Open hands are being settled, and the winners checked.
    PAYING = "paying"
    OVER = "over"


@dataclass(slots=True, kw_only=True)
class Contest:
    id: int = 0
    casino_id: int
    """This is the casino that holds its escrow."""
    own_casino_id: int = 0
    """This is the casino of its stacks, shoes and rounds."""
    kind: ContestKind
    state: ContestState
    rules: str
    hands: int
    stack: int
    min_bet: int
    max_bet: int
    stake: int
    prize: int = 0
    most_gained: int
    pot: int = 0
    channel_id: int
    starts_at: int
    ends_at: int = 0
    is_weekly: bool = False
    is_called_off: bool = False
    entrants: int = 0
    shoe_id: int | None = None
    round_id: int | None = None
    language: str = "en"
    """The contest was opened in this language."""
    role_id: int | None = None
    notify_role_id: int | None = None
    is_channel_chosen: bool = False
    post_channel_id: int | None = None
    post_id: int | None = None
    weekly_terms: str = ""
    placed: int | None = None

    def __post_init__(self) -> None:
        self.kind, self.state = ContestKind(self.kind), ContestState(self.state)

    def is_open(self, now: int) -> bool:
        """Return whether a tournament takes entries and bets."""
        return self.state is ContestState.RUNNING and now < self.ends_at

    def has_hands_for(self, entry: "Entrant") -> bool:
        return entry.played < self.hands and self.stack_of(entry) >= self.min_bet

    def stack_of(self, entry: "Entrant") -> int:
        """Return the entrant's stack between hands."""
        return entry.score + self.min_bet * (self.hands - entry.played)


@dataclass(slots=True)
class Entrant:
    id: int
    contest_id: int
    casino_id: int
    user_id: int | None
    name: str
    played: int
    score: int
    secret_bet: int | None = None
    seed_part: str = ""
    missed: int = 0
    is_out: bool = False
    place: int | None = None
    from_house: int = 0
    from_stakes: int = 0
    is_owed: bool = False
    final_stack: int | None = None
