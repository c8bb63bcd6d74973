"""This module builds a tournament's pages: a member's own, the standing post, and an admin's confirmations."""

from collections.abc import Iterator
from datetime import datetime

from bot.casino.amounts import CEILING
from bot.casino.contests.prizes import entrants_to_reach_cap
from bot.casino.contests.standings import RankedEntry
from bot.casino.contests.tournaments import Change, Tournament, TournamentPrompt
from bot.casino.play.views import BetOffer
from bot.casino.settings import Settings
from bot.chat import controls
from bot.chat.pages.hands import bet_buttons, next_shuffle
from bot.chat.pages.page import EVEN, WIN, Button, Field, Page, Style, confirmation, in_contest
from bot.chat.pages.tables import add_commitment
from bot.model import Contest, ContestState, Entrant
from bot.text.formats import channel, countdown, day_and_time, member_name, role, signed, when
from bot.text.game import chips
from bot.text.messages import Message, Text, _, joined, layout, lines, ngettext, raw

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_LEADERS_WHILE_OPEN = 5


def tournament_page(tournament: Tournament, offer: BetOffer) -> Page:
    """Show the tournament to one member: first their own stack or result, if they have entered."""
    contest, mine, page = tournament.contest, tournament.mine, _public_page(tournament)
    if mine is None:
        return page
    buttons = [Button(_("Refresh"), controls.TOURNAMENT.id(contest.id))]
    if tournament.has_hand:
        buttons = [Button(_("Back to my hand"), controls.CONTEST_HAND.id(contest.id), Style.BLUE)]
    elif tournament.bet_range and tournament.commitment:
        buttons = in_contest(contest.id, bet_buttons(tournament.bet_range, offer))
    elif tournament.bet_range:  # As after a restore, no shuffle is committed yet. Entering again does that, for free.
        buttons = [Button(_("Shuffle"), controls.ENTER.id(contest.id), Style.BLUE)]
    if mine.entry.played and not tournament.bet_range:  # Between hands, the bets need the room.
        buttons.append(Button(_("Replay and receipts"), controls.CONTEST_HANDS.id(contest.id)))
    page.buttons = buttons
    if tournament.commitment:
        add_commitment(page, tournament.commitment)
        page.footer = next_shuffle(tournament.commitment)
    if not contest.is_called_off:
        rest = lines(*_prizes(tournament), _ends(contest)) if tournament.is_open else page.text
        page.text = lines(*_my_lines(tournament, mine), "", rest)
    return page


def post_page(tournament: Tournament) -> Page:
    """Build the standing post. When it is sent, it notifies the chosen role at the start, or the winners at the end."""
    page, role_id = _public_page(tournament), tournament.contest.notify_role_id
    if tournament.is_open and role_id:
        page.content, page.pings_role = role(role_id), role_id
    elif winners := winners_page(tournament):
        page.content, page.pings = winners.content, winners.pings
    return page


def winners_page(tournament: Tournament) -> Page | None:
    """Notify the podium's winners of a finished tournament, if it has any."""
    rows = [row for row in tournament.leaders if row.rank in _MEDALS and (row.chips or row.rank == 1)]
    if tournament.contest.state is not ContestState.OVER or not rows:
        return None
    pings = [row.entry.user_id for row in rows if row.entry.user_id]
    return Page(
        lines(*map(_finisher_row, rows)),
        layout("🏆 {}", _("The tournament's winners")),
        [Button(_("My result"), controls.TOURNAMENT.id(tournament.contest.id))],
        content=raw(" ".join(f"<@{user_id}>" for user_id in pings)),
        pings=pings,
        colour=WIN,
    )


def tournament_prompt_page(prompt: TournamentPrompt, settings: Settings) -> Page:
    """Ask an admin to confirm what they asked of /casino tournament, with its times as they were understood."""
    contest, control = prompt.contest, controls.CONFIRM_TOURNAMENT_CHANGE
    label = _("Apply")
    match prompt.change:
        case Change.START:
            page = Page(lines(*_plan(contest, settings)), _("Start a tournament?"))
            page.footer = _("To change any of this, run /casino tournament again with its options.")
            label, control = _("Start it"), controls.CONFIRM_TOURNAMENT
        case Change.NEXT_WEEK:
            page = Page(lines(*_plan(contest, settings)), _("Use these terms from next time?"))
            page.footer = _("The present tournament stays as it is.")
        case Change.MOVE_END:
            page = Page(local_time(_("End"), contest.ends_at, settings), _("Move the tournament's end?"))
            page.footer = _("The following weeks keep their usual end.") if contest.is_weekly else None
        case Change.STOP_REPEATING:
            page = Page(_("The present tournament stays as it is."), _("Stop the weekly repeats?"))
        case Change.CALL_OFF:
            return _call_off_prompt_page(prompt, settings)
    confirm, cancel = confirmation(label, control, prompt.confirmation_id)
    page.buttons = [confirm._replace(style=Style.GREEN), cancel]
    return page


def started_page(contest: Contest) -> Page:
    """Tell the admin that the tournament has begun, or when it will."""
    if contest.state is ContestState.SCHEDULED:
        return Page(_("It begins and is posted {when}.", when=when(contest.starts_at)), _("The tournament is planned"))
    return Page(
        _("Members enter with /tournament. It ends {countdown}.", countdown=countdown(contest.ends_at)),
        _("The tournament has begun"),
    )


def changed_page(tournament: Tournament) -> Page:
    """Tell the admin how things stand after their change."""
    ends = None if tournament.contest.state is ContestState.OVER else _ends(tournament.contest)
    return Page(lines(ends, _next_time(tournament) or _("It does not repeat.")), _("The tournament is changed"))


def called_off_page(next_time: Text | None = None) -> Page:
    return Page(lines(_("Every stake goes back."), next_time), _("The tournament is called off"), colour=EVEN)


def _public_page(tournament: Tournament) -> Page:
    """Show the tournament to everyone: its prizes and terms until it ends, and its standings."""
    contest, leaders = tournament.contest, tournament.leaders
    if contest.is_called_off:
        return called_off_page(_next_time(tournament))
    if contest.state is ContestState.SCHEDULED:
        begins = _("It begins {when}.", when=when(contest.starts_at))
        return Page(lines(begins, *_prizes(tournament), *_terms(contest)), _("Tournament"))
    if tournament.is_open:
        label = _("Enter · {stake}", stake=contest.stake) if contest.stake else _("Enter for free")
        title = ngettext("Tournament · {count} entrant", "Tournament · {count} entrants", contest.entrants)
        text = lines(*_prizes(tournament), *_terms(contest), _ends(contest))
        page = Page(text, title, [Button(label, controls.ENTER.id(contest.id), Style.GREEN)])
        heading, leaders = _("Finished, with prizes if it ended now"), leaders[:_LEADERS_WHILE_OPEN]
    else:
        status = None if leaders else _("Nobody finished, so there is no prize. Any stakes go back.")
        if contest.state is not ContestState.OVER:
            status, leaders = _("The prizes are being counted."), ()
        mine = Button(_("My result"), controls.TOURNAMENT.id(contest.id))
        text = lines(status, _entered(contest), _next_time(tournament))
        page, heading = Page(text, layout("🏆 {}", _("The tournament is over")), [mine], colour=WIN), _("Final stacks")
    if leaders:
        page.fields.append(Field(heading, lines(*map(_finisher_row, leaders))))
    if tournament.is_open and (playing := tournament.standings.playing):
        page.fields.append(Field(_("Still playing"), lines(*(_player_row(contest, entry) for entry in playing))))
    return page


def _call_off_prompt_page(prompt: TournamentPrompt, settings: Settings) -> Page:
    contest = prompt.contest
    text = lines(
        local_time(_("Start"), contest.starts_at, settings),
        local_time(_("End"), contest.ends_at, settings),
        _entered(contest),
        "",
        _("To move its end, run /casino tournament with only `end`."),
        _("Other options change it from next week. `weekly:False` makes this the last.") if contest.is_weekly else None,
    )
    page = Page(text, _("This server has a tournament"))
    page.buttons = confirmation(_("Call it off"), controls.CONFIRM_CALL_OFF, prompt.confirmation_id)
    page.footer = _("A server has one at a time. Calling it off returns every stake, and ends a weekly one for good.")
    return page


def _plan(contest: Contest, settings: Settings) -> Iterator[Text]:
    """Yield all that an admin should know before a tournament starts."""
    if contest.state is ContestState.SCHEDULED:
        yield local_time(_("Start"), contest.starts_at, settings)
    yield local_time(_("End"), contest.ends_at, settings)
    if contest.is_weekly:
        yield _("It repeats every week.")
    yield from _terms(contest)
    if contest.prize:
        yield _("The house adds **{prize}** to the pot.", prize=chips(contest.prize))
    if contest.stake and contest.most_gained < CEILING:
        yield _(
            "⚠️ From {entrants} entrants on, the cap on gifts flattens the prizes: no place gets more than {most} from "
            "the stakes. To avoid that, lower the stake or raise `gifts`.",
            entrants=entrants_to_reach_cap(contest.stake, contest.most_gained),
            most=contest.stake + contest.most_gained,
        )
    news_channel_id = 0 if contest.is_channel_chosen else settings.usable("announcements")
    yield _("It is announced in {channel}.", channel=channel(news_channel_id or contest.channel_id))
    if contest.notify_role_id:
        yield _("{role} is notified at the start.", role=role(contest.notify_role_id))


def local_time(label: Text, moment: int, settings: Settings) -> Text:
    """Return a labelled time as the server's clock shows it, with how far off it is."""
    local = day_and_time(datetime.fromtimestamp(moment, settings.time_zone))
    return layout("{}: **{}** ({})", label, local, countdown(moment))


def _terms(contest: Contest) -> Iterator[Text]:
    yield ngettext(
        "Play {count} hand from a stack of {stack}, betting {least} to {most}. Only those who finish can win.",
        "Play {count} hands from a stack of {stack}, betting {least} to {most}. Only those who finish can win.",
        contest.hands,
        stack=contest.stack,
        least=contest.min_bet,
        most=contest.max_bet,
    )
    if contest.stake:
        yield _("Entry costs **{stake}**, which goes into the pot.", stake=chips(contest.stake))
    if contest.role_id:
        yield _("It is for members with {role}.", role=role(contest.role_id))


def _prizes(tournament: Tournament) -> Iterator[Text]:
    prizes, paid_places = tournament.standings.prizes, tournament.standings.paid_places
    if prizes:
        places = (layout("{}\u00a0**{}**", _place(place), won) for place, won in enumerate(prizes, 1))
        yield _("Prizes if all finish: {prizes}", prizes=joined(" · ", places))
    if paid_places > len(prizes):
        yield _("Prizes go down to place {place}.", place=paid_places)


def _place(rank: int) -> Text:
    return raw(_MEDALS.get(rank, f"`{rank}`"))


def _ends(contest: Contest) -> Message:
    return _("It ends {countdown}.", countdown=countdown(contest.ends_at))


def _entered(contest: Contest) -> Message:
    return ngettext("{count} member entered.", "{count} members entered.", contest.entrants)


def _next_time(tournament: Tournament) -> Message | None:
    starts_at = tournament.next_starts_at
    return _("The next begins {countdown}.", countdown=countdown(starts_at)) if starts_at else None


def _finisher_row(row: RankedEntry) -> Text:
    name = layout("{} {}", _place(row.rank), member_name(row.entry.user_id, row.entry.name))
    won = _("wins {chips}", chips=row.chips) if row.chips else None
    return joined(" · ", [name, layout("**{}**", row.entry.final_stack or 0), won])


def _player_row(contest: Contest, entry: Entrant) -> Text:
    left = ngettext("{count} hand left", "{count} hands left", contest.hands - entry.played)
    return layout("{} · **{}** · {}", member_name(entry.user_id, entry.name), contest.stack_of(entry), left)


def _my_lines(tournament: Tournament, mine: RankedEntry) -> Iterator[Text]:
    contest, entry = tournament.contest, mine.entry
    if mine.rank:
        yield _("You finished with **{stack}**, in place {rank}.", stack=entry.final_stack or 0, rank=mine.rank)
    elif tournament.is_open and entry.final_stack is None:
        yield ngettext(
            "You have **{stack}**, and {count} hand to play.",
            "You have **{stack}**, and {count} hands to play.",
            contest.hands - entry.played,
            stack=contest.stack_of(entry),
        )
    elif entry.final_stack is None:
        yield _("You did not finish, so you have no place.")
    if not tournament.can_win:
        yield _("You are not ranked.")
    if mine.chips and contest.state is ContestState.OVER:
        yield _("Your wallet gets **{chips}**.", chips=signed(mine.chips))
    elif mine.chips and tournament.is_open:
        yield _("If it ended now, you would get **{chips}**.", chips=chips(mine.chips))
