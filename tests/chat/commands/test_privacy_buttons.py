"""The buttons of /break and /privacy."""

import io
import json
import zipfile


async def test_a_break_needs_its_askers_confirmation(ann, bob, stack):
    stack("TS 9H TD 9C")
    await ann.click(await ann.slash("break", duration="1 day"), "Cancel")
    hand = await ann.slash("bet", amount="100")
    offer = await ann.slash("break", duration="3 days")
    assert "not yours" in (await bob.click(offer, "Start", force=True)).text
    assert "has begun" in (await ann.click(offer, "Start")).text
    assert "You win 100" in (await ann.click(hand, "Stay")).text
    assert "on a break" in (await ann.click(hand, "Bet again")).text


async def test_my_data_is_downloaded_and_deleted(ann, stack, clock, monkeypatch):
    stack("TS 9H TD 9C")
    await ann.slash("bet", amount="100")
    privacy = await ann.slash("privacy")
    (file,) = (await ann.click(privacy, "Download")).files
    data = json.loads(file.data)
    assert (data["member"]["name"], data["chips"], len(data["ledger"])) == ("Ann", 900, 2)
    assert b"9H" not in file.data
    assert f"<t:{clock.now + 300}:R>" in (await ann.click(privacy, "Download")).text
    clock.now += 300
    monkeypatch.setattr("tests.double.limits.UPLOAD_BYTES", len(file.data) - 1)
    (packed,) = (await ann.click(privacy, "Download")).files
    assert zipfile.ZipFile(io.BytesIO(packed.data)).read(file.name) == file.data
    clock.now += 300
    monkeypatch.setattr("tests.double.limits.UPLOAD_BYTES", len(packed.data) - 1)
    assert "more than Discord lets" in (await ann.click(privacy, "Download")).text
    await ann.click(privacy, "Delete my data")
    assert "is deleted" in (await ann.click(privacy, "Delete for good")).text
    assert "start with **0 chips**" in (await ann.slash("chips")).text
