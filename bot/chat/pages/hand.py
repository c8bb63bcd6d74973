"""A round as a page, and a solo hand with its buttons."""

from collections.abc import Iterator
from functools import partial

from bot.casino.play.scenes import Scene, Solo
from bot.casino.settings import Settings
from bot.chat import controls
from bot.chat.pages.page import EVEN, LOSS, WIN, Button, Field, Page, Style
from bot.picture import draw_round
from bot.text import game
from bot.text.game import MOVES
from bot.text.mentions import member_name
from bot.text.messages import Text, _, joined, layout, lines, ngettext, raw
from bot.text.numbers import signed
from engine import Hand, Move, Seat, View

_STYLES = {Move.HIT: Style.BLUE, Move.STAY: Style.GREEN}


def solo_page(solo: Solo, settings: Settings) -> Page:
    scene, chips = solo.scene, solo.chips
    page, seat = round_page(scene), scene.view.seats[0]
    page.fields.append(Field(_("Chips"), _("Bet **{bet}** · Balance **{chips}**", bet=seat.bet, chips=chips)))
    if scene.view.is_over:
        is_allowed = settings.min_bet <= seat.bet <= min(chips, settings.max_bet)
        label = _("Bet again · {bet}", bet=seat.bet)
        page.buttons = [Button(label, controls.BET_AGAIN.id(scene.round_id), Style.BLUE, not is_allowed)]
        if chips < settings.min_bet and settings.daily_bonus:
            page.text = lines(page.text, _("Out of chips? /daily gives you more."))
    else:
        costs = {move: seat.cost(move) for move in scene.view.legal_moves[0]}
        page.buttons = [move_button(scene, move, cost <= chips, cost) for move, cost in costs.items()]
        page.buttons += hint_buttons(scene, settings)
    return page


def round_page(scene: Scene) -> Page:
    page = Page(lines(*_seat_lines(scene))) if scene.is_shared else _solo_round(scene)
    names = [player.name for player in scene.players] if scene.is_shared else []
    page.picture = partial(draw_round, view=scene.view, names=names)
    page.footer = _("Round {number}", number=str(scene.number))
    if scene.is_new_shoe:
        page.footer = layout("{} · {}", page.footer, _("New shoe, commitment {start}…", start=scene.commitment[:12]))
    return page


def move_button(scene: Scene, move: Move, is_enabled: bool, cost: int = 0) -> Button:
    label = layout("{} · {}", MOVES[move].label, cost) if cost else MOVES[move].label
    return Button(label, controls.MOVE.id(*scene.turn, move), _STYLES.get(move, Style.GREY), not is_enabled)


def hint_buttons(scene: Scene, settings: Settings) -> list[Button]:
    return [Button(_("Hint"), controls.HINT.id(*scene.turn))] if settings.hints else []


def cards(hand: Hand) -> Text:
    return raw(" ".join([f"`{card.face}`" for card in hand.cards]))


def _seat_lines(scene: Scene) -> Iterator[Text]:
    """The dealer and each seat of a shared round."""
    view = scene.view
    yield layout("**{}** {} ({})", _("Dealer"), _dealer_cards(view), game.dealer_score(view))
    for player, seat, legal in zip(scene.players, view.seats, view.legal_moves, strict=True):
        insurance = _("insurance {chips}", chips=seat.insurance) if seat.insurance else None
        stakes = joined(", ", [_("bet {chips}", chips=seat.bet), insurance])
        state: Text = _("to move") if legal else _("waiting")
        if view.is_over:
            state = layout("**{}**", signed(seat.net))
        yield layout("**{}** · {} · {}", member_name(player.user_id, player.name), stakes, state)
        for index, hand in enumerate(seat.hands):
            remarks = [
                game.score(hand),
                _("doubled") if hand.stake > seat.bet else None,
                game.verdict_beside_score(hand),
            ]
            yield layout("{} ({})", _pointed_at(cards(hand), seat, index), joined(", ", remarks))


def _solo_round(scene: Scene) -> Page:
    view, seat = scene.view, scene.view.seats[0]
    page = _result(view) if view.is_over else _prompt(seat)
    page.author = scene.players[0].name or None
    page.fields.append(Field(layout("{} · {}", _("Dealer"), game.dealer_score(view)), _dealer_cards(view), True))
    for index, hand in enumerate(seat.hands):
        whose = _pointed_at(_("Hand {number}", number=index + 1), seat, index) if len(seat.hands) > 1 else _("You")
        doubled = _("Doubled to {stake}", stake=hand.stake) if hand.stake > seat.bet else None
        page.fields.append(Field(layout("{} · {}", whose, game.score(hand)), lines(cards(hand), doubled), True))
    return page


def _result(view: View) -> Page:
    seat = view.seats[0]
    reasons = [game.explain(hand, view.dealer) for hand in seat.hands]
    if len(reasons) > 1:
        reasons = [_("Hand {number}: {story}", number=number, story=story) for number, story in enumerate(reasons, 1)]
    story, net = lines(*reasons, game.explain_insurance(seat)), signed(seat.net)
    if seat.net > 0:
        return Page(story, _("You win: {net}", net=net), colour=WIN)
    if seat.net < 0:
        return Page(story, _("You lose: {net}", net=net), colour=LOSS)
    return Page(story, _("Even: {net}", net=net), colour=EVEN)


def _prompt(seat: Seat) -> Page:
    if seat.is_offered_insurance:
        offer = ngettext(
            "For {count} chip, it pays 2 to 1 if the dealer has a blackjack.",
            "For {count} chips, it pays 2 to 1 if the dealer has a blackjack.",
            seat.cost(Move.INSURE),
        )
        return Page(offer, _("Insurance?"))
    return Page(_("Insured for {chips}.", chips=seat.insurance) if seat.insurance else None, _("Your move"))


def _dealer_cards(view: View) -> Text:
    return layout("`??` {}", cards(view.dealer)) if view.has_face_down else cards(view.dealer)


def _pointed_at(text: Text, seat: Seat, index: int) -> Text:
    """If it is the one in play of several hands."""
    return layout("▸ {}", text) if len(seat.hands) > 1 and index == seat.active else text
