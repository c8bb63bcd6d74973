"""A round as a page, and a solo hand with its buttons."""

from collections.abc import Iterable
from functools import partial

from discord import ButtonStyle, Embed

from bot.casino import Settings
from bot.casino.scenes import Scene, Solo
from bot.chat.pages import EVEN, FELT, LOSS, WIN, Button, Page, action
from bot.chat.pages.text import cards, member_name
from bot.chat.picture import draw_round
from bot.chat.picture.words import signed, verdict
from bot.words import dealer_score, explain, explain_insurance
from engine import Move, Seat, View

_STYLES = {Move.HIT: ButtonStyle.primary, Move.STAY: ButtonStyle.success}


def solo_page(solo: Solo, settings: Settings) -> Page:
    scene, chips = solo.scene, solo.chips
    page = round_page(scene)
    seat = scene.view.seats[0]
    page.embed.add_field(name="Chips", value=f"Bet **{seat.bet:,}** · Balance **{chips:,}**", inline=False)
    if scene.view.is_over:
        is_allowed = settings.min_bet <= seat.bet <= min(chips, settings.max_bet)
        again = Button(
            f"Bet again · {seat.bet:,}", action("again", scene.round_id), ButtonStyle.primary, not is_allowed
        )
        page.buttons = [again]
        if chips < settings.min_bet and settings.daily_bonus:
            page.embed.description = f"{page.embed.description}\nOut of chips? /daily gives you more."
    else:
        costs = {move: seat.cost(move) for move in scene.view.legal_moves[0]}
        moves = ((move, move.title() + f" · {cost:,}" * bool(cost), cost <= chips) for move, cost in costs.items())
        page.buttons = move_buttons(scene, settings, moves)
    return page


def round_page(scene: Scene) -> Page:
    view = scene.view
    if scene.is_shared:
        names = [player.name for player in scene.players]
        page = Page(Embed(colour=FELT, description=_seat_lines(scene)), picture=partial(draw_round, view, names))
    else:
        page = Page(_solo_embed(scene), picture=partial(draw_round, view))
    shoe = f" · New shoe, commitment {scene.commitment[:12]}…" if scene.is_new_shoe else ""
    page.embed.set_footer(text=f"Round {scene.number}{shoe}")
    return page


def _seat_lines(scene: Scene) -> str:
    """The dealer and each seat of a shared round."""
    view = scene.view
    lines = [f"**Dealer** {_dealer_cards(view)} ({dealer_score(view)})"]
    for player, seat, legal in zip(scene.players, view.seats, view.legal_moves, strict=True):
        state = f"**{signed(seat.net)}**" if view.is_over else "to move" if legal else "waiting"
        insured = f", insurance {seat.insurance:,}" if seat.insurance else ""
        lines.append(f"**{member_name(player.user_id, player.name)}** · bet {seat.bet:,}{insured} · {state}")
        for index, hand in enumerate(seat.hands):
            remarks = [
                hand.score,
                "doubled" * (hand.stake > seat.bet),
                verdict(hand) * (verdict(hand) not in hand.score),
            ]
            lines.append(f"{_pointer(seat, index)}{cards(hand)} ({', '.join(filter(None, remarks))})")
    return "\n".join(lines)


def move_buttons(scene: Scene, settings: Settings, moves: Iterable[tuple[Move, str, bool]]) -> list[Button]:
    """From each move, its label, and whether it can be pressed."""
    turn = scene.turn
    stamp = turn.round_id, ",".join(map(str, turn.moves))
    buttons = [
        Button(label, action("move", *stamp, move), _STYLES.get(move, ButtonStyle.secondary), not is_enabled)
        for move, label, is_enabled in moves
    ]
    return [*buttons, Button("Hint", action("hint", *stamp))] if settings.hints else buttons


def _solo_embed(scene: Scene) -> Embed:
    view, seat = scene.view, scene.view.seats[0]
    if view.is_over:
        outcome, colour = ("You win", WIN) if seat.net > 0 else ("You lose", LOSS) if seat.net else ("Even", EVEN)
        reasons = [explain(hand, view.dealer) for hand in seat.hands]
        if len(reasons) > 1:
            reasons = [f"Hand {number}: {reason}" for number, reason in enumerate(reasons, start=1)]
        story = "\n".join(filter(None, [*reasons, explain_insurance(seat)]))
        embed = Embed(title=f"{outcome}: {signed(seat.net)}", description=story, colour=colour)
    elif seat.is_offered_insurance:
        offer = f"For {seat.cost(Move.INSURE):,} chips, it pays 2 to 1 if the dealer has a blackjack."
        embed = Embed(title="Insurance?", description=offer, colour=FELT)
    else:
        insured = f"Insured for {seat.insurance:,}." if seat.insurance else None
        embed = Embed(title="Your move", description=insured, colour=FELT)
    if name := scene.players[0].name:
        embed.set_author(name=name)  # Discord renders no markup here.
    embed.add_field(name=f"Dealer · {dealer_score(view)}", value=_dealer_cards(view))
    for index, hand in enumerate(seat.hands):
        whose = f"{_pointer(seat, index)}Hand {index + 1}" if len(seat.hands) > 1 else "You"
        doubled = f"\nDoubled to {hand.stake:,}" if hand.stake > seat.bet else ""
        embed.add_field(name=f"{whose} · {hand.score}", value=cards(hand) + doubled)
    return embed


def _dealer_cards(view: View) -> str:
    return "`??` " * view.has_face_down + cards(view.dealer)


def _pointer(seat: Seat, index: int) -> str:
    return "▸ " if len(seat.hands) > 1 and index == seat.active else ""
