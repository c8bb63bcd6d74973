"""The leaderboard's menus, and the names on it."""

from tests.double import members, wire


async def test_the_menus_keep_each_others_choice(ann):
    board = await ann.slash("leaderboard")
    await ann.select(board, "win_rate")
    assert board.text.startswith("Win rate · All time")
    await ann.select(board, "last_week")
    assert board.text.startswith("Win rate · Last week")
    await ann.select(board, "skill")
    assert board.text.startswith("Skill · Last week")


async def test_choosing_chips_leaves_a_week(ann):
    board = await ann.slash("leaderboard", by="profit", period="week")
    assert (await ann.select(board, "chips")).text.startswith("Chips · All time")


async def test_another_members_choice_gives_them_a_private_copy(ann, bob):
    board = await ann.slash("leaderboard")
    assert (await bob.select(board, "skill")).private
    assert board.text.startswith("Chips")


async def test_a_right_to_left_name_is_isolated_on_every_page(bot, guild):
    dana = guild.member("דנה")
    for command in ("daily", "chips", "leaderboard"):
        text = (await dana.slash(command)).text
        assert text.count("\u2068דנה\u2069") == text.count("דנה") > 0


async def test_a_right_to_left_name_is_isolated_in_a_pictures_description(bot, guild):
    table = await guild.member("דנה").slash("table", bet="10")
    assert "\u2068דנה\u2069" in table.files[0].description


async def test_a_blank_display_name_gives_way_to_the_username(ann, monkeypatch):
    monkeypatch.setattr(members, "user_payload", lambda *user: wire.user_payload(*user) | {"global_name": "\u3164"})
    await ann.slash("daily")
    assert "` 1` Ann" in (await ann.slash("leaderboard")).text


async def test_a_board_names_three_of_a_seasons_tied_winners_and_counts_the_rest(boss, guild):
    for name in ("Cat", "Dan", "Eve", "Fay", "Gus"):
        await guild.member(name).slash("daily")
    question = await boss.slash("casino season")
    await boss.click(question, question.buttons[0])
    winners = (await boss.slash("leaderboard")).text.partition("Winners of season 1")[2]
    assert (winners.count("1,200"), "and 2 more" in winners) == (3, True)
