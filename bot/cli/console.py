"""Sets up Rich's console and progress bar for every command. Import it late, since Rich is slow to load."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress


def plain_console(*, stderr: bool = False) -> Console:
    """Return a console that prints text as it is, with no markup, emoji or highlighting."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def plain_warnings(console: Console | None = None) -> Iterator[None]:
    """Print each warning in the block as one plain line."""
    shown_on = console or plain_console(stderr=True)
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: shown_on.print(str(message), soft_wrap=True)
        yield


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], object]]:
    """Show a progress bar if there is a terminal, and give the function that advances it."""
    console = plain_console(stderr=True)
    with (
        Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
        plain_warnings(console),
    ):
        task = bar.add_task(label, total=total)
        yield lambda steps: bar.advance(task, steps)
