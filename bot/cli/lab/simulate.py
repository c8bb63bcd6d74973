"""Define `simulate`, which plays many games by one strategy or several."""

from dataclasses import dataclass, replace
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.environment import RulesOption
from bot.cli.lab import options
from bot.cli.lab.options import parse_number, pluralize, read_limits, read_strategy, seed_or_new, split_names
from engine import ParseError, Rules, View
from engine.record import result_json
from engine.text import either

if TYPE_CHECKING:
    from rich.console import RenderableType

    from engine.lab import Limits, Sittings, Summary
    from engine.lab.batches import Simulator
    from engine.lab.counts import Count
    from engine.lab.simulation import Ramp
    from engine.lab.strategies import Player

_MAX_SHOWN = 1000


@dataclass(frozen=True, slots=True)
class _Entrant:
    """An entrant is one way of playing, among those that are compared."""

    strategy: str
    player: "Player"
    count: "Count | None" = None
    indices: str = "0"
    """This is what `--indices` said."""

    @property
    def plays(self) -> int:
        """Return how many index plays it makes."""
        return len(getattr(self.player, "plays", ()))


@dataclass(frozen=True, slots=True)
class _Run:
    """Holds what an entrant's games came to, under one ramp or under the betting systems."""

    entrant: _Entrant
    summary: "Summary"
    ramp: "Ramp | None" = None
    systems: "dict[str, Sittings] | None" = None


def simulate(
    rules_text: RulesOption = "classic",
    strategy: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"{options.STRATEGIES} Repeat it to compare. {options.DEFAULT_STRATEGY}"),
    ] = None,
    games: Annotated[
        str | None,
        typer.Option(
            metavar="N", help="How many games; with --betting, in each sitting. By default 1,000, or 1e8 with --count."
        ),
    ] = None,
    show: Annotated[int, typer.Option(metavar="N", help="Print the first games card by card.")] = 0,
    betting: Annotated[
        list[str] | None,
        typer.Option(metavar="SYSTEM", help="flat, martingale, paroli, dalembert, hi-lo or all. Repeat it to compare."),
    ] = None,
    count: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Count cards: hi-lo, ko, zen or another, or ten tags for A, 2 to 9 and T. Repeat it to compare.",
        ),
    ] = None,
    ramp: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COUNT:BET,...",
            help="The bet from each count up; 0 sits out. By default always 1. Repeat it to compare.",
        ),
    ] = None,
    indices: Annotated[
        list[str] | None,
        typer.Option(
            metavar="N|all|FILE",
            help="Make the count's best N index plays, or those of a CSV file. Repeat it to compare.",
        ),
    ] = None,
    sittings: Annotated[str | None, typer.Option(metavar="N", help="How many sittings. By default 1,000.")] = None,
    bankroll: options.Bankroll = None,
    min_bet: options.MinBet = None,
    max_bet: options.MaxBet = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    png: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the bankrolls of --betting or --count.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Play many games and count the results.

    \b
    Examples:
      blackjack simulate --rules simple --strategy stay-on-16 --show 3
      blackjack simulate --rules vegas --strategy basic,mimic-dealer --games 1e7
      blackjack simulate --rules vegas --betting martingale --bankroll 500
      blackjack simulate --rules vegas --count hi-lo --ramp 1:1,2:4,4:8 --indices 18 --png bankrolls.png
    """
    from bot.cli.console import progress_bar
    from bot.cli.lab import output
    from engine import lab
    from engine.integers import read_whole
    from engine.lab.batches import Simulator
    from engine.lab.simulation import FLAT_RAMP, default_games, read_ramp, simulate_ramps

    rules, seed = Rules.parse(rules_text), seed_or_new(seed)
    length = None if games is None else parse_number("--games", games)
    read_whole("The number of games to show", show, 0, _MAX_SHOWN)
    if not count and (ramp or indices):
        raise ParseError("A ramp and index plays need a count. Add --count hi-lo, or another.")
    if betting and count:
        raise ParseError("A counter bets by --ramp, not by a betting system. Leave out --betting or --count.")
    if not betting and any(given is not None for given in (sittings, min_bet, max_bet)):
        raise ParseError("Sittings and limits need a betting system. Add --betting flat, or another.")
    if not betting and not count and (bankroll is not None or png):
        raise ParseError("A bankroll needs a betting system or a count. Add --betting flat, or --count hi-lo.")
    output.can_draw(png)
    times = parse_number("--sittings", "1000" if sittings is None else sittings) if betting else 1
    limits = read_limits(bankroll if betting else None, min_bet, max_bet)
    chips = None if bankroll is None else parse_number("--bankroll", bankroll)
    ramps = list({str(bets): bets for bets in map(read_ramp, ramp or [FLAT_RAMP])}.values())
    entrants = _read_entrants(rules, strategy, count, indices)
    if length is None:
        length = min(default_games(entrant.player, counting=bool(count)) for entrant in entrants)

    runs = []
    with progress_bar("Playing", length * times * len(entrants)) as progress:
        for entrant in entrants:
            if entrant.count:
                simulator = Simulator(rules, entrant.player, seed, jobs, progress, entrant.count)
                summaries = simulate_ramps(simulator, length, ramps, chips)
                runs += [_Run(entrant, summary, bets) for summary, bets in zip(summaries, ramps, strict=True)]
            elif betting:
                bet = lab.simulate_betting(
                    rules,
                    entrant.player,
                    length,
                    systems=split_names(betting),
                    sittings=times,
                    limits=limits,
                    seed=seed,
                    jobs=jobs,
                    progress=progress,
                )
                runs.append(_Run(entrant, bet.summary, systems=bet.systems))
            else:
                runs.append(
                    _Run(entrant, lab.simulate(rules, entrant.player, length, seed=seed, jobs=jobs, progress=progress))
                )
    heading = f"{pluralize(length * times, 'game')} of {rules}, seed {seed}"
    shown = [list(islice(lab.watch(rules, run.entrant.player, seed=seed), min(show, length * times))) for run in runs]

    if as_json:
        for run, its_games in zip(runs, shown, strict=True):
            result = {"rules": str(rules), "strategy": run.entrant.strategy, "seed": seed, **run.summary.to_dict()}
            if run.systems:
                result |= {"sittings": times, "limits": limits, "systems": run.systems}
            if run.entrant.count:
                result |= {"count": run.entrant.count.name, "ramp": run.ramp, "indices": run.entrant.plays}
            if show:
                result["shown"] = [_game_json(game[-1]) for game in its_games]
            output.show_json(result)
    else:
        names = _names(runs, with_ramps=False)
        parts: list[RenderableType] = [
            _describe_game(f"Game {number}, {name}", game)
            for name, its_games in dict(zip(names, shown, strict=True)).items()
            for number, game in enumerate(its_games, 1)
        ]
        parts += [heading, output.summaries_table({name: run.summary for name, run in zip(names, runs, strict=True)})]
        if count:
            won = zip(_names(runs), (run.summary.winnings for run in runs), strict=True)
            parts += [_counting_heading(runs), *output.winnings_report({name: each for name, each in won if each})]
        if betting:
            parts += [output.sittings_heading(times, length, limits), output.sittings_table(_by_system(runs))]
        output.show(*parts)
        if count and rules.reshuffle_at is None:
            output.note("Each round has a new shoe, so there is nothing to count. Lower reshuffle_at to deal deeper.")
    if png:
        with output.working("Drawing"):
            picture = _draw(runs, Simulator(rules, None, seed, jobs, None), limits, heading)
        output.write_file(png, picture)


def _read_entrants(
    rules: Rules, strategies: list[str] | None, counts: list[str] | None, indices: list[str] | None
) -> list[_Entrant]:
    """Return an entrant for each strategy, with each count and each set of index plays."""
    from bot.cli.lab import output
    from engine.lab.counts import read_count
    from engine.lab.simulation import with_indices

    players = dict(read_strategy(rules, text) for text in (split_names(strategies) if strategies else [None]))
    if not counts:
        return [_Entrant(name, player) for name, player in players.items()]
    # Commas part names, but not tags.
    texts = [part for text in counts for part in (text.split(",") if text.strip()[:1].isalpha() else [text])]
    kept, tables = (
        dict.fromkeys(map(read_count, texts)),
        {text: options.read_indices(text) for text in indices or ["0"]},
    )
    with output.working("Deriving the index plays"):
        return [
            _Entrant(name, with_indices(rules, players[name], count, tables[text]), count, text)
            for name, count, text in product(players, kept, tables)
        ]


def _names(runs: list[_Run], *, with_ramps: bool = True) -> list[str]:
    """Return a name for each run, made of what differs between them, or else its strategy."""
    from engine.lab.simulation import ramp_text

    traits = [
        [run.entrant.strategy for run in runs],
        [run.entrant.count.name if run.entrant.count else "" for run in runs],
        [f"indices {run.entrant.indices}" for run in runs],
        [ramp_text(run.ramp) if run.ramp and with_ramps else "" for run in runs],
    ]
    differing = [trait for trait in traits if len(set(trait)) > 1] or traits[:1]
    return [", ".join(words) for words in zip(*differing, strict=True)]


def _counting_heading(runs: list[_Run]) -> str:
    """Return what the counters count, bet and play."""
    from engine.lab.simulation import ramp_text

    counts = either(dict.fromkeys(run.entrant.count.name for run in runs if run.entrant.count))
    ramps = either(dict.fromkeys(ramp_text(run.ramp) for run in runs if run.ramp))
    plays = either(dict.fromkeys(pluralize(run.entrant.plays, "index play") for run in runs))
    return f"The same games, counting {counts}, with bets of {ramps} and {plays}"


def _by_system(runs: list[_Run]) -> dict[str, "Sittings"]:
    return {
        f"{run.entrant.strategy}, {system}" if len(runs) > 1 else system: sittings
        for run in runs
        for system, sittings in (run.systems or {}).items()
    }


def _draw(runs: list[_Run], simulator: "Simulator", limits: "Limits", heading: str) -> bytes:
    """Return the picture of the runs' bankrolls. `simulator` deals a counter's first games again."""
    from bot.cli.lab.plots import draw_bankrolls
    from engine.lab.simulation import counter_bankrolls

    bankrolls = {name: sittings.bankrolls for name, sittings in _by_system(runs).items()}
    if bankrolls:
        return draw_bankrolls(bankrolls, limits.min_bet, f"The first sittings of {heading}")
    for name, run in zip(_names(runs), runs, strict=True):
        if run.entrant.count and run.ramp and run.summary.winnings:
            again = replace(simulator, strategy=run.entrant.player, count=run.entrant.count)
            bankrolls[name] = counter_bankrolls(again, run.summary.games, run.ramp, run.summary.winnings.bankroll)
    return draw_bankrolls(bankrolls, 1, f"The first of {heading}. {_counting_heading(runs)}")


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
