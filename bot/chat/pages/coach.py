"""This module builds the pages for learning the game: the rules and their odds, hints, the chart, and statistics."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

from bot.casino.amounts import CEILING
from bot.casino.coach.grades import StatsReport
from bot.casino.coach.hints import Advice, HintRequest, MoveValue, ServerOdds
from bot.casino.settings import Settings
from bot.chat import controls
from bot.chat.pages.achievements import heading, titles
from bot.chat.pages.hands import cards
from bot.chat.pages.page import Button, Field, Page
from bot.model import Mistake, Stats
from bot.picture import Picture
from bot.picture.chart import draw_chart
from bot.picture.graph import Line, draw_graph
from bot.text import formats, game
from bot.text.chart import Grid, caveat, legend, letter
from bot.text.formats import average, percent, signed
from bot.text.game import MOVES
from bot.text.language import Language
from bot.text.messages import Message, Text, _, joined, layout, lines, ngettext, raw, sentences
from bot.text.rules import describe
from engine import Move, Rules
from engine.solver import Chart

_BASIC_RULES = 5
"""`describe` begins with the goal, the cards' values, the decks, the dealer's rule and what a blackjack pays."""


def rule_list_page(rules: Rules, most: int | None = None) -> Page:
    """List the rules of a rule set, or only the first `most` of them."""
    text = lines(*(layout("- {}", sentence) for sentence in islice(describe(rules), most)))
    return Page(text, _("Rules: {preset}", preset=rules.preset), footer=str(rules))


def odds(edge: float) -> Text:
    """Say whom the rules favour, and by how much."""
    share = percent(abs(edge), 2)
    if edge > 0:
        return sentences(_side(edge), _("Perfect play wins {share} of each bet, on average.", share=share))
    return sentences(_side(edge), _("Perfect play loses {share} of each bet, on average.", share=share))


def house_rules_page(settings: Settings, paid: ServerOdds) -> Page:
    """Give the server's basic rules, with its limits on bets and what those bets really pay."""
    page = rule_list_page(settings.rules, _BASIC_RULES)
    page.buttons = [Button(_("All rules"), controls.ALL_RULES.id())]
    limits = _("From {least} to {most}.", least=settings.min_bet, most=game.chips(settings.max_bet))
    if settings.max_bet == CEILING:
        limits = _("From {least}, with no upper limit.", least=game.chips(settings.min_bet))
    page.fields += [
        Field(_("The odds"), lines(*_server_odds(paid), _counting_note(settings.rules))),
        Field(_("Bets"), limits, True),
    ]
    return page


def hint_page(request: HintRequest, advice: Advice) -> Page:
    """Name the move to make, and show what each move wins or loses on average."""
    words, view, seat = MOVES[advice.move], request.view, request.view.seats[request.seat]
    hand = seat.hands[seat.active or 0]
    text = lines(
        _(
            "With {cards} ({score}) against {upcard}, {advice}.",
            cards=cards(hand),
            score=game.score(hand),
            upcard=raw(f"`{view.upcard.face}`"),
            advice=words.meaning,
        ),
        _fine_point(advice),
        "",
        _("What each move wins or loses on average, if you play well after it:"),
        *map(_move_value_line, advice.values),
        _("Every move loses here in the long run. The best one loses least.") if advice.values[0].chips < 0 else None,
    )
    title = _("Best move: {move}", move=words.label)
    if advice.move is not advice.best_move:
        title = _("Recommended: {move}", move=words.label)
    return Page(text, title, footer=_("Following a hint does not count as skill. Ignoring it counts against you."))


def strategy_page(rules: Rules, chart: Chart) -> Page:
    """Show the basic strategy chart as a picture."""
    return Page(
        caveat(rules),
        _("Basic strategy"),
        [Button(_("Show as text"), controls.STRATEGY_TEXT.id())],
        picture=partial(_chart_picture, chart=chart, rules=rules, title=str(rules)),
        leads_with_picture=True,
    )


def strategy_text_page(rules: Rules, chart: Chart) -> Page:
    """Show the basic strategy chart as text, for a member who cannot see the picture."""
    key = joined(" · ", (layout("`{}` {}", letter(code), meaning) for code, meaning in legend(chart).items()))
    text = layout(
        "{}\n```\n{}\n```{}", _("Your hand is on the left, and the dealer's card at the top."), Grid(chart), key
    )
    return Page(lines(text, caveat(rules)), footer=str(rules))


def stats_page(user_id: int, name: str, report: StatsReport) -> Page:
    """Show a member's winnings with their graph, how much of them was luck, their skill and their achievements."""
    totals = report.totals
    page = Page(
        buttons=[Button(_("All achievements"), controls.ACHIEVEMENTS.id(user_id))], author=name, is_personal=True
    )
    if report.achievements:
        page.fields.append(Field(heading(report.achievements), joined(" · ", titles(report.achievements))))
    if not totals.rounds:
        page.text = _contest_hands(report.contest_hands) or _("No rounds played yet.")
        return page
    page.title = _("Net {net}", net=signed(totals.net))
    page.text = lines(_rounds(totals), _skill(totals), _luck(totals))
    page.buttons = [Button(_("Details"), controls.STATS_DETAILS.id(user_id)), *page.buttons]
    page.footer = _grading_note(totals)
    page.picture = partial(_winnings_picture, report=report) if report.winnings else None
    return page


def stats_details_page(report: StatsReport) -> Page:
    """Show the fine print of /stats: a member's records, where their net came from, and their costliest habit."""
    totals = report.totals
    records = lines(
        ngettext("{count} blackjack", "{count} blackjacks", totals.blackjacks),
        _("Best streak {streak} · Biggest win {win}", streak=totals.best_streak, win=totals.biggest_win),
        _contest_hands(report.contest_hands),
    )
    fields = [Field(_("Where the net came from"), lines(*_net_breakdown(totals)))]
    if report.costliest_habit:
        fields.append(Field(_("Costliest habit"), _describe_habit(report.costliest_habit)))
    return Page(records, _("Net {net}", net=signed(totals.net)), fields=fields, footer=_grading_note(totals))


def _fine_point(advice: Advice) -> Message | None:
    if advice.chart_move is advice.best_move:
        return None
    return _(
        "The chart says **{chart}**. With these exact cards and chips, **{best}** does better. Neither is a mistake.",
        chart=MOVES[advice.chart_move].label,
        best=MOVES[advice.best_move].label,
    )


def _side(edge: float) -> Message:
    return _("**These rules favour the player.**") if edge > 0 else _("These rules favour the house.")


def _counting_note(rules: Rules) -> Message | None:
    return _("Between shuffles, a player who counts cards does better.") if rules.reshuffle_at else None


def _server_odds(paid: ServerOdds) -> Iterator[Text]:
    if paid.worst is None:
        assert paid.unrounded is not None
        yield odds(paid.unrounded)
        return
    bet, worst = paid.worst
    side = _side(worst) if paid.unrounded is None or (worst > 0) == (paid.unrounded > 0) else None
    yield sentences(side, _("Payouts round down, so perfect play makes, on average:"))
    yield layout("- {}", _("**{share}** on a bet of {bet}", share=_signed_percent(worst), bet=bet))
    if paid.unrounded is not None:
        share = _signed_percent(paid.unrounded)
        yield layout("- {}", _("**{share}** on any multiple of {step}", share=share, step=paid.step))


def _signed_percent(share: float) -> Text:
    return layout("+{}" if share > 0 else "−{}", percent(abs(share), 2))


def _move_value_line(option: MoveValue) -> Text:
    move, chips = MOVES[option.move].label, average(option.chips)
    if option.move is Move.DECLINE:
        return _("**{move}** costs nothing", move=move)
    if option.is_affordable:
        return _("**{move}** {chips} chips", move=move, chips=chips)
    return _("**{move}** {chips} chips (you cannot afford it)", move=move, chips=chips)


@lru_cache(maxsize=16)
def _chart_picture(language: Language, chart: Chart, rules: Rules, title: str) -> Picture:
    alt = language.plain(_("The basic strategy chart. The button below it shows the same chart as text."))
    return Picture(draw_chart(language, chart, title, caveat(rules)), "strategy.png", alt)


def _winnings_picture(language: Language, report: StatsReport) -> Picture:
    """Draw the member's winnings over time and, once all their rounds are graded, what their play deserved."""
    days, nets, deserved = zip(*report.winnings, strict=True)
    is_graded = report.totals.graded == report.totals.rounds
    graphed = [Line(_("Winnings"), nets), *([Line(_("Deserved"), deserved)] if is_graded else [])]
    alt = _(
        "A graph of winnings from {first} to {last}. They end at {net}, with a high of {high} and a low of {low}.",
        first=formats.day(days[0]),
        last=formats.day(days[-1]),
        net=signed(nets[-1]),
        high=signed(max(nets)),
        low=signed(min(nets)),
    )
    return draw_graph(language, days, graphed, alt)


def _rounds(totals: Stats) -> Message:
    return ngettext(
        "{count} round: {wins} won, {pushes} pushed, {losses} lost",
        "{count} rounds: {wins} won, {pushes} pushed, {losses} lost",
        totals.rounds,
        wins=totals.wins,
        pushes=totals.pushes,
        losses=totals.losses,
    )


def _contest_hands(hands: int) -> Message | None:
    if not hands:
        return None
    return ngettext(
        "{count} hand in duels and tournaments. Those are not counted in the statistics.",
        "{count} hands in duels and tournaments. Those are not counted in the statistics.",
        hands,
    )


def _grading_note(totals: Stats) -> Message | None:
    if not (ungraded := totals.rounds - totals.graded):
        return None
    return ngettext(
        "{count} recent round is still being graded.", "{count} recent rounds are still being graded.", ungraded
    )


def _luck_in_whole_chips(totals: Stats) -> int:
    """Return what is left of the graded net once its other parts are rounded, so that the parts shown add up."""
    net = round(totals.expected - totals.mistakes - totals.forgone + totals.luck)
    return net - round(totals.expected) + round(totals.mistakes) + round(totals.forgone)


def _luck(totals: Stats) -> Message | None:
    if totals.graded < totals.rounds:
        return None
    luck = _luck_in_whole_chips(totals)
    return _(
        "The play deserved **{chips}**, and luck made **{luck}**.", chips=signed(totals.net - luck), luck=signed(luck)
    )


def _net_breakdown(totals: Stats) -> Iterator[Message]:
    yield _("The rules' own edge: **{chips}**", chips=signed(round(totals.expected)))
    if rounding := round(totals.rounding):
        yield _("…of which rounding down: {chips}", chips=signed(rounding))
    yield _("Mistakes: **{chips}**", chips=signed(-round(totals.mistakes)))
    if forgone := round(totals.forgone):
        yield _("Out of time or chips: **{chips}**", chips=signed(-forgone))
    yield _("Luck: **{chips}**", chips=signed(_luck_in_whole_chips(totals)))


def _skill(totals: Stats) -> Message | None:
    if not totals.decisions:
        return None
    return _(
        "**{share}** of decisions were the best: {best} of {all}.",
        share=percent(totals.best_decisions / totals.decisions),
        best=totals.best_decisions,
        all=totals.decisions,
    )


def _describe_habit(mistake: Mistake) -> Message:
    move, best = MOVES[mistake.move].name, MOVES[mistake.best].name
    cost = ngettext(
        "{count} time, for {chips} chips",
        "{count} times, for {chips} chips",
        mistake.times,
        chips=signed(-round(mistake.cost)),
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
