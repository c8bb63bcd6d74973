"""/casino undo, beside another server."""

import threading

import pytest

from bot.store import ledger
from tests.harness import eventually


@pytest.mark.parametrize("step", ["preview", "outcome"])
async def test_summing_up_an_undo_holds_up_no_other_server(discord, boss, ann, monkeypatch, step):
    neighbour, began, let_go, real = (
        discord.guild().member("Neighbour"),
        threading.Event(),
        threading.Event(),
        ledger.effects,
    )

    def slow_effects(tx, entry_id, book, *batch):
        if not batch:  # The job reads in batches.
            began.set()
            let_go.wait(2)
            began.clear()
        return real(tx, entry_id, book, *batch)

    await boss.slash("casino grant", member=ann, amount="5")
    page = await boss.slash("casino undo")
    if step == "outcome":
        await boss.select(page, page.options[0].value)
    monkeypatch.setattr(ledger, "effects", slow_effects)
    press = (
        boss.click(page, "Undo it", wait=False)
        if step == "outcome"
        else boss.select(page, page.options[0].value, wait=False)
    )
    asked = await press
    await eventually(began.is_set)
    assert "1,000 chips" in (await neighbour.slash("chips")).text
    assert began.is_set()
    let_go.set()
    assert "back **5 chips**" in (await asked.answer()).text
