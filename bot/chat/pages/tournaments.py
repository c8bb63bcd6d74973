"""This module builds a tournament's pages: a member's own, the one posted for everyone, and an admin's confirmation."""

from collections.abc import Iterator

from bot.casino.contests.tournaments import WEEK, RankedEntry, Tournament, TournamentPrompt, percentages
from bot.casino.play.views import BetOffer
from bot.chat import controls
from bot.chat.pages.hands import bet_buttons
from bot.chat.pages.page import EVEN, WIN, Button, Field, Page, Style, confirmation, in_contest
from bot.model import Contest, ContestState
from bot.text.formats import channel, countdown, member_name, percent, signed
from bot.text.game import chips
from bot.text.messages import Message, Text, _, joined, layout, lines, ngettext


def tournament_page(tournament: Tournament, offer: BetOffer) -> Page:
    """Show the tournament to one member, with their rank and their next bet if they have entered."""
    contest, mine, page = tournament.contest, tournament.mine, public_page(tournament)
    if mine is None:
        return page
    if tournament.is_open:
        page.text = lines(*_prizes_and_end(contest))
    buttons = [Button(_("Refresh"), controls.TOURNAMENT.id(contest.id))]
    if tournament.has_hand:
        buttons = [Button(_("Back to my hand"), controls.CONTEST_HAND.id(contest.id), Style.BLUE)]
    elif tournament.bet_range:
        buttons = in_contest(contest.id, bet_buttons(tournament.bet_range, offer))
    if mine.entry.played:
        buttons.append(Button(_("Replay and receipts"), controls.CONTEST_HANDS.id(contest.id)))
    page.buttons = buttons
    if not contest.is_called_off:
        page.fields.append(Field(_("You"), lines(*_my_lines(tournament, mine))))
    return page


def public_page(tournament: Tournament) -> Page:
    """Show the tournament to everyone: its terms while it is open, and its standings."""
    contest = tournament.contest
    if contest.is_called_off:
        return called_off_page(_next_time(contest))
    if tournament.is_open:
        label = _("Enter · {stake}", stake=contest.stake) if contest.stake else _("Enter for free")
        enter = Button(label, controls.ENTER.id(contest.id), Style.GREEN)
        page = Page(lines(*_terms(contest)), _("Tournament"), [enter])
    else:
        status = _("The prizes are being counted.") if contest.state is not ContestState.OVER else None
        entered = ngettext("{count} member entered.", "{count} members entered.", contest.entrants)
        mine = Button(_("My result"), controls.TOURNAMENT.id(contest.id))
        page = Page(
            lines(None if tournament.leaders else entered, status, _next_time(contest)),
            layout("🏆 {}", _("The tournament is over")),
            [mine],
            colour=WIN,
        )
    if tournament.leaders:
        heading = ngettext("Standings · {count} entrant", "Standings · {count} entrants", contest.entrants)
        page.fields.append(Field(heading, lines(*(_row(tournament, row) for row in tournament.leaders))))
    return page


def tournament_prompt_page(prompt: TournamentPrompt, announced_in: int) -> Page:
    """Ask an admin to confirm a new tournament or, if the server has one already, whether to call that off."""
    contest = prompt.contest
    if prompt.is_new:
        weekly = _("It repeats every week.") if contest.is_weekly else None
        where = _("It is announced in {channel}.", channel=channel(announced_in or contest.channel_id))
        page = Page(lines(*_terms(contest), weekly, where), _("Start a tournament?"))
        start, cancel = confirmation(_("Start it"), controls.CONFIRM_TOURNAMENT, prompt.confirmation_id)
        page.buttons = [start._replace(style=Style.GREEN), cancel]
        page.footer = _("To change any of this, run /casino tournament again with its options.")
        return page
    entered = ngettext("{count} member entered.", "{count} members entered.", contest.entrants)
    text = lines(*_terms(contest), entered) if contest.state is ContestState.RUNNING else _next_time(contest)
    page = Page(text or entered, _("This server has a tournament"))
    page.buttons = confirmation(_("Call it off"), controls.CONFIRM_CALL_OFF, prompt.confirmation_id)
    page.footer = _("A server has one at a time. Calling it off returns every stake, and ends a weekly one for good.")
    return page


def started_page(contest: Contest) -> Page:
    """Tell the admin that the tournament has begun."""
    return Page(
        _("Members enter with /tournament. It ends {countdown}.", countdown=countdown(contest.ends_at)),
        _("The tournament has begun"),
    )


def called_off_page(next_time: Text | None = None) -> Page:
    return Page(lines(_("Every stake goes back."), next_time), _("The tournament is called off"), colour=EVEN)


def _terms(contest: Contest) -> Iterator[Text]:
    yield ngettext(
        "Play {count} hand from a stack of {stack}, whenever you like. The largest stack wins.",
        "Play {count} hands from a stack of {stack}, whenever you like. The largest stack wins.",
        contest.hands,
        stack=contest.stack,
    )
    yield _(
        "Bets are {least} to {most}. A hand that you leave unplayed costs {least}.",
        least=contest.min_bet,
        most=contest.max_bet,
    )
    if contest.stake:
        yield _(
            "Entry costs **{stake}**, which goes into the pot. Nobody gains more than {most} from the stakes.",
            stake=chips(contest.stake),
            most=contest.most_gained,
        )
    yield from _prizes_and_end(contest)


def _prizes_and_end(contest: Contest) -> Iterator[Text]:
    pot, shares = contest.prize + contest.stake * contest.entrants, percentages(contest.entrants)
    if pot and len(shares) > 1:
        split = joined(" / ", (percent(share / 100, 0) for share in shares))
        yield _("The top places share **{pot}**: {shares}.", pot=chips(pot), shares=split)
    elif pot:
        yield _("The winner gets **{pot}**. With three entrants or more, the top places share.", pot=chips(pot))
    yield _("It ends {countdown}.", countdown=countdown(contest.ends_at))


def _next_time(contest: Contest) -> Message | None:
    return (
        _("The next begins {countdown}.", countdown=countdown(contest.starts_at + WEEK)) if contest.is_weekly else None
    )


def _row(tournament: Tournament, row: RankedEntry) -> Text:
    entry, hands = row.entry, tournament.contest.hands
    progress = layout("{}/{}", entry.played, hands) if tournament.is_open and entry.played < hands else None
    won = entry.from_house + entry.from_stakes
    name = layout("`{}` {}", f"{row.rank:>2}", member_name(entry.user_id, entry.name))
    return joined(
        " · ", [name, layout("**{}**", max(0, entry.score)), progress, _("wins {chips}", chips=won) if won else None]
    )


def _my_lines(tournament: Tournament, mine: RankedEntry) -> Iterator[Text]:
    contest, entry = tournament.contest, mine.entry
    score = max(0, entry.score)
    yield _("Rank {rank}, with {score}.", rank=mine.rank, score=score) if mine.rank else _("You are not ranked.")
    if tournament.bet_range:
        yield _(
            "Your stack is **{stack}**. Tap a bet for hand {number} of {hands}.",
            stack=tournament.bet_range.chips,
            number=entry.played + 1,
            hands=contest.hands,
        )
    elif tournament.is_open and not tournament.has_hand:
        yield _("You have played all that you can.")
    elif won := entry.from_house + entry.from_stakes:
        yield _("Your wallet gets **{chips}**.", chips=signed(won))
