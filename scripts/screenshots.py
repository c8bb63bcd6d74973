"""Draw the manual's pictures with the bot's own renderer: .venv/bin/python scripts/screenshots.py"""

import io
from pathlib import Path

from PIL import Image

from bot.picture import SeatLabel, draw_round
from bot.text.language import ENGLISH, LANGUAGES, language
from engine import Rules, Shoe, act, deal

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def main() -> None:
    hand = deal(Rules.parse("classic"), Shoe.stacked("AS QH KD JC"), [100])
    (IMAGES / "hand.png").write_bytes(draw_round(ENGLISH, hand.view(), streak=3).data)

    shoe = Shoe.stacked("TS 8H AD 6C 9S 5H KC 7D QD 8C KH 5D 7H 9D 4S 6S 3C TH KS 8D 2C")
    table = deal(Rules.parse("vegas"), shoe, [100, 50, 250, 25, 100, 500, 10])
    for seat, move in ((0, "stay"), (1, "split"), (3, "double"), (4, "hit")):
        table = act(table, move, seat)
    nets = {"Ada": 350, "Zoë": -120, "Дмитрий": 1250, "João": 0, "Ελένη": -75, "Kofi": 500, "Mei": None}
    labels = [SeatLabel(number, name, net) for number, (name, net) in enumerate(nets.items(), start=1)]
    (IMAGES / "table.png").write_bytes(draw_round(ENGLISH, table.view(), labels).data)

    won = act(deal("vegas", Shoe.stacked("TS 9H KD 8C"), [2500]), "stay").view()
    hands = [Image.open(io.BytesIO(draw_round(language(code), won, streak=3).data)) for code in LANGUAGES]
    width, height = hands[0].size
    sheet = Image.new("RGBA", (3 * width, 2 * height))
    for number, picture in enumerate(hands):
        sheet.paste(picture.convert("RGBA"), (number % 3 * width, number // 3 * height))
    sheet.quantize(256).save(IMAGES / "languages.png", optimize=True)


if __name__ == "__main__":
    main()
