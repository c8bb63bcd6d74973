"""This module shows a round, and the buttons for playing a hand and for betting on the next.

Texts are short, because a phone shows about 38 letters in a line, and few lines.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from bot.casino.economy.limits import LargeBet, is_large
from bot.casino.economy.wallets import BetRange
from bot.casino.play.views import BetOffer, Player, RoundView, SoloHand, can_only_bust
from bot.casino.settings import Settings
from bot.chat import controls
from bot.chat.pages.page import EVEN, LOSS, WIN, Button, Form, Input, Page, Style
from bot.picture import SeatLabel, draw_round
from bot.text import game
from bot.text.formats import countdown, member_name, signed
from bot.text.game import MOVES
from bot.text.messages import Message, Text, _, joined, layout, lines, ngettext, raw, sentences
from engine import Ending, Hand, Move, Seat, View

_STYLES = {Move.HIT: Style.BLUE, Move.STAY: Style.GREEN}
_SHORTEST_STREAK = 3
_LONGEST_NAME = 12


def solo_page(solo: SoloHand, settings: Settings) -> Page:
    """Show one member's hand, with buttons for its moves or, once it is over, for the next bet."""
    round_view, view, seat = solo.round_view, solo.round_view.view, solo.round_view.view.seats[0]
    page = round_page(round_view)
    page.is_personal = True
    page.picture = partial(draw_round, view=view, streak=solo.streak, is_big_win=solo.is_big_win, looks=solo.looks)
    page.is_quick_to_draw = True
    page.text = lines(
        page.text, joined(" · ", [_bet_and_balance(solo), _("Freshly shuffled") if round_view.is_new_shoe else None])
    )
    if view.is_over:
        page.title = _headline(seat, solo.is_big_win, solo.streak)
        if solo.bet_range:
            page.text = lines(page.text, way_to_more(solo.bet_range))
            page.buttons = bet_buttons(
                solo.bet_range, BetOffer(round_view.players[0].user_id or 0, round_id=round_view.round_id)
            )
        if solo.progress:
            standings = Button(_("Standings"), controls.TOURNAMENT.id(solo.progress.contest_id), leaves_contest=True)
            page.buttons = [*page.buttons, standings]
            if solo.progress.next_commitment:
                page.footer = next_shuffle(solo.progress.next_commitment)
                whole_id = controls.SHOW_COMMITMENT.id(solo.progress.next_commitment)
                page.buttons = [*page.buttons, Button(_("Fair shuffle"), whole_id, leaves_contest=True)]
        return page
    page.buttons = [
        move_button(move, controls.MOVE.id(*round_view.turn, move), seat.cost(move) <= solo.chips, [seat])
        for move in offered_moves(view, 0)
    ]
    hand = seat.hands[seat.active or 0]
    if hand.total == 21 and not view.rules.charlie:  # A soft 21 cannot bust, but only staying makes sense.
        page.buttons = [each._replace(style=Style.GREY) if each.style is Style.BLUE else each for each in page.buttons]
    page.buttons = [*page.buttons, *hint_buttons(round_view, settings)]
    return page


def round_page(round_view: RoundView) -> Page:
    """Show a round's cards as text and as a picture, without buttons."""
    view = game.with_charlies(round_view.view)
    round_view = replace(round_view, view=view)
    if round_view.is_shared:
        labels = [
            seat_label_of(player, seat if view.is_over else None)
            for player, seat in zip(round_view.players, view.seats, strict=True)
        ]
        return Page(
            lines(_dealer_line(view), *_seat_lines(round_view, labels), game.explain_dealer(view)),
            picture=partial(draw_round, view=view, seat_labels=labels),
        )
    seat = view.seats[0]
    page = Page(
        lines(_dealer_line(view), *_hand_lines(round_view), game.explain_dealer(view), _insurance_line(view)),
        picture=partial(draw_round, view=view),
    )
    if view.is_over:
        page.title, page.colour = _headline(seat), _colour(seat.net)
    else:
        page.title = _("Insure against a blackjack?") if seat.is_offered_insurance else _("Your move")
    return page


def seat_label_of(player: Player, finished_seat: Seat | None = None) -> SeatLabel:
    """Return a player's label for the picture. The net of `finished_seat` is added to their running net."""
    running_net = (player.earlier_net or 0) + finished_seat.net if finished_seat else player.earlier_net
    return SeatLabel(player.place or 1, player.name, running_net)


def move_button(move: Move, control_id: str, is_enabled: bool, seats: Sequence[Seat] = ()) -> Button:
    """Return the button with which these seats make a move."""
    return Button(move_label(move, seats), control_id, _STYLES.get(move, Style.GREY), not is_enabled)


def move_label(move: Move, seats: Sequence[Seat]) -> Text:
    """Return a move's name with the further chips that it stakes, as a range if that differs between the seats."""
    costs = [seat.cost(move) for seat in seats]
    if not any(costs):
        return MOVES[move].label
    least, most = min(costs), max(costs)
    return layout("{} · {}", MOVES[move].label, most if least == most else layout("{}–{}", least, most))


def offered_moves(view: View, seat: int) -> list[Move]:
    """Return a seat's legal moves, but for a hit that could only bust."""
    return [move for move in view.legal_moves[seat] if not (move is Move.HIT and can_only_bust(view.seats[seat]))]


def hint_buttons(round_view: RoundView, settings: Settings) -> list[Button]:
    """Return the Hint button, or none if the server has turned hints off."""
    return [Button(_("Hint"), controls.HINT.id(*round_view.turn))] if settings.hints else []


def cards(hand: Hand) -> Text:
    """Return the hand's cards as inline code."""
    return raw(" ".join([f"`{card.face}`" for card in hand.cards]))


def short_name(player: Player) -> Text:
    """Return the player's name, cut short enough to share a line with their cards."""
    name = player.name if len(player.name) <= _LONGEST_NAME else f"{player.name[: _LONGEST_NAME - 1].rstrip()}…"
    return member_name(player.user_id, name)


def _bet_and_balance(solo: SoloHand) -> Message:
    bet = solo.round_view.view.seats[0].bet
    if solo.progress is None:
        return _("Bet **{bet}** · Balance **{chips}**", bet=bet, chips=solo.chips)
    number, hands = solo.progress.number, solo.progress.hands
    return _(
        "Hand {number}/{hands} · Bet **{bet}** · Stack **{chips}**",
        number=number,
        hands=hands,
        bet=bet,
        chips=solo.chips,
    )


def _colour(net: int) -> int:
    if net == 0:
        return EVEN
    return WIN if net > 0 else LOSS


def _headline(seat: Seat, is_big_win: bool = False, streak: int = 0) -> Text:
    ending = seat.hands[0].ending if len(seat.hands) == 1 else None
    if seat.net == 0:
        return _("A tie: you keep your bet") if ending and not seat.insurance else _("You break even")
    if seat.net < 0:
        if ending is Ending.BUST:
            return _("Bust! You lose {chips}", chips=-seat.net)
        if ending is Ending.SURRENDER:
            return _("You surrender, and lose {chips}", chips=-seat.net)
        return _("You lose {chips}", chips=-seat.net)
    if ending is Ending.BLACKJACK:
        won = layout("✨ {}", _("Blackjack! You win {chips}", chips=seat.net))
    elif ending is Ending.CHARLIE:
        held = len(seat.hands[0].cards)
        won = layout("✨ {}", _("{cards}-card charlie! You win {chips}", cards=held, chips=seat.net))
    elif is_big_win:
        won = layout("💰 {}", _("Big win! You win {chips}", chips=seat.net))
    else:
        won = layout("{}", _("You win {chips}", chips=seat.net))
    in_a_row = ngettext("{count} in a row", "{count} in a row", streak)
    return layout("{} 🔥 {}", won, in_a_row) if streak >= _SHORTEST_STREAK else won


def _dealer_line(view: View) -> Text:
    """Return the dealer's cards, with their total if more than one shows."""
    shown = layout("`??` {}", cards(view.dealer)) if view.has_face_down else cards(view.dealer)
    score = game.dealer_score(view) if len(view.dealer.cards) > 1 else None
    return joined(" · ", [layout("**{}** {}", _("Dealer"), shown), score])


def _hand_lines(round_view: RoundView) -> Iterator[Text]:
    seat, name = round_view.view.seats[0], short_name(round_view.players[0])
    if len(seat.hands) == 1:
        yield layout("**{}** {}", name, _hand_text(seat, 0))
        return
    for index, hand in enumerate(seat.hands):
        text = layout("**{} {}** {}", name, index + 1, _hand_text(seat, index))
        yield joined(" · ", [text, game.verdict_beside_score(hand)])


def _hand_text(seat: Seat, index: int) -> Text:
    hand = seat.hands[index]
    text = joined(" · ", [cards(hand), game.score(hand), _("doubled") if hand.stake > seat.bet else None])
    return layout("▸ {}", text) if len(seat.hands) > 1 and index == seat.active else text


def _insurance_line(view: View) -> Message | None:
    seat = view.seats[0]
    if view.is_over:
        return game.explain_insurance(seat)
    if seat.is_offered_insurance:
        return _("It pays 2 to 1 if the dealer has one.")
    return _("Insured for {chips}.", chips=seat.insurance) if seat.insurance else None


def _seat_lines(round_view: RoundView, labels: list[SeatLabel]) -> Iterator[Text]:
    """Yield a line for each seat, in the order of the seat numbers in the picture."""
    view = round_view.view
    for index in sorted(range(len(labels)), key=lambda index: labels[index].number):
        seat, player, running_net = view.seats[index], round_view.players[index], labels[index].running_net
        hands = joined(" | ", [_hand_text(seat, number) for number in range(len(seat.hands))])
        if view.is_over:
            total = None if player.earlier_net is None else _("(so far {net})", net=signed(running_net or 0))
            state: Text = sentences(layout("**{}**", signed(seat.net)), total)
        else:
            state = _("to move") if view.legal_moves[index] else _("bet {chips}", chips=seat.staked)
        yield joined(" · ", [layout("`{}` **{}** {}", labels[index].number, short_name(player), hands), state])


def bet_buttons(bet_range: BetRange, offer: BetOffer) -> list[Button]:
    """Return buttons for a few bets that the wallet and the limits allow, and one for any other amount.

    A member with too few chips for any bet gets `broke_buttons` instead.
    """
    if bet_range.most < bet_range.least:
        return broke_buttons(bet_range, offer.user_id)
    labels = bet_labels(bet_range)
    buttons = [Button(label, controls.BET.id(offer, str(bet))) for bet, label in labels.items()]
    if bet_range.last_bet in labels and offer.round_id:
        buttons[0] = buttons[0]._replace(id=controls.BET_AGAIN.id(offer.round_id))
    buttons[0] = buttons[0]._replace(style=Style.BLUE)
    return [*buttons, Button(_("Other…"), controls.ASK_BET.id(offer))]


def bet_labels(bet_range: BetRange) -> dict[int, Text]:
    """Return the labels, by amount, of the bets to offer a member who can afford one."""
    labels = _bets_around(bet_range, bet_range.last_bet) if bet_range.last_bet else _round_bets(bet_range)
    labels.setdefault(bet_range.most, _("Max {bet}", bet=bet_range.most))
    return labels


def large_bet_page(
    large: LargeBet, bet_range: BetRange, confirm_id: str, id_of: Callable[[int], str] | None = None
) -> Page:
    """Ask before staking most of a member's chips. With `id_of`, which gives their ids, offer smaller bets too."""
    left = bet_range.chips - large.bet
    text = _("If you lose, you have {chips} left. Nothing is bet yet.", chips=game.chips(max(0, left)))
    smaller = [
        Button(label, id_of(bet))
        for bet, label in _round_bets(bet_range).items()
        if id_of and not is_large(bet, bet_range.chips)
    ]
    return Page(text, large.message, [*smaller, Button(_("Yes, bet {bet}", bet=large.bet), confirm_id, Style.RED)])


def broke_buttons(bet_range: BetRange, user_id: int) -> list[Button]:
    """Return what a member without chips can do: take the bonus or a rescue, or answer questions for free."""
    free = {"challenge": _("Daily challenge"), "practice": _("Free practice")}
    questions = (
        Button(label, controls.OPEN_COMMAND.id(name))
        for name, label in free.items()
        if name not in bet_range.disabled_commands
    )
    rescue = Button(_("Rescue · {chips}", chips=bet_range.rescue), controls.RESCUE.id(user_id), Style.GREEN)
    return [*([rescue] if bet_range.rescue else bonus_buttons(bet_range, user_id)), *questions]


def bonus_buttons(bet_range: BetRange, user_id: int) -> list[Button]:
    """Return the daily bonus's button if the bonus is due, and else none."""
    if bet_range.bonus is None or bet_range.bonus.due_at:
        return []
    return [Button(_("Daily bonus · {chips}", chips=bet_range.bonus.amount), controls.DAILY.id(user_id), Style.GREEN)]


def way_to_more(bet_range: BetRange) -> Message | None:
    """Tell a member who has too few chips for any bet how to get more. Return None for anybody else."""
    if bet_range.most >= bet_range.least:
        return None
    if bet_range.rescue:
        return _("Out of chips? Take today's rescue.")
    if bet_range.bonus is None:
        return _("Out of chips. An admin can give you more.")
    if bet_range.bonus.due_at:
        return _(
            "Out of chips. Get your next bonus {countdown}, with /daily.", countdown=countdown(bet_range.bonus.due_at)
        )
    return _("Out of chips? Your daily bonus is ready.")


def choose_bet_page(why: Text, bet_range: BetRange, offer: BetOffer) -> Page:
    """Say why no bet was placed, and show bets to tap."""
    return Page(lines(why, way_to_more(bet_range) if bet_range.rescue else None), buttons=bet_buttons(bet_range, offer))


def bet_form(offer: BetOffer) -> Form:
    """Ask for a bet of any amount."""
    return Form(_("Bet any amount"), controls.TYPED_BET.id(offer), [amount_input()])


def next_shuffle(commitment: str) -> Text:
    """Return the small print that commits to the shuffle of an entrant's next hand."""
    return _("Next shuffle: {hash}", hash=layout("{}…", commitment[:16]))


def amount_input() -> Input:
    """Return the text box in which a member types a bet."""
    return Input(_("Your bet"), 40, _("100, 2.5k, half or all"))


def _bets_around(bet_range: BetRange, last: int) -> dict[int, Text]:
    """Return labels for the last bet, half of it and twice it, or for round bets if the wallet has shrunk too far."""
    labels = {
        last: _("Bet again · {bet}", bet=last),
        last // 2: _("Half {bet}", bet=last // 2),
        2 * last: _("Twice {bet}", bet=2 * last),
    }
    within: dict[int, Text] = {bet: label for bet, label in labels.items() if bet_range.least <= bet <= bet_range.most}
    is_useful = last in within or not all(is_large(bet, bet_range.chips) for bet in within)
    return within if is_useful else _round_bets(bet_range)


def _round_bets(bet_range: BetRange) -> dict[int, Text]:
    return {bet: _("Bet {bet}", bet=bet) for bet in bet_range.round_bets() if bet < bet_range.most}
