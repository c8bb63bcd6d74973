"""These tests read /casino economy."""

from tests.harness import DAY


async def verdict(boss):
    return (await boss.slash("casino economy")).text


async def test_a_server_with_no_wallets_is_steady(boss):
    assert "**steady**: 0 in" in await verdict(boss)


async def test_growth_names_the_setting_behind_most_of_it(boss, ann, bob, clock):
    await ann.slash("give", member=bob, amount="1")
    assert "**growing**: +2,000 in the last 7 days, and a lower `starting_chips`" in await verdict(boss)
    clock.now += 7 * DAY
    await ann.slash("daily")
    assert "**growing**: +200 in the last 7 days, and a lower `daily_bonus`" in await verdict(boss)


async def test_growth_by_grants_blames_no_setting(boss, ann):
    await boss.slash("casino grant", member=ann, amount="5k")
    assert "what admins gave out" in await verdict(boss)


async def test_an_economy_that_lost_over_a_hundredth_is_shrinking(boss, ann, clock):
    await ann.slash("daily")
    clock.now += 7 * DAY
    await boss.slash("casino take", member=ann, amount="11")
    assert "**steady**: −11" in await verdict(boss)
    await boss.slash("casino take", member=ann, amount="1")
    assert "**shrinking**: −12" in await verdict(boss)


async def test_a_new_season_is_no_trend(boss, ann, clock):
    await ann.slash("daily")
    clock.now += 7 * DAY
    await boss.click(await boss.slash("casino season"), "Start it")
    page = await boss.slash("casino economy")
    assert "**steady**" in page.text
    assert "The last 7 days\nNew seasons: **−200**\n" in (await boss.click(page, "Details")).text
