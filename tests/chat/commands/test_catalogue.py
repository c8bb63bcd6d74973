"""/help and the menu of /blackjack offer what a member can use, and nothing that is turned off runs."""

import re

import pytest

from bot.casino.settings import MENU_COMMANDS, OPTIONAL_COMMANDS
from tests.harness import sql


def named(page):
    return re.findall(r"\*\*/(\w+)\*\*", page.text)


def values(page):
    return [option.value for option in page.options]


async def named_in_topics(member):
    page = await member.slash("help")
    return {name for topic in values(page) for name in named(await member.select(page, topic))}


async def test_help_is_short(boss):
    assert len((await boss.slash("help")).text) < 800


@pytest.mark.parametrize(
    ("settings", "commands"),
    [({}, ["daily", "table"]), ({"daily_bonus": "off", "disabled_commands": "table"}, ["leaderboard", "chips"])],
)
async def test_help_leads_with_four_commands_that_are_on(ann, configure, settings, commands):
    await configure(**settings)
    assert named(await ann.slash("help")) == ["blackjack", "bet", *commands]


async def test_the_topics_name_every_command(boss, configure, discord):
    await configure(rules="vegas")
    assert await named_in_topics(boss) == set(discord.commands[None]) - {"help"}


async def test_the_topics_leave_out_what_a_member_cannot_use(ann, configure):
    await configure(hints="off", contests="off", gifts="off", disabled_commands="stats")
    shown = await named_in_topics(ann)
    assert {"hit", "stay", "table"} <= shown
    assert not shown & {"double", "split", "surrender", "insurance", "hint", "duel", "give", "stats", "casino"}


async def test_a_topic_leads_back_to_how_to_play(ann):
    page = await ann.select(await ann.slash("help"), "chips")
    assert "closer to 21" in (await ann.click(page, "How to play")).text


async def test_help_leads_to_the_bets(ann):
    assert "You have **1,000 chips**" in (await ann.click(await ann.slash("help"), "Play now")).text


async def test_the_setting_can_empty_the_menu(ann, configure):
    assert values(await ann.slash("blackjack")) == list(MENU_COMMANDS)
    await configure(disabled_commands="all")
    assert not (await ann.slash("blackjack")).options


async def test_a_list_of_commands_is_read_however_it_is_written(ann, configure):
    await configure(disabled_commands="/Table,stats  /privacy")
    assert set(MENU_COMMANDS) - set(values(await ann.slash("blackjack"))) == {"table", "stats", "privacy"}


@pytest.mark.parametrize("value", ["bet", "table, tabel", "off", ","])
async def test_a_list_with_anything_else_is_refused(boss, value):
    assert "not a list of commands" in (await boss.slash("casino settings", name="disabled_commands", value=value)).text


async def test_a_command_that_is_off_is_refused_when_typed(ann, bob, configure):
    await configure(disabled_commands="all")
    for name in OPTIONAL_COMMANDS:
        answer = await ann.slash(name, **{"member": bob} if name == "duel" else {})
        assert f"turned /{name} off" in answer.text


async def test_a_command_that_is_off_is_refused_from_an_older_menu(ann, configure, casino):
    home = await ann.slash("blackjack")
    await configure(disabled_commands="table")
    assert "turned /table off" in (await ann.select(home, "table")).text
    assert not sql(casino.path, "SELECT 1 FROM tables")


async def test_a_command_that_is_off_is_refused_from_its_older_page(ann, configure):
    board = await ann.slash("leaderboard")
    await configure(disabled_commands="leaderboard")
    assert "turned /leaderboard off" in (await ann.select(board, "profit")).text


async def test_no_server_can_take_a_break_or_privacy_from_its_members(ann, configure):
    await configure(disabled_commands="all")
    assert "Start my break" in (await ann.slash("break", duration="1 day")).labels
    assert "Delete my data" in (await ann.slash("privacy")).labels


async def test_an_admins_subcommand_of_the_same_name_stays_on(boss, configure):
    await configure(disabled_commands="tournament")
    assert (await boss.slash("casino tournament")).buttons
