"""Write and check receipts. A receipt reveals a shoe's seeds, and lists every round that it dealt."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest

from engine.errors import BlackjackError, ParseError
from engine.record import Json, choices_json, read_field, read_object, read_record, replay, result_json
from engine.round import Round
from engine.rules import Rules, read_stored
from engine.shuffle import Seeds, commitment
from engine.text import quote
from engine.view import View

_FORMAT = 1
# In the order compared: cards come first, because they explain a wrong result or net.
_RESULT_FIELDS = ("cards", "total", "dealer", "seats", "hands", "insurance", "bet", "result", "net")


class Mismatch(BlackjackError):
    """Reports a receipt that does not hold. The message names the first thing that differs."""


@dataclass(frozen=True, slots=True)
class Verified:
    """Holds what a receipt was found to contain, once every round has been dealt again."""

    commitment: str
    player_seed: str
    rules: Rules
    rounds: tuple[View, ...]


def round_json(view: View) -> Json:
    """Return a finished round's bets, moves and result. They tell nothing of the cards still in the shoe."""
    return choices_json(tuple(seat.bet for seat in view.seats), view.actions) | result_json(view)


def write_receipt(rules: Rules, seeds: Seeds, rounds: Iterable[Round]) -> str:
    """Return the JSON text of a shoe's receipt, which reveals its server seed."""
    head = {
        "format": _FORMAT,
        "commitment": commitment(seeds.server),
        "server_seed": seeds.server,
        "player_seed": seeds.player,
        "rules": rules.full_text,
    }
    # A round to a line, so that a person can read it.
    fields = "".join(f'  "{name}": {json.dumps(value)},\n' for name, value in head.items())
    lines = ",\n".join(
        f"    {json.dumps({'position': each.start.position} | round_json(each.view()))}" for each in rounds
    )
    return f'{{\n{fields}  "rounds": [\n{lines}\n  ]\n}}\n'


def verify(receipt: str, expected_commitment: str | None = None) -> Verified:
    """Check the seed against the commitment and deal every round again. Raises `Mismatch` at the first difference."""
    source = read_object(receipt)
    if read_field(source, "format", int, _FORMAT) > _FORMAT:
        raise ParseError("This receipt comes from a newer release. Upgrade to check it.")
    head = {name: read_field(source, name, str) for name in ("server_seed", "player_seed", "rules")}
    rules = read_stored(head["rules"])
    actual = commitment(head["server_seed"])
    claims = {"in the receipt": read_field(source, "commitment", str), "that you gave": expected_commitment}
    for whose, claimed in claims.items():
        if claimed is not None and claimed.strip().lower() != actual:
            raise Mismatch(f"The server seed's SHA-256 is {actual}, not the commitment {whose}.")
    rounds: list[Round] = []
    for number, claim in enumerate(read_field(source, "rounds", list), start=1):
        try:
            rounds.append(_deal_again(head, claim, rounds[-1] if rounds else None))
        except BlackjackError as error:
            raise Mismatch(f"Round {number}: {error}") from None
    return Verified(actual, head["player_seed"], rules, tuple(each.view() for each in rounds))


def _deal_again(head: Json, claim: object, previous: Round | None) -> Round:
    """Replay one round of a receipt, and refuse it unless it follows `previous` and ends as claimed."""
    if not isinstance(claim, dict):
        raise ParseError("It is not a JSON object.")
    if previous and previous.rules.needs_new_shoe(len(previous.shoe)):
        raise Mismatch("The shoe had already reached its cut.")
    # A gap would let a host burn the cards that it dislikes.
    _compare("position", claim.get("position"), previous.shoe.position if previous else 0)
    played = replay(read_record(claim | head))
    _compare("", claim, round_json(played.view()))
    return played


def _compare(where: str, claimed: object, dealt: object) -> None:
    """Raise `Mismatch` at the first difference between two JSON values. `where` is their path in the round."""
    if isinstance(claimed, dict) and isinstance(dealt, dict):
        for name in _RESULT_FIELDS:
            _compare(f"{where}.{name}".lstrip("."), claimed.get(name), dealt.get(name))
    elif isinstance(claimed, list) and isinstance(dealt, list):
        for index, pair in enumerate(zip_longest(claimed, dealt)):
            _compare(f"{where}[{index}]", *pair)
    elif claimed != dealt:
        written = "missing from" if claimed is None else f"{quote(claimed)} in"
        given = "none" if dealt is None else quote(dealt)
        raise Mismatch(f"{where} is {written} the receipt, but the shoe gives {given}.")
