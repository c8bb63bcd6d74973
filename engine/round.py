"""Play a round. This state machine holds every transition.

`deal` and `act` each do what was chosen and then all that follows without a choice, so a round is always either
waiting for a move or over:

    deal → insurance answers → peek → the seats move, in any order → the dealer → payout
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from engine.cards import Card
from engine.errors import EmptyShoe, ParseError
from engine.hand import Hand
from engine.integers import is_whole
from engine.moves import Action, IllegalMove, Move
from engine.rules import Rules, read_rules
from engine.seat import Seat, settle
from engine.shoe import Shoe
from engine.text import quote
from engine.view import View

_DOUBLE_TOTALS = {"no": (), "9-11": (9, 10, 11), "10-11": (10, 11)}
_HIT_OR_STAY = (Move.HIT, Move.STAY)
_MAX_BET = 10**18


@dataclass(frozen=True, slots=True)
class Round:
    """A round holds the whole truth, hole card and shoe included. Show a player `view()` instead."""

    rules: Rules
    start: Shoe
    shoe: Shoe
    dealer: Hand
    seats: tuple[Seat, ...]
    actions: tuple[Action, ...] = ()
    is_over: bool = False
    _legal: tuple[tuple[Move, ...], ...] = field(init=False, compare=False)
    """These are the moves that each seat may make now."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "_legal", _moves_by_seat(self.seats, self.rules))

    @property
    def upcard(self) -> Card:
        return self.dealer.cards[0 if self.rules.hole_card == "none" else 1]

    def legal_moves(self, seat: int = 0) -> tuple[Move, ...]:
        """Return the moves that a seat may make now. This one list decides what is offered and what is accepted."""
        if not is_whole(seat) or not 0 <= seat < len(self.seats):
            raise ParseError(f"There is no seat {quote(seat)}. Seats count from 0 to {len(self.seats) - 1}.")
        return self._legal[seat]

    def view(self) -> View:
        """Return what anyone at the table can see."""
        rules, upcard = self.rules, self.upcard
        face_down = not self.is_over and rules.hole_card != "none"
        dealer = _lone_card(upcard.rank, upcard.suit, rules.soft_aces) if face_down else self.dealer
        earlier = self.start.cards[: self.start.position]
        return View(rules, dealer, face_down, upcard, self.seats, self._legal, self.actions, self.is_over, earlier)

    def __repr__(self) -> str:
        return str(self.view())


def deal(rules: Rules | str, shoe: Shoe, bets: Sequence[int]) -> Round:
    """Start a round with a seat for each bet."""
    rules = read_rules(rules)
    bets = _read_bets(rules, bets)
    _check_shoe(rules, shoe)
    start = Shoe(shoe.cards, shoe.position, shoe.seeds, discards=shoe.position)
    # Twice round the table, with the dealer last: the hole card if there is one, then the upcard.
    firsts, shoe = start.deal(len(bets) + (0 if rules.hole_card == "none" else 1))
    seconds, shoe = shoe.deal(len(bets) + 1)
    hole, upcard = firsts[len(bets) :], seconds[-1]
    offer = rules.insurance and rules.soft_aces and upcard.value == 1
    seats = []
    for place, bet in enumerate(bets):
        hand = Hand((firsts[place], seconds[place]), rules.soft_aces, bet)
        seats.append(Seat(bet, (end_if_forced(hand, 1, rules),), offer and bet >= 2))
    return _advance(Round(rules, start, shoe, Hand((*hole, upcard), rules.soft_aces), tuple(seats)))


def act(before: Round, move: Move | str, seat: int = 0) -> Round:
    """Play one move. `before` is left as it was."""
    if not isinstance(before, Round):
        raise ParseError(f"A move is played on a round, not a {type(before).__name__}. Give what deal or act returned.")
    move = move if isinstance(move, Move) else Move.parse(move)
    legal = before.legal_moves(seat)
    if move not in legal:
        raise IllegalMove(move, legal)
    seats, shoe = list(before.seats), before.shoe
    mine = seats[seat]
    if mine.is_offered_insurance:
        seats[seat] = Seat(mine.bet, mine.hands, insurance=mine.cost(move))
    else:
        seats[seat], shoe = _play(mine, move, shoe, before.rules)
    actions = (*before.actions, Action(int(seat), move))
    return _advance(Round(before.rules, before.start, shoe, before.dealer, tuple(seats), actions))


def _read_bets(rules: Rules, bets: Sequence[int]) -> list[int]:
    if isinstance(bets, str) or not hasattr(bets, "__len__"):
        raise ParseError(f"The bets are a list with one for each seat, like [10], not {quote(bets)}.")
    if not 1 <= len(bets) <= rules.max_seats:
        raise ParseError(f"A round of {rules} takes 1 to {rules.max_seats} bets, not {len(bets)}.")
    for bet in bets:
        if not is_whole(bet) or bet < 1:
            raise ParseError(f"A bet is a whole number of chips, 1 or more, not {quote(bet)}.")
        if bet > _MAX_BET:
            raise ParseError(f"A bet is at most {_MAX_BET:,} chips. Bet less.")
    return list(map(int, bets))  # A NumPy integer would overflow in a payout.


def _check_shoe(rules: Rules, shoe: Shoe) -> None:
    """Refuse a shoe that a record could not rebuild from the rules' decks and a position in them."""
    if not isinstance(shoe, Shoe):
        raise ParseError(f"{quote(shoe)} is not a shoe. Make one with Shoe.seeded or Shoe.stacked.")
    if shoe.seeds and len(shoe.cards) != 52 * rules.decks:
        raise ParseError(
            f"The shoe has {len(shoe.cards) // 52} deck(s), but {rules} has {rules.decks}. Seed it with rules.decks."
        )
    if shoe.position > len(shoe.cards):
        raise EmptyShoe("The shoe ran dry in an earlier round. Start a new one.")


@cache
def _lone_card(rank: str, suit: str, soft_aces: bool) -> Hand:
    """Return a hand of one card. It is made once for each of the 52, since nearly every view shows one."""
    return Hand((Card(rank, suit),), soft_aces)


def _insurance_is_open(seats: tuple[Seat, ...]) -> bool:
    return any(seat.is_offered_insurance for seat in seats)


def _moves_by_seat(seats: tuple[Seat, ...], rules: Rules) -> tuple[tuple[Move, ...], ...]:
    if _insurance_is_open(seats):
        return tuple((Move.INSURE, Move.DECLINE) if seat.is_offered_insurance else () for seat in seats)
    legal = []
    for seat in seats:
        active = seat.active
        legal.append(() if active is None else _moves(seat.hands[active], len(seat.hands), rules))
    return tuple(legal)


def _is_split_ace(hand: Hand) -> bool:
    return hand.is_split and hand.cards[0].value == 1


def _gets_one_card(hand: Hand, rules: Rules) -> bool:
    return _is_split_ace(hand) and not rules.hit_split_aces


def _may_split(hand: Hand, hands: int, rules: Rules) -> bool:
    return hand.is_pair and hands < rules.max_hands and (rules.resplit_aces or not _is_split_ace(hand))


def _may_double(hand: Hand, rules: Rules) -> bool:
    if hand.is_split and (not rules.double_after_split or _is_split_ace(hand)):
        return False
    return rules.double == "any" or (hand.total in _DOUBLE_TOTALS[rules.double] and not hand.is_soft)


def _moves(hand: Hand, hands: int, rules: Rules) -> tuple[Move, ...]:
    moves: tuple[Move, ...] = _HIT_OR_STAY
    if len(hand.cards) > 2:
        return moves
    if _gets_one_card(hand, rules):  # Still open only because it may split again.
        return (Move.STAY, Move.SPLIT)
    if _may_double(hand, rules):
        moves += (Move.DOUBLE,)
    if _may_split(hand, hands, rules):
        moves += (Move.SPLIT,)
    if rules.surrender and not hand.is_split:
        moves += (Move.SURRENDER,)
    return moves


def end_if_forced(hand: Hand, hands: int, rules: Rules) -> Hand:
    """Return the hand, marked as done if the rules leave it no choice. `hands` is how many the seat has."""
    forced = (
        hand.is_bust
        or hand.is_blackjack
        or hand.is_charlie(rules)
        or (rules.auto_stay and hand.total == 21 and not (rules.charlie and hand.is_soft))
        or (_gets_one_card(hand, rules) and not _may_split(hand, hands, rules))
    )
    return _ended(hand, hand.stake) if forced else hand


def _ended(hand: Hand, stake: int, is_surrendered: bool = False) -> Hand:
    return Hand(hand.cards, hand.soft_aces, stake, hand.is_split, is_done=True, is_surrendered=is_surrendered)


def _play(seat: Seat, move: Move, shoe: Shoe, rules: Rules) -> tuple[Seat, Shoe]:
    hands, index = list(seat.hands), seat.active
    assert index is not None
    hand = hands[index]
    match move:
        case Move.HIT:
            card, shoe = shoe.draw()
            hands[index] = end_if_forced(hand.plus(card), len(hands), rules)
        case Move.DOUBLE:
            card, shoe = shoe.draw()
            hands[index] = _ended(hand.plus(card), 2 * hand.stake)
        case Move.SPLIT:
            hands[index : index + 1] = [Hand((card,), hand.soft_aces, hand.stake, is_split=True) for card in hand.cards]
        case _:
            hands[index] = _ended(hand, hand.stake, is_surrendered=move is Move.SURRENDER)
    # A split hand takes its second card only once those before it are played out.
    for index, hand in enumerate(hands):
        if len(hand.cards) == 1:
            card, shoe = shoe.draw()
            hands[index] = end_if_forced(hand.plus(card), len(hands), rules)
        if not hands[index].is_done:
            break
    return Seat(seat.bet, tuple(hands), insurance=seat.insurance), shoe


def _advance(now: Round) -> Round:
    """Return the round as it is if a seat has a move. Otherwise play the dealer's hand and pay out."""
    peeked_blackjack = now.rules.hole_card == "peek" and now.dealer.is_blackjack and not _insurance_is_open(now.seats)
    if any(now._legal) and not peeked_blackjack:
        return now
    dealer, shoe = _play_dealer(now)
    seats = tuple([settle(seat, dealer, now.rules) for seat in now.seats])
    return Round(now.rules, now.start, shoe, dealer, seats, now.actions, is_over=True)


def _play_dealer(now: Round) -> tuple[Hand, Shoe]:
    dealer, shoe = now.dealer, now.shoe
    live = [hand for seat in now.seats for hand in seat.hands if _waits_on_dealer(hand, now.rules)]
    if len(dealer.cards) == 1 and (live or any(seat.insurance for seat in now.seats)):
        card, shoe = shoe.draw()
        dealer = dealer.plus(card)
    if any(not hand.is_blackjack for hand in live):
        while _dealer_hits(dealer, now.rules):
            card, shoe = shoe.draw()
            dealer = dealer.plus(card)
    return dealer, shoe


def _waits_on_dealer(hand: Hand, rules: Rules) -> bool:
    return not (hand.is_bust or hand.is_surrendered or hand.is_charlie(rules))


def _dealer_hits(dealer: Hand, rules: Rules) -> bool:
    if dealer.total == rules.dealer_stays:
        return rules.hit_soft and dealer.is_soft
    return dealer.total < rules.dealer_stays
