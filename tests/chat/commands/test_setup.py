"""The steps of /casino setup."""

from tests.double import Permission
from tests.double.guilds import CATEGORY, STAGE
from tests.harness import seconds

LASTING = "vegas,reshuffle_at=always"


async def step(boss, number, channel=None):
    page = await boss.slash("casino setup", channel=channel)
    for _ in range(number - 1):
        await boss.click(page, "Next")
    return page


async def test_a_new_admin_goes_from_the_first_step_to_a_working_server(boss, ann, guild):
    games, news = map(guild.add_channel, ("games", "news"))
    page = await boss.slash("casino setup")
    await boss.click(await boss.select(page, LASTING), "Apply")
    await boss.pick_channels(page, 0, games)
    await boss.pick_channels(page, 1, news)
    await boss.click(page, "Next")
    await boss.select(await boss.click(page, "Next"), "Asia/Tokyo")
    assert f"<t:{seconds('2026-03-05T00:00+09:00')}:R>" in page.text
    await boss.click(await boss.click(page, "Next"), "Next")
    assert (page.private, "The casino is ready" in page.text) == (True, True)
    settings = (await boss.slash("casino settings")).text
    assert f"`channels` **<#{games.id}>**" in settings
    assert f"`announcements` **<#{news.id}>**" in settings
    assert "6 decks, shuffled every round" in (await ann.slash("rules")).text


async def test_the_first_step_says_that_the_default_rules_pay_the_player(boss):
    page = await step(boss, 1)
    for told in ("No double or split", "favour the player", LASTING):
        assert told in page.text
    assert "simple" not in [option.value for option in page.options]


async def test_going_back_from_a_preview_changes_no_rules(boss):
    page = await boss.select(await step(boss, 1), LASTING)
    assert "favour the house" in page.text
    assert "**classic**" in (await boss.click(page, "Back")).text


async def test_a_double_click_is_logged_once(boss):
    preview = (await boss.select(await step(boss, 1), LASTING)).snapshot()
    for _ in range(2):
        await boss.click(preview, "Apply")
    assert (await boss.slash("moderate log")).text.count(" changed ") == 1


async def test_the_steady_economy_sets_the_rules_and_scales_the_bonus(boss, configure):
    await configure(starting_chips="100k")
    preview = await boss.click(await step(boss, 1), "Steady economy…")
    assert "`daily_bonus` **2,000**" in preview.text
    await boss.click(preview, "Apply")
    settings = (await boss.slash("casino settings")).text
    assert (f"**{LASTING}**" in settings.replace("\\", ""), "`daily_bonus` **2,000**" in settings) == (True, True)


async def test_picking_channels_replaces_the_list(boss, guild):
    category, stage = guild.add_channel("Games", CATEGORY), guild.add_channel("stage", STAGE)
    page = await boss.pick_channels(await step(boss, 2), 0, guild.channel)
    assert f"**<#{category.id}> <#{stage.id}>**" in (await boss.pick_channels(page, 0, category, stage)).text


async def test_the_channels_can_be_cleared(boss, guild, configure):
    await configure(channels=guild.channel.id, announcements=guild.channel.id)
    page = await boss.click(await boss.click(await step(boss, 2), "Every channel"), "No announcements")
    assert all(value in page.text for value in ("**all**", "**off**"))


async def test_a_time_zone_that_the_menu_lacks_is_searched_for(boss):
    page = await step(boss, 4)
    assert "not a time zone" in (await boss.submit(await boss.click(page, "Search"), "Atlantis")).text
    await boss.click(await boss.submit(await boss.click(page, "Search"), "UTC+5:45"), "Apply")
    assert "step 4 of 5\nTime zone\n**UTC+05:45**" in page.text


async def test_the_last_page_names_what_the_bot_lacks_here(boss, guild):
    guild.channel.permissions &= ~(Permission.ATTACH_FILES | Permission.SEND_MESSAGES_IN_THREADS)
    here = (await step(boss, 6)).text
    assert ("Attach Files" in here, "Send Messages" in here) == (True, False)
    assert "Send Messages in Threads" in (await step(boss, 6, guild.add_thread(guild.channel))).text


async def test_the_last_page_checks_the_channels_for_play_and_not_the_staffs(boss, guild, configure):
    category = guild.add_channel("Games", CATEGORY)
    games = guild.add_channel("games", category=category)
    await configure(channels=category.id)
    guild.channel.permissions &= ~Permission.ATTACH_FILES
    games.permissions &= ~Permission.EMBED_LINKS
    text = (await step(boss, 6)).text
    assert (f"<#{games.id}>: **Embed Links**" in text, "Attach Files" in text) == (True, False)


async def test_a_channel_where_the_bot_cannot_post_is_refused_for_announcements(boss, guild):
    guild.channel.permissions &= ~Permission.EMBED_LINKS
    assert "cannot post" in (await boss.pick_channels(await step(boss, 2), 1, guild.channel)).text
