"""/privacy leads with what a member can do, and keeps its fine print within reach."""


async def test_the_page_leads_with_its_two_buttons(ann):
    page = await ann.slash("privacy")
    assert page.labels[:2] == ["Download my data", "Delete my data"]
    assert len(page.text) < 100


async def test_a_button_says_what_is_stored(ann):
    assert "cannot read messages" in (await ann.click(await ann.slash("privacy"), "What is stored")).text


async def test_reading_what_is_kept_leaves_the_deletion_to_be_confirmed(ann):
    prompt = await ann.click(await ann.slash("privacy"), "Delete my data")
    assert "backups" in (await ann.click(prompt, "What outlasts")).text
    assert "is deleted" in (await ann.click(prompt, "Delete for good")).text
