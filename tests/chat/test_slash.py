"""Whatever a member types into a command gets an answer, and notifies nobody."""

import random

import pytest

from tests.double import Modal
from tests.harness import eventually, sql

EXTREMES = [
    "1e25",
    "9e99",
    "9" * 19,
    "9" * 40,
    "9" * 39 + "%",
    "9" * 39 + "b",
    "9" * 5000,
    "999999 years",
    "1" + "0" * 12,
]


def numbers(seed):
    """Return the extremes, and a few more numbers of any size and unit."""
    rng = random.Random(seed)
    units = ["", "k", "b", "%", "e12", "e60", " y", " weeks", ".5m"]
    return EXTREMES + [f"{rng.randrange(10 ** rng.randrange(1, 36))}{rng.choice(units)}" for _ in range(4)]


def typed_options(command, path=""):
    """Yield the name of each command, with its options."""
    name, options = f"{path} {command['name']}".strip(), command.get("options") or []
    if subcommands := [each for each in options if each["type"] == 1]:
        for each in subcommands:
            yield from typed_options(each, name)
    else:
        yield name, options


async def assert_answered(asking):
    answer = await asking
    assert "went wrong" not in answer.text
    return answer


async def test_no_number_in_any_option_is_a_crash(discord, boss, ann):
    tried = set()
    for command in discord.commands[None].values():
        for name, options in typed_options(command):
            needed = {each["name"]: {3: "5", 6: ann}.get(each["type"]) for each in options if each.get("required")}
            for option in options:
                is_free_text = option["type"] == 3 and not (option.get("choices") or option.get("max_length"))
                for text in numbers(name) if is_free_text and None not in needed.values() else ():
                    await assert_answered(boss.slash(name, **needed | {option["name"]: text}))
                    tried.add(f"{name} {option['name']}")
    assert {"bet amount", "table bet", "give amount", "duel stake", "break duration", "casino drop end"} <= tried


async def test_no_number_in_any_setting_is_a_crash(discord, boss):
    (settings,) = (each for each in discord.commands[None]["casino"]["options"] if each["name"] == "settings")
    for name in (choice["value"] for choice in settings["options"][0]["choices"]):
        for text in EXTREMES[::2]:
            value = f"decks={text}" if name == "rules" else text
            await assert_answered(boss.slash("casino settings", name=name, value=value))


@pytest.mark.parametrize("text", ["1e25", "9" * 19])
async def test_a_huge_bet_in_a_form_is_refused(ann, text):
    home = await ann.slash("blackjack")
    form = await ann.click(home, next(each for each in home.buttons if each.custom_id.startswith("ask-amount")))
    assert isinstance(form, Modal)
    await ann.submit(form, text)
    await eventually(lambda: "over the ceiling" in home.channel.messages[-1].text)


async def test_a_huge_bet_that_is_being_typed_gets_suggestions(ann):
    assert isinstance(await ann.autocomplete("bet", focused="amount", amount="1e25"), list)


async def test_the_client_lets_no_message_notify_anybody(bot, guild, ann):
    """The bot escapes members' text too, so only a message of the test's own shows this last defence."""
    await bot.get_partial_messageable(guild.channel.id).send(f"@everyone {ann.mention} {guild.bot_role.mention}")
    assert guild.channel.messages[-1].pings == set()


async def test_a_barred_member_cannot_give_chips(boss, ann, bob, casino):
    await ann.slash("give", member=bob, amount="5")
    await boss.slash("moderate bar", member=ann)
    assert "You are barred" in (await ann.slash("give", member=bob, amount="7")).text
    assert sql(casino.path, "SELECT amount FROM transfers WHERE source = ?", ann.id) == [(5,)]
