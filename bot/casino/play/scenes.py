"""What a front end is told of a game. Nothing here has a field for a hidden card or a live shoe's seed."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.casino.refusals import Refusal
from bot.store.rounds import StoredRound
from bot.text.messages import Message, _
from engine import Round, Rules, View

_OUT_OF_DATE = _("That button was out of date, so it did nothing. The message now shows where things stand.")


class Player(NamedTuple):
    user_id: int | None
    """None once the member's data is deleted."""
    name: str
    bet: int


class Turn(NamedTuple):
    """What a button was drawn for. Moves count by seat, so that a neighbour's move does not spoil a click."""

    round_id: int
    moves: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Scene:
    """A dealt round."""

    round_id: int
    number: int
    """What members know it by."""
    view: View
    players: tuple[Player, ...]
    is_shared: bool
    ended_at: int | None
    shoe_id: int
    commitment: str
    is_new_shoe: bool
    is_shoe_retired: bool

    @staticmethod
    def of(stored: StoredRound, earlier: Round | None = None) -> "Scene":
        """As it stands, or as it stood `earlier`."""
        shoe = stored.shoe
        return Scene(
            stored.id,
            stored.number,
            (earlier or stored.played).view(),
            players_of(stored),
            stored.table_id is not None,
            stored.ended_at,
            shoe.id,
            shoe.commitment,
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
class Solo:
    scene: Scene
    chips: int
    """The player's wallet now."""


@dataclass(frozen=True, slots=True)
class Table:
    id: int
    guild_id: int
    version: int
    bet: int
    """What a newcomer's Join stakes."""
    rules: Rules
    commitment: str
    deadline: int
    round_id: int | None
    """The round that takes bets or is in play. None once the table is closed."""
    players: tuple[Player, ...]
    scene: Scene | None
    """The round in play."""
    last: Scene | None
    """Between rounds, the one before."""
    revealed_seed: str | None


class Stale(Refusal):
    """A button for a moment that has passed. `game` is how things stand now."""

    def __init__(self, game: Solo | Table, message: Message = _OUT_OF_DATE) -> None:
        super().__init__(message)
        self.game = game


def players_of(stored: StoredRound) -> tuple[Player, ...]:
    return tuple(Player(seat.user_id, seat.name, seat.bet) for seat in stored.seats)
