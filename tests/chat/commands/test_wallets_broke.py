"""What a member without chips is offered."""


async def test_a_broke_member_is_offered_the_questions(ann, boss):
    await boss.slash("casino set", member=ann, amount="0", reason="A test")
    assert "Practice" in (await ann.click(await ann.slash("chips"), "Free practice")).text
