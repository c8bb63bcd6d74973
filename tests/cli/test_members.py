"""`blackjack bar`."""

import asyncio
import itertools
from pathlib import Path

import pytest

from bot.casino.context import Request
from bot.casino.play import hands
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.model import OWN_CASINO_ID
from tests.harness import ANN, GUILD

_REQUESTS = itertools.count(1)


def bet(casino_id):
    async def run():
        async with CasinoRunner(Path("blackjack.db"), Settings()) as casino:
            return (await casino.answer(hands.bet, Request(next(_REQUESTS), casino_id, ANN), "1")).result()

    return asyncio.run(run())


def test_a_bar_holds_until_it_is_lifted(blackjack):
    bet(GUILD)
    assert blackjack(f"bar {ANN}")[0] == 0
    with pytest.raises(Refusal, match="barred"):
        bet(OWN_CASINO_ID)
    assert blackjack(f"bar {ANN} --lift")[0] == 0
    assert bet(OWN_CASINO_ID)


def test_a_bar_does_not_reach_servers(blackjack):
    bet(GUILD)
    blackjack(f"bar {ANN}")
    assert bet(GUILD + 1)


@pytest.mark.parametrize(("member", "cause"), [(ANN, "no database"), ("Ann", "not a member's id")])
def test_a_slip_is_named_and_makes_no_database(blackjack, member, cause):
    status, _output, errors = blackjack(f"bar {member}")
    assert status == 1
    assert cause in errors
    assert not Path("blackjack.db").exists()


def test_the_wallets_outside_servers_can_be_exported(blackjack):
    bet(OWN_CASINO_ID)
    assert str(ANN) in blackjack("export --guild anywhere")[1]
