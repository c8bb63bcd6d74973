"""The daily bonus and gifts, as members meet them in Discord."""

from tests.harness import seconds, sql


async def test_a_broke_player_is_told_of_the_bonus(ann, stack, configure):
    await configure(rules="reshuffle_at=always")
    stack("TS TH 6D 9C")
    hand = await ann.click(await ann.slash("bet", amount="all"), "Stay")
    assert "daily bonus is ready" in hand.text
    for command, options in (("bet", {"amount": "1"}), ("chips", {})):
        assert (await ann.slash(command, **options)).labels[0] == "Daily bonus · 200"
    assert "**200 chips**" in (await ann.slash("daily")).text
    await ann.click(await ann.slash("bet", amount="all"), "Stay")
    assert "Your next bonus is due <t:" in (await ann.slash("bet", amount="1")).text
    again = await ann.slash("daily")
    assert again.private
    assert f"<t:{seconds('2026-03-05T00:00+00:00')}:R>" in again.text


async def test_gifts_go_to_people_and_looking_opens_no_wallet(ann, bob, guild, casino):
    assert "no wallet" in (await ann.slash("chips", member=bob)).text
    assert "Bots" in (await ann.slash("give", member=guild.member("Robot", bot=True), amount="5")).text
    assert not sql(casino.path, "SELECT * FROM accounts WHERE id > 0")
    assert "**Ann** gave **Bob** 250 chips, and has 750" in (await ann.slash("give", member=bob, amount="25%")).text
