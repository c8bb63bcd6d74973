"""The game in words that a beginner follows, for both front ends."""

from engine import Ending, Hand, Move, Rules, Seat, View

MOVES = {
    Move.HIT: "take another card",
    Move.STAY: "keep this hand",
    Move.DOUBLE: "double the bet and take one last card",
    Move.SPLIT: "play the pair as two hands, with a second bet",
    Move.SURRENDER: "give up and get half the bet back",
    Move.INSURE: "bet that the dealer has a blackjack",
    Move.DECLINE: "play on without insurance",
}

_ENDINGS = {
    Ending.SURRENDER: "You surrendered, and half the bet comes back.",
    Ending.BUST: "You went over 21, with {mine}.",
    Ending.BLACKJACK: "Blackjack!",
    Ending.BOTH_BLACKJACK: "You and the dealer both have a blackjack.",
    Ending.DEALER_BLACKJACK: "The dealer has a blackjack.",
    Ending.DEALER_BUST: "The dealer went over 21, with {dealer}.",
    Ending.HIGHER: "Your {mine} beats the dealer's {dealer}.",
    Ending.LOWER: "The dealer's {dealer} beats your {mine}.",
    Ending.EQUAL: "You and the dealer tie at {mine}.",
}
_HOLE_CARDS = {
    "hidden": "The dealer's first card stays hidden until you finish, and a dealer's blackjack is an ordinary 21.",
    "peek": "The dealer checks for a blackjack first, and one ends the round at once.",
    "none": "The dealer takes a second card only after you finish; a blackjack then takes doubles and splits too.",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def dealer_score(view: View) -> str:
    """A hidden blackjack is an ordinary 21."""
    return "21" if view.dealer.is_blackjack and view.rules.hole_card == "hidden" else view.dealer.score


def explain(hand: Hand, dealer: Hand) -> str:
    """Why a hand ended as it did."""
    assert hand.ending
    return _ENDINGS[hand.ending].format(mine=hand.total, dealer=dealer.total)


def explain_insurance(seat: Seat) -> str:
    if seat.insurance_paid:
        return f"Insurance won {seat.insurance_paid - seat.insurance:,}."
    return f"Insurance lost {seat.insurance:,}." if seat.insurance else ""


def describe(rules: Rules) -> list[str]:
    """A rule set, a sentence to a rule."""
    cut = "every round" if rules.reshuffle_at is None else f"once {rules.reshuffle_at} cards or fewer are left"
    soft = f", but hits a soft {rules.dealer_stays}" if rules.hit_soft and rules.soft_aces else ""
    pays = rules.blackjack_pays
    totals = "any two cards" if rules.double == "any" else f"a hard {rules.double.replace('-', ' to ')}"
    after_split = "" if rules.max_hands == 1 else f", {'also' if rules.double_after_split else 'not'} after a split"
    aces = "may split again" if rules.resplit_aces and rules.max_hands > 2 else "do not split again"
    sentences = {
        "Get closer to 21 than the dealer without going over. A win pays your bet; a tie returns it.": True,
        f"Face cards count 10, and an ace {'1 or 11' if rules.soft_aces else '1'}.": True,
        f"{counted(rules.decks, 'deck')}, shuffled {cut}.": True,
        f"The dealer stays on {rules.dealer_stays}{soft}.": True,
        f"A blackjack, 21 on the first two cards, pays {pays.numerator}:{pays.denominator}.": rules.soft_aces,
        _HOLE_CARDS[rules.hole_card]: rules.soft_aces,
        "A hand of 21 stays by itself.": rules.auto_stay,
        f"Double on {totals}{after_split}.": rules.double != "no",
        f"Split a pair, up to {rules.max_hands} hands. Split aces get one card each, and {aces}.": rules.max_hands > 1,
        "Surrender your first two cards for half the bet back.": rules.surrender,
        "Against an ace, insurance costs half the bet and pays 2 to 1.": rules.insurance and rules.soft_aces,
    }
    return [sentence for sentence, applies in sentences.items() if applies]
