"""The felts and card backs of the shop leave a hand as easy to read as it is on green."""

import numpy as np
import pytest

from bot.model import CARD_BACKS, FELTS, Looks
from bot.picture.palette import GOLD, PAPER, ROSE
from bot.picture.shop import draw_shop
from bot.text.language import LANGUAGES, language
from tests.picture.rounds import draw_round, opened, play

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
SIGHT = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
OPEN_HAND = play("vegas", "KS 9C 9H QD")
BARE_FELT = np.s_[200:310, 420:460]
PLAYERS_CARDS = np.s_[176:304, 204:294]
HOLE_CARD = np.s_[26:154, 204:294]


def pixels(view=OPEN_HAND, **looks):
    return np.array(opened(draw_round(view, looks=Looks(**looks))).convert("RGBA"))[..., :3].astype(int)


def luminance(colours, sight):
    seen = ((np.asarray(colours) / 255) ** 2.2 @ np.asarray(SIGHT[sight]).T).clip(0, 1)
    return seen @ [0.2126, 0.7152, 0.0722]


def contrast(colour, felt, sight):
    return (luminance(colour, sight) + 0.05) / (luminance(felt, sight) + 0.05)


@pytest.mark.parametrize("felt", FELTS[1:])
def test_cards_and_lettering_stand_out_at_least_as_well_as_on_green(felt):
    cloth, green = pixels(felt=felt)[BARE_FELT], pixels()[BARE_FELT]
    for sight in SIGHT:
        for colour in (PAPER, GOLD, ROSE):
            assert contrast(colour, cloth, sight).mean() >= contrast(colour, green, sight).mean()
            assert contrast(colour, cloth, sight).min() >= 3  # WCAG's least for large text, even on the pattern.


@pytest.mark.parametrize("looks", list(zip(FELTS[1:], CARD_BACKS[1:], strict=True)))
def test_a_cards_face_is_the_same_on_every_felt(looks):
    difference = pixels(felt=looks[0], card_back=looks[1])[PLAYERS_CARDS] - pixels()[PLAYERS_CARDS]
    assert np.abs(difference).mean() < 1


def test_every_card_back_differs_from_every_other():
    backs = [pixels(card_back=back)[HOLE_CARD] for back in CARD_BACKS]
    assert min(np.abs(one - other).mean() for index, one in enumerate(backs) for other in backs[:index]) > 25


def test_a_bought_card_back_still_shows_when_every_card_is_face_up():
    over = play("vegas", "TS TH TD 9C", "stay")
    assert (pixels(over, card_back=CARD_BACKS[1]) != pixels(over)).any()


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_shops_picture_has_alt_text_that_discord_takes(code):
    assert 50 < len(draw_shop(language(code)).alt) <= 1024
