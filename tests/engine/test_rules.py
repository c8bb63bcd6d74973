import json
import pickle
import random
from fractions import Fraction

import pytest

from engine import ParseError, Record, Rules, Shoe, deal
from engine.rules import read_stored
from tests.engine.examples import random_rules

KEYS = (
    "decks soft_aces dealer_stays hit_soft hole_card blackjack_pays auto_stay double double_after_split max_hands "
    "resplit_aces surrender insurance reshuffle_at"
)
PRESETS = {
    "classic":  "4 yes 18 no  hidden 3:2 no  no   no  1 no no  no  10",
    "simple":   "1 no  17 no  hidden 1:1 no  no   no  1 no no  no  always",
    "vegas":    "6 yes 17 no  peek   3:2 yes any  yes 4 no yes yes 78",
    "downtown": "2 yes 17 yes peek   3:2 yes any  yes 4 no no  yes 34",
    "european": "6 yes 17 no  none   3:2 yes 9-11 yes 2 no no  no  78",
}  # fmt: skip
PRINTED = {
    " VEGAS , Decks = 2,\tsurrender=NO ": "vegas,decks=2,surrender=no",
    "vegas,surrender=no,decks=2": "vegas,decks=2,surrender=no",
    "vegas,decks=6,": "vegas",
    "decks=2": "classic,decks=2",
    "vegas,decks=2,reshuffle_at=26": "vegas,decks=2",
    "vegas,decks=2,reshuffle_at=78": "vegas,decks=2,reshuffle_at=78",
    "simple,blackjack_pays=6:5": "simple,blackjack_pays=6:5",
    "classic,reshuffle_at=always": "classic,reshuffle_at=always",
}
CUTS = {
    "classic,decks=1": 10,
    "classic,decks=8": 10,
    "simple,decks=6": None,
    "vegas,decks=1": 13,
    "vegas,decks=8": 104,
    "downtown,decks=1": 17,
    "downtown,decks=5": 85,
    "european,decks=2": 26,
    "vegas,reshuffle_at=40,decks=2": 40,
    "vegas,decks=1,reshuffle_at=51": 51,
    "vegas,reshuffle_at=25%": 78,
    "vegas,reshuffle_at=33 %,decks=2": 34,
    "classic,reshuffle_at=12.5%": 26,
}
REFUSED = {
    "reno": "'reno' is not a rule set. Choose classic, simple, vegas, downtown or european.",
    "": "is not a rule set",
    "vegas,deck=2": "'deck' is not a rule. Choose decks, soft_aces, ",
    "vegas,simple": "'simple' is not a rule",
    "vegas,decks": "decks cannot be ''",
    "vegas,decks=9": "decks cannot be '9'. Choose 1, 2, 3, 4, 5, 6, 7 or 8.",
    "vegas,surrender=maybe": "Choose yes or no.",
    "vegas,double=8-11": "Choose no, any, 9-11 or 10-11.",
    "vegas,hole_card=open": "Choose hidden, peek or none.",
    "vegas,blackjack_pays=7:5": "Choose 3:2, 6:5, 1:1 or 2:1.",
    "vegas,reshuffle_at=9": "Choose always, or a number from 10",
    "vegas,reshuffle_at=100%": "or a share like 25%",
    "vegas,decks=1,reshuffle_at=10%": "cannot be '10%'. Choose always, or a number from 10",
    "vegas,charlie=4": "Choose no, 5, 6 or 7.",
    "vegas,decks=1,reshuffle_at=52": "not below the shoe's 52 cards",
    "vegas" + "," * 6000: "at most 1,000 characters",
}


def test_rules_survive_printing():
    rng = random.Random(0)
    for rules in (random_rules(rng) for _ in range(300)):
        assert Rules.parse(str(rules)) == Rules.parse(rules.full_text) == rules


@pytest.mark.parametrize(("name", "values"), PRESETS.items(), ids=list(PRESETS))
def test_a_preset_has_its_values(name, values):
    expected = map("=".join, zip(KEYS.split(), values.split(), strict=True))
    assert Rules.parse(name).full_text == ",".join([name, *expected])


def test_the_default_is_classic():
    assert Rules() == Rules.parse("classic")


@pytest.mark.parametrize(("text", "printed"), PRINTED.items())
def test_rules_print_in_their_shortest_form(text, printed):
    rules = Rules.parse(text)
    assert str(rules) == printed
    assert eval(repr(rules)) == rules


def test_the_full_text_does_not_depend_on_its_preset():
    assert Rules.parse(Rules.parse("vegas").full_text.replace("vegas", "simple")) == Rules.parse("vegas")


@pytest.mark.parametrize(("text", "cut"), CUTS.items())
def test_only_the_casino_presets_scale_their_cut(text, cut):
    assert Rules.parse(text).reshuffle_at == cut


@pytest.mark.parametrize(("text", "left", "new"), [("classic", 11, False), ("classic", 10, True), ("simple", 48, True)])
def test_a_shoe_lasts_until_its_cut(text, left, new):
    assert Rules.parse(text).needs_new_shoe(left) is new


@pytest.mark.parametrize(("text", "message"), REFUSED.items(), ids=[text[:30] for text in REFUSED])
def test_a_bad_rule_set_is_refused_with_the_choices(text, message):
    with pytest.raises(ParseError) as refusal:
        Rules.parse(text)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    "bad", [{"decks": 0}, {"surrender": "maybe"}, {"decks": [6]}, {"blackjack_pays": Fraction(7, 5)}]
)
def test_rules_made_in_code_are_checked_too(bad):
    with pytest.raises(ParseError, match="cannot be"):
        Rules(**bad)


def test_odds_given_as_a_float_still_pay_whole_chips():
    net = deal(Rules(blackjack_pays=1.5), Shoe.stacked("AS 9H KD 9C"), [10**17 + 1]).seats[0].net
    assert net == 150_000_000_000_000_001


def test_a_stored_text_gains_no_key_from_its_preset():
    before_surrender = Rules.parse("vegas").full_text.replace(",surrender=yes", "")
    assert Rules.parse(before_surrender).surrender
    assert read_stored(before_surrender) == Rules.parse("vegas,surrender=no")
    assert not Record.parse(json.dumps({"rules": before_surrender, "shoe": "TS", "bet": 1})).rules.surrender
    assert read_stored("vegas,decks=2") == Rules.parse("vegas,decks=2")


def test_rules_made_in_code_may_use_the_words_of_their_text():
    made = Rules(decks="2", surrender="no", insurance="Yes", blackjack_pays="6:5", charlie=False, reshuffle_at="25%")
    assert made == Rules.parse("decks=2,insurance=yes,blackjack_pays=6:5,reshuffle_at=26")


def test_rules_made_in_code_need_a_real_preset():
    with pytest.raises(ParseError, match="'mine' is not a rule set"):
        Rules(preset="mine")


def test_a_later_key_is_stored_once_it_is_on():
    rules = Rules.parse("vegas,charlie=6,hit_split_aces=yes")
    assert read_stored(rules.full_text) == rules != Rules.parse("vegas")


def test_a_refusal_keeps_its_words_when_it_comes_from_another_process():
    with pytest.raises(ParseError) as refusal:
        Rules.parse("vegas,hole_card=open")
    assert str(pickle.loads(pickle.dumps(refusal.value))) == "hole_card cannot be 'open'. Choose hidden, peek or none."
