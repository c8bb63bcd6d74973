"""The fault simulation at length: python -m benchmarks.faults --commands 100000"""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from tests.faults.simulation import simulate


def main(seed: int = 1, commands: int = 100_000) -> None:
    with TemporaryDirectory() as folder:
        seen = asyncio.run(simulate(Path(folder, "blackjack.db"), seed, commands))
    for happening, times in seen.most_common():
        print(f"{times:>10,} {happening}")
    print(f"Seed {seed}: every check held.")


if __name__ == "__main__":
    typer.run(main)
