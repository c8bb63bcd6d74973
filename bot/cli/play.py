"""Provides `play` and `practice`, the bot's game and its drill in the terminal. Neither keeps anything."""

import asyncio
import hashlib
import secrets
import tempfile
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Annotated, Concatenate, ParamSpec, TypeVar

import typer

from bot.casino.amounts import CEILING, read_chips
from bot.casino.coach import grades, hints
from bot.casino.context import Context, Request
from bot.casino.play import hands
from bot.casino.play.views import SoloHand
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.cli.environment import RulesOption
from bot.cli.terminal import ask, move_prompt, read_move, show
from bot.model import OWN_CASINO_ID
from bot.text.game import MOVES
from bot.text.language import ENGLISH
from engine import BlackjackError, Move, Rules, View

app = typer.Typer()

_P = ParamSpec("_P")
_T = TypeVar("_T")
_PLAYER = 1


@app.command(context_settings={"ignore_unknown_options": True})  # So that -5 is read as chips, and explained.
def play(
    chips: Annotated[str, typer.Argument(envvar="BLACKJACK_STARTING_CHIPS", help="What you start with.")] = "1000",
    rules: RulesOption = "classic",
    seed: Annotated[str | None, typer.Option(help="The same seed deals the same cards.")] = None,
) -> None:
    """Play one shoe in the terminal. No token is needed.

    Type hit, stay or hint, or a move's letter. A negative bet, quit or the end of input leaves the table.

    \b
    Example:
      blackjack play 500 --rules vegas
    """
    settings = replace(Settings(), rules=Rules.parse(rules), starting_chips=read_chips(chips), max_bet=CEILING)
    if not settings.starting_chips:
        raise BlackjackError("You need chips to play. Start with 1 or more.")
    root_seed, shoes = secrets.token_hex() if seed is None else seed, count()

    def new_seed() -> str:
        return hashlib.sha256(f"{root_seed}:{next(shoes)}".encode(errors="replace")).hexdigest()

    # Input is read between the loop's runs and not inside one, so that Ctrl-C stops it at once.
    with tempfile.TemporaryDirectory() as folder, asyncio.Runner() as runner:
        casino = runner.run(CasinoRunner(Path(folder, "play.db"), settings, new_seed=new_seed).__aenter__())
        try:
            _Game(runner, casino, settings).play()
        finally:
            runner.run(casino.__aexit__())


class _Game:
    """Plays rounds with the person at the terminal, through the bot's own casino on a throwaway database."""

    def __init__(self, runner: asyncio.Runner, casino: CasinoRunner, settings: Settings) -> None:
        self._runner, self._casino, self._settings = runner, casino, settings
        self._chips = settings.starting_chips
        self._requests = count(1)
        self._has_left = False

    def play(self) -> None:
        print(f"Blackjack, {self._settings.rules} rules. Type hint for advice, or quit to leave.")
        while not (ending := self._play_round()):
            pass
        totals = self._run(grades.stats, _PLAYER).totals
        print(f"\n{ending}")
        print(f"Rounds: {totals.rounds:,} ({totals.wins:,} won, {totals.pushes:,} tied, {totals.losses:,} lost)")
        print(f"Chips: {self._chips:,} ({totals.net:+,})")

    def _play_round(self) -> str | None:
        """Play one round, and return why the game is over, if it is."""
        solo = self._bet()
        while solo and not solo.round_view.view.is_over:
            show(solo.round_view.view)
            solo = self._move(solo.round_view.view)
        if solo:
            show(solo.round_view.view)
            self._chips = solo.chips
        if not solo or self._has_left:
            return "You leave the table."
        if not 0 < self._chips < CEILING:
            return "You have broken the bank." if self._chips else "Your chips are gone."
        has_cut = self._settings.rules.reshuffle_at is not None
        return "The shoe has reached its cut." if has_cut and solo.round_view.is_shoe_retired else None

    def _bet(self) -> SoloHand | None:
        """Ask for a bet until one is taken, and return its hand, or None if the player leaves."""
        print()
        while (typed := self._ask(f"You have {self._chips:,} chips. Your bet: ")) is not None:
            amount = typed.removeprefix("bet").strip()
            if amount[:1] in ("-", "−") and amount[1:].strip()[:1].isdigit():
                break
            try:
                # The request's id seeds a shoe, so it must not depend on how much else was typed.
                return self._run(lambda ctx, who: hands.bet(ctx, replace(who, id=0), amount))  # noqa: B023
            except Refusal as refusal:
                print(refusal)
        return None

    def _move(self, view: View) -> SoloHand:
        """Ask for a move until one is taken, and return the hand after it."""
        while True:
            typed = self._ask(move_prompt(view))
            if typed is None:  # Walking away settles the hand; it does not undo the bet.
                typed = Move.DECLINE if view.seats[0].is_offered_insurance else Move.STAY
            try:
                if typed in ("hint", "?"):
                    self._hint()
                else:
                    game = self._run(hands.play, read_move(typed, view))
                    assert isinstance(game, SoloHand)
                    return game
            except BlackjackError as refusal:
                print(refusal)

    def _hint(self) -> None:
        advice = hints.advise(self._run(hints.ask))
        title = "Best move" if advice.move is advice.best_move else "Recommended"
        if advice.chart_move is not advice.best_move:
            print(
                f"The chart says {advice.chart_move}. With these exact cards and chips, {advice.best_move} does "
                "better. Neither is a mistake."
            )
        print(f"{title}: {advice.move} ({ENGLISH.plain(MOVES[advice.move].meaning)}). On average:")
        for move, chips, is_affordable in advice.values:
            print(f"  {move:<9} {chips:+z,.2f} chips{'' if is_affordable else ' (you cannot afford it)'}")

    def _ask(self, prompt: str) -> str | None:
        """Return what the player types, or None once they have left."""
        typed = None if self._has_left else ask(prompt)
        self._has_left = typed is None
        return typed

    def _run(
        self, use_case: Callable[Concatenate[Context, Request, _P], _T], *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Run one of the casino's use cases for the player, and return its result."""
        who = Request(next(self._requests), OWN_CASINO_ID, user_id=_PLAYER)
        return self._runner.run(self._casino.answer(use_case, who, *args, **kwargs)).result()


@app.command()
def practice(
    rules: RulesOption = "classic",
    seed: Annotated[str | None, typer.Option(help="The same seed and answers bring the same questions.")] = None,
) -> None:
    """Drill the best moves in the terminal. What you get wrong comes back sooner.

    Type a move or its letter. Quit or the end of input stops, and nothing is kept.

    \b
    Example:
      blackjack practice --rules vegas
    """
    from bot.casino.coach.practice import PracticeProgress  # NumPy is slow to load.

    progress = PracticeProgress(Rules.parse(rules), secrets.token_hex() if seed is None else ascii(seed))
    print(f"Practice, {progress.rules} rules. Costs are chips per 100 bet. Type quit to stop.")
    costs = []
    while True:
        question = progress.next_question()
        print()
        show(question.view)
        move = _choose(question.view)
        if move is None:
            break
        costs.append(question.costs[move])
        print(f"The best move is to {question.best}." if costs[-1] else "Right.")
        for each, cost in question.costs.items():
            print(f"  {each:<9} {f'costs {cost / 100:.2f}' if cost else 'is best'}")
        progress = progress.after(question, move)
    print(f"\nRight: {costs.count(0):,} of {len(costs):,}. Given away: {sum(costs) / 100:,.2f}.")
    print(f"Cells mastered: {progress.mastered()}")


def _choose(view: View) -> Move | None:
    """Ask until a legal move is typed, and return it, or None if the player leaves."""
    while (typed := ask(move_prompt(view))) is not None:
        try:
            return read_move(typed, view)
        except BlackjackError as error:
            print(error)
    return None
