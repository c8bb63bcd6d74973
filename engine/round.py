"""The state machine: every transition of a round.

`deal` and `act` each do what was chosen and then all that follows without a choice, so a round is always either
waiting for a move or over:

    deal → insurance answers → peek → the seats move, in any order → the dealer → payout
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.cards import Card
from engine.errors import EmptyShoe, ParseError
from engine.hand import Hand
from engine.moves import Action, IllegalMove, Move
from engine.payout import settle
from engine.rules import Rules
from engine.seat import Seat
from engine.shoe import Shoe
from engine.text import quote
from engine.view import View

_DOUBLE_TOTALS = {"no": (), "9-11": (9, 10, 11), "10-11": (10, 11)}
_MAX_BET = 10**18


@dataclass(frozen=True, slots=True, repr=False)
class Round:
    """The whole truth, hole card and shoe included. Show a player `view()` instead."""

    rules: Rules
    start: Shoe
    shoe: Shoe
    dealer: Hand
    seats: tuple[Seat, ...]
    actions: tuple[Action, ...] = ()
    is_over: bool = False

    @property
    def upcard(self) -> Card:
        return self.dealer.cards[0 if self.rules.hole_card == "none" else 1]

    def legal_moves(self, seat: int = 0) -> tuple[Move, ...]:
        """What a seat may say now. This one list decides both what is offered and what is accepted."""
        if not 0 <= seat < len(self.seats):
            raise ParseError(f"There is no seat {quote(seat)}. Seats count from 0 to {len(self.seats) - 1}.")
        mine = self.seats[seat]
        if insurance_is_open(self.seats):
            return (Move.INSURE, Move.DECLINE) if mine.is_offered_insurance else ()
        active = mine.active
        return () if active is None else _moves(mine.hands[active], len(mine.hands), self.rules)

    def view(self) -> View:
        """What anyone at the table can see."""
        face_down = not self.is_over and self.rules.hole_card != "none"
        dealer = Hand((self.upcard,), self.rules.soft_aces) if face_down else self.dealer
        legal = tuple(map(self.legal_moves, range(len(self.seats))))
        return View(self.rules, dealer, face_down, self.upcard, self.seats, legal, self.actions, self.is_over)

    def __repr__(self) -> str:
        return str(self.view())


def deal(rules: Rules, shoe: Shoe, bets: Sequence[int]) -> Round:
    """Start a round with a seat for each bet."""
    _check_bets(rules, bets)
    _check_shoe(rules, shoe)
    start = Shoe(shoe.cards, shoe.position, shoe.seeds, discards=shoe.position)
    firsts, shoe = start.deal(len(bets))
    hole, shoe = shoe.deal(0 if rules.hole_card == "none" else 1)
    seconds, shoe = shoe.deal(len(bets))
    upcard, shoe = shoe.draw()
    offer = rules.insurance and rules.soft_aces and upcard.value == 1
    seats = tuple(
        Seat(bet, (end_if_forced(Hand((first, second), rules.soft_aces, bet), 1, rules),), offer and bet >= 2)
        for bet, first, second in zip(bets, firsts, seconds, strict=True)
    )
    return _advance(Round(rules, start, shoe, Hand((*hole, upcard), rules.soft_aces), seats))


def act(before: Round, move: Move | str, seat: int = 0) -> Round:
    """Play one move. `before` is left as it was."""
    move = move if isinstance(move, Move) else Move.parse(move)
    legal = before.legal_moves(seat)
    if move not in legal:
        raise IllegalMove(move, legal)
    mine, shoe = before.seats[seat], before.shoe
    if mine.is_offered_insurance:
        mine = Seat(mine.bet, mine.hands, insurance=mine.cost(move))
    else:
        mine, shoe = _play(mine, move, shoe, before.rules)
    seats = (*before.seats[:seat], mine, *before.seats[seat + 1 :])
    return _advance(
        Round(before.rules, before.start, shoe, before.dealer, seats, (*before.actions, Action(seat, move)))
    )


def _check_bets(rules: Rules, bets: Sequence[int]) -> None:
    if not 1 <= len(bets) <= rules.max_seats:
        raise ParseError(f"A round of {rules} takes 1 to {rules.max_seats} bets, not {len(bets)}.")
    for bet in bets:
        if type(bet) is not int or bet < 1:
            raise ParseError(f"A bet is a whole number of chips, 1 or more, not {quote(bet)}.")
        if bet > _MAX_BET:
            raise ParseError(f"A bet is at most {_MAX_BET:,} chips. Bet less.")


def _check_shoe(rules: Rules, shoe: Shoe) -> None:
    """A record rebuilds a seeded shoe from the rules' decks and a position in them, so both must fit."""
    if shoe.seeds and len(shoe.cards) != 52 * rules.decks:
        raise ParseError(
            f"The shoe has {len(shoe.cards) // 52} deck(s), but {rules} has {rules.decks}. Seed it with rules.decks."
        )
    if shoe.position > len(shoe.cards):
        raise EmptyShoe("The shoe ran dry in an earlier round. Start a new one.")


def insurance_is_open(seats: tuple[Seat, ...]) -> bool:
    return any(seat.is_offered_insurance for seat in seats)


def _is_split_ace(hand: Hand) -> bool:
    return hand.is_split and hand.cards[0].value == 1


def _may_split(hand: Hand, hands: int, rules: Rules) -> bool:
    return hand.is_pair and hands < rules.max_hands and (rules.resplit_aces or not _is_split_ace(hand))


def _may_double(hand: Hand, rules: Rules) -> bool:
    if hand.is_split and not rules.double_after_split:
        return False
    return rules.double == "any" or (hand.total in _DOUBLE_TOTALS[rules.double] and not hand.is_soft)


def _moves(hand: Hand, hands: int, rules: Rules) -> tuple[Move, ...]:
    if _is_split_ace(hand):  # Still open only because it may split again.
        return (Move.STAY, Move.SPLIT)
    moves = [Move.HIT, Move.STAY]
    if len(hand.cards) == 2:
        if _may_double(hand, rules):
            moves.append(Move.DOUBLE)
        if _may_split(hand, hands, rules):
            moves.append(Move.SPLIT)
        if rules.surrender and not hand.is_split:
            moves.append(Move.SURRENDER)
    return tuple(moves)


def end_if_forced(hand: Hand, hands: int, rules: Rules) -> Hand:
    forced = (
        hand.is_bust
        or hand.is_blackjack
        or (rules.auto_stay and hand.total == 21)
        or (_is_split_ace(hand) and not _may_split(hand, hands, rules))
    )
    return replace(hand, is_done=True) if forced else hand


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
            hands[index] = replace(hand.plus(card), stake=2 * hand.stake, is_done=True)
        case Move.SPLIT:
            hands[index : index + 1] = [replace(hand, cards=(card,), is_split=True) for card in hand.cards]
        case _:
            hands[index] = replace(hand, is_done=True, is_surrendered=move is Move.SURRENDER)
    # A split hand takes its second card only once those before it are played out.
    for index, hand in enumerate(hands):
        if len(hand.cards) == 1:
            card, shoe = shoe.draw()
            hands[index] = end_if_forced(hand.plus(card), len(hands), rules)
        if not hands[index].is_done:
            break
    return Seat(seat.bet, tuple(hands), insurance=seat.insurance), shoe


def _advance(now: Round) -> Round:
    if insurance_is_open(now.seats):
        return now
    peeked_blackjack = now.rules.hole_card == "peek" and now.dealer.is_blackjack
    if not peeked_blackjack and any(seat.active is not None for seat in now.seats):
        return now
    dealer, shoe = _play_dealer(now)
    seats = tuple(settle(seat, dealer, now.rules) for seat in now.seats)
    return Round(now.rules, now.start, shoe, dealer, seats, now.actions, is_over=True)


def _play_dealer(now: Round) -> tuple[Hand, Shoe]:
    dealer, shoe = now.dealer, now.shoe
    live = [hand for seat in now.seats for hand in seat.hands if not (hand.is_bust or hand.is_surrendered)]
    if len(dealer.cards) == 1 and (live or any(seat.insurance for seat in now.seats)):
        card, shoe = shoe.draw()
        dealer = dealer.plus(card)
    if any(not hand.is_blackjack for hand in live):
        while _dealer_hits(dealer, now.rules):
            card, shoe = shoe.draw()
            dealer = dealer.plus(card)
    return dealer, shoe


def _dealer_hits(dealer: Hand, rules: Rules) -> bool:
    if dealer.total == rules.dealer_stays:
        return rules.hit_soft and dealer.is_soft
    return dealer.total < rules.dealer_stays
