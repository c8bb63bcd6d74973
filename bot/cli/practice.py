"""`practice`: the bot's drill in the terminal. It keeps nothing."""

import secrets
from typing import Annotated

import typer

from bot.cli.environment import RulesOption
from bot.cli.terminal import ask, move_prompt, read_move, show
from engine import BlackjackError, Move, Rules, View

app = typer.Typer()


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
    from bot.casino.coach.spacing import Progress  # NumPy is slow to load.

    progress = Progress(Rules.parse(rules), secrets.token_hex() if seed is None else ascii(seed))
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
    while (typed := ask(move_prompt(view))) is not None:
        try:
            return read_move(typed, view)
        except BlackjackError as error:
            print(error)
    return None
