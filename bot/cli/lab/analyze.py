"""Define `analyze`, which gives the exact odds of a rule set, of what is left of a shoe, or of one hand."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.environment import RulesOption
from bot.cli.lab import options
from engine import BlackjackError, Move, ParseError, Rules

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

    from engine.solver import Chart


def analyze(
    rules_text: RulesOption = "classic",
    hand: Annotated[
        str | None, typer.Option(metavar="CARDS", help='Value each move of this hand, as in "T 6".')
    ] = None,
    dealer: Annotated[str | None, typer.Option(metavar="CARD", help="The dealer's face-up card.")] = None,
    seen: Annotated[
        str | None, typer.Option(metavar="CARDS", help="Cards that have left the shoe, besides the hand.")
    ] = None,
    strategy: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="basic (the default), stay-on-N, mimic-dealer, never-bust or CHART.csv."),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the chart as CSV; - prints only that.")
    ] = None,
    png: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the chart as a picture.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Work out the exact odds and the strategy chart.

    \b
    Examples:
      blackjack analyze --rules vegas --csv chart.csv --png chart.png
      blackjack analyze --rules vegas --hand "T 6" --dealer T --seen "5 5 4"
      blackjack analyze --rules vegas --seen "2 3 4 5 5 6"
      blackjack analyze --rules simple --strategy stay-on-16
    """
    rules = Rules.parse(rules_text)
    if hand is None and dealer is None and seen is None:
        _analyze_game(rules, "basic" if strategy is None else strategy, csv, png, as_json)
    elif hand is None and dealer is None:
        if strategy or csv or png:
            raise ParseError("--strategy, --csv and --png are for a fresh shoe. Leave them out, or leave out --seen.")
        _analyze_shoe(rules, seen or "", as_json)
    elif hand is None or dealer is None:
        raise ParseError('A hand needs both --hand and --dealer, as in --hand "T 6" --dealer T.')
    elif strategy or csv or png:
        raise ParseError("--strategy, --csv and --png are for the whole game. Leave them out, or leave out --hand.")
    else:
        _analyze_hand(rules, hand, dealer, seen or "", as_json)


def _analyze_hand(rules: Rules, hand: str, dealer: str, seen: str, as_json: bool) -> None:
    from bot.cli.lab import output
    from engine.solver import expected_return, hand_values, insurance_value
    from engine.solver.values import read_cards

    values = hand_values(rules, hand, dealer, seen)
    best = max(values, key=values.__getitem__)
    may_insure = read_cards(dealer) == (1,) and len(read_cards(hand)) == 2
    insurance = insurance_value(rules, f"{hand} {seen}") if may_insure else None
    if as_json:
        try:
            of_shoe = expected_return(rules, seen)
        except BlackjackError:  # Enough cards are left for this hand, but not for every round.
            of_shoe = None
        fields = {"rules": str(rules), "return": of_shoe, "fresh_return": expected_return(rules)}
        output.show_json(fields | {"best": best, "actions": values, "insurance": insurance})
        return
    grid = output.table("Move", "Net per chip")
    for move in sorted(values, key=values.__getitem__, reverse=True):
        grid.add_row(move, f"{values[move]:+.{4 if move is Move.SPLIT else 6}f}")
    output.show(f"{hand.upper()} against {dealer.upper()} under {rules}: {best}.", grid, *_insurance_advice(insurance))


def _analyze_shoe(rules: Rules, seen: str, as_json: bool) -> None:
    from bot.cli.lab import output
    from engine.solver import dealer_outcomes, expected_return, insurance_value
    from engine.solver.values import read_cards

    best, dealer, insurance = expected_return(rules, seen), dealer_outcomes(rules, seen), insurance_value(rules, seen)
    fresh, left = expected_return(rules), 52 * rules.decks - len(read_cards(seen))
    if as_json:
        fields = {"rules": str(rules), "return": best, "fresh_return": fresh, "cards_left": left}
        output.show_json(fields | {"dealer": dealer, "insurance": insurance})
        return
    output.show(
        f"With the best play of the {left} cards left, {rules} returns {best:+.4%} of the first bet. "
        f"A fresh shoe returns {fresh:+.4%}.",
        _dealer_table(dealer),
        *_insurance_advice(insurance),
    )


def _analyze_game(rules: Rules, strategy: str, csv: Path | None, png: Path | None, as_json: bool) -> None:
    from bot.cli.lab import output
    from bot.picture.chart import draw_chart
    from bot.text.chart import caveat
    from bot.text.language import ENGLISH
    from engine.solver import Chart, chart_odds, dealer_outcomes, expected_return, insurance_value

    name, chart = options.read_strategy(rules, strategy)
    if not isinstance(chart, Chart):
        raise ParseError(f"{name} is a function, and exact odds need a chart. Simulate it instead.")
    note = caveat(rules)
    if png:
        output.write_file(png, draw_chart(ENGLISH, chart, f"{name} for {rules}", note))
    if str(csv) == "-":
        print(chart.to_csv(), end="")
        return
    if csv:
        output.write_file(csv, chart.to_csv().encode())

    best, dealer, insurance = expected_return(rules), dealer_outcomes(rules), insurance_value(rules)
    try:
        odds = chart_odds(rules, chart)
        verdict = (
            f"{name} wins {odds.win:.4%} of games, pushes {odds.push:.4%} and loses {odds.loss:.4%}. "
            f"It returns {odds.expected_return:+.4%}."
        )
    except BlackjackError as splits:
        odds, verdict = None, f"{name} splits pairs. {splits}"
    if as_json:
        rows = {row: list(cells) for row, cells in chart.rows.items()}
        fields = {"rules": str(rules), "return": best, "dealer": dealer, "strategy": name, "odds": odds, "chart": rows}
        output.show_json(fields | {"insurance": insurance})
        return
    output.show(
        f"With the best play, {rules} returns {best:+.4%} of the first bet.",
        _dealer_table(dealer),
        verdict,
        _coloured_chart(chart),
        *([ENGLISH.plain(note)] if note else []),
        *_insurance_advice(insurance),
    )


def _dealer_table(dealer: dict[str, dict[str, float]]) -> "Table":
    from bot.cli.lab import output

    endings = output.table("Dealer shows", *next(iter(dealer.values())))
    for upcard, chances in dealer.items():
        endings.add_row(upcard, *(f"{chance:.2%}" for chance in chances.values()))
    return endings


def _insurance_advice(value: float | None) -> list[str]:
    if value is None:
        return []
    return [f"Against an ace, insurance nets {value:+.6f} per chip first bet: {'insure' if value > 0 else 'decline'}."]


def _coloured_chart(chart: "Chart") -> "Text":
    from rich.text import Text

    from bot.picture.chart import COLOURS

    text = Text(str(chart))
    for letter, (ink, paper) in COLOURS.items():
        text.highlight_regex(rf"\b{letter}[a-z]?\b ?", f"{ink} on {paper}")
    return text
