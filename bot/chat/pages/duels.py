"""This module builds a duel's one message, which shows in turn the challenge, the bets, each hand, and the result."""

from collections.abc import Iterator
from dataclasses import replace

from bot.casino.contests.duels import Duel, Duellist, StakeTooHigh
from bot.chat import controls
from bot.chat.pages.hands import amount_input, round_page
from bot.chat.pages.page import EVEN, WIN, Button, Form, Menu, Page, Style
from bot.chat.pages.tables import add_commitment, move_buttons
from bot.model import ContestState
from bot.text.formats import countdown, member_name
from bot.text.game import chips
from bot.text.messages import Message, Text, _, layout, lines, ngettext, raw

_BETS = (10, 50, 100, 250, 500)


def duel_page(duel: Duel) -> Page:
    """Show the duel as it stands now, in the language that it was opened in."""
    page = _current_page(duel)
    page.opened_in = duel.contest.language
    return page


def _current_page(duel: Duel) -> Page:
    if duel.contest.state is ContestState.OFFERED:
        return _challenge_page(duel)
    if duel.contest.state is ContestState.OVER:
        return _result_page(duel) if duel.contest.entrants else _never_began_page(duel)
    page = _hand_page(duel)
    contest_id, hands = duel.contest.id, duel.contest.hands
    page.title = _("Duel · hand {number} of {hands}", number=duel.played + 1, hands=hands)
    if duel.played + 1 == hands:
        page.title = _("Duel · the last hand")
    resign = Button(_("Resign"), controls.ASK_RESIGN.id(contest_id))
    if duel.round_view and not duel.round_view.view.is_over:
        bets = (
            _("**{name}** bet **{bet}** of {stack}", name=_name(player), bet=seat.bet, stack=player.stack)
            for player, seat in zip(duel.players, duel.round_view.view.seats, strict=True)
        )
        page.text = lines(*bets, page.text, _("Time runs out {countdown}.", countdown=countdown(duel.deadline)))
        turn = duel.round_view.turn
        moves = move_buttons(duel.round_view, lambda move: controls.DUEL_MOVE.id(contest_id, *turn, move))
        page.buttons = [*moves, resign]
        return page
    prompt = _("Bet in secret. Time runs out {countdown}.", countdown=countdown(duel.deadline))
    page.text = lines(*_stacks(duel), prompt, _("The hand before:") if page.text else None, page.text)
    page.buttons = [Button(bet, controls.DUEL_BET.id(contest_id, duel.played, str(bet)), Style.BLUE) for bet in _BETS]
    page.buttons = [*page.buttons, Button(_("Other…"), controls.ASK_DUEL_BET.id(contest_id, duel.played)), resign]
    if duel.commitment:
        add_commitment(page, duel.commitment)
    return page


def _hand_page(duel: Duel) -> Page:
    """Show the latest hand, if any, with its running totals in the picture alone: the text has the stacks."""
    if duel.round_view is None:
        return Page()
    players = tuple(player._replace(earlier_net=None) for player in duel.round_view.players)
    page = round_page(replace(duel.round_view, players=players))
    page.picture = round_page(duel.round_view).picture
    return page


def duel_bet_form(contest_id: int, played: int) -> Form:
    """Ask for a secret bet on the hand that follows the `played` ones."""
    return Form(_("Your secret bet"), controls.TYPED_DUEL_BET.id(contest_id, played), [amount_input()])


def opponent_page(*, allows_stakes: bool) -> Page:
    """Ask the member to pick an opponent."""
    text = _("Pick a member for a duel of honour. For a stake, use /duel.")
    if not allows_stakes:
        text = _("Pick a member for a duel of honour.")
    return Page(text, _("A duel"), menu=Menu(_("Whom?"), controls.PICK_OPPONENT.id()))


def lower_stake_page(refusal: StakeTooHigh, opponent_id: int | None) -> Page:
    """Say why a stake is too high, and offer the largest that would do."""
    label = _("Challenge for {stake}", stake=refusal.most) if refusal.most else _("Challenge for honour")
    return Page(
        refusal.message, buttons=[Button(label, controls.OFFER_DUEL.id(opponent_id or 0, refusal.most), Style.BLUE)]
    )


def resign_page(contest_id: int, stake: int) -> Page:
    """Ask a player to confirm that they give up."""
    loss = _("You lose your stake of **{stake}**.", stake=chips(stake)) if stake else None
    text = lines(_("Your opponent wins at once."), loss, _("To play on, dismiss this message."))
    return Page(text, _("Resign the duel?"), [Button(_("Resign"), controls.RESIGN.id(contest_id), Style.RED)])


def _challenge_page(duel: Duel) -> Page:
    (challenger, *invited), contest = duel.players, duel.contest
    stakes = _("Each stakes **{stake}**, and the winner takes both.", stake=chips(contest.stake))
    text = lines(
        _("**{one}** challenges **{other}**.", one=_name(challenger), other=_name(invited[0]))
        if invited
        else _("**{name}** challenges whoever accepts first.", name=_name(challenger)),
        _(
            "{hands} hands against one dealer, from a stack of {stack} each. The larger stack wins.",
            hands=contest.hands,
            stack=contest.stack,
        ),
        stakes if contest.stake else _("It is for honour: no chips change hands."),
        _("The offer lapses {countdown}.", countdown=countdown(duel.deadline)),
    )
    buttons = [
        Button(_with_stake(_("Accept"), contest.stake), controls.ACCEPT_DUEL.id(contest.id), Style.GREEN),
        Button(_("Decline") if invited else _("Withdraw"), controls.DECLINE_DUEL.id(contest.id)),
    ]
    pings = [player.user_id for player in invited if player.user_id]
    return Page(text, _("A duel"), buttons, content=raw(f"<@{pings[0]}>") if pings else None, pings=pings)


def _with_stake(label: Text, stake: int) -> Text:
    return layout("{} · {}", label, stake) if stake else label


def _never_began_page(duel: Duel) -> Page:
    if len(duel.players) == 1:
        return Page(_("Nobody took up the challenge of **{name}**.", name=_name(duel.players[0])), colour=EVEN)
    one, other = map(_name, duel.players)
    return Page(
        _("The duel of **{one}** and **{other}** did not begin. Nothing is lost.", one=one, other=other), colour=EVEN
    )


def _result_page(duel: Duel) -> Page:
    page, contest = _hand_page(duel), duel.contest
    winners = [player for player in duel.players if player.place == 1]
    page.colour, outcome = EVEN, _("The stakes go back.") if contest.stake else None
    page.title = _("The duel is called off") if contest.is_called_off else _("The duel is a tie")
    if len(winners) == 1:
        page.title, page.colour = layout("🏆 {}", _("{name} wins the duel", name=_name(winners[0]))), WIN
        outcome = (
            _("**{name}** wins **{stake}**.", name=_name(winners[0]), stake=chips(contest.stake))
            if contest.stake
            else None
        )
    page.text = lines(outcome, *_stacks(duel), _head_to_head(duel), "" if page.text else None, page.text)
    page.buttons = [
        Button(_with_stake(_("Rematch"), contest.stake), controls.REMATCH.id(contest.id), Style.BLUE),
        Button(_("Replay and receipts"), controls.CONTEST_HANDS.id(contest.id), is_disabled=not duel.round_view),
    ]
    return page


def _stacks(duel: Duel) -> Iterator[Text]:
    for player in duel.players:
        stack = _("**{name}** has a stack of **{stack}**", name=_name(player), stack=player.stack)
        if player.is_out and not duel.contest.is_called_off:
            yield layout("{} · {}", stack, _("forfeits"))
        else:
            yield layout("{} · ✅ {}", stack, _("has bet")) if player.has_bet else stack


def _head_to_head(duel: Duel) -> Message | None:
    if duel.record is None or not any(duel.record):
        return None
    (one, other), (wins, losses, ties) = map(_name, duel.players), duel.record
    score = layout("{} **{}–{}** {}", one, wins, losses, other)
    if ties:
        return ngettext(
            "All time: {score}, and {count} tie.", "All time: {score}, and {count} ties.", ties, score=score
        )
    return _("All time: {score}.", score=score)


def _name(player: Duellist) -> Text:
    return member_name(player.user_id, player.name)
