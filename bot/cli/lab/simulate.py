"""`simulate`: many games, by one strategy or several."""

from itertools import islice
from typing import Annotated

import typer

from bot.cli.environment import RulesOption
from bot.cli.lab import options
from bot.cli.lab.options import counted, listed, read_limits, read_strategy, seed_or_new, whole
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
    """
    from bot.cli.console import progress_bar
    from bot.cli.lab import output
    from engine import lab
    from engine.lab.batches import check_range
    from engine.lab.betting import SYSTEMS

    rules, seed, count = Rules.parse(rules_text), seed_or_new(seed), whole("--games", games)
    check_range("The number of games to show", show, 0, _MAX_SHOWN)
    if not betting and any(given is not None for given in (sittings, bankroll, min_bet, max_bet)):
        raise ParseError("Sittings, a bankroll and limits need a betting system. Add --betting flat, or another.")
    systems = [name for word in listed(betting or []) for name in (SYSTEMS if word.lower() == "all" else [word])]
    times = whole("--sittings", "1000" if sittings is None else sittings) if betting else 1
    limits = read_limits(bankroll, min_bet, max_bet)
    players = dict(read_strategy(rules, text) for text in (listed(strategy) if strategy else [None]))

    runs = {}
    with progress_bar("Playing", count * times * len(players)) as progress:
        for name, player in players.items():
            if betting:
                runs[name] = lab.simulate_betting(
                    rules,
                    player,
                    count,
                    systems=systems,
                    sittings=times,
                    limits=limits,
                    seed=seed,
                    jobs=jobs,
                    progress=progress,
                )
            else:
                runs[name] = lab.Betting(
                    lab.simulate(rules, player, count, seed=seed, jobs=jobs, progress=progress), {}
                )
    shown = {name: list(islice(lab.watch(rules, players[name], seed=seed), min(show, count * times))) for name in runs}

    if as_json:
        for name, run in runs.items():
            result = {"rules": str(rules), "strategy": name, "seed": seed, **output.plain(run.summary)}
            if betting:
                result |= {"sittings": times, "limits": limits, "systems": run.systems}
            if show:
                result["shown"] = [_game_json(game[-1]) for game in shown[name]]
            output.show_json(result)
        return
    parts = [_story(f"Game {number}, {name}", game) for name in runs for number, game in enumerate(shown[name], 1)]
    summaries = output.summaries_table({name: run.summary for name, run in runs.items()})
    output.show(*parts, f"{counted(count * times, 'game')} of {rules}, seed {seed}", summaries)
    if betting:
        by_system = {
            f"{name}, {system}" if len(runs) > 1 else system: outcome
            for name, run in runs.items()
            for system, outcome in run.systems.items()
        }
        print()
        output.show(output.sittings_heading(times, count, limits), output.sittings_table(by_system))


def _story(title: str, views: tuple[View, ...]) -> str:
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
