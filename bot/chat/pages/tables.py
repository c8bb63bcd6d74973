"""This module builds a shared table's one message, which shows in turn the lobby, the round and its result."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from bot.casino.economy.wallets import BetRange
from bot.casino.play.fairness import LONGEST_SEED
from bot.casino.play.views import RoundView, Table, moves_of
from bot.casino.settings import Settings
from bot.chat import controls
from bot.chat.pages.hands import (
    amount_input,
    bet_labels,
    broke_buttons,
    hint_buttons,
    move_button,
    offered_moves,
    round_page,
    seat_label_of,
    short_name,
)
from bot.chat.pages.page import EVEN, Button, Field, Form, Input, Page, Style
from bot.picture import draw_lobby
from bot.text.formats import countdown
from bot.text.messages import Text, _, joined, layout, lines, raw
from engine import Move

_INSURANCE = (Move.INSURE, Move.DECLINE)
_MOST_JOIN_BUTTONS = 3
_SHORT_COMMITMENT = 16


def table_page(table: Table, settings: Settings) -> Page:
    """Show the table as it stands now, in the language that it was opened in."""
    if table.round_view:
        page = _in_play_page(table.round_view, table.deadline, settings)
    else:
        page = _lobby_page(table, table.round_id, settings) if table.round_id else closed_table_page(table.last)
    page.opened_in = table.language
    return page


def invitation_page(table: Table, bet: int) -> Page:
    """Point a member who asked for a new table to one that has room."""
    link = raw(f"https://discord.com/channels/{table.guild_id or '@me'}/{table.channel_id}/{table.message_id}")
    buttons = [Button(layout("{} · {}", _("Open another"), bet), controls.OPEN_ANOTHER_TABLE.id(bet))]
    text = _("It is playing a round. Press **Join** there when that ends.")
    if table.round_id and not table.round_view:
        text = _("Seats taken: {taken} of {seats}.", taken=len(table.players), seats=table.rules.max_seats)
        buttons.insert(
            0, Button(_("Join · {bet}", bet=bet), controls.JOIN_WITH.id(table.id, table.round_id, bet), Style.BLUE)
        )
    return Page(lines(text, link if table.message_id else None), _("A table here has room"), buttons)


def opening_bet_page(why: Text, bet_range: BetRange, user_id: int) -> Page:
    """Ask for the bet with which to open a table."""
    if bet_range.most < bet_range.least:
        return Page(why, buttons=broke_buttons(bet_range, user_id))
    buttons = [Button(label, controls.OPEN_TABLE.id(str(bet))) for bet, label in bet_labels(bet_range).items()]
    return Page(why, _("Open a new table"), [*buttons, Button(_("Other…"), controls.ASK_OPENING_BET.id())])


def opening_bet_form() -> Form:
    """Ask for a bet of any amount with which to open a table."""
    return Form(_("Open a new table"), controls.TYPED_OPENING_BET.id(), [amount_input()])


def add_commitment(page: Page, commitment: str) -> None:
    """Add the start of a new shoe's commitment to a page's small print, and a button for the whole of it."""
    page.footer = layout("{} · {}…", _("Freshly shuffled"), raw(commitment[:_SHORT_COMMITMENT]))
    page.buttons = [*page.buttons, Button(_("Fair shuffle"), controls.SHOW_COMMITMENT.id(commitment))]


def commitment_page(commitment: str) -> Page:
    """Show the whole commitment to a shared shoe, and say what it is good for."""
    why = _(
        "This hash was fixed before the cards were dealt. Keep a copy. After the next shuffle, this one's receipt lets "
        "you check that no card was changed. /fair tells more."
    )
    return Page(lines(raw(f"`{commitment}`"), why), _("Fair shuffle"))


def join_form(table_id: int, round_id: int) -> Form:
    """Ask for a bet, and for an optional seed to mix into the shuffle."""
    seed = Input(_("A lucky word to shuffle in (optional)"), LONGEST_SEED, is_required=False)
    return Form(_("Join the table"), controls.JOIN.id(table_id, round_id), [amount_input(), seed])


def move_buttons(round_view: RoundView, id_of: Callable[[Move], str]) -> list[Button]:
    """Return a button for each move that the rules have, disabled where no seat can make it.

    Each keeps its position, so that a neighbour's move never slides another button under a finger.
    """
    view = round_view.view
    legal = {move for seat in range(len(view.seats)) for move in offered_moves(view, seat)}
    shown = [move for move in moves_of(view.rules) if (move in _INSURANCE) == (Move.INSURE in legal)]
    return [move_button(move, id_of(move), move in legal, view.seats) for move in shown]


def _in_play_page(round_view: RoundView, deadline: int, settings: Settings) -> Page:
    page = round_page(round_view)
    page.title = _("Everyone plays at once")
    page.text = lines(page.text, _("Time runs out {countdown}.", countdown=countdown(deadline)))
    page.buttons = [
        *move_buttons(round_view, partial(controls.MOVE.id, *round_view.turn)),
        *hint_buttons(round_view, settings),
    ]
    return page


def _lobby_page(table: Table, round_id: int, settings: Settings) -> Page:
    page, taken, seats = _last_result_page(table.last), len(table.players), table.rules.max_seats
    page.title = _("Blackjack table")
    if table.last:
        heading = _("Next round · {taken} of {seats}", taken=taken, seats=seats)
    else:
        heading = _("Seats · {taken} of {seats}", taken=taken, seats=seats)
        page.picture = partial(
            draw_lobby,
            seats=[(seat_label_of(each), each.bet) for each in table.players],
            capacity=seats,
            rules=table.rules,
        )
    page.fields.append(Field(heading, lines(*_lobby_lines(table))))
    for_the_seated = [
        Button(_("Leave"), controls.LEAVE.id(table.id, round_id)),
        Button(_("Deal"), controls.DEAL.id(table.id, round_id), Style.GREEN),
    ]
    page.buttons = [
        *(
            Button(_("Join · {bet}", bet=bet), controls.JOIN_WITH.id(table.id, round_id, bet), Style.BLUE)
            for bet in _bets_to_join_with(table, settings)
        ),
        Button(_("Other bet"), controls.ASK_TABLE_BET.id(table.id, round_id)),
        *(for_the_seated if taken else ()),
        *page.buttons,
    ]
    if table.is_new_shoe:
        add_commitment(page, table.commitment)
    return page


def _bets_to_join_with(table: Table, settings: Settings) -> list[int]:
    """Return the table's own bet and the commonest of the last round, so that most players can repeat theirs."""
    earlier = Counter(player.bet for player in (table.last.players if table.last else ()) if player.bet != table.bet)
    allowed = [bet for bet, _count in earlier.most_common() if settings.min_bet <= bet <= settings.max_bet]
    return sorted([table.bet, *allowed][:_MOST_JOIN_BUTTONS])


def _lobby_lines(table: Table) -> Iterator[Text]:
    if table.is_shuffled_early:
        yield _("Shuffled every round for up to an hour, since a player has just begun another table.")
    by_place = sorted(table.players, key=lambda player: player.place or 0)
    bets = [
        layout("`{}`\u00a0{}\u00a0·\u00a0{}", player.place or 1, short_name(player), player.bet) for player in by_place
    ]
    if bets:
        yield joined(", " if table.last else "\n", bets)  # Under a result there is no room for a line each.
        yield _("The deal comes {countdown}.", countdown=countdown(table.deadline))
    else:
        if not table.last:
            yield _("Nobody has a seat.")
        yield _("The table closes {countdown}.", countdown=countdown(table.deadline))


def closed_table_page(last: RoundView | None) -> Page:
    """Say that a table is closed, over the result of its last round."""
    page = _last_result_page(last)
    page.title, page.colour = _("This table is closed"), EVEN
    page.buttons = [Button(_("Open a new table"), controls.OPEN_COMMAND.id("table")), *page.buttons]
    return page


def _last_result_page(last: RoundView | None) -> Page:
    if last is None:
        return Page()
    page = round_page(last)
    if last.is_shoe_retired:
        page.buttons = [Button(_("Check the last shuffle"), controls.RECEIPT.id(last.shoe_id))]
    return page
