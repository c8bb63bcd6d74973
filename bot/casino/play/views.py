"""This module defines what a front end is told of a game.

Nothing here has a field for a hidden card, or for the seed of a shoe that is still in use.
"""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from bot.casino.context import ContestProgress, Request
from bot.casino.economy.wallets import BetRange
from bot.casino.refusals import Refusal
from bot.model import PLAIN_LOOKS, Looks
from bot.store.rounds import StoredRound
from bot.text.messages import Message, _
from engine import Move, Round, Rules, Seat, View

_Game = TypeVar("_Game")

OUT_OF_DATE = _("That button was out of date, so it did nothing. The message now shows where things stand.")


class Player(NamedTuple):
    """A player is whoever has a seat in a round."""

    user_id: int | None
    """This is None once the member's data is deleted."""
    name: str
    bet: int
    place: int | None
    """This is their seat's number at a table."""
    earlier_net: int | None
    """This sums what they won and lost in their earlier rounds at that table."""


class BetOffer(NamedTuple):
    """An offer says whose bet buttons these are, and where they stand. Between them they bet only once."""

    user_id: int
    round_id: int = 0
    """If set, the buttons stand under this round's result."""
    page_id: int = 0
    """If set, the buttons stand on the page that answered the request with this id."""

    @staticmethod
    def on_page(who: Request) -> "BetOffer":
        """Return the offer for the page that answers this request."""
        return BetOffer(who.user_id, page_id=who.id)


class Turn(NamedTuple):
    """A turn is the moment in a round that a button was drawn for.

    Moves are counted by seat, so that a neighbour's move does not spoil a click.
    """

    round_id: int
    moves: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class RoundView:
    """A round view is a dealt round, as its players may see it."""

    round_id: int
    number: int
    """Members know the round by this number."""
    view: View
    players: tuple[Player, ...]
    is_shared: bool
    ended_at: int | None
    shoe_id: int
    is_new_shoe: bool
    is_shoe_retired: bool

    @staticmethod
    def of(stored: StoredRound, earlier: Round | None = None) -> "RoundView":
        """Return a view of the round as it stands, or as it stood `earlier`."""
        shoe = stored.shoe
        return RoundView(
            stored.id,
            stored.number,
            (earlier or stored.played).view(),
            players_of(stored),
            stored.table_id is not None,
            stored.ended_at,
            shoe.id,
            stored.position == 0,
            shoe.is_retired,
        )

    @property
    def turn(self) -> Turn:
        movers = [action.seat for action in self.view.actions]
        return Turn(self.round_id, tuple(map(movers.count, range(len(self.players)))))

    def seat_of(self, user_id: int) -> int | None:
        return next((seat for seat, player in enumerate(self.players) if player.user_id == user_id), None)


@dataclass(frozen=True, slots=True)
class SoloHand:
    """A solo hand is one member's round against the dealer, with what they can do next."""

    round_view: RoundView
    chips: int
    """The player's wallet holds this many now."""
    bet_range: BetRange | None = None
    """This is set once the round is over, if the player may play another."""
    streak: int = 0
    """This counts the rounds won in a row, if this one was just won."""
    progress: ContestProgress | None = None
    looks: Looks = PLAIN_LOOKS

    @property
    def is_big_win(self) -> bool:
        """Say whether the round won three times the bet, or half as much as the wallet held before."""
        seat = self.round_view.view.seats[0]
        return self.streak > 0 and (seat.net >= 3 * seat.bet or 3 * seat.net >= self.chips)


@dataclass(frozen=True, slots=True)
class Table:
    """A table is a shared table as it stands: taking bets, in play or closed."""

    id: int
    casino_id: int
    guild_id: int | None
    version: int
    bet: int
    """The table was opened with this bet, and offers it to all who join."""
    rules: Rules
    commitment: str
    is_new_shoe: bool
    """If true, no card of the shoe has been dealt, so its commitment binds the next round."""
    is_shuffled_early: bool
    """If true, the table is between rounds, and its last shoe was put away after a single round."""
    channel_id: int
    message_id: int | None
    deadline: int
    round_id: int | None
    """This round takes bets or is in play. It is None once the table is closed."""
    players: tuple[Player, ...]
    round_view: RoundView | None
    """This is the round in play, if any."""
    last: RoundView | None
    """Between rounds, this is the one that ended last."""
    language: str
    """The table was opened in this language."""


class MovedOn(Refusal, Generic[_Game]):
    """This refuses a request for a moment that has passed. `game` is the hand, table or duel as it is now."""

    def __init__(self, game: _Game, message: Message = OUT_OF_DATE) -> None:
        super().__init__(message)
        self.game = game


def players_of(stored: StoredRound) -> tuple[Player, ...]:
    return tuple(Player(seat.user_id, seat.name, seat.bet, seat.place, seat.earlier_net) for seat in stored.seats)


def can_only_bust(seat: Seat) -> bool:
    """Say whether the seat's hand in play is a hard 21, which some rules still let hit."""
    hand = seat.hands[seat.active or 0]
    return hand.total == 21 and not hand.is_soft


def moves_of(rules: Rules) -> list[Move]:
    """Return the moves that can ever be legal under these rules."""
    insurance = rules.insurance and rules.soft_aces
    has = {
        Move.DOUBLE: rules.double != "no",
        Move.SPLIT: rules.max_hands > 1,
        Move.SURRENDER: rules.surrender,
        Move.INSURE: insurance,
        Move.DECLINE: insurance,
    }
    return [move for move in Move if has.get(move, True)]
