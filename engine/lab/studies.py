"""Answer questions that people ask of blackjack. Each study returns its figures, and its `answer` in words."""

from dataclasses import dataclass, replace
from math import sqrt
from statistics import NormalDist

import numpy as np

from engine import BlackjackError, Rules
from engine.figures import Figures
from engine.integers import read_whole
from engine.lab.batches import Progress, Simulator, check_progress, empty_tally
from engine.lab.betting import DEFAULT_LIMITS, MAX_SITTINGS, Betting, Limits, simulate_betting
from engine.lab.estimate import Z95, Estimate, estimate_mean, standard_error
from engine.lab.simulation import Summary, round_up, summarize
from engine.lab.strategies import TEXTBOOK_STRATEGY, Strategy, player_for, strategy_chart
from engine.rules import read_rules
from engine.solver import Chart, Odds, chart_odds, expected_return

CONFIDENCE = 0.95
"""The variance study must be this sure that the dealer has won more games in all of ten runs."""
_CHANGES = {
    "decks": "1 2 4 6 8",
    "soft_aces": "yes no",
    "dealer_stays": "16 17 18 19",
    "hit_soft": "yes no",
    "hole_card": "hidden peek none",
    "blackjack_pays": "3:2 6:5 1:1 2:1",
    "double": "no any 9-11 10-11",
    "double_after_split": "yes no",
    "max_hands": "1 2 3 4",
    "resplit_aces": "yes no",
    "hit_split_aces": "yes no",
    "charlie": "no 5 6 7",
    "surrender": "yes no",
}
"""These are the values to try for each rule. The other rules change nothing for the best play of a fresh shoe."""
OVERRIDES = [f"{key}={word}" for key, words in _CHANGES.items() for word in words.split()]
_STEPS = ("simple", "simple,soft_aces=yes", "simple,soft_aces=yes,hole_card=peek")


@dataclass(frozen=True, slots=True)
class RunStatistics(Figures):
    """Compares the runs after their first `games` games."""

    games: int
    deviation: float
    """This is the standard deviation of the share won, from run to run."""
    predicted: float
    """This is that deviation as the 1/√M law predicts it, for M games."""
    dealer_ahead: float
    """This is the share of runs in which the player has lost chips."""
    dealer_won_more: float
    """This is the share of runs in which the dealer has won more games than the player."""
    first_runs: list[float]
    """This is the share won in each of the first ten runs."""


@dataclass(frozen=True, slots=True)
class VarianceStudy(Figures):
    """Says how far a run of games can be trusted."""

    summary: Summary
    spreads: list[RunStatistics]
    games_until_dealer_leads: int | None
    """After this many games the dealer has won more of them in all of ten runs, with `CONFIDENCE`.

    It is None unless the dealer is known to win more often.
    """
    games_range: tuple[int, int] | None
    """This is its 95% interval, where it rests on the games played and not on `exact`."""
    exact: Odds | None
    """These are the solver's chances, where it has them."""

    @property
    def answer(self) -> str:
        wins, pushes, losses, _ = self.summary.estimates.values()
        text = (
            f"Over {self.summary.games:,} games the player wins {wins.value:.1%}, pushes {pushes.value:.1%} and loses "
            f"{losses.value:.1%}."
        )
        if odds := self.exact:
            text += f" The exact chances are {odds.win:.1%}, {odds.push:.1%} and {odds.loss:.1%}."
        # Of the shares that the games leave open, the one nearest a half swings most.
        margin = Z95 * _share_deviation(odds.win if odds else min(max(0.5, wins.low), wins.high), 1000)
        enough = round_up(max(1000 * (margin / 0.01) ** 2, 1))
        return (
            f"{text} 1,000 games are enough only to give the share won within {100 * margin:.1f} points, "
            f"19 times in 20; within one point takes about {enough:,}. {self._lead()}"
        )

    def _lead(self) -> str:
        """Return the answer's sentence on when the dealer leads."""
        leads = f"the dealer has won more games than the player in all of ten runs, with {CONFIDENCE:.0%} confidence."
        if self.games_range and len(set(self.games_range)) > 1:
            fewest, most = self.games_range
            return f"After somewhere from {fewest:,} to {most:,} games {leads} More games narrow that range."
        if self.games_until_dealer_leads:
            return f"After about {self.games_until_dealer_leads:,} games {leads}"
        way_out = "Use --rules simple for a game in which this question has a clear answer."
        if self.exact or _dealers_lead(self.summary).high < 0:
            return (
                "The player wins more often, so no number of games puts the dealer ahead in all of ten runs. " + way_out
            )
        return f"These games are too few to tell who wins more often: play more. {way_out}"


def study_variance(
    rules: Rules | str,
    strategy: Strategy = None,
    games: float = 100_000,
    *,
    runs: int = 100,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> VarianceStudy:
    """Play `runs` runs of `games` games, and compare them after 10, 30, 100, 300... games."""
    rules = read_rules(rules)
    games = read_whole("The number of games in a run", games, 10, 10**7)
    runs = read_whole("The number of runs", runs, 2, 100_000)
    sizes = [size for power in range(1, 7) for size in (10**power, 3 * 10**power) if size < games] + [games]
    tally, won, behind, outplayed = empty_tally(), [], [], []
    for grid in Simulator(rules, strategy, seed, jobs, progress).grids(runs, games):
        tally += grid.tally
        signs = np.sign(grid.nets)
        won.append([(grid.nets[:, :size] > 0).mean(axis=1) for size in sizes])
        behind.append([grid.nets[:, :size].sum(axis=1) < 0 for size in sizes])
        outplayed.append([signs[:, :size].sum(axis=1) < 0 for size in sizes])
    summary = summarize(tally)
    by_size = zip(sizes, np.hstack(won), np.hstack(behind).mean(axis=1), np.hstack(outplayed).mean(axis=1), strict=True)
    chance = summary.wins / summary.games
    spreads = [
        RunStatistics(
            size,
            float(shares.std(ddof=1)),
            _share_deviation(chance, size),
            float(poorer),
            float(fewer),
            shares[:10].tolist(),
        )
        for size, shares, poorer, fewer in by_size
    ]
    if exact := _exact_odds(rules, strategy):
        needed = _games_until_dealer_leads(exact.loss - exact.win, exact.push) if exact.loss > exact.win else None
        return VarianceStudy(summary, spreads, needed, None, exact)
    lead = _dealers_lead(summary)
    if lead.low <= 0:
        return VarianceStudy(summary, spreads, None, None, None)
    needed, most, fewest = (_games_until_dealer_leads(edge, summary.pushes / summary.games) for edge in lead)
    return VarianceStudy(summary, spreads, needed, (fewest, most), None)


def _exact_odds(rules: Rules, strategy: Strategy) -> Odds | None:
    """Return the solver's odds, or None: it knows only a fresh shoe, and a chart that never splits."""
    player = player_for(rules, strategy)
    if rules.reshuffle_at is not None or not isinstance(player, Chart):
        return None
    try:
        return chart_odds(rules, player)
    except BlackjackError:
        return None


def _share_deviation(chance: float, games: int) -> float:
    return sqrt(chance * (1 - chance) / games)


def _dealers_lead(summary: Summary) -> Estimate:
    """Estimate the share of games lost, less the share won."""
    lead = summary.losses - summary.wins
    return estimate_mean(lead / summary.games, standard_error(summary.games, lead, summary.losses + summary.wins))


def _games_until_dealer_leads(edge: float, push: float) -> int:
    """Return the least M for which edge * M - z * deviation * √M is half a game, by the normal curve.

    Cornish and Fisher's term for the skew adds a little to that half.
    """
    z, variance = NormalDist().inv_cdf(CONFIDENCE ** (1 / 10)), 1 - push - edge**2
    if variance <= 0:  # The dealer wins every game.
        return 1
    swing = z * sqrt(variance)
    lead = 1 / 2 + max((z**2 - 1) * edge * (2 - 3 * push - 2 * edge**2) / (6 * variance), 0)
    return round_up(((swing + sqrt(swing**2 + 4 * edge * lead)) / (2 * edge)) ** 2)


@dataclass(frozen=True, slots=True)
class StrategiesStudy(Figures):
    """Says on what total a player should stay."""

    thresholds: dict[int, Odds]
    """These are the odds, by the total that the player stays on."""
    best_play: float
    """This is the return of a player who also heeds the dealer's card, and makes every move that the rules allow."""

    @property
    def best(self) -> int:
        """Return the total that it is best to stay on."""
        return max(self.thresholds, key=lambda total: self.thresholds[total].expected_return)

    @property
    def answer(self) -> str:
        odds = self.thresholds[self.best]
        return (
            f"Staying on {self.best} does best: it wins {odds.win:.1%} of games, loses {odds.loss:.1%} and returns "
            f"{odds.expected_return:+.2%}. The best play, which heeds the dealer's card, returns {self.best_play:+.2%}."
        )


def study_strategies(rules: Rules | str) -> StrategiesStudy:
    """Work out the exact odds of staying on each total from 11 to 21, from a fresh shoe."""
    rules = read_rules(rules)
    thresholds = {total: chart_odds(rules, strategy_chart(rules, f"stay-on-{total}")) for total in range(11, 22)}
    return StrategiesStudy(thresholds, expected_return(rules))


@dataclass(frozen=True, slots=True)
class RulesStep(Figures):
    """Holds the returns of one rule set on the way from `simple` to a casino's rules."""

    textbook: Odds
    """These are the odds of staying on 16."""
    best_play: float


@dataclass(frozen=True, slots=True)
class RulesStudy(Figures):
    """Says what each rule is worth."""

    best_play: float
    """This is the return of the rules as they are."""
    changes: dict[str, float]
    """This is what each override adds to it, from the player's best to worst."""
    steps: dict[str, RulesStep]
    """These are the returns of `simple`, then with aces of 1 or 11, then with a blackjack that beats 21."""
    early_surrender: dict[str, float]
    """These overrides bring or end early surrender, and each comes with what it adds where nobody may surrender."""

    @property
    def answer(self) -> str:
        (best, gain), *_, (worst, loss) = self.changes.items()
        first, *_, last = self.steps.values()
        return (
            f"These rules return {self.best_play:+.2%}. The player does best from {best} ({100 * gain:+.2f} points) "
            f"and worst from {worst} ({100 * loss:+.2f}). {self._surrender_note()}"
            "In simple, aces of 1 or 11 with a blackjack that beats 21 "
            f"take {TEXTBOOK_STRATEGY} from {first.textbook.expected_return:+.2%} "
            f"to {last.textbook.expected_return:+.2%}, "
            f"and the best play from {first.best_play:+.2%} to {last.best_play:+.2%}."
        )

    def label(self, override: str) -> str:
        """Return an override's name for a table, with a note if it brings or ends early surrender."""
        if override not in self.early_surrender:
            return override
        if override.startswith("surrender"):
            return f"{override} (early)"
        return f"{override} ({'late' if override == 'hole_card=peek' else 'early'} surrender)"

    def _surrender_note(self) -> str:
        if not self.early_surrender:
            return ""
        note = "Unless the dealer peeks, surrender is early surrender, which saves half the bet even from a blackjack"
        worths = [
            f"{override} is worth {100 * alone:+z.2f}, not {100 * self.changes[override]:+z.2f}"
            for override, alone in self.early_surrender.items()
            if override.startswith("hole_card")
        ]
        return f"{note}. Without surrender, {'; '.join(worths)}. " if worths else f"{note}. "


def study_rules(rules: Rules | str, *, progress: Progress | None = None) -> RulesStudy:
    """Change one rule at a time, and solve the game again. `progress` is told of each of the `OVERRIDES`."""
    rules = read_rules(rules)
    check_progress(progress)
    base, changes, early = expected_return(rules), {}, {}
    for override in OVERRIDES:
        changed = Rules.parse(f"{rules},{override},reshuffle_at=always")  # The cut may not fit fewer decks.
        if changed != replace(rules, reshuffle_at=None):
            changes[override] = expected_return(changed) - base
            if _surrenders_early(changed) != _surrenders_early(rules):
                before, after = (expected_return(replace(each, surrender=False)) for each in (rules, changed))
                early[override] = after - before
        if progress:
            progress(1)
    ranked = dict(sorted(changes.items(), key=lambda change: -change[1]))
    return RulesStudy(base, ranked, {text: _solve_step(Rules.parse(text)) for text in _STEPS}, early)


def _surrenders_early(rules: Rules) -> bool:
    return rules.surrender and rules.hole_card != "peek"


def _solve_step(rules: Rules) -> RulesStep:
    return RulesStep(chart_odds(rules, strategy_chart(rules, TEXTBOOK_STRATEGY)), expected_return(rules))


@dataclass(frozen=True, slots=True)
class BettingStudy(Betting):
    """Says whether a player can win money while losing more games than they win."""

    @property
    def answer(self) -> str:
        wins, _, losses, _ = self.summary.estimates.values()
        lucky, luck = max(self.systems.items(), key=lambda system: system[1].ahead_on_fewer_wins.value)
        best, most = max(self.systems.items(), key=lambda system: system[1].result.low)
        if most.result.low <= 0:
            verdict = "In the long run, no: no system shows a profit beyond chance."
        elif losses.value > wins.value:
            verdict = f"In the long run, yes: {best} makes {most.result.value:+,.1f} chips a sitting."
        else:
            verdict = f"In the long run there is no need: {best} makes {most.result.value:+,.1f} chips a sitting."
        return (
            f"The player wins {wins.value:.1%} of games and loses {losses.value:.1%}. With {lucky}, "
            f"{luck.ahead_on_fewer_wins.value:.0%} of sittings end ahead on fewer wins than losses, and the mean "
            f"result is {luck.result.value:+,.1f} chips. {verdict}"
        )


def study_betting(
    rules: Rules | str,
    strategy: Strategy = None,
    games: float = 100,
    *,
    sittings: float = 100_000,
    limits: Limits = DEFAULT_LIMITS,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> BettingStudy:
    """Simulate every betting system on the same sittings."""
    # Fewer may miss a system's rare great losses, and so call it a winner.
    sittings = read_whole("The number of sittings", sittings, 1000, MAX_SITTINGS)
    run = simulate_betting(
        rules, strategy, games, sittings=sittings, limits=limits, seed=seed, jobs=jobs, progress=progress
    )
    return BettingStudy(run.summary, run.systems)
