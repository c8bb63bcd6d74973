"""How members hear of their achievements."""


async def test_an_achievement_is_told_once_and_kept_in_stats(ann, stack, configure):
    stack("AS 9H JC 9C")
    await configure(rules="vegas,reshuffle_at=always")
    told = [await ann.slash("bet", amount="10") for _ in range(2)]
    assert ["The Original" in message.text for message in told] == [True, False]
    assert "The Original" in (await ann.slash("stats")).text
