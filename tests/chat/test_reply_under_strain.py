"""These tests cover how a command is answered after a crash, a delay, a repeat or a flood."""

import time

import pytest

from bot import picture
from bot.casino.economy import wallets
from bot.chat import reply, response
from bot.chat.pages.page import Page
from tests.harness import eventually, sql


async def test_a_repeated_interaction_acts_once(ann, stack):
    stack("2S TH 3D 6C 4S 5S")
    await ann.slash("bet", amount="100")
    hit = await ann.slash("hit", wait=False)
    await hit.redeliver()
    await hit.answer()
    await hit.redeliver()
    assert "`4♠` · 9" in (await ann.slash("hand")).text


async def test_a_crash_undoes_the_command_and_gives_an_id_that_finds_its_traceback(ann, monkeypatch, errors):
    monkeypatch.setattr("bot.casino.play.dealing.deal", lambda *_: 1 / 0)
    answer = await ann.slash("bet", amount="100")
    logged = errors.pop()
    assert answer.private
    assert answer.text.split("`")[1] in logged
    assert "ZeroDivisionError" in logged
    assert "no wallet yet" in (await ann.slash("chips")).text


async def test_a_slow_answer_is_deferred_and_keeps_its_audience(ann, bob, stack, locked, monkeypatch):
    stack("2S TH 3D 6C 4S")
    hand = await ann.slash("bet", amount="100")
    monkeypatch.setattr(response, "DEFER_SECONDS", 0.01)
    with locked():
        click = await ann.click(hand, "Hit", wait=False)
        refused = await bob.slash("hit", wait=False)
        dealt = await bob.slash("bet", amount="10", wait=False)
        assert [await each.acknowledged() for each in (click, refused, dealt)] == [6, 5, 5]
    assert "`4♠` · 9" in (await click.answer()).text
    assert (await refused.answer()).private
    await eventually(lambda: len(dealt.messages) == 2)
    assert not dealt.messages[1].private
    assert "Your move" in dealt.messages[1].text


async def test_a_flood_is_turned_away_and_others_are_served(ann, bob, locked):
    with locked():
        flood = [await ann.slash("daily", wait=False) for _ in range(response.EACH_MEMBER + 3)]
        for extra in flood[response.EACH_MEMBER :]:
            assert "still being answered" in (await extra.answer()).text
        other = await bob.slash("daily", wait=False)
    assert "1,200" in (await other.answer()).text


async def test_past_capacity_a_command_is_politely_refused(ann, bob, locked, monkeypatch):
    monkeypatch.setattr(response, "EVERYONE", 1)
    with locked():
        await ann.slash("daily", wait=False)
        assert "very busy" in (await bob.slash("bet", amount="5")).text


async def test_nothing_is_kept_in_memory_for_a_message(bot, ann, stack):
    stack("2S TH 3D 6C 4S")
    await ann.click(await ann.slash("bet", amount="1"), "Hit")
    await ann.click(await ann.slash("fair"), "Set my seed")
    store = bot._connection._view_store
    assert not any([store._views, store._modals, store._synced_message_views])


async def test_a_command_that_only_reads_waits_for_no_lock_and_leaves_no_claim(ann, boss, locked, casino):
    await ann.slash("bet", amount="1")
    claims = sql(casino.path, "SELECT * FROM claims")
    with locked():
        for command in ("chips", "hand", "history", "leaderboard", "rules", "moderate log", "casino economy"):
            assert "error" not in (await boss.slash(command)).text
    assert sql(casino.path, "SELECT * FROM claims") == claims


async def test_a_handler_may_ask_twice_and_a_repeat_still_acts_once(ann, stack, monkeypatch):
    async def twice(answer, use_case, *args):
        await ask(answer, wallets.claim_daily)
        return await ask(answer, use_case, *args)

    ask = reply.Reply.ask
    stack("2S TH 3D 6C")
    monkeypatch.setattr(reply.Reply, "ask", twice)
    bet = await ann.slash("bet", amount="100", wait=False)
    await bet.redeliver()
    assert "Balance **1,100**" in (await bet.answer()).text
    assert len(bet.messages) == 1


@pytest.mark.parametrize("slow", ["drawing", "upload"])
async def test_a_slow_picture_is_deferred_in_time(discord, ann, stack, monkeypatch, slow):
    stack("2S TH 3D 6C 4S")
    monkeypatch.setattr(response, "DEFER_SECONDS", 0.1)
    monkeypatch.setattr(response, "UPLOAD_SECONDS", 0.1)
    discord.deadline = 0.6
    if slow == "drawing":
        draw = picture.draw_solo
        monkeypatch.setattr(Page, "is_quick_to_draw", property(lambda _: False, lambda *_: None))
        monkeypatch.setattr(picture, "draw_solo", lambda *args: time.sleep(0.7) or draw(*args))

    async def answered(asking, count):
        discord.delay_next(0.7, route="callback", times=slow == "upload")
        asked = await asking()
        await eventually(lambda: len(asked.messages) == count and asked.messages[-1].files)
        return asked.messages[-1]

    hand = await answered(lambda: ann.slash("bet", amount="100", wait=False), 2)
    assert not hand.private
    assert "`4♠` · 9" in (await answered(lambda: ann.click(hand, "Hit", wait=False), 1)).text


async def test_a_deferral_that_another_process_got_in_first_is_still_filled(discord, ann, locked, monkeypatch):
    monkeypatch.setattr(response, "DEFER_SECONDS", 0.01)
    with locked():
        asked = await ann.slash("daily", wait=False)
        asked.call_back(5, {"flags": 64}, {})
        asked.excuse_second_response()
        await eventually(lambda: discord.refusals)
    await eventually(lambda: "200 chips" in asked.messages[-1].text)
