"""Define `simulate`, `analyze` and `study`. Each imports NumPy and Rich only when it runs, so `--help` is quick."""

import typer

from bot.cli.lab import study
from bot.cli.lab.analyze import analyze
from bot.cli.lab.simulate import simulate

app = typer.Typer()
app.command()(simulate)
app.command()(analyze)
app.add_typer(study.app, name="study")
