"""This module awards achievements: for skill, rare hands and contests, but never for the amount played."""

from collections.abc import Iterator
from enum import IntFlag

from bot.casino.context import Context
from engine import Result, Seat


class Achievement(IntFlag):
    """A member's achievements are stored as these bits, so none may change."""

    BLACK_JACK = 1 << 0
    FIVE_CARDS = 1 << 1
    THREE_SEVENS = 1 << 2
    FOUR_HANDS = 1 << 3
    TWIN_ACES = 1 << 4
    HOT_STREAK = 1 << 5
    TEN_BEST = 1 << 6
    FIFTY_BEST = 1 << 7
    PERFECT_CHALLENGE = 1 << 8
    MASTERY = 1 << 9
    FIRST_DUEL = 1 << 10
    DUEL_WON = 1 << 11
    COMEBACK = 1 << 12
    PODIUM = 1 << 13
    CHAMPION = 1 << 14


NONE = Achievement(0)
HOT_STREAK = 7
MASTERED_CELLS = 50
"""Mastering this many cells of the strategy chart earns `MASTERY`."""


def award(ctx: Context, user_id: int, achievement: Achievement) -> None:
    """Give the member an achievement, unless they have it. They are told with their next answer."""
    member = ctx.home.members.get(user_id)
    if member.tombstone_since is None:
        member.untold_achievements |= achievement.value & ~member.achievements
        member.achievements |= achievement.value


def take_untold(ctx: Context, user_id: int) -> Achievement:
    """Return the achievements that the member has yet to be told of, and count them as told."""
    member = ctx.home.members.get(user_id)
    untold, member.untold_achievements = member.untold_achievements, 0
    return Achievement(untold)


def earned_by(seat: Seat) -> Iterator[Achievement]:
    """Yield the achievements that a seat's hands earn in a finished round."""
    won = [hand for hand in seat.hands if hand.result in (Result.PLAYER_WINS, Result.BLACKJACK)]
    for hand in won:
        if hand.is_blackjack and {str(card) for card in hand.cards} in ({"AS", "JS"}, {"AS", "JC"}):
            yield Achievement.BLACK_JACK
        if len(hand.cards) >= 5:
            yield Achievement.FIVE_CARDS
        if [card.value for card in hand.cards] == [7, 7, 7]:
            yield Achievement.THREE_SEVENS
    if len(won) == 4:
        yield Achievement.FOUR_HANDS
    if sum(hand.cards[0].value == 1 and hand.total == 21 for hand in won) >= 2:
        yield Achievement.TWIN_ACES
