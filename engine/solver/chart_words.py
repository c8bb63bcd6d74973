"""Read cards, hands and moves as published charts spell them. What is not understood gives None, or no rows."""

import re

from engine.solver.chart_rows import TOTALS, pair_row, total_row
from engine.solver.values import VALUES

_CARD_WORDS = ["ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_CARDS = {
    **{str(value): value for value in VALUES},
    **dict(zip(_CARD_WORDS, VALUES, strict=True)),
    **dict.fromkeys(["t", "j", "q", "k", "jack", "queen", "king", "face"], 10),
    **dict.fromkeys(["a", "11"], 1),
}
_CARD = "|".join(sorted(_CARDS, key=len, reverse=True))
_KINDS = {
    **dict.fromkeys(["hard", "h"], "hard"),
    **dict.fromkeys(["soft", "s"], "soft"),
    **dict.fromkeys(["pair", "pairs", "split", "splits", "splitting", "p"], "pair"),
    "surrender": "surrender",
}
_LONGEST_LABEL = 40
_KIND = "hard|soft|pairs?|splits?|h|s|p"
_HEADING_FILLER = r"\(.*\)|\b(?:totals?|hands?|player|your|late|early|table|chart|strategy|vs|dealer|upcard)\b"
_MOVE_WORDS = {
    "H": "h hit",
    "S": "s st stand stay stick",
    "D": "d dd db dbl double doubledown",
    "P": "p sp spl split y yes",
    "R": "r sr su sur surr surrender",
    "N": "n no nosplit dontsplit",
}
_MOVES = {word: letter for letter, words in _MOVE_WORDS.items() for word in words.split()}
_TWO_MOVES = ["Dh", "Ds", "Rh", "Rs", "Rp", "Ph", "Pd", "Ps", "Pn"]
_CODES = {code.lower(): code for code in _TWO_MOVES} | {"uh": "Rh", "us": "Rs", "up": "Rp"}


def read_upcard(text: str) -> int | None:
    """Return the value of an upcard written like `7`, `Seven`, `vs 7` or `10/J/Q/K`. An ace may be 1 or 11."""
    names = re.sub(r"^(?:(?:dealer|upcard|up|vs?\.?|d)[ _]?)+", "", _tidy(text))
    values = {_CARDS.get(name) for name in re.findall(r"[^ ,/()-]+", names)}
    return values.pop() if len(values) == 1 else None


def read_heading(text: str) -> str | None:
    """Return `hard`, `soft`, `pair` or `surrender` for a heading such as `Soft totals`."""
    words = re.findall(r"[a-z0-9]+", re.sub(_HEADING_FILLER, "", _tidy(text).replace("_", " ")))
    kinds = {_KINDS.get(word) for word in words if len(word) > 1 or len(text) == 1}  # Not the s of "dealer's".
    return kinds.pop() if len(kinds) == 1 else None


def read_move(text: str) -> str | None:
    """Return a move's code in a chart, or a code that is still to be settled.

    Those are `D` and `R` with no second choice, `N` for a pair that plays by its total, and `Ph`, `Pd`, `Ps` and `Pn`,
    which split only if the hands may then double.
    """
    words = re.sub(r"if (?:allowed|possible)|['\u2019]", "", _tidy(text))
    parts = [re.sub(r"[ ,_()-]", "", part) for part in re.split(r"/|(?<![a-z])(?:or|else|otherwise)(?![a-z])", words)]
    if len(parts) == 1:
        return _MOVES.get(parts[0]) or _CODES.get(parts[0])
    # Charts write both R/H and H/R, and mean the same.
    letters = sorted(_MOVES.get(part, "?") for part in parts)
    return next((code for code in _TWO_MOVES if sorted(code.upper()) == letters), None)


def read_hands(text: str, section: str | None) -> list[str]:
    """Return the rows that a label such as `13-16` names. Only a bare number takes its kind from the section."""
    label = re.sub(r"\b(?:of|totals?)\b|[][()]", "", _tidy(text).replace("_", " "))
    label = re.sub(r" ?(?:\bto\b|\.\.) ?", "-", label).replace(" ", "")
    if len(label) > _LONGEST_LABEL:
        return []
    if hand := _hand(label, section):
        return _rows(hand, hand)
    if match := re.fullmatch(r"(.+?)(?:\+|(?:or|and|&)(?:more|higher|above|over|up))|(?:>=|≥)(.+)", label):
        hand = _hand(match[1] or match[2], section)
        return _rows(hand, (hand[0], 21)) if hand and hand[0] != "pair" else []
    if match := re.fullmatch(r"(.+?)(?:-|(?:or|and|&)(?:less|lower|below|under))|(?:<=|≤)(.+)", label):
        hand = _hand(match[1] or match[2], section)
        return _rows((hand[0], 12 if hand[0] == "soft" else 4), hand) if hand and hand[0] != "pair" else []
    for dash in re.finditer("-", label):
        first = _hand(label[: dash.start()], section)
        if first and (last := _hand(label[dash.end() :], first[0])):
            return _rows(first, last)
    return []


def _hand(label: str, section: str | None) -> tuple[str, int] | None:
    """Return the kind of a single hand, with its total or the value of its paired card."""
    if re.fullmatch(r"[0-9]{1,2}", label):
        number = int(label)
        if number > 21:
            return _two_cards(label, section)
        if section == "pair":
            return ("pair", _CARDS[label]) if label in _CARDS else None
        return "soft" if section == "soft" else "hard", number
    if label in _CARDS:
        return ("pair", _CARDS[label]) if section == "pair" else None
    if (match := re.fullmatch(rf"({_CARD})(?:'?s|es)", label)) and (section == "pair" or not match[1].isdigit()):
        return "pair", _CARDS[match[1]]
    if hand := _two_cards(label, section):
        return hand
    if match := re.fullmatch(rf"(?P<kind>{_KIND})[:-]?(?P<rest>.+)", label) or re.fullmatch(
        rf"(?P<rest>[0-9]+)(?P<kind>{_KIND})", label
    ):
        kind = _KINDS[match["kind"]]
        hand = _hand(match["rest"], kind)
        return hand if hand and hand[0] == kind else None
    return None


def _two_cards(label: str, section: str | None) -> tuple[str, int] | None:
    """Return the pair or soft total of a label that names two cards, such as `8,8` or `A7`."""
    if not (match := re.fullmatch(rf"({_CARD})[,/+&;-]?({_CARD})", label)):
        return None
    low, high = sorted(_CARDS[name] for name in match.groups())
    if low == high and not (low == 1 and section == "soft"):
        return "pair", low
    # With an ace written as a number, 9-11 would be both a soft 20 and three totals.
    return ("soft", 11 + high) if {"a", "ace"} & set(match.groups()) else None


def _rows(first: tuple[str, int], last: tuple[str, int]) -> list[str]:
    """Return the names of the rows from one hand to another of the same kind."""
    (kind, low), (other_kind, high) = first, last
    possible = VALUES if kind == "pair" else TOTALS[kind == "soft"]
    if kind != other_kind or low not in possible or high not in possible:
        return []
    numbers = range(low, high + 1)
    return [pair_row(number) if kind == "pair" else total_row(number, kind == "soft") for number in numbers]


def _tidy(text: str) -> str:
    """Return text in lower case, without a spreadsheet's `.0` or a typesetter's long dashes."""
    return re.sub("[\u2010-\u2015\u2212]", "-", " ".join(text.lower().split())).removesuffix(".0")
