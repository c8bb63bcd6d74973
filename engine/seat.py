"""Define one player's place in a round, and work out what it is paid."""

from dataclasses import dataclass

from engine.hand import Ending, Hand, Result
from engine.moves import Move
from engine.rules import Rules


@dataclass(frozen=True, slots=True)
class Seat:
    """A seat holds one player's bet, hands and insurance. Nothing in it is secret."""

    bet: int
    hands: tuple[Hand, ...]
    is_offered_insurance: bool = False
    """If true, an offer of insurance still waits for its answer."""
    insurance: int = 0
    insurance_paid: int = 0

    @property
    def active(self) -> int | None:
        """Return the index of the hand in play, or None if every hand is done."""
        for index, hand in enumerate(self.hands):
            if not hand.is_done:
                return index
        return None

    @property
    def staked(self) -> int:
        """Return all the chips at stake, with doubles, splits and insurance."""
        return self.insurance + sum([hand.stake for hand in self.hands])

    @property
    def paid(self) -> int:
        """Return the chips that come back, stakes included. None do before the round is over."""
        return self.insurance_paid + sum([hand.paid for hand in self.hands])

    @property
    def net(self) -> int:
        return self.paid - self.staked

    def cost(self, move: Move) -> int:
        """Return the further chips that a move stakes."""
        if move is Move.INSURE:
            return self.bet // 2
        return self.bet if move in (Move.DOUBLE, Move.SPLIT) else 0


def settle(seat: Seat, dealer: Hand, rules: Rules) -> Seat:
    """Return the seat with each hand's ending and payout. Fractions of a chip round down."""
    hands = []
    for hand in seat.hands:
        ending = _ending(hand, dealer, rules)
        paid = _paid(ending.result, hand.stake, rules)
        hands.append(
            Hand(hand.cards, hand.soft_aces, hand.stake, hand.is_split, True, hand.is_surrendered, ending, paid)
        )
    insurance_paid = 3 * seat.insurance if dealer.is_blackjack else 0
    return Seat(seat.bet, tuple(hands), insurance=seat.insurance, insurance_paid=insurance_paid)


def _ending(hand: Hand, dealer: Hand, rules: Rules) -> Ending:
    if hand.is_surrendered:
        return Ending.SURRENDER
    if hand.is_bust:
        return Ending.BUST
    if hand.is_charlie(rules):
        return Ending.CHARLIE
    if hand.is_blackjack:
        return Ending.BOTH_BLACKJACK if dealer.is_blackjack else Ending.BLACKJACK
    if dealer.is_blackjack and rules.hole_card != "hidden":  # A hidden one is an ordinary 21.
        return Ending.DEALER_BLACKJACK
    if dealer.is_bust:
        return Ending.DEALER_BUST
    if hand.total == dealer.total:
        return Ending.EQUAL
    return Ending.HIGHER if hand.total > dealer.total else Ending.LOWER


def _paid(result: Result, stake: int, rules: Rules) -> int:
    match result:
        case Result.DEALER_WINS:
            return 0
        case Result.PLAYER_WINS:
            return 2 * stake
        case Result.TIE:
            return stake
        case Result.BLACKJACK:
            return stake + stake * rules.blackjack_pays.numerator // rules.blackjack_pays.denominator
        case Result.SURRENDER:
            return stake // 2
