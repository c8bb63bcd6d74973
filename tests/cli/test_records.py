"""`blackjack replay` and `blackjack verify`, through the command's own entry point."""

import codecs
import json
import subprocess
import sys
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from engine import Mismatch, Rules, Shoe, act, deal, verify
from engine.receipt import write_receipt
from tests.engine.pages import DOCS, blocks

RECORD = {"rules": "classic", "shoe": "TS 9H 6D 9C 4S", "bet": 10, "actions": ["hit", "stay"]}
RESULT = {
    "net": 10,
    "hands": [{"cards": ["TS", "6D", "4S"], "total": 20, "bet": 10, "result": "PLAYER_WINS"}],
    "dealer": {"cards": ["9H", "9C"], "total": 18},
}
[RECEIPT] = blocks("fairness.md", "json")
REMOVED = object()


def edited(text, path, value):
    """The JSON with the value at a dotted path replaced."""
    whole = json.loads(text)
    *parents, last = (int(step) if step.isdigit() else step for step in path.split("."))
    parent = reduce(getitem, parents, whole)
    if value is REMOVED:
        del parent[last]
    else:
        parent[last] = value
    return json.dumps(whole)


def record(**changes):
    return json.dumps({name: value for name, value in (RECORD | changes).items() if value is not REMOVED})


def results(out):
    return list(map(json.loads, out.splitlines()))


def as_process(*arguments, stdin):
    command = [sys.executable, "-m", "bot", *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=DOCS.parent)


def test_replay_works_in_a_pipe():
    done = as_process("replay", "-", "--json", stdin=record())
    assert (done.returncode, results(done.stdout), done.stderr) == (0, [RESULT], "")


def test_verify_fails_in_a_pipe_with_one_line():
    done = as_process("verify", "-", stdin=edited(RECEIPT, "rounds.0.net", 10))
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "Round 1: net is '10' in the receipt, but the shoe gives '-10'.\n"


@pytest.mark.parametrize("session", blocks("python.md", "console") + blocks("fairness.md", "console"), ids=len)
def test_the_docs_show_what_the_commands_print(blackjack, session):
    Path("rounds.jsonl").write_text(blocks("python.md", "json")[0])
    Path("receipt.json").write_text(RECEIPT)
    Path("changed.json").write_text(RECEIPT.replace("8C", "9C"))
    command, printed = session.removeprefix("$ blackjack ").split("\n", 1)
    _, out, err = blackjack(command)
    assert out + err == printed


@pytest.mark.parametrize(
    "changes",
    [
        {"rules": REMOVED},
        {"rules": " Classic, DECKS=1"},
        {"shoe": "10♠, 9h, 6♦, 9c, 4s, 2s"},
        {"shoe": ["TS", "9H", "6D", "9C", "4S"]},
        {"actions": ["Hit", "stand"]},
        {"bet": REMOVED, "bets": [10], "actions": [{"seat": 0, "move": "hit"}, "stay"]},
        {"note": "a field of somebody else's"},
    ],
    ids=lambda changes: " ".join(changes),
)
def test_a_record_can_be_written_in_other_ways(blackjack, changes):
    status, out, _ = blackjack("replay file --json", record(**changes))
    assert (status, results(out)) == (0, [RESULT])


def test_a_seeded_record_starts_at_its_position(blackjack):
    # The four decks of docs/fairness.md go on 2S KS 7C TS 4C.
    seeded = record(shoe=REMOVED, server_seed="open sesame", player_seed="lucky", position=4)
    [result] = results(blackjack("replay file --json", seeded)[1])
    assert (result["hands"][0]["cards"], result["dealer"]["cards"]) == (["2S", "7C", "4C"], ["KS", "TS"])


def test_a_doubled_hands_bet_is_its_whole_stake(blackjack):
    split = record(rules="vegas", shoe="8S TH 8D 7C 3H KD 9S", actions=["split", "double", "stay"])
    [result] = results(blackjack("replay file --json", split)[1])
    assert [(hand["bet"], hand["result"]) for hand in result["hands"]] == [(20, "PLAYER_WINS"), (10, "TIE")]
    assert result["net"] == 20


BAD_LINES = {
    "not JSON": ("hit, stay", "not JSON"),
    "cut short": (record()[:-9], "not JSON"),
    "not an object": ("[1]", "not an object"),
    "no shoe": (record(shoe=REMOVED), '"shoe" is missing'),
    "no bet": (record(bet=REMOVED), '"bet" is missing'),
    "bet as text": (record(bet="10"), '"bet" must be a whole number'),
    "part of a chip": (record(bet=2.5), '"bet" must be a whole number'),
    "bet of true": (record(bet=True), '"bet" must be a whole number'),
    "bet of nothing": (record(bet=0), "1 or more"),
    "a win too long to print": (record(bet=int("9" * 4300), shoe="AS 9H KD 9C", actions=[]), "at most"),
    "a number too long to read": ('{"bet": ' + "9" * 6000 + "}", "too long a number"),
    "nested": ('{"shoe": ' + "[" * 100 + "]" * 100 + "}", "nested too deeply"),
    "nested past the stack": ("[" * 100_000, "nested too deeply"),
    "bet and bets": (record(bets=[10]), "not both"),
    "shoe and seed": (record(server_seed="seed"), "not both"),
    "position past the end": (record(shoe=REMOVED, server_seed="seed", position=209), "from 0 to 208"),
    "unknown rules": (record(rules="reno"), "Choose classic"),
    "unknown card": (record(shoe="TS 9H 6D 9X"), "'9X' is not a card"),
    "too few cards": (record(shoe="TS 9H 6D 9C"), "ran out"),
    "unknown move": (record(actions=["fold"]), "'fold' is not a move"),
    "illegal move": (record(actions=["split"]), "You can hit or stay"),
    "too few moves": (record(actions=["hit"]), "end before the round does"),
    "too many moves": (record(actions=["stay", "hit"]), "cannot hit now"),
    "untagged move": (record(bet=REMOVED, bets=[1, 1]), "with its seat"),
    "unknown seat": (record(actions=[{"seat": 3, "move": "hit"}]), "no seat '3'"),
}


@pytest.mark.parametrize(("line", "message"), BAD_LINES.values(), ids=list(BAD_LINES))
def test_a_bad_line_gives_an_error_and_the_rest_still_play(blackjack, line, message):
    status, out, err = blackjack("replay file --json", f"{record()}\n\n{line}\n{record()}\n")
    before, bad, after = results(out)
    assert (status, before, list(bad), after, err) == (1, RESULT, ["error"], RESULT, "")
    assert bad["error"].startswith("Line 3: ")
    assert message in bad["error"]


def test_without_json_rounds_are_text_and_errors_go_to_standard_error(blackjack):
    status, out, err = blackjack("replay file", f"{record()}\n{record(bet=0)}")
    assert (status, out) == (1, "Dealer: 9H 9C (18)\nPlayer: TS 6D 4S (20), bet 10, net +10\n\n")
    assert err.startswith("Line 2: A bet is")


def test_joined_files_may_each_bring_a_byte_order_mark(blackjack):
    status, out, _ = blackjack("replay file --json", f"\ufeff{record()}\r\n" * 2)
    assert (status, results(out)) == (0, [RESULT, RESULT])


def test_a_record_spread_over_lines_gives_its_one_error(blackjack):
    [bad] = results(blackjack("replay file --json", json.dumps(RECORD | {"rules": "reno"}, indent=2))[1])
    assert "'reno' is not a rule set" in bad["error"]


SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.replace("{", '{"note": "café", ', 1).encode("cp1252"),
    "blank lines": lambda text: f"\n \n{text}\n\t\n".encode(),
    "indented and sorted": lambda text: json.dumps(json.loads(text), indent="\t", sort_keys=True).encode(),
    "wrapped": lambda text: text.replace(", ", ",\n ").encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=list(SAVED))
@pytest.mark.parametrize(
    ("command", "text"), [("replay file", record() + "\n"), ("verify file", RECEIPT)], ids=["replay", "verify"]
)
def test_a_file_reads_the_same_however_it_was_saved(blackjack, command, text, save):
    clean = blackjack(command, text)
    assert clean[0] == 0
    assert blackjack(command, save(text)) == clean


@pytest.mark.parametrize(
    ("command", "content", "message"),
    [
        ("replay absent", "", "Cannot read absent"),
        ("verify .", "", "Cannot read ."),
        ("replay file", b"PK\x03\x04", "workbook or an archive"),
        ("verify file", b" " * (8 * 2**20 + 1), "over the limit of 8 MB"),
        ("verify file", "", "not JSON"),
        ("verify file", record(), '"server_seed" is missing'),
    ],
    ids=["absent", "a folder", "an archive", "too large", "empty", "a record"],
)
def test_the_wrong_file_gets_one_line(blackjack, command, content, message):
    status, out, err = blackjack(command, content)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


TAMPERED = {  # name: (where, new value, what verify says)
    "server seed":    ("server_seed", "open barley", "not the commitment in the receipt"),
    "commitment":     ("commitment", "0" * 64, "not the commitment in the receipt"),
    "player seed":    ("player_seed", "unlucky", "Round 1: "),
    "decks":          ("rules", "classic,decks=2", "Round 1: "),
    "rules":          ("rules", "vegas,decks=4", "Round 1: You cannot stay now"),
    "past the cut":   ("rules", "classic,reshuffle_at=204", "Round 2: The shoe had already reached its cut"),
    "a burned card":  ("rounds.1.position", 5, "Round 2: position is '5' in the receipt, but the shoe gives '4'"),
    "a lost round":   ("rounds.0", REMOVED, "Round 1: position is '4'"),
    "a card":         ("rounds.1.hands.0.cards.3", "5H", "Round 2: hands[0].cards[3] is '5H' in the receipt, but the"),
    "a lost card":    ("rounds.1.hands.0.cards.3", REMOVED,
                       "cards[3] is missing from the receipt, but the shoe gives 'KH'"),
    "an extra card":  ("rounds.0.dealer.cards", ["QD", "AD", "2S"],
                       "cards[2] is '2S' in the receipt, but the shoe gives none"),
    "the hole card":  ("rounds.0.dealer.cards.0", "7D", "Round 1: dealer.cards[0] is '7D'"),
    "a total":        ("rounds.0.dealer.total", 17, "Round 1: dealer.total is '17'"),
    "a result":       ("rounds.0.hands.0.result", "TIE", "Round 1: hands[0].result is 'TIE'"),
    "a payout":       ("rounds.1.net", -50, "Round 2: net is '-50' in the receipt, but the shoe gives '-25'"),
    "a bet":          ("rounds.1.bet", 30, "Round 2: hands[0].bet is '25'"),
    "a move":         ("rounds.1.actions.1", "stay", "Round 2: hands[0].cards[3] is 'KH'"),
    "a lost move":    ("rounds.1.actions.1", REMOVED, "Round 2: The actions end before the round does"),
    "insurance":      ("rounds.0.insurance", {"bet": 5, "net": 10}, "Round 1: insurance is"),
    "a stacked shoe": ("rounds.0.shoe", "TD QD 8C AD", "Round 1: A record has"),
    "not a round":    ("rounds.1", 7, "Round 2: It is not a JSON object"),
    "a newer format": ("format", 2, "newer release"),
}  # fmt: skip


@pytest.mark.parametrize(("path", "value", "message"), TAMPERED.values(), ids=list(TAMPERED))
def test_verify_names_what_was_changed(blackjack, path, value, message):
    status, out, err = blackjack("verify file", edited(RECEIPT, path, value))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_of_several_changes_the_first_card_is_named(blackjack):
    changes = [("rounds.1.position", 9), ("rounds.0.net", 10), ("rounds.0.hands.0.cards.1", "AC")]
    receipt = reduce(lambda text, change: edited(text, *change), changes, RECEIPT)
    assert blackjack("verify file", receipt)[2].startswith("Round 1: hands[0].cards[1] is 'AC'")


def leaves(value, path):
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(child, f"{path}.{step}")
    else:
        yield path, value


def test_no_value_in_a_shared_tables_round_can_be_changed():
    rules = Rules.parse("vegas")
    shoes = (Shoe.seeded(rules.decks, str(seed)) for seed in range(1000))
    now = next(start for shoe in shoes if (start := deal(rules, shoe, [10, 20])).legal_moves() == ("insure", "decline"))
    while not now.is_over:
        seat = 0 if now.legal_moves(0) else 1
        now = act(now, now.legal_moves(seat)[0], seat)
    receipt = write_receipt(rules, now.start.seeds, [now])
    assert verify(receipt).rounds == (now.view(),)
    for path, value in leaves(json.loads(receipt)["rounds"], "rounds"):
        with pytest.raises(Mismatch, match="Round 1: "):
            verify(edited(receipt, path, value + 2 if isinstance(value, int) else "other"))


def test_verify_holds_a_receipt_to_the_commitment_that_the_player_kept(blackjack):
    kept = json.loads(RECEIPT)["commitment"]
    assert blackjack(f"verify file --commitment ' {kept.upper()}'", RECEIPT)[0] == 0
    status, _, err = blackjack(f"verify file --commitment {kept[:-1]}0", RECEIPT)
    assert (status, err) == (1, f"The server seed's SHA-256 is {kept}, not the commitment that you gave.\n")
    assert "Compare that commitment" in blackjack("verify file", RECEIPT)[1]


def test_a_player_seed_cannot_write_to_the_terminal(blackjack):
    unplayed = edited(edited(RECEIPT, "rounds", []), "player_seed", "a\x1b[2J\nb")
    status, out, _ = blackjack("verify file", unplayed)
    assert (status, out.splitlines()[2]) == (0, "Player seed: 'a [2J b'")


def test_the_receipt_in_the_docs_is_the_one_that_the_engine_writes():
    shoe = Shoe.seeded(4, "open sesame", "lucky")
    first = act(deal(Rules(), shoe, [10]), "stay")
    second = act(act(deal(Rules(), first.shoe, [25]), "hit"), "hit")
    assert write_receipt(Rules(), shoe.seeds, [first, second]) == RECEIPT


def test_without_a_commitment_verify_says_what_it_has_not_proved(blackjack):
    _, out, _ = blackjack("verify file", RECEIPT)
    assert ("holds" in out, "Not proved: that this shoe was fixed before you played." in out) == (False, True)


@pytest.mark.parametrize("option", ["", f"--commitment {json.loads(RECEIPT)['commitment']}"], ids=["alone", "kept"])
def test_a_receipt_without_rounds_is_not_said_to_hold(blackjack, option):
    _, out, _ = blackjack(f"verify file {option}", edited(RECEIPT, "rounds", []))
    assert ("holds" in out, "no rounds, so it proves nothing" in out) == (False, True)
