"""This module describes a rule set in words, and makes translatable messages of the engine's errors."""

from collections.abc import Iterator

from bot.text.game import MOVES
from bot.text.messages import Message, _, either, ngettext
from engine import IllegalMove, Rules
from engine.rules import BadRules

_HOLE_CARDS = {
    "hidden": _("The dealer's first card stays hidden until you finish, and a dealer's blackjack is an ordinary 21."),
    "peek": _("The dealer checks for a blackjack first, and one ends the round at once."),
    "none": _("The dealer takes a second card only after you finish; a blackjack then takes doubles and splits too."),
}


def describe(rules: Rules) -> Iterator[Message]:
    """Yield one sentence for each rule."""
    yield _("Get closer to 21 than the dealer without going over. A win pays your bet; a tie returns it.")
    yield _("Face cards count 10, and an ace 1 or 11.") if rules.soft_aces else _("Face cards count 10, and an ace 1.")
    yield _shoe(rules)
    if rules.hit_soft and rules.soft_aces:
        yield _("The dealer stays on {total}, but hits a soft {total}.", total=rules.dealer_stays)
    else:
        yield _("The dealer stays on {total}.", total=rules.dealer_stays)
    if rules.soft_aces:
        odds = f"{rules.blackjack_pays.numerator}:{rules.blackjack_pays.denominator}"
        yield _("A blackjack, 21 on the first two cards, pays {odds}.", odds=odds)
        yield _HOLE_CARDS[rules.hole_card]
    if rules.charlie:
        yield _(
            "A charlie, {cards} cards without going over 21, wins whatever the dealer ends with.", cards=rules.charlie
        )
    if rules.auto_stay and rules.charlie and rules.soft_aces:
        yield _("A hard 21 stays by itself. A soft 21 may draw for a charlie.")
    elif rules.auto_stay:
        yield _("A hand of 21 stays by itself.")
    if rules.double != "no":
        yield _doubling(rules)
    if rules.max_hands > 1:
        yield _splitting(rules)
    if rules.surrender:
        yield _("Surrender your first two cards for half the bet back.")
    if rules.insurance and rules.soft_aces:
        yield _("Against an ace, insurance costs half the bet and pays 2 to 1.")


def illegal_move(error: IllegalMove) -> Message:
    """Return a message that refuses the move, and names those that are legal."""
    move = MOVES[error.move].name
    if not error.legal:
        return _("You cannot {move} now. This seat has no move to make.", move=move)
    return _(
        "You cannot {move} now. You can {moves}.", move=move, moves=either(MOVES[each].name for each in error.legal)
    )


def bad_rules(error: BadRules) -> Message:
    """Return the engine's own sentence about a bad rule set, as a message that can be translated."""
    return Message(
        error.sentence,
        {name: either(value) if isinstance(value, tuple) else value for name, value in error.values.items()},
    )


def _shoe(rules: Rules) -> Message:
    if rules.reshuffle_at is None:
        return ngettext("{count} deck, shuffled every round.", "{count} decks, shuffled every round.", rules.decks)
    return ngettext(
        "{count} deck, shuffled once {cards} cards or fewer are left.",
        "{count} decks, shuffled once {cards} cards or fewer are left.",
        rules.decks,
        cards=rules.reshuffle_at,
    )


def _doubling(rules: Rules) -> Message:
    hands = _("any two cards")
    if rules.double != "any":
        least, most = rules.double.split("-")
        hands = _("a hard {least} to {most}", least=least, most=most)
    if rules.max_hands == 1:
        return _("Double on {hands}.", hands=hands)
    if rules.double_after_split:
        return _("Double on {hands}, also after a split.", hands=hands)
    return _("Double on {hands}, not after a split.", hands=hands)


def _splitting(rules: Rules) -> Message:
    most = rules.max_hands
    aces_split_again = rules.resplit_aces and most > 2
    if rules.hit_split_aces and aces_split_again:
        return _("Split a pair, up to {most} hands. Split aces may hit and split again, but not double.", most=most)
    if rules.hit_split_aces:
        return _("Split a pair, up to {most} hands. Split aces may hit, but not double or split again.", most=most)
    if aces_split_again:
        return _("Split a pair, up to {most} hands. Split aces get one card each, and may split again.", most=most)
    return _("Split a pair, up to {most} hands. Split aces get one card each, and do not split again.", most=most)
