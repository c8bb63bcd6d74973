"""/casino import."""

import random

from bot.chat.commands import imports
from tests.double.attachments import Upload
from tests.harness import sql

WALLETS = "SELECT id, balance FROM accounts WHERE id > 0 ORDER BY balance"


def upload(*rows):
    return Upload("bank.csv", "\n".join(",".join(map(str, row)) for row in rows).encode())


async def test_an_import_waits_for_its_admin_through_a_restart_and_acts_once(running, guild, casino):
    boss, other, ann = guild.member("Boss", admin=True), guild.member("Other", admin=True), guild.member("Ann")
    many = [(ann.id + 1000 + number, "", 1) for number in range(2100)]
    file = upload(("user_id", "name", "cash"), (ann.id, "**Ann**", 70), *many)
    async with running():
        offer = await boss.slash("casino import", file=file)
        assert offer.private
        assert all(part in offer.text for part in ("Member: 'user", "Chips: 'cash'", "2,101", "+2,170"))
        assert sql(casino.path, WALLETS) == []
    async with running():
        assert "not yours" in (await other.click(offer, "Import", force=True)).text
        clicks = [await boss.click(offer, "Import", wait=False) for _ in range(2)]
        answers = " ".join([(await click.answer()).text for click in clicks])
        assert answers.count("Set 2,101 balances") == 1
        assert sql(casino.path, WALLETS)[-1] == (ann.id, 70)
        assert sql(casino.path, f"SELECT name FROM members WHERE id = {ann.id}") == [("**Ann**",)]
        assert "imported 2,101" in (log := await boss.slash("moderate log")).text
        assert "host" not in log.text
        assert "Nothing to import" in (await boss.slash("casino import", file=file)).text


async def test_what_stands_in_the_way_is_said(boss, ann, discord, casino, monkeypatch):
    file = upload(("id", "gems", "bank"), *((ann.id + number, -number, 0) for number in range(1, 9)))
    assert "'id', 'gems', 'bank'" in (await boss.slash("casino import", file=file)).text
    bad = await boss.slash("casino import", file=file, chips_column="gems+bank")
    assert all(part in bad.text for part in ("8 rows are bad", "And 3 more", "`fix`"))
    assert bad.files[0].data.decode().count("is negative") == 8
    offer = await boss.slash("casino import", file=file, chips_column="gems+bank", fix=True)
    assert "Fixed 8" in offer.text
    await boss.click(offer, "Cancel")
    assert sql(casino.path, WALLETS) == []

    assert "Attach it again" in (await boss.slash("casino import", file=Upload("a", b"", is_expired=True))).text
    assert "workbook" in (await boss.slash("casino import", file=Upload("a.xlsx", b"PK\x03\x04"))).text
    monkeypatch.setattr(imports, "MOST_MEGABYTES", 0)
    downloads = discord.attachments.downloads
    assert "over 0 MB" in (await boss.slash("casino import", file=file)).text
    assert discord.attachments.downloads == downloads


async def test_a_member_who_deletes_their_data_meanwhile_is_not_imported(boss, ann, bob, casino):
    offer = await boss.slash("casino import", file=upload(("id", "name", "chips"), (ann.id, "A", 5), (bob.id, "B", 7)))
    asked = await ann.click(await ann.slash("privacy"), "Delete")
    await ann.click(asked, asked.buttons[0])
    await boss.click(offer, "Import")
    assert sql(casino.path, WALLETS) == [(bob.id, 7)]


async def test_our_own_export_brings_the_staked_chips_too(boss, ann, casino):
    offer = await boss.slash("casino import", file=upload(("user_id", "chips", "staked"), (ann.id, 30, 40)))
    await boss.click(offer, "Import")
    assert sql(casino.path, WALLETS) == [(ann.id, 70)]


async def test_a_quote_that_swallows_rows_is_refused(boss, ann, bob):
    file = upload(("id", "name", "chips"), (ann.id, '"A', 5), (bob.id, 'B"', 7))
    assert "on line 2 swallows the rows" in (await boss.slash("casino import", file=file)).text


async def test_one_rounded_id_among_hundreds_is_found_by_asking_discord(boss, discord):
    rng = random.Random(1)
    ids = [rng.randrange(10**17, 10**18) for _ in range(400)]
    rounded = 512_345_678_901_234_000
    file = upload(("user_id", "cash"), *((user_id, 5) for user_id in (*ids, rounded)))
    assert "Import" in (await boss.slash("casino import", file=file)).labels
    assert 0 < discord.requests["user"] < 20
    discord.fail_next(503, route="user")
    assert "Discord did not answer" in (await boss.slash("casino import", file=file)).text
    discord.no_accounts.add(rounded)
    assert f"Ids such as {rounded} were rounded" in (await boss.slash("casino import", file=file)).text
