"""Provides `replay` and `verify`, which play rounds again from what was written down. Neither needs a database."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.files import MEGABYTE, read_text
from engine import BlackjackError, ParseError, Record, replay, verify
from engine.record import read_object, result_json
from engine.text import quote

app = typer.Typer()


@app.command("replay")
def replay_records(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One JSON record a line; - is standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Write one JSON result a line.")] = False,
) -> None:
    """Play round records again.

    \b
    Example:
      echo '{"shoe": "TS 9H 6D 9C 4S", "bet": 10, "actions": ["hit", "stay"]}' | blackjack replay - --json
    """
    failed = False
    for number, text in _records(read_text(file, 256 * MEGABYTE)):
        try:
            view = replay(Record.parse(text)).view()
            result = result_json(view)
            print(json.dumps(result) if as_json else f"{view}\n")
        except BlackjackError as error:
            failed = True
            message = f"Line {number}: {error}"
            typer.echo(json.dumps({"error": message}) if as_json else message, err=not as_json)
    raise typer.Exit(int(failed))


def _records(text: str) -> Iterator[tuple[int, str]]:
    """Yield each record with its line's number.

    A file that is one record, which an editor has spread over lines, counts as one.
    """
    # Joining files leaves each one's byte order mark at the start of a line.
    lines = [(number, line.lstrip("\ufeff").strip()) for number, line in enumerate(text.split("\n"), start=1)]
    lines = [(number, line) for number, line in lines if line]
    try:
        read_object(text)
    except ParseError:
        return iter(lines)
    return iter([(lines[0][0], text)])


@app.command("verify")
def verify_receipt(
    receipt: Annotated[Path, typer.Argument(metavar="RECEIPT", help="The file from /fair; - is standard input.")],
    commitment: Annotated[str | None, typer.Option(help="The commitment that you noted before you played.")] = None,
) -> None:
    """Check a revealed shoe against its commitment.

    Every round in the receipt is dealt again, and the first thing that differs is named.

    \b
    Example:
      blackjack verify shoe-12.json
    """
    shoe = verify(read_text(receipt, 8 * MEGABYTE), commitment)
    dealt = f"its seeds deal every card of its {len(shoe.rounds)} round(s) of {shoe.rules}"
    if not shoe.rounds:
        print("The receipt lists no rounds, so it proves nothing about any hand.")
    elif commitment is None:
        print(f"The receipt agrees with itself: {dealt}.")
    else:
        print(f"The receipt holds: {dealt}.")
    print(f"Commitment:  {shoe.commitment}")
    print(f"Player seed: {shoe.player_seed if shoe.player_seed.isprintable() else quote(shoe.player_seed)}")
    if commitment is None:
        print("Not proved: that this shoe was fixed before you played. Anyone can invent a receipt like this one.")
        print("Compare that commitment with the one that you were shown before you played, or give it as --commitment.")
    elif not shoe.rounds:
        print("Its server seed does match the commitment that you gave.")
