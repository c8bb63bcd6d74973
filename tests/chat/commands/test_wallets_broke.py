"""What a member without chips is offered."""


async def test_a_broke_member_is_offered_the_questions(ann, boss):
    await boss.slash("casino set", member=ann, amount="0", reason="A test")
    assert "Practice" in (await ann.click(await ann.slash("chips"), "Free practice")).text


async def test_a_broke_member_is_offered_no_command_that_is_off(ann, boss, configure):
    await configure(disabled_commands="practice")
    await boss.slash("casino set", member=ann, amount="0", reason="A test")
    labels = (await ann.slash("chips")).labels
    assert ("Daily challenge" in labels, "Free practice" in labels) == (True, False)
