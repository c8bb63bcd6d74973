"""These tests cover solo hands, with no front end."""

import pytest

from bot.casino.play import hands
from bot.casino.refusals import Refusal
from engine import Move
from tests.harness import ANN, GUILD

WIN = "TS 9H TD 9C"


async def test_new_rules_start_a_new_shoe(floor, stack):
    stack(WIN)
    await floor.do(ANN, hands.bet, "100")
    await floor.do(ANN, hands.play, Move.STAY)
    await floor.set(rules="vegas")
    round_view = (await floor.do(ANN, hands.bet, "1")).round_view
    assert (round_view.is_new_shoe, round_view.view.rules.decks) == (True, 6)


async def test_servers_share_nothing(floor, stack):
    stack(WIN)
    turn = (await floor.do(ANN, hands.bet, "100")).round_view.turn
    with pytest.raises(Refusal, match="no longer stored"):
        await floor.do(ANN, hands.play, Move.STAY, turn, guild_id=GUILD + 1)
    assert (await floor.do(ANN, hands.bet, "all", guild_id=GUILD + 1)).round_view.players[0].bet == 1000
