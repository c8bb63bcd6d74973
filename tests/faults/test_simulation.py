"""A short run of the simulation, and the proof that its checks can fail."""

# ruff: noqa: E501 - A bug reads best on one line.
import inspect
import textwrap

import pytest

from bot.casino import dealing, hands, limits
from bot.store import database, ledger
from tests.faults.simulation import simulate

# name: (module, function, right code, wrong code, what catches it)
BUGS = {
    "a free double":        (dealing, "move", "visit, cost(chosen), mine", "visit, 0, mine", "open stakes|CHECK"),
    "a kept stake":         (dealing, "refund", "visit, seat.bet,", "visit, 0,", "open stakes"),
    "a win left unpaid":    (dealing, "_settle", "visit, seat.paid,", "visit, min(seat.paid, seat.staked),", "open stakes"),
    "a wrong stored net":   (dealing, "_settle", "mine, seat.net)", "mine, seat.paid)", "shown is not stored"),
    "a shoe that rewinds":  (dealing, "_settle", "over.shoe.position", "over.shoe.position - 1", "position|left the shoe"),
    "a one-sided transfer": (ledger, "transfer", "?2, -?2)", "?2, iif(id < 0, 0, -?2))", "minted"),
    "an unwritten entry":   (ledger, "transfer", "tx.db.execute(_RECORD", "amount == 7 or tx.db.execute(_RECORD", "its entries"),
    "no claim":             (database, "_run", "write.claim is not None and", "False and", "interaction acted twice"),
    "a hidden failure":     (database, "_commit", "db.commit()", "db.execute('PRAGMA foreign_key_check').fetchall() or db.commit()", "not stored|changed|twice"),
    "a turn unchecked":     (hands, "decision", "if turn and", "if False and", "button acted twice"),
    "bet again unchecked":  (hands, "bet_again", "latest != round_id", "False", "button acted twice"),
    "a break ignored":      (limits, "check_may_play", "visit.now < member.break_until", "False", "during a break"),
}  # fmt: skip


@pytest.mark.parametrize("seed", [1, 2])
async def test_nothing_is_lost_or_minted(tmp_path, seed):
    seen = await simulate(tmp_path / "blackjack.db", seed, 4000)
    for happening in (
        "failed commits",
        "repeats",
        "stale buttons",
        "lost replies",
        "deadlines",
        "slices",
        "deal_now",
        "play",
    ):
        assert seen[happening] > 5, seen


async def test_a_seed_repeats_its_run(tmp_path):
    assert await simulate(tmp_path / "one.db", 3, 500) == await simulate(tmp_path / "two.db", 3, 500)


@pytest.mark.parametrize(("module", "name", "right", "wrong", "symptom"), BUGS.values(), ids=list(BUGS))
async def test_a_bug_is_caught_and_its_seed_named(tmp_path, monkeypatch, module, name, right, wrong, symptom):
    function = getattr(module, name)
    source, broken = textwrap.dedent(inspect.getsource(function)), {}
    assert right in source
    exec(source.replace(right, wrong), vars(module), broken)
    monkeypatch.setattr(function, "__code__", broken[name].__code__)
    with pytest.raises(AssertionError, match=f"Seed 1 fails .*({symptom})"):
        await simulate(tmp_path / "blackjack.db", 1, 4000)
