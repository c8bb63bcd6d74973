"""This module names the achievements, lists them, and announces a new one."""

from bot.casino.achievements import HOT_STREAK, MASTERED_CELLS, Achievement
from bot.chat.pages.page import Page
from bot.text.messages import Text, _, layout, lines

_ABOUT = {  # The name, and how it is earned.
    Achievement.BLACK_JACK: (_("The Original"), _("win with the ace of spades and a black jack")),
    Achievement.FIVE_CARDS: (_("Full Hand"), _("win with five cards or more")),
    Achievement.THREE_SEVENS: (_("Jackpot"), _("win with three sevens")),
    Achievement.FOUR_HANDS: (_("Clean Sweep"), _("split into four hands and win them all")),
    Achievement.TWIN_ACES: (_("Twin Aces"), _("split aces and win both with 21")),
    Achievement.HOT_STREAK: (_("On Fire"), _("win {rounds} rounds in a row", rounds=HOT_STREAK)),
    Achievement.TEN_BEST: (_("Sharp"), _("make ten best moves in a row")),
    Achievement.FIFTY_BEST: (_("By the Book"), _("make fifty best moves in a row")),
    Achievement.PERFECT_CHALLENGE: (_("Flawless"), _("get a whole daily challenge right")),
    Achievement.MASTERY: (_("Scholar"), _("master {cells} cells of the chart in practice", cells=MASTERED_CELLS)),
    Achievement.FIRST_DUEL: (_("En Garde"), _("play a duel to its end")),
    Achievement.DUEL_WON: (_("Duellist"), _("win a duel at the table")),
    Achievement.COMEBACK: (_("Comeback"), _("win a duel from behind in its last hand")),
    Achievement.PODIUM: (_("Podium"), _("come in the top three of a tournament of five or more")),
    Achievement.CHAMPION: (_("Champion"), _("win a tournament of five or more")),
}


def achievements_page(earned: Achievement) -> Page:
    """List every achievement, with a medal on those that are earned and the others in small print."""
    rows = (
        layout("🏅 **{}**: {}" if achievement in earned else "-# ▫️ {}: {}", *_ABOUT[achievement])
        for achievement in Achievement
    )
    return Page(lines(*rows), heading(earned), footer=_("They change no odds and pay nothing."))


def earned_lines(name: str, earned: Achievement) -> Text:
    """Return a line for each achievement that the member has just earned."""
    announcements = (
        _("**{name}** earns **{title}**: {how}.", name=name, title=_ABOUT[achievement][0], how=_ABOUT[achievement][1])
        for achievement in earned
    )
    return lines(*(layout("🏅 {}", line) for line in announcements))


def titles(earned: Achievement) -> list[Text]:
    """Return the names of the achievements."""
    return [_ABOUT[achievement][0] for achievement in earned]


def heading(earned: Achievement) -> Text:
    """Return a heading that counts the earned achievements out of all."""
    return _("Achievements · {earned} of {all}", earned=len(earned), all=len(Achievement))
