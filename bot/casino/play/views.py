"""What a front end is told of a game. Nothing here has a field for a hidden card or a live shoe's seed."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from bot.casino.context import ContestProgress, Request
from bot.casino.economy.wallets import BetRange
from bot.casino.refusals import Refusal
from bot.store.rounds import StoredRound
from bot.text.messages import Message, _
from engine import Move, Round, Rules, View

_Game = TypeVar("_Game")

OUT_OF_DATE = _("That button was out of date, so it did nothing. The message now shows where things stand.")


class Player(NamedTuple):
    user_id: int | None
    """None once the member's data is deleted."""
    name: str
    bet: int
    place: int | None
    """Their number at a table."""
    earlier_net: int | None
    """Over their earlier rounds there."""


class BetOffer(NamedTuple):
    """Whose bet buttons these are, and where they stand. Between them they bet once."""

    user_id: int
    round_id: int = 0
    """Under this round's result."""
    page_id: int = 0
    """Or on the page that the request with this id was answered with."""

    @staticmethod
    def on_page(who: Request) -> "BetOffer":
        return BetOffer(who.user_id, page_id=who.id)


class Turn(NamedTuple):
    """What a button was drawn for. Moves count by seat, so that a neighbour's move does not spoil a click."""

    round_id: int
    moves: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class RoundView:
    """A dealt round."""

    round_id: int
    number: int
    """What members know it by."""
    view: View
    players: tuple[Player, ...]
    is_shared: bool
    ended_at: int | None
    shoe_id: int
    is_new_shoe: bool
    is_shoe_retired: bool

    @staticmethod
    def of(stored: StoredRound, earlier: Round | None = None) -> "RoundView":
        """As it stands, or as it stood `earlier`."""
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
    scene: RoundView
    chips: int
    """The player's wallet now."""
    bet_range: BetRange | None = None
    """For the next bet, once the round is over, if there can be one."""
    streak: int = 0
    """The rounds won in a row, if this one was just won."""
    progress: ContestProgress | None = None

    @property
    def is_big_win(self) -> bool:
        """Three times the bet, or half as much again as the wallet held."""
        seat = self.scene.view.seats[0]
        return self.streak > 0 and (seat.net >= 3 * seat.bet or 3 * seat.net >= self.chips)


@dataclass(frozen=True, slots=True)
class Table:
    id: int
    casino_id: int
    guild_id: int | None
    version: int
    bet: int
    """What a newcomer's Join stakes."""
    rules: Rules
    commitment: str
    is_new_shoe: bool
    """Whether no card of it has been dealt, so that its commitment binds the next round."""
    is_shuffled_early: bool
    """Between rounds, whether the last shoe was put away after a single round."""
    channel_id: int
    message_id: int | None
    deadline: int
    round_id: int | None
    """The round that takes bets or is in play. None once the table is closed."""
    players: tuple[Player, ...]
    scene: RoundView | None
    """The round in play."""
    last: RoundView | None
    """Between rounds, the one before."""
    language: str
    """The one that it was opened in."""


class MovedOn(Refusal, Generic[_Game]):
    """Refuses a request made for a moment that has passed. `game` is the hand, table or duel as it stands now."""

    def __init__(self, game: _Game, message: Message = OUT_OF_DATE) -> None:
        super().__init__(message)
        self.game = game


def players_of(stored: StoredRound) -> tuple[Player, ...]:
    return tuple(Player(seat.user_id, seat.name, seat.bet, seat.place, seat.earlier_net) for seat in stored.seats)


def moves_of(rules: Rules) -> list[Move]:
    """Those that can ever be legal."""
    insurance = rules.insurance and rules.soft_aces
    has = {
        Move.DOUBLE: rules.double != "no",
        Move.SPLIT: rules.max_hands > 1,
        Move.SURRENDER: rules.surrender,
        Move.INSURE: insurance,
        Move.DECLINE: insurance,
    }
    return [move for move in Move if has.get(move, True)]
