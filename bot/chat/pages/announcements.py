"""This module builds the bot's announcements of results, and the warnings for admins when it had to stop them."""

from collections.abc import Callable

from bot.casino.news.announcements import ChallengeResult, Podium, SeasonResult, SeasonUndone, Story, WeekResult
from bot.casino.settings import DisabledReason, Settings
from bot.chat import controls
from bot.chat.pages.challenge import TIE_BREAK, challenge_score
from bot.chat.pages.page import WIN, Button, Field, Page, Style
from bot.chat.pages.tournaments import post_page
from bot.text import formats
from bot.text.formats import member_name, signed
from bot.text.game import chips
from bot.text.messages import Text, _, layout, lines, raw
from bot.text.names import clean_name

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_DISABLED_ADVICE = {
    DisabledReason.CHANNEL: _("The channel is gone, so nothing is announced. Choose another."),
    DisabledReason.POSTING: _(
        "The bot could not post there, and has stopped announcing. Allow it View Channel, Send Messages and Embed "
        "Links there, then set this again."
    ),
    DisabledReason.STAFF_CHANNEL: _("The channel is gone, so the staff are told nothing. Choose another."),
    DisabledReason.STAFF_POSTING: _(
        "The bot could not post there, and has stopped the staff log. Allow it View Channel, Send Messages and Embed "
        "Links there, then set this again."
    ),
    DisabledReason.ROLE: _("The role is gone, so nobody gets it. Choose another."),
    DisabledReason.GIVING: _(
        "The bot could not move the role, and has stopped. It needs Manage Roles and a role above this one, and its "
        "host needs two-factor log-in if the server demands that of moderators. Then set this again."
    ),
    DisabledReason.ROLE_HAS_POWERS: _(
        "The role has gained a moderator's powers, so the bot has stopped giving it. Take them off, then set this "
        "again."
    ),
}


def story_page(story: Story) -> Page:
    """Announce the result of a season, a week or a daily challenge, or the state of a tournament."""
    match story:
        case SeasonResult():
            return _season_page(story)
        case SeasonUndone():
            return _season_undone_page(story)
        case WeekResult():
            return _week_page(story)
        case ChallengeResult():
            return _challenge_page(story)
    return post_page(story)


def disabled_setting_fields(settings: Settings) -> list[Field]:
    """Return a warning for each setting that the bot had to turn off, with the way to turn it on again."""
    return [disabled_field(reason) for reason in settings.losses]


def disabled_field(reason: DisabledReason) -> Field:
    """Return the warning for one setting that the bot had to turn off."""
    return Field(raw(f"⚠️ `{reason.setting}`"), _DISABLED_ADVICE[reason])


def _season_page(season: SeasonResult) -> Page:
    text = _("A new season begins: every wallet now holds **{chips}**.", chips=chips(season.starting_chips))
    title = _("Season {number} is over", number=season.number)
    if season.podium.rows:
        return Page(lines(_rows(season.podium, int), "", text), layout("🏆 {}", title), colour=WIN)
    return Page(text, title)


def _season_undone_page(undone: SeasonUndone) -> Page:
    text = _(
        "The season that ended on {date} goes on, and has no winners yet. Everyone has their old chips back, with "
        "what they won or lost since.",
        date=raw(f"<t:{undone.began_at}:D>"),
    )
    return Page(text, _("The new season is undone"))


def _week_page(week: WeekResult) -> Page:
    return Page(
        _rows(week.podium, signed),
        layout("🏆 {}", _("Last week's winners")),
        footer=_(
            "Profit from play, {first} to {last}", first=formats.day(week.monday), last=formats.day(week.monday + 6)
        ),
        colour=WIN,
    )


def _challenge_page(challenge: ChallengeResult) -> Page:
    return Page(
        _rows(challenge.podium, challenge_score),
        _("Yesterday's challenge"),
        [Button(_("Try today's"), controls.OPEN_COMMAND.id("challenge"), Style.BLUE)],
        footer=layout("{} · {}", formats.day(challenge.day), TIE_BREAK),
    )


def _rows(podium: Podium, score: Callable[[int], Text]) -> Text:
    rows = (
        layout("{} {} · **{}**", raw(_MEDALS[row.place]), _name(row.user_id, row.name), score(row.score))
        for row in podium.rows
    )
    return lines(*rows, _("More share that place.") if podium.has_more else None)


def _name(user_id: int | None, name: str) -> Text:
    """Return the member's name, but never a mention, which in an embed can show as a bare number."""
    return member_name(user_id, name) if user_id is None or clean_name(name) else _("A member")
