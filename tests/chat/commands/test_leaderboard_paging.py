"""Turning the pages of /leaderboard."""


async def test_the_leaderboard_pages_and_shows_my_rank(ann, boss, guild):
    for number in range(12):
        await boss.slash("casino set", member=guild.member(f"P_{number}_"), amount=f"{number + 2}k", reason="Test")
    await ann.slash("daily")
    board = await ann.slash("leaderboard")
    assert "` 1` P\\_11\\_ · **13,000**" in board.text
    assert "Ann: rank 13, with 1,200" in board.text
    assert (await boss.click(board, "Next")).private
    assert "`13` Ann" in (await ann.click(board, "Next")).text
    for by in ("profit", "win_rate", "skill"):
        assert "Nobody is here yet" in (await ann.slash("leaderboard", by=by, period="week")).text
