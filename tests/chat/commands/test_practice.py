"""These tests use /practice as a member would."""


async def test_practice_begins_with_my_mistake_in_play_and_counts_one_answer(ann, configure, stack):
    await configure(rules="vegas")
    stack("6S 9H 5D 6C")
    await ann.click(await ann.slash("bet", amount="10"), "Stay")
    page = await ann.slash("practice")
    asked = page.snapshot()
    assert "(11) against `6" in page.text
    assert "The best move is to double" in (await ann.click(page, "Hit")).text
    assert "Only your first answer" in (await ann.click(asked, "Double")).text
    assert "Missed: 1." in (await ann.click(page, "My chart")).files[0].description
    await configure(rules="classic")
    assert "rules have changed" in (await ann.click(asked, "Double")).content
