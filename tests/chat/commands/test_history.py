"""History says what happened in each round."""

import pytest


@pytest.mark.parametrize(
    ("cards", "moves", "summary"),
    [
        ("TS TH 9D 6C", ["surrender"], "−5 · surrendered 19"),
        ("5S TH 6D 8C 9S", ["double"], "+20 · doubled, 20 against 18"),
        ("9S TH 9D 8C TS TD", ["split", "stay", "stay"], "+20 · split into 2 hands"),
        ("TS TH 6D 8C 9S", ["hit"], "−10 · bust 25"),
        ("AS 9H KD 9C", [], "+15 · blackjack"),
        ("TS AH 9D AC 8S", ["insurance", "stay"], "−15 · insured, 19 against soft 20"),
    ],
)
async def test_a_round_is_summed_up_by_its_result_and_its_moves(ann, configure, stack, cards, moves, summary):
    await configure(rules="vegas")
    stack(cards)
    await ann.slash("bet", amount="10")
    for move in moves:
        await ann.slash(move)
    page = await ann.slash("history")
    assert [option.label for option in page.options] == [summary]
    assert f"\n{summary} · <t:" in page.text


async def test_a_replay_shows_no_round_number(ann, stack):
    stack("TS 9H TD 9C")
    await ann.slash("bet", amount="10")
    await ann.slash("stay")
    page = await ann.slash("history")
    assert "Round" not in (await ann.select(page, page.options[0].value)).text
