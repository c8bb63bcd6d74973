"""Draws the README's pictures with the bot's own renderer: .venv/bin/python scripts/screenshots.py"""

from pathlib import Path

from bot.picture import draw_round
from bot.text.language import ENGLISH
from engine import Rules, Shoe, act, deal

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def main() -> None:
    hand = deal(Rules.parse("classic"), Shoe.stacked("AS QH KD JC"), [100])
    (IMAGES / "hand.png").write_bytes(draw_round(ENGLISH, hand.view()).data)

    shoe = Shoe.stacked("TS 8H AD 6C 9S 5H KC 7D QD 8C KH 5D 7H 9D 4S 6S 3C TH KS 8D 2C")
    table = deal(Rules.parse("vegas"), shoe, [100, 50, 250, 25, 100, 500, 10])
    for seat, move in ((0, "stay"), (1, "split"), (3, "double"), (4, "hit")):
        table = act(table, move, seat)
    names = [f"Seat {number}" for number in range(1, 8)]
    (IMAGES / "table.png").write_bytes(draw_round(ENGLISH, table.view(), names).data)


if __name__ == "__main__":
    main()
