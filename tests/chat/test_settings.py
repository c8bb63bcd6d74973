"""Settings as people type them."""

import pytest

from tests.harness import seconds


@pytest.mark.parametrize(
    ("typed", "offset"),
    [("UTC-5", "-05:00"), ("GMT+9", "+09:00"), ("utc +5:30", "+05:30"), ("−3", "-03:00"), ("Etc/GMT+9", "-09:00")],
)
async def test_an_offset_means_what_it_says(ann, boss, configure, typed, offset):
    first, *others = await boss.autocomplete("casino settings", focused="value", name="time_zone", value=typed)
    assert (first.value, others) == (typed, [])
    await configure(time_zone=typed)
    assert f"<t:{seconds(f'2026-03-05T00:00{offset}')}:R>" in (await ann.slash("daily")).text


async def test_channels_add_up_and_can_be_taken_off(boss, guild):
    here, there = f"<#{guild.channel.id}>", f"<#{guild.add_channel('casino').id}>"
    for value, shown in (
        ("this channel", here),
        ("#casino", f"{here} {there}"),
        (here, f"{here} {there}"),
        ("remove this channel", there),
        (f"only {here}", here),
        (f"remove {here}", None),
        ("all", "all"),
    ):
        answer = (await boss.slash("casino settings", name="channels", value=value)).text
        assert (f"`channels` **{shown}**" if shown else "no channel on the list") in answer


async def test_a_preset_is_suggested_with_a_few_words_and_taken_by_them(boss):
    lasting, choice = await boss.autocomplete("casino settings", focused="value", name="rules", value="veg")
    assert lasting.value == "vegas,reshuffle_at=always"
    assert (choice.value, "surrender" in choice.label) == ("vegas", True)
    assert "Rules: vegas" in (await boss.slash("casino settings", name="rules", value=choice.label)).text


async def test_the_largest_bet_can_be_off(ann, boss, configure):
    await configure(starting_chips="5b", max_bet="off")
    assert "`max_bet` **off**" in (await boss.slash("casino settings")).text
    assert "no upper limit" in (await ann.slash("rules")).text
    assert "Bet **5,000,000,000**" in (await ann.slash("bet", amount="all")).text
