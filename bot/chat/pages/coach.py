"""This module builds the pages for learning the game: the rules and their odds, hints, the chart, and statistics."""

from collections.abc import Iterator
from functools import lru_cache, partial

from bot.casino.amounts import CEILING
from bot.casino.coach.grades import StatsReport
from bot.casino.coach.hints import HintRequest, MoveValue, best_move
from bot.casino.settings import Settings
from bot.chat import controls
from bot.chat.pages.achievements import heading, titles
from bot.chat.pages.hands import cards
from bot.chat.pages.page import Button, Field, Page
from bot.model import Mistake, Stats
from bot.picture import Picture
from bot.picture.chart import draw_chart
from bot.text import game
from bot.text.chart import Grid, caveat, legend, letter
from bot.text.formats import average, percent, signed
from bot.text.game import MOVES
from bot.text.language import Language
from bot.text.messages import Message, Text, _, joined, layout, lines, ngettext, raw, sentences
from bot.text.rules import describe
from engine import Move, Rules
from engine.solver import Chart


def rules_page(rules: Rules, edge: float) -> Page:
    """Describe a rule set and its odds. `edge` is what perfect play wins, as a share of the bet."""
    counting = _("Later in a shoe, a player who counts cards does better.") if rules.reshuffle_at else None
    return Page(
        lines(*(layout("- {}", sentence) for sentence in describe(rules))),
        _("Rules: {preset}", preset=rules.preset),
        fields=[Field(_("The odds"), sentences(odds(edge), counting))],
        footer=str(rules),
    )


def odds(edge: float) -> Text:
    """Say whom the rules favour, and by how much."""
    share = percent(abs(edge), 2)
    if edge > 0:
        side = _("**These rules favour the player.**")
        return sentences(side, _("Perfect play from a fresh shoe wins {share} of each bet, on average.", share=share))
    side = _("These rules favour the house.")
    return sentences(side, _("Perfect play from a fresh shoe loses {share} of each bet, on average.", share=share))


def house_rules_page(settings: Settings, edge: float) -> Page:
    """Describe the server's rules, with its limits on bets."""
    page = rules_page(settings.rules, edge)
    limits = _("From {least} to {most}.", least=settings.min_bet, most=game.chips(settings.max_bet))
    if settings.max_bet == CEILING:
        limits = _("From {least}, with no upper limit.", least=game.chips(settings.min_bet))
    page.fields.append(Field(_("Bets"), limits, True))
    return page


def hint_page(request: HintRequest, options: list[MoveValue]) -> Page:
    """Name the best move, and show what each move wins or loses on average."""
    best, view, seat = MOVES[best_move(options)], request.view, request.view.seats[request.seat]
    hand = seat.hands[seat.active or 0]
    advice = _(
        "With {cards} ({score}) against {upcard}, {advice}.",
        cards=cards(hand),
        score=game.score(hand),
        upcard=raw(f"`{view.upcard.face}`"),
        advice=best.meaning,
    )
    text = lines(
        advice,
        "",
        _("What each move wins or loses on average, if you play well after it:"),
        *map(_move_value_line, options),
        _("Every move loses here in the long run. The best one loses least.") if options[0].chips < 0 else None,
    )
    footer = _("From the cards on the table alone. A hinted move does not count as skill.")
    return Page(text, _("Best move: {move}", move=best.label), footer=footer)


def strategy_page(rules: Rules, chart: Chart) -> Page:
    """Show the basic strategy chart, both as a picture and as text."""
    key = joined(" · ", (layout("`{}` {}", letter(code), meaning) for code, meaning in legend(chart).items()))
    text = layout(
        "{}\n```\n{}\n```{}", _("Your hand is on the left, and the dealer's card at the top."), Grid(chart), key
    )
    picture = partial(_chart_picture, chart=chart, rules=rules, title=str(rules))
    return Page(
        lines(text, caveat(rules)), _("Basic strategy"), footer=str(rules), picture=picture, leads_with_picture=True
    )


def stats_page(user_id: int, name: str, report: StatsReport) -> Page:
    """Show a member's results, skill, costliest mistake and achievements."""
    totals = report.totals
    buttons = [Button(_("All achievements"), controls.ACHIEVEMENTS.id(user_id))]
    earned = (
        [Field(heading(report.achievements), joined(" · ", titles(report.achievements)))] if report.achievements else []
    )
    if not totals.rounds:
        return Page(_("No rounds played yet."), buttons=buttons, fields=earned, author=name, is_personal=True)
    page = Page(
        lines(*_results(totals)), _("Net {net}", net=signed(totals.net)), buttons, author=name, is_personal=True
    )
    page.fields += [
        Field(_("Skill"), _skill(totals)),
        Field(_("Where the net came from"), lines(*_net_breakdown(totals))),
    ]
    if report.costliest_mistake:
        page.fields.append(Field(_("Costliest habit"), _describe_mistake(report.costliest_mistake)))
    page.fields += earned
    if ungraded := totals.rounds - totals.graded:
        page.footer = ngettext(
            "{count} recent round is still being graded.", "{count} recent rounds are still being graded.", ungraded
        )
    return page


def _move_value_line(option: MoveValue) -> Text:
    move, chips = MOVES[option.move].label, average(option.chips)
    if option.move is Move.DECLINE:
        return _("**{move}** costs nothing", move=move)
    if option.is_affordable:
        return _("**{move}** {chips} chips", move=move, chips=chips)
    return _("**{move}** {chips} chips (you cannot afford it)", move=move, chips=chips)


@lru_cache(maxsize=16)
def _chart_picture(language: Language, chart: Chart, rules: Rules, title: str) -> Picture:
    alt = language.plain(_("The basic strategy chart. The message holds the same chart as text."))
    return Picture(draw_chart(language, chart, title, caveat(rules)), "strategy.png", alt)


def _results(totals: Stats) -> Iterator[Message]:
    yield ngettext(
        "{count} round: {wins} won, {pushes} pushed, {losses} lost",
        "{count} rounds: {wins} won, {pushes} pushed, {losses} lost",
        totals.rounds,
        wins=totals.wins,
        pushes=totals.pushes,
        losses=totals.losses,
    )
    yield ngettext("{count} blackjack", "{count} blackjacks", totals.blackjacks)
    yield _("Best streak {streak} · Biggest win {win}", streak=totals.best_streak, win=totals.biggest_win)


def _net_breakdown(totals: Stats) -> Iterator[Message]:
    yield _("The rules' own edge: **{chips}**", chips=average(totals.expected))
    if totals.rounding:
        yield _("…of which rounding down: {chips}", chips=average(totals.rounding))
    yield _("Mistakes: **{chips}**", chips=average(-totals.mistakes))
    if totals.forgone:
        yield _("Out of time or chips: **{chips}**", chips=average(-totals.forgone))
    yield _("Luck: **{chips}**", chips=average(totals.luck))


def _skill(totals: Stats) -> Message:
    if not totals.decisions:
        return _("No decisions without a hint yet.")
    return _(
        "**{share}** of decisions were the best: {best} of {all}.",
        share=percent(totals.best_decisions / totals.decisions),
        best=totals.best_decisions,
        all=totals.decisions,
    )


def _describe_mistake(mistake: Mistake) -> Message:
    move, best = MOVES[mistake.move].name, MOVES[mistake.best].name
    cost = ngettext(
        "{count} time, for {chips} chips",
        "{count} times, for {chips} chips",
        mistake.times,
        chips=average(-mistake.cost),
    )
    if mistake.hand == "insurance":
        return _(
            "Choosing **{move}** against an ace, where **{best}** is best: {cost}.", move=move, best=best, cost=cost
        )
    return _(
        "Choosing **{move}** on {hand} against {upcard}, where **{best}** is best: {cost}.",
        move=move,
        hand=game.chart_row(mistake.hand),
        upcard=game.chart_column(mistake.upcard),
        best=best,
        cost=cost,
    )
