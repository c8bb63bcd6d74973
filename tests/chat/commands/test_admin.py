"""Admins change chips and start seasons, and the log and the economy show it."""


async def test_admins_actions_are_logged_and_show_in_the_economy(boss, ann, bob, guild):
    await boss.slash("casino grant", member=ann, amount="500", reason="**Prize** @everyone")
    await boss.slash("casino take", member=ann, amount="200", reason="Fine")
    await boss.slash("moderate bar", member=bob)
    assert "barred" in (await bob.slash("bet", amount="1")).text
    await boss.slash("moderate unbar", member=bob)
    economy = (await boss.click(await boss.slash("casino economy"), "Details")).text
    assert "1,300 chips in circulation" in economy
    assert "Admins: **+300**" in economy
    offer = await boss.slash("casino season", reason="Spring")
    assert "`1` Ann · 1,300" in offer.text
    season = await boss.click(offer, "Start it")
    assert "`1` Ann · 1,300" in season.text
    assert "Winners of season 1" in (await ann.slash("leaderboard")).text
    log = (await guild.member("Deputy", admin=True).slash("moderate log")).text
    assert "Boss barred Bob" in log
    assert "new season: Spring" in log
    assert "Boss granted 500 chips to Ann: \\*\\*Prize" in log
    assert log.index("new season") < log.index("lifted the bar") < log.index("took 200")


async def test_a_huge_grant_asks_first_and_its_undo_says_what_is_gone(boss, ann, bob):
    assert "21,000" in (await boss.slash("casino grant", member=bob, amount="20k")).text
    offer = await boss.slash("casino grant", member=ann, amount="1m")
    assert "would gain **1,000,000 chips**. The whole server has 21,000" in offer.text
    assert "no wallet" in (await ann.slash("chips")).text
    before = offer.snapshot()
    assert "1,001,000" in (await boss.click(offer, "Give them")).text
    assert "is used" in (await boss.click(before, "Give them")).text
    await boss.slash("casino take", member=ann, amount="1,400")
    page = await boss.slash("casino undo")
    assert page.options[1].label.startswith("Grant · 1,000,000 · Ann")
    await boss.select(page, page.options[1].value)
    assert "Takes back **999,600 chips**" in page.text
    await boss.click(page, "Undo it")
    assert "Not taken back: **400 chips**\nAnn · 400" in page.text
    assert "**0 chips**" in (await ann.slash("chips")).text
    assert "Boss undid a grant to Ann" in (await boss.slash("moderate log")).text
    assert len((await boss.slash("casino undo")).options) == 2
