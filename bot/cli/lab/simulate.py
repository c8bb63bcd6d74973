"""Define `simulate`, which plays many games by one strategy or several."""

from itertools import islice
from typing import Annotated, Any

import typer

from bot.cli.environment import RulesOption
from bot.cli.lab import options
from bot.cli.lab.options import parse_number, pluralize, read_limits, read_strategy, seed_or_new, split_names
from engine import ParseError, Rules, View
from engine.record import result_json

_MAX_SHOWN = 1000


def simulate(
    rules_text: RulesOption = "classic",
    strategy: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"{options.STRATEGIES} Repeat it to compare. {options.DEFAULT_STRATEGY}"),
    ] = None,
    games: Annotated[str, typer.Option(metavar="N", help="How many games; with --betting, in each sitting.")] = "1,000",
    show: Annotated[int, typer.Option(metavar="N", help="Print the first games card by card.")] = 0,
    betting: Annotated[
        list[str] | None,
        typer.Option(metavar="SYSTEM", help="flat, martingale, paroli, dalembert, hi-lo or all. Repeat it to compare."),
    ] = None,
    count: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Count cards: hi-lo, ko, zen or another, or ten tags for A, 2 to 9 and T."),
    ] = None,
    ramp: Annotated[
        str | None,
        typer.Option(metavar="COUNT:BET,...", help="The bet from each count up; 0 sits out. By default always 1."),
    ] = None,
    indices: Annotated[
        str | None, typer.Option(metavar="N|all", help="Make the count's best N index plays. Insurance is one.")
    ] = None,
    sittings: Annotated[str | None, typer.Option(metavar="N", help="How many sittings. By default 1,000.")] = None,
    bankroll: options.Bankroll = None,
    min_bet: options.MinBet = None,
    max_bet: options.MaxBet = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Play many games and count the results.

    \b
    Examples:
      blackjack simulate --rules simple --strategy stay-on-16 --show 3
      blackjack simulate --rules vegas --strategy basic,mimic-dealer --games 1e7
      blackjack simulate --rules vegas --betting martingale --bankroll 500
      blackjack simulate --rules vegas --count hi-lo --ramp 1:1,2:4,4:8 --indices 18 --games 1e8
    """
    from bot.cli.console import progress_bar
    from bot.cli.lab import output
    from engine import lab
    from engine.integers import read_whole
    from engine.lab.counts import CardCounter, read_count
    from engine.lab.simulation import FLAT_RAMP, read_ramp, with_indices

    rules, seed, length = Rules.parse(rules_text), seed_or_new(seed), parse_number("--games", games)
    read_whole("The number of games to show", show, 0, _MAX_SHOWN)
    if count is None and (ramp is not None or indices is not None):
        raise ParseError("A ramp and index plays need a count. Add --count hi-lo, or another.")
    if betting and count is not None:
        raise ParseError("A counter bets by --ramp, not by a betting system. Leave out --betting or --count.")
    if not betting and any(given is not None for given in (sittings, min_bet, max_bet)):
        raise ParseError("Sittings and limits need a betting system. Add --betting flat, or another.")
    if not betting and count is None and bankroll is not None:
        raise ParseError("A bankroll needs a betting system or a count. Add --betting flat, or --count hi-lo.")
    times = parse_number("--sittings", "1000" if sittings is None else sittings) if betting else 1
    limits = read_limits(bankroll if betting else None, min_bet, max_bet)
    players = dict(read_strategy(rules, text) for text in (split_names(strategy) if strategy else [None]))
    counting: dict[str, Any] = {}
    if count is not None:
        counting = {"count": read_count(count), "ramp": read_ramp(FLAT_RAMP if ramp is None else ramp)}
        counting["bankroll"] = None if bankroll is None else parse_number("--bankroll", bankroll)
        players = {name: with_indices(rules, player, counting["count"], indices) for name, player in players.items()}
    plays = max(len(player.plays) if isinstance(player, CardCounter) else 0 for player in players.values())

    runs = {}
    with progress_bar("Playing", length * times * len(players)) as progress:
        for name, player in players.items():
            if betting:
                runs[name] = lab.simulate_betting(
                    rules,
                    player,
                    length,
                    systems=split_names(betting),
                    sittings=times,
                    limits=limits,
                    seed=seed,
                    jobs=jobs,
                    progress=progress,
                )
            else:
                runs[name] = lab.Betting(
                    lab.simulate(rules, player, length, **counting, seed=seed, jobs=jobs, progress=progress), {}
                )
    shown = {name: list(islice(lab.watch(rules, players[name], seed=seed), min(show, length * times))) for name in runs}

    if as_json:
        for name, run in runs.items():
            result = {"rules": str(rules), "strategy": name, "seed": seed, **output.to_json(run.summary)}
            if betting:
                result |= {"sittings": times, "limits": limits, "systems": run.systems}
            if counting:
                result |= {"count": counting["count"].name, "ramp": counting["ramp"], "indices": plays}
                result |= output.to_json(run.summary.winnings)
            if show:
                result["shown"] = [_game_json(game[-1]) for game in shown[name]]
            output.show_json(result)
        return
    parts = [
        _describe_game(f"Game {number}, {name}", game) for name in runs for number, game in enumerate(shown[name], 1)
    ]
    summaries = output.summaries_table({name: run.summary for name, run in runs.items()})
    output.show(*parts, f"{pluralize(length * times, 'game')} of {rules}, seed {seed}", summaries)
    if counting:
        print()
        winnings = {name: run.summary.winnings for name, run in runs.items() if run.summary.winnings}
        output.show(*output.winnings_report(counting["count"].name, counting["ramp"], plays, winnings))
        if rules.reshuffle_at is None:
            output.note("Each round has a new shoe, so there is nothing to count. Lower reshuffle_at to deal deeper.")
    if betting:
        by_system = {
            f"{name}, {system}" if len(runs) > 1 else system: outcome
            for name, run in runs.items()
            for system, outcome in run.systems.items()
        }
        print()
        output.show(output.sittings_heading(times, length, limits), output.sittings_table(by_system))


def _describe_game(title: str, views: tuple[View, ...]) -> str:
    """Return a game card by card, from the table after the deal and after each move."""
    last = views[-1]
    seat, lines = last.seats[0], [title]
    for step, view in zip(["deal", *(action.move for action in last.actions)], views, strict=True):
        hands = " | ".join(f"{hand} ({hand.score})" for hand in view.seats[0].hands)
        lines.append(f"  {step:<10}{hands}{f' against {last.upcard}' if step == 'deal' else ''}")
    results = " | ".join(str(hand.result) for hand in seat.hands)
    lines += [
        f"  {'dealer':<10}{last.dealer} ({last.dealer.score})",
        f"  {'net':<10}{seat.net / seat.bet:{'+' if seat.net else ''}g}, {results}",
    ]
    return "\n".join(lines)


def _game_json(view: View) -> dict[str, object]:
    return {"actions": [action.move for action in view.actions], **result_json(view)}
