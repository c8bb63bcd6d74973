"""`simulate`, `analyze` and `study`."""

import typer

app = typer.Typer()
