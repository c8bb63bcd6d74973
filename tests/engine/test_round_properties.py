"""What holds for any rules and any moves. Every game comes from a seed, so a failure repeats."""

import random
from collections import Counter
from dataclasses import fields, is_dataclass, replace
from itertools import pairwise

import pytest

from engine import Card, Hand, IllegalMove, Move, Record, Round, Rules, Shoe, act, deal, replay, verify
from engine.receipt import write_receipt
from tests.engine.examples import play_out, random_rules


def random_shoe(seed):
    """The rounds of one shoe, up to its cut."""
    rng = random.Random(seed)
    rules = random_rules(rng)
    shoe, rounds = Shoe.seeded(rules.decks, str(seed), "mine ♠"), []
    while not (rounds and rules.needs_new_shoe(len(shoe))):
        bets = [rng.choice([1, 2, 5, 10, 999]) for _ in range(rng.randint(1, rules.max_seats))]
        rounds.append(play_out(deal(rules, shoe, bets), rng, rng.choice([[], ["split"]])))
        shoe = rounds[-1][-1].shoe
    return rounds


@pytest.fixture(scope="module")
def shoes():
    return [random_shoe(seed) for seed in range(120)]


@pytest.fixture(scope="module")
def rounds(shoes):
    return [states for shoe in shoes for states in shoe]


def on_table(now):
    return Counter([*now.dealer.cards, *(card for seat in now.seats for hand in seat.hands for card in hand.cards)])


def total(hand, rules):
    """The best of every way to count the aces."""
    totals = {0}
    for card in hand.cards:
        worth = min("A23456789TJQK".index(card.rank) + 1, 10)
        totals = {sum_ + each for sum_ in totals for each in ((1, 11) if worth == 1 and rules.soft_aces else (worth,))}
    return max((each for each in totals if each <= 21), default=min(totals))


def winnings(end, number):
    """A seat's net, worked out again from its cards and moves."""
    rules, seat = end.rules, end.seats[number]
    moves = [move for mover, move in end.actions if mover == number]
    dealer = total(end.dealer, rules)
    dealer_blackjack = dealer == 21 and len(end.dealer.cards) == 2
    net = seat.bet // 2 * (2 if dealer_blackjack else -1) if "insure" in moves else 0
    for hand in seat.hands:
        mine = total(hand, rules)
        if "surrender" in moves:
            net += seat.bet // 2 - seat.bet
        elif mine == 21 and len(hand.cards) == 2 and "split" not in moves:
            net += 0 if dealer_blackjack else int(seat.bet * rules.blackjack_pays)
        elif mine <= 21 and len(hand.cards) >= (rules.charlie or 99):
            net += hand.stake
        elif mine > 21 or (dealer_blackjack and rules.hole_card != "hidden") or mine < dealer <= 21:
            net -= hand.stake
        elif mine != dealer:
            net += hand.stake
    return net


def values_within(value):
    yield value
    parts = [getattr(value, field.name) for field in fields(value)] if is_dataclass(value) else value
    if isinstance(parts, tuple | list):
        for part in parts:
            yield from values_within(part)


def test_the_games_reach_every_move_every_ending_and_dry_shoes(rounds):
    ends = [states[-1] for states in rounds]
    assert {move for end in ends for _, move in end.actions} == set(Move)
    assert len({hand.ending for end in ends for seat in end.seats for hand in seat.hands}) == 10
    assert sum(end.shoe.position > len(end.shoe.cards) for end in ends) > 10


def test_no_card_appears_too_often_or_goes_missing(rounds):
    for *_, end in rounds:
        table = on_table(end)
        assert max(table.values()) <= end.rules.decks
        assert table == Counter(end.start.deal(end.shoe.position - end.start.position)[0])


def test_chips_are_conserved(rounds):
    for states in rounds:
        end = states[-1]
        wallets = [-seat.bet for seat in end.seats]
        for before, (seat, move) in zip(states, end.actions, strict=False):
            assert not any(each.paid for each in before.seats)
            wallets[seat] -= before.seats[seat].cost(move)
        for number, seat in enumerate(end.seats):
            assert type(seat.paid) is int
            assert wallets[number] + seat.paid == seat.net == winnings(end, number)


def test_a_move_changes_no_other_seat_until_the_end(rounds):
    for states in rounds:
        for before, after in pairwise(states[:-1]):
            changed = [number for number, seat in enumerate(after.seats) if seat != before.seats[number]]
            assert changed == [after.actions[-1].seat]


def test_a_move_that_is_not_offered_is_refused(rounds):
    for now in (now for states in rounds[::5] for now in states):
        for move in set(Move) - set(now.legal_moves()):
            with pytest.raises(IllegalMove):
                act(now, move)


def test_a_replay_equals_the_play(rounds):
    for states in rounds:
        for now in (states[len(states) // 2], states[-1]):
            assert replay(Record.parse(str(Record.of(now)))) == now


def test_every_shoes_receipt_holds(shoes):
    for shoe in shoes:
        ends = [states[-1] for states in shoe]
        verified = verify(write_receipt(ends[0].rules, ends[0].start.seeds, ends))
        assert verified.rounds == tuple(end.view() for end in ends)


def test_no_view_holds_a_hidden_card(rounds):
    for now in (now for states in rounds[::3] for now in states[:-1]):
        values = list(values_within(now.view()))
        assert not any(isinstance(value, Shoe | Round) for value in values)
        seen = {card for seat in now.seats for hand in seat.hands for card in hand.cards} | {now.dealer.cards[-1]}
        earlier = now.start.cards[: now.start.position]
        assert {value for value in values if isinstance(value, Card)} == {*seen, *earlier}


def test_a_view_has_seen_just_what_was_shown_since_the_shuffle(shoes):
    for shoe in shoes[::4]:
        shown = Counter()
        for states in shoe:
            for now in states:
                is_hidden = not now.is_over and now.rules.hole_card != "none"
                assert Counter(now.view().seen) == shown + on_table(now) - Counter(now.dealer.cards[:is_hidden])
            shown += on_table(states[-1])


def test_no_view_depends_on_a_hidden_card(rounds):
    for now in (now for states in rounds[::3] for now in states[:-1] if now.rules.hole_card != "none"):
        for hole in ("AS", "KS", "5S"):
            dealer = Hand((Card.parse(hole), now.dealer.cards[1]), now.rules.soft_aces)
            other = replace(now, dealer=dealer, shoe=Shoe.stacked(""))
            assert (other.view(), repr(other)) == (now.view(), repr(now))


@pytest.mark.parametrize("decks", [1, 2, 3])
@pytest.mark.parametrize("max_hands", [1, 2, 3, 4])
def test_a_full_table_that_takes_every_card_it_can_still_finishes(decks, max_hands):
    rules = Rules.parse(f"simple,decks={decks},max_hands={max_hands},dealer_stays=19,resplit_aces=yes")
    rng = random.Random(0)
    shoes = [Shoe.seeded(decks, str(seed), position=52 * decks - 11) for seed in range(5)]
    # Sorted cards make pair after pair, which a shuffle almost never does.
    for descending in (False, True):
        cards = sorted(shoes[0].cards, key=lambda card: card.value, reverse=descending)
        shoes.append(replace(shoes[0], cards=tuple(cards), position=0))
    for shoe in shoes:
        end = play_out(deal(rules, shoe, [10] * rules.max_seats), rng, ["split", "hit"])[-1]
        assert max(on_table(end).values()) <= decks


def test_the_longest_round_is_worth_no_more_than_the_shoe():
    pips_per_deck = 4 * (sum(range(1, 10)) + 4 * 10)
    rng = random.Random(0)
    for rules in (random_rules(rng) for _ in range(300)):
        # A hand can hit 21 and draw a ten; a dealer can hit one short of staying and draw a ten.
        longest = rules.max_seats * rules.max_hands * (21 + 10) + rules.dealer_stays - 1 + 10
        assert 1 <= rules.max_seats <= 7
        assert longest <= rules.decks * pips_per_deck
