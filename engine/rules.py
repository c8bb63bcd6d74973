"""Read and write rule sets, as a preset's name and then overrides: `vegas,decks=2,surrender=no`."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

from engine.errors import ParseError
from engine.text import either, quote

MAX_SEATS = 7

_MAX_TEXT = 1000
_PIPS_PER_DECK = 340
_PRESET_NAMES = ("classic", "simple", "vegas", "downtown", "european")
_YES_NO = {"yes": True, "no": False}
_CHOICES: dict[str, dict[str, Any]] = {
    "decks": {str(decks): decks for decks in range(1, 9)},
    "soft_aces": _YES_NO,
    "dealer_stays": {str(total): total for total in range(16, 20)},
    "hit_soft": _YES_NO,
    "hole_card": {word: word for word in ("hidden", "peek", "none")},
    "blackjack_pays": {"3:2": Fraction(3, 2), "6:5": Fraction(6, 5), "1:1": Fraction(1), "2:1": Fraction(2)},
    "auto_stay": _YES_NO,
    "double": {word: word for word in ("no", "any", "9-11", "10-11")},
    "double_after_split": _YES_NO,
    "max_hands": {str(hands): hands for hands in range(1, 5)},
    "resplit_aces": _YES_NO,
    "hit_split_aces": _YES_NO,
    "charlie": {"no": None, "5": 5, "6": 6, "7": 7},
    "surrender": _YES_NO,
    "insurance": _YES_NO,
    "reshuffle_at": {"always": None} | {str(cards): cards for cards in range(10, 8 * 52)},
}
_ADDED_LATER = ("hit_split_aces", "charlie")
_WORDS = {key: {value: word for word, value in choices.items()} for key, choices in _CHOICES.items()}


def N_(sentence: str) -> str:
    """Mark a sentence for translation without translating it. Babel finds such sentences by this customary name."""
    return sentence


class BadRules(ParseError):
    """Reports a rule set that cannot be played.

    The sentence and its values are kept apart, so that a front end can translate it. A tuple lists choices.
    """

    def __init__(self, sentence: str, values: dict[str, str | int | tuple[str, ...]]) -> None:
        super().__init__(sentence, values)
        self.sentence = sentence
        self.values = values

    def __str__(self) -> str:
        return self.sentence.format_map({name: _in_english(value) for name, value in self.values.items()})


def _in_english(value: str | int | tuple[str, ...]) -> str:
    if isinstance(value, tuple):
        return either(value)
    return f"{value:,}" if isinstance(value, int) else value


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """Holds one rule set. The defaults are `classic`, and docs/rules.md explains each key."""

    decks: int = 4
    soft_aces: bool = True
    dealer_stays: int = 18
    hit_soft: bool = False
    hole_card: Literal["hidden", "peek", "none"] = "hidden"
    blackjack_pays: Fraction = Fraction(3, 2)
    auto_stay: bool = False
    double: Literal["no", "any", "9-11", "10-11"] = "no"
    double_after_split: bool = False
    max_hands: int = 1
    resplit_aces: bool = False
    surrender: bool = False
    insurance: bool = False
    reshuffle_at: int | None = 10
    """The shoe is replaced once this many cards or fewer are left. None means after every round."""
    hit_split_aces: bool = False
    charlie: int | None = None
    """A hand of this many cards wins if it has not bust. None turns the rule off."""
    preset: str = field(default="classic", compare=False)
    """This is the name that these rules are printed from."""

    def __post_init__(self) -> None:
        if self.preset not in _PRESET_NAMES:
            raise _bad_preset(self.preset)
        for key in _CHOICES:  # `decks` comes first, since a share of the shoe depends on it.
            object.__setattr__(self, key, _read_value(key, getattr(self, key), self.decks))
        if self.reshuffle_at is not None and self.reshuffle_at >= 52 * self.decks:
            raise BadRules(
                N_("{key}={given} is not below the shoe's {cards} cards. Lower it, or add decks."),
                {"key": "reshuffle_at", "given": self.reshuffle_at, "cards": 52 * self.decks},
            )

    @staticmethod
    def parse(text: str) -> "Rules":
        """Read a rule set. Case and spaces are free, and without a preset's name the overrides apply to `classic`."""
        if isinstance(text, Rules):  # Not "'vegas' is not a rule set".
            raise ParseError(f"{text} is a Rules already. Use it as it is.")
        if not isinstance(text, str):
            raise _bad_preset(text)
        if len(text) > _MAX_TEXT:
            sentence = N_("A rule set is at most {most} characters. Write one like vegas,decks=2.")
            raise BadRules(sentence, {"most": _MAX_TEXT})
        return _parse(text)

    @property
    def full_text(self) -> str:
        """Return the text to store, which spells out the keys and so keeps its meaning if a preset changes.

        A key that the first release lacked is left out while it is `no`, so the same rules keep the same text.
        """
        keys = (key for key in _CHOICES if key not in _ADDED_LATER or getattr(self, key))
        return ",".join([self.preset, *map(self._override, keys)])

    @property
    def max_seats(self) -> int:
        """Return how many seats the shoe can serve, even if every hand splits fully and draws until it busts."""
        worst_hand, worst_dealer = 21 + 10, self.dealer_stays + 10
        return min(MAX_SEATS, (self.decks * _PIPS_PER_DECK - worst_dealer) // (worst_hand * self.max_hands))

    def needs_new_shoe(self, cards_left: int) -> bool:
        """Say whether a round that leaves this many cards is the shoe's last."""
        return self.reshuffle_at is None or cards_left <= self.reshuffle_at

    def _override(self, key: str) -> str:
        return f"{key}={_WORDS[key][getattr(self, key)]}"

    def __str__(self) -> str:
        base = PRESETS[self.preset]
        implied = {key: getattr(base, key) for key in _CHOICES} | {"reshuffle_at": _reshuffle_point(base, self.decks)}
        return ",".join([self.preset, *(self._override(key) for key in _CHOICES if getattr(self, key) != implied[key])])

    def __repr__(self) -> str:
        return f"Rules.parse('{self}')"


def read_rules(rules: Rules | str) -> Rules:
    """Return a rule set, given either one or its text."""
    return rules if isinstance(rules, Rules) else Rules.parse(rules)


def _read_value(key: str, value: object, decks: int) -> Any:
    """Return a rule's value, given its word or an equal value. So 1.5 becomes 3:2, and no float pays a bet."""
    if isinstance(value, str):
        word = "".join(value.lower().split())
        if key == "reshuffle_at" and (share := re.fullmatch(r"([0-9]{1,2}(?:\.[0-9]{1,4})?)%", word)):
            word = str(52 * decks * Fraction(share[1]) // 100)
    elif key == "charlie" and value is False:
        word = "no"
    else:
        word = _WORDS[key].get(value, "") if isinstance(value, Hashable) else ""
    if word not in _CHOICES[key]:
        raise _bad_value(key, value)
    return _CHOICES[key][word]


def _bad_preset(name: object) -> BadRules:
    sentence = N_("{given} is not a rule set. Choose {choices}.")
    return BadRules(sentence, {"given": quote(name), "choices": _PRESET_NAMES})


def _bad_value(key: str, value: object) -> BadRules:
    if key == "reshuffle_at":
        sentence = N_(
            "{key} cannot be {given}. Choose always, or a number from 10 to below the shoe's size, or a share like 25%."
        )
        return BadRules(sentence, {"key": key, "given": quote(value)})
    sentence = N_("{key} cannot be {given}. Choose {choices}.")
    return BadRules(sentence, {"key": key, "given": quote(value), "choices": tuple(_CHOICES[key])})


_VEGAS = Rules(
    preset="vegas",
    decks=6,
    dealer_stays=17,
    hole_card="peek",
    auto_stay=True,
    double="any",
    double_after_split=True,
    max_hands=4,
    surrender=True,
    insurance=True,
    reshuffle_at=78,
)
PRESETS = {
    "classic": Rules(),
    "simple": Rules(
        preset="simple", decks=1, soft_aces=False, dealer_stays=17, blackjack_pays=Fraction(1), reshuffle_at=None
    ),
    "vegas": _VEGAS,
    "downtown": replace(_VEGAS, preset="downtown", decks=2, hit_soft=True, surrender=False, reshuffle_at=34),
    "european": replace(
        _VEGAS, preset="european", hole_card="none", double="9-11", max_hands=2, surrender=False, insurance=False
    ),
}


def _reshuffle_point(preset: Rules, decks: int) -> int | None:
    """Return a preset's `reshuffle_at` for a shoe of this size. The casino presets keep their share of it."""
    if preset.reshuffle_at is None or preset.preset == "classic":
        return preset.reshuffle_at
    return preset.reshuffle_at * decks // preset.decks


@lru_cache(maxsize=256)
def read_stored(text: str) -> Rules:
    """Read a `full_text`. A key that it lacks was added since and is `no`, whatever its preset says by now."""
    rules = Rules.parse(text)
    missing = _CHOICES.keys() - {part.partition("=")[0] for part in _parts(text)}
    if any("no" not in _CHOICES[key] for key in missing):  # It never was a full text.
        return rules
    return replace(rules, **{key: _CHOICES[key]["no"] for key in missing})


def _parts(text: str) -> list[str]:
    return [part for part in "".join(text.lower().split()).split(",") if part]


@lru_cache(maxsize=256)
def _parse(text: str) -> Rules:
    name, *parts = _parts(text) or [""]
    if "=" in name:
        name, parts = "classic", [name, *parts]
    if name not in PRESETS:
        raise _bad_preset(name)
    overrides: dict[str, Any] = {}
    for part in parts:
        key, _, word = part.partition("=")
        if key not in _CHOICES:
            sentence = N_("{given} is not a rule. Choose {choices}.")
            raise BadRules(sentence, {"given": quote(key), "choices": tuple(_CHOICES)})
        overrides[key] = word if key == "reshuffle_at" else _read_value(key, word, decks=0)
    preset = PRESETS[name]
    overrides.setdefault("reshuffle_at", _reshuffle_point(preset, overrides.get("decks", preset.decks)))
    return replace(preset, **overrides)
