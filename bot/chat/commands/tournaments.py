"""Tournaments, and looking back at any contest. A tournament's hands are handled as any solo hand is."""

from discord import app_commands

from bot.casino.contests import tournaments
from bot.casino.contests.tournaments import MOST_HANDS, Tournament, TournamentOptions
from bot.casino.play.views import BetOffer
from bot.chat import controls
from bot.chat.commands import hands as game
from bot.chat.commands import history
from bot.chat.pages.tournaments import called_off_page, started_page, tournament_page, tournament_prompt_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _

Hands = app_commands.Range[int, 1, MOST_HANDS]


@command("tournament", _("Enter this server's tournament, play your hands, and see the standings."))
async def tournament(reply: Reply) -> None:
    await reply.send(tournament_page(await _standings(reply), BetOffer.on_page(reply.who)))


@command(
    "tournament",
    _("Start a tournament, or call one off."),
    hands=_("How many each plays. Without it, 20."),
    stack=_("What each starts with. Without it, 1,000."),
    max_bet=_("The largest bet. Without it, a quarter of the stack."),
    end=_("In how long, like 2 hours or 3 days. Without it, a week."),
    stake=_("Wallet chips that entry costs. Without it, none."),
    prize=_("Chips from the house, or none. Without it, a new wallet's worth."),
    weekly=_("Whether it comes again every week."),
)
async def organise(
    reply: Reply,
    hands: Hands | None = None,
    stack: str | None = None,
    max_bet: str | None = None,
    end: str | None = None,
    stake: str | None = None,
    prize: str | None = None,
    weekly: bool = False,
) -> None:
    options = TournamentOptions(hands, stack, max_bet, end, stake, prize, weekly)
    await reply.send(
        tournament_prompt_page(await reply.ask(tournaments.propose, options), reply.settings.usable("announcements"))
    )


@handles(controls.CONFIRM_TOURNAMENT)
async def confirm_start(reply: Reply, confirmation_id: int) -> None:
    await reply.show(started_page(await reply.ask(tournaments.start, confirmation_id)))


@handles(controls.CONFIRM_CALL_OFF)
async def confirm_call_off(reply: Reply, confirmation_id: int) -> None:
    await reply.ask(tournaments.call_off, confirmation_id)
    await reply.show(called_off_page())


@handles(controls.ENTER)
async def press_enter(reply: Reply, contest_id: int) -> None:
    await _show(reply, await reply.ask(tournaments.enter, contest_id))


@handles(controls.TOURNAMENT)
async def press_standings(reply: Reply, contest_id: int) -> None:
    await _show(reply, await _standings(reply, contest_id))


@handles(controls.CONTEST_HAND)
async def press_my_hand(reply: Reply, contest_id: int) -> None:
    reply.enter_contest(contest_id)
    await game.hand.handler(reply)


@handles(controls.CONTEST_HANDS)
async def press_replay(reply: Reply, contest_id: int) -> None:
    reply.enter_contest(contest_id)
    await history.show_history.handler(reply)


async def _standings(reply: Reply, contest_id: int | None = None) -> Tournament:
    return await reply.without_leavers(
        lambda: reply.ask(tournaments.show, contest_id), lambda found: [row.entry.user_id for row in found.leaders]
    )


async def _show(reply: Reply, found: Tournament) -> None:
    """The page is one member's, so it never replaces a public message."""
    show = reply.send if reply.public_message else reply.show
    await show(tournament_page(found, BetOffer.on_page(reply.who)))
