"""Write a round down as JSON, with enough to play it again card for card."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from engine.errors import ParseError
from engine.moves import Action, Move
from engine.round import Round, act, deal
from engine.rules import Rules, read_stored
from engine.seat import Seat
from engine.shoe import Shoe
from engine.text import quote
from engine.view import View

Json = dict[str, Any]

_T = TypeVar("_T")
_KINDS: dict[type, str] = {str: "text in quotes", int: "a whole number", list: "a list", dict: "an object"}
_MAX_DEPTH = 32


@dataclass(frozen=True, slots=True)
class Record:
    """A record holds all that decides a round. `str` gives one line of JSON, which `parse` reads back."""

    rules: Rules
    shoe: Shoe
    bets: tuple[int, ...]
    actions: tuple[Action, ...] = ()

    @staticmethod
    def of(played: Round) -> "Record":
        """Return the record of a round, as far as it has been played."""
        if not isinstance(played, Round):
            raise ParseError(f"A {type(played).__name__} has no shoe to record. Give what deal or act returned.")
        return Record(played.rules, played.start, tuple(seat.bet for seat in played.seats), played.actions)

    @staticmethod
    def parse(text: str) -> "Record":
        return read_record(read_object(text))

    def __str__(self) -> str:
        where: Json = {"shoe": str(self.shoe)}
        if seeds := self.shoe.seeds:
            where = {"server_seed": seeds.server, "player_seed": seeds.player, "position": self.shoe.position}
        return json.dumps({"rules": self.rules.full_text, **where, **choices_json(self.bets, self.actions)})


def steps(record: Record) -> Iterator[Round]:
    """Yield the round as it stands after the deal, and after each move."""
    now = deal(record.rules, record.shoe, record.bets)
    yield now
    for seat, move in record.actions:
        now = act(now, move, seat)
        yield now


def replay(record: Record) -> Round:
    """Return the round as it stands after its last recorded move."""
    if not isinstance(record, Record):
        raise ParseError(f"{quote(record)} is not a Record. Make one with Record.of or Record.parse.")
    *_, last = steps(record)
    return last


def choices_json(bets: tuple[int, ...], actions: tuple[Action, ...]) -> Json:
    """Return the bets and moves as JSON fields, in a shorter form if there is one seat."""
    if len(bets) == 1:
        return {"bet": bets[0], "actions": [move.value for _, move in actions]}
    return {"bets": list(bets), "actions": [{"seat": seat, "move": move.value} for seat, move in actions]}


def result_json(view: View) -> Json:
    """Return what `blackjack replay` prints for a finished round."""
    if not view.is_over:
        seat, legal = next((seat, legal) for seat, legal in enumerate(view.legal_moves) if legal)
        raise ParseError(f"The actions end before the round does. Add seat {seat}'s next move: {', '.join(legal)}.")
    dealer = {"cards": list(map(str, view.dealer.cards)), "total": view.dealer.total}
    seats = list(map(_seat_json, view.seats))
    if len(seats) == 1:
        return {**seats[0], "dealer": dealer}
    return {"net": sum(seat.net for seat in view.seats), "seats": seats, "dealer": dealer}


def _seat_json(seat: Seat) -> Json:
    hands = [
        {"cards": list(map(str, hand.cards)), "total": hand.total, "bet": hand.stake, "result": str(hand.result)}
        for hand in seat.hands
    ]
    insurance = {"insurance": {"bet": seat.insurance, "net": seat.insurance_paid - seat.insurance}}
    return {"net": seat.net, "hands": hands, **(insurance if seat.insurance else {})}


def read_object(text: str) -> Json:
    """Parse text that must hold one JSON object."""
    try:
        found = json.loads(text)
        _check_depth(found)
    except json.JSONDecodeError as error:
        raise ParseError(f"This is not JSON: {error}.") from None
    except (ValueError, RecursionError):
        raise ParseError("This JSON holds too long a number or is nested too deeply.") from None
    if not isinstance(found, dict):
        raise ParseError("This JSON is not an object. It should start with {.")
    return found


def _check_depth(value: object, depth: int = 0) -> None:
    """Refuse deep nesting, which may fit the stack now and overflow it later, when an error quotes it."""
    if depth > _MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            _check_depth(child, depth + 1)


def read_field(source: Json, name: str, kind: type[_T], default: _T | None = None) -> _T:
    """Return a field of a JSON object. Refuse one of another type, or a missing one that has no default."""
    value = source.get(name, default)
    if value is None:
        raise ParseError(f'"{name}" is missing. Add it as {_KINDS[kind]}.')
    if type(value) is not kind:
        raise ParseError(f'"{name}" must be {_KINDS[kind]}, not {quote(json.dumps(value))}.')
    return value


def read_record(source: Json) -> Record:
    """Return the record that a JSON object describes."""
    rules = read_stored(read_field(source, "rules", str, "classic"))
    for one, other in (("bet", "bets"), ("shoe", "server_seed")):
        if one in source and other in source:
            raise ParseError(f'A record has "{one}" or "{other}", not both. Remove one.')
    bets = read_field(source, "bets", list) if "bets" in source else [read_field(source, "bet", int)]
    actions = tuple(_read_action(action, len(bets)) for action in read_field(source, "actions", list, []))
    return Record(rules, _read_shoe(source, rules), tuple(bets), actions)


def _read_shoe(source: Json, rules: Rules) -> Shoe:
    if "server_seed" in source:
        seeds = read_field(source, "server_seed", str), read_field(source, "player_seed", str, "")
        return Shoe.seeded(rules.decks, *seeds, read_field(source, "position", int, 0))
    if isinstance(source.get("shoe"), list):
        return Shoe.stacked(" ".join(map(str, source["shoe"])))
    return Shoe.stacked(read_field(source, "shoe", str))


def _read_action(action: object, seats: int) -> Action:
    if isinstance(action, dict):
        return Action(read_field(action, "seat", int), Move.parse(read_field(action, "move", str)))
    if seats > 1:
        raise ParseError(f'With several seats, write {quote(action)} with its seat: {{"seat": 0, "move": "hit"}}.')
    return Action(0, Move.parse(str(action)))
