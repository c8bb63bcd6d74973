"""Whose language each message is in."""

import pytest

from bot.text.language import LANGUAGES, language
from tests.harness import DAY, eventually, sql


def spoken(message, english, **arguments):
    """The languages in which the message says this."""
    shown = f"{message.text} {' '.join(message.labels)}"
    return [code for code in LANGUAGES if language(code).catalogue.gettext(english).format(**arguments) in shown]


def button(message, name):
    return next(each for each in message.buttons if each.custom_id.startswith(name))


HELP = "Chips are for play, and buy nothing outside Discord."
BOARD = "Everyone with a wallet"
LOBBY = "Other bet"


@pytest.fixture
def members(ann, bob):
    ann.locale, bob.locale = "de", "fr"


@pytest.mark.parametrize(
    ("locale", "code"),
    [("pt-BR", "pt-BR"), ("es-ES", "es"), ("es-419", "es"), ("ru", "ru"), ("en-GB", "en"), ("ja", "en"), ("xx", "en")],
)
async def test_a_private_message_is_in_its_members_language(ann, locale, code):
    ann.locale = locale
    assert spoken(await ann.slash("help"), HELP) == [code]


async def test_a_solo_hand_is_its_players_and_a_refusal_the_pressers(members, ann, bob, configure, stack):
    await configure(language="ru")
    stack("2S TH 3D 6C")
    hand = await ann.slash("bet", amount="1.000")
    assert not hand.private
    assert spoken(hand, "Your move") == ["de"]
    assert "1.000" in hand.text
    assert "Pik" in hand.files[0].description
    refusal = await bob.click(hand, button(hand, "move"))
    assert spoken(refusal, "That is not your hand. Start your own with /blackjack.") == ["fr"]


@pytest.mark.parametrize(
    ("community", "setting", "code"),
    [
        (None, "auto", "de"),
        ("es-ES", "auto", "es"),
        ("en-US", "auto", "en"),
        ("ja", "auto", "en"),
        ("es-ES", "ru", "ru"),
    ],
)
async def test_a_shared_message_follows_the_setting_then_the_server_then_its_opener(
    members, ann, bob, guild, configure, community, setting, code
):
    if community:
        await guild.become_community(community)
    await configure(language=setting)
    assert spoken(await ann.slash("leaderboard"), BOARD) == [code]
    table = await ann.slash("table", bet="10")
    assert spoken(table, LOBBY) == [code]
    await bob.click(table, button(table, "join"))
    await eventually(lambda: "Bob" in table.text)
    assert spoken(table, LOBBY) == [code]
    duel = await guild.member("Cat").slash("duel", member=bob)
    assert spoken(duel, "It is for honour: no chips change hands.") == ["en" if code == "de" else code]


async def test_a_table_keeps_its_language_through_a_restart_and_a_deadline(running, guild, clock, stack):
    stack("2S TH 3D 6C")
    ann = guild.member("Ann")
    ann.locale = "pt-BR"

    def is_dealt_a_second_later():
        clock.now += 1
        return table.buttons[0].custom_id.startswith("move")

    async with running():
        table = await ann.slash("table", bet="10")
    async with running():
        await eventually(is_dealt_a_second_later)
    assert spoken(table, "Everyone plays at once") == ["pt-BR"]


async def test_a_forced_language_holds_for_everything_even_before_the_casino_is_asked(members, ann, bob, boss):
    await boss.slash("casino settings", name="language", value="Spanish")
    await boss.slash("casino settings", name="force_language", value="on")
    assert spoken(await ann.slash("help"), HELP) == ["es"]
    home = await bob.slash("blackjack")
    form = await bob.click(home, language("es").catalogue.gettext("Other…"))
    assert form.title == language("es").catalogue.gettext("Bet any amount")
    for typed in ("1.000", "todo", "tout"):  # What the bot prints, and the member's own words.
        assert (await bob.autocomplete("bet", focused="amount", amount=typed))[0].value == "1000"


async def test_only_a_chosen_language_can_be_forced(boss):
    assert "Set language first" in (await boss.slash("casino settings", name="force_language", value="on")).text
    assert "does not speak 'Klingon'" in (await boss.slash("casino settings", name="language", value="Klingon")).text


async def test_setup_chooses_the_language(boss, ann):
    page = await boss.slash("casino setup")
    for _ in range(4):
        await boss.click(page, "Next")
    await boss.select(page, "de")
    assert spoken(await ann.slash("help"), HELP) == ["en"]
    await boss.click(page, "Use it for everything")
    assert "Deutsch" in page.text
    assert spoken(await ann.slash("help"), HELP) == ["de"]


async def test_an_admins_numbers_are_read_and_shown_in_their_way_and_stored_in_one(boss, ann, casino):
    boss.locale = "de"
    assert "**25.000**" in (await boss.slash("casino settings", name="max_bet", value="25.000")).text
    assert sql(casino.path, "SELECT changed_settings FROM casinos") == [('{"max_bet": "25,000"}',)]
    await boss.slash("casino grant", member=ann, amount="1.500")
    assert "2,500 chips" in (await ann.slash("chips")).text
    assert "ambiguous" in (await ann.slash("bet", amount="1.000")).text
    await boss.slash("casino take", member=ann, amount="alles")
    assert "**0 chips**" in (await ann.slash("chips")).text


@pytest.mark.parametrize(("community", "code"), [(None, "ru"), ("fr", "fr")])
async def test_a_post_follows_the_server_or_else_whoever_began_it(boss, ann, guild, clock, community, code):
    if community:
        await guild.become_community(community)
    boss.locale = "ru"
    plan = await boss.slash("casino tournament", end="1 день")
    await boss.click(plan, plan.buttons[0])
    page = await ann.slash("tournament")
    await ann.click(page, "Enter")
    clock.now += DAY + 1

    def languages_of_the_result():  # It is a new post, or an edit of the opening one.
        return [
            found
            for each in guild.channel.messages
            if not each.private
            for found in spoken(each, "The tournament is over")
        ]

    await eventually(languages_of_the_result)
    assert languages_of_the_result() == [code]


async def test_commands_keep_their_names_and_are_described_in_each_language(discord, bot):
    held = discord.commands[None]
    locales = {"pt-BR", "es-ES", "es-419", "fr", "de", "ru"}
    by, _period = held["leaderboard"]["options"]
    assert set(held["bet"]["description_localizations"]) == set(by["description_localizations"]) == locales
    assert by["choices"][0]["name_localizations"]["ru"] == "Фишки"
    assert not any(command.get("name_localizations") for command in held.values())


async def test_a_translation_that_discord_lacks_is_sent_again_and_else_nothing(discord, running):
    for syncs in (1, 1, 2):
        if syncs == 2:
            del discord.commands[None]["bet"]["options"][0]["description_localizations"]["de"]
        async with running():
            assert discord.syncs == syncs
