import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import bot.picture
from bot.picture import hands, sprites
from bot.picture.canvas import RAIL, Canvas
from bot.picture.cards import INDEX_HEIGHT, INDEX_WIDTH, card_sprite
from bot.picture.lettering import ALPHABET, letters
from bot.picture.names import drawable_name
from bot.picture.palette import GOLD, SHADE
from bot.text.language import ENGLISH
from engine import Rules, Shoe, act, deal
from engine.cards import DECK

NAMES = ["Ada", "Zoë Ångström", "山田太郎", "W" * 32, "jp_99", "Дмитрий", "🎲" * 32]
TRILLION = 10**12

draw_round, draw_lobby = partial(bot.picture.draw_round, ENGLISH), partial(bot.picture.draw_lobby, ENGLISH)


def play(rules, shoe, moves="", bets=(10,)):
    """Each move goes to the first seat that may make one."""
    now = deal(Rules.parse(rules), Shoe.stacked(shoe), bets)
    for move in moves.split():
        now = act(now, move, next(seat for seat in range(len(bets)) if now.legal_moves(seat)))
    return now.view()


def random_view(seed, seats):
    chance = random.Random(seed)
    rules = Rules.parse(chance.choice(["classic", "vegas", "european", "simple,decks=6"]))
    bets = [chance.randint(1, 10 ** chance.randint(1, 12)) for _ in range(seats)]
    now = deal(rules, Shoe.seeded(rules.decks, str(seed)), bets)
    while not now.is_over and chance.random() > 0.2 / seats:
        seat = chance.choice([seat for seat in range(seats) if now.legal_moves(seat)])
        legal = now.legal_moves(seat)
        now = act(now, "split" if "split" in legal else chance.choice(legal), seat)
    return now.view()


def opened(picture):
    return Image.open(BytesIO(picture.data))


def record(monkeypatch, owner, name):
    """A list that gains the arguments and the result of each call."""
    calls, real = [], getattr(owner, name)

    def spy(*arguments):
        calls.append((*arguments, real(*arguments)))
        return calls[-1][-1]

    monkeypatch.setattr(owner, name, spy)
    return calls


@pytest.fixture
def draw_checked(monkeypatch):
    """Draw, then look in the PNG for each card's index, each panel's border and all of every other sprite."""
    puts, cards = record(monkeypatch, Canvas, "put"), record(monkeypatch, hands, "card_sprite")

    def draw(function, *arguments):
        puts.clear()
        cards.clear()
        picture = function(*arguments)
        final = np.array(opened(picture))
        height, width = final.shape
        assert height < width
        assert len(picture.alt) <= 1024
        for _, sprite, x, y, _ in puts:
            assert RAIL <= x <= width - RAIL - sprite.width
            assert RAIL <= y <= height - RAIL - sprite.height
            is_intact = final[y : y + sprite.height, x : x + sprite.width] == np.array(sprite.pixels)
            if sprite.mask:
                is_intact |= ~np.array(sprite.mask)
            if any(sprite is drawn for *_, drawn in cards):
                is_intact = is_intact[: int(sprite.width * INDEX_HEIGHT), : int(sprite.width * INDEX_WIDTH)]
            elif sprite.mask:
                is_intact[3:-3, 3:-3] = True
            elif sprite.width == width - 2 * RAIL:
                continue  # The ribbon, which the result is laid over.
            assert is_intact.all(), f"the sprite at {x}, {y} is covered"
        if function is draw_round:
            view = arguments[0]
            held = [card for seat in view.seats for hand in seat.hands for card in hand.cards]
            assert [card for card, *_ in cards] == [None] * view.has_face_down + [*view.dealer.cards, *held]
        return picture

    return draw


SOLO = {  # name: (rules, shoe, moves)
    "twelve cards": ("classic", "AS TH AD 9C AH AC 2S 2D 2H 2C AS AD 3H 4C", "hit " * 10 + "stay"),
    "twenty-two cards": ("simple,decks=8", "AS " * 30, "hit " * 20),
    "a dealer with nineteen cards": ("simple,decks=8,dealer_stays=19", "TS AH TD " + "AC " * 18, "stay"),
    "four hands in play": ("vegas", "8S 9H 8D 7C 8H 8C 3D TD AS", "split split split double"),
    "four long hands": ("vegas,decks=8", "2S TH 2D 7C 2H 2C " + "AS " * 40, "split " * 3 + ("hit " * 7 + "stay ") * 4),
    "insurance that pays": ("vegas", "TS KH 9D AC", "insure"),
    "a surrender": ("vegas", "TS 9H 6D TC", "surrender"),
    "no hole card": ("european", "TS 6D 9C", ""),
}


@pytest.mark.parametrize("names", [(), ("Ada",)], ids=["solo", "shared"])
@pytest.mark.parametrize(("rules", "shoe", "moves"), SOLO.values(), ids=list(SOLO))
def test_an_extreme_hand_is_whole_and_small(draw_checked, rules, shoe, moves, names):
    assert len(draw_checked(draw_round, play(rules, shoe, moves, [TRILLION]), names).data) < 30_000


def test_seven_seats_of_four_insured_hands_are_whole(draw_checked):
    view = play("vegas", "KS " * 15 + "AH " + "QD " * 60, "insure " * 7, [TRILLION] * 7)
    draw_checked(draw_round, view, NAMES)
    moves = "insure " * 7 + ("split " * 3 + "stay " * 4) * 7
    view = play("vegas", "KS " * 7 + "9C " + "KS " * 7 + "AH " + "QD " * 60, moves, [TRILLION] * 7)
    assert [len(seat.hands) for seat in view.seats] == [4] * 7
    assert draw_checked(draw_round, view, NAMES).alt.count("net −500,000,000,000") == 7


@pytest.mark.parametrize("seed", range(48))
def test_a_random_round_is_whole(draw_checked, seed):
    names = NAMES[: seed % 8]
    assert len(draw_checked(draw_round, random_view(seed, len(names) or 1), names).data) < 30_000


@pytest.mark.parametrize(("taken", "capacity"), [(0, 1), (0, 7), (1, 2), (3, 5), (7, 7)])
def test_a_lobby_is_whole_and_small(draw_checked, taken, capacity):
    picture = draw_checked(draw_lobby, [(name, TRILLION - 1) for name in NAMES[:taken]], capacity)
    assert len(picture.data) < 30_000
    assert f"Seats taken: {taken} of {capacity}." in picture.alt
    assert picture.alt.count("bet 999,999,999,999") == taken


@pytest.mark.parametrize("names", [(), ("Ada",)], ids=["solo", "shared"])
def test_the_picture_shows_the_upcard_but_not_the_hole_card(names):
    def pictures(shoe):
        return {draw_round(play("classic", shoe.format(card)), names) for card in ("AS", "5H", "KD")}

    assert len(pictures("TS {} 6D 9C")) == 1
    assert len({picture.data for picture in pictures("TS 9C 6D {}")}) == 3


def test_every_card_is_told_by_its_index_alone_without_colour():
    def index(card):
        pixels = np.array(card_sprite(card, 50).pixels)[: int(50 * INDEX_HEIGHT), : int(50 * INDEX_WIDTH)]
        return (pixels == pixels[2, 10]).tobytes()

    assert len({index(card) for card in DECK}) == 52


SAID = {  # name: (rules, shoe, moves, what the picture says on a bet of 10)
    "a soft total": ("classic", "AS 9H 6D KC", "", {"soft 17", "10"}),
    "a win without its stake": ("classic", "TS TH TD 9C", "stay", {"YOU WIN  +10", "WIN", "20", "19"}),
    "a blackjack": ("classic", "AS 9H KD 9C", "", {"YOU WIN  +15", "BLACKJACK"}),
    "a push": ("classic", "TS TH TD TC", "stay", {"YOU BREAK EVEN", "PUSH"}),
    "a bust with insurance": ("vegas", "TS 9H 6D AC QH", "insure hit", {"YOU LOSE  −15", "BUST", "26", "−5"}),
    "a surrender": ("vegas", "TS 9H 6D TC", "surrender", {"YOU LOSE  −5", "SURRENDER"}),
    "the dealer's bust": ("classic", "TS TH TD 6C 9S", "stay", {"25 BUST"}),
}


@pytest.mark.parametrize(("rules", "shoe", "moves", "said"), SAID.values(), ids=list(SAID))
def test_the_picture_says(monkeypatch, rules, shoe, moves, said):
    sprites.label.cache_clear()
    sprites.pill.cache_clear()
    lines = record(monkeypatch, sprites, "letters")
    draw_round(play(rules, shoe, moves))
    assert said <= {text for text, *_ in lines}


def test_only_the_split_hand_in_play_has_a_pointer(monkeypatch):
    puts = record(monkeypatch, Canvas, "put")
    mark = np.array(sprites.pointer(26, GOLD, SHADE).pixels)

    def starts_with_mark(sprite):
        top = (sprite.height - mark.shape[0]) // 2
        return np.array_equal(np.array(sprite.pixels)[top : top + mark.shape[0], : mark.shape[1]], mark)

    for played in range(4):
        puts.clear()
        picture = draw_round(play("vegas", "8S 9H 8D 7C 8H 8C " + "TD " * 4, "split " * 3 + "stay " * played))
        assert [4 * x // opened(picture).width for _, sprite, x, *_ in puts if starts_with_mark(sprite)] == [played]


def test_the_corners_let_the_theme_through():
    picture = draw_round(play("classic", "TS 9H 6D 9C"))
    opacity = opened(picture).convert("RGBA").getchannel("A")
    assert (picture.filename, opened(picture).format) == ("table.png", "PNG")
    assert opacity.getpixel((0, 0)) == 0
    assert opacity.crop((RAIL, RAIL, opacity.width - RAIL, opacity.height - RAIL)).getextrema() == (255, 255)


def test_alt_text_reads_out_a_hand_in_play():
    assert draw_round(play("classic", "AS 9H 6D KC")).alt == (
        "Blackjack table. Dealer: a face-down card, king of clubs (10). "
        "Player: ace of spades, 6 of diamonds (soft 17), stake 10, to play."
    )


def test_alt_text_reads_out_each_seats_result():
    view = play("european", "TS 9S TD 7D 8C TH KH", "stay hit", [1000, 5])
    assert draw_round(view, ["Ada", "山田"]).alt == (
        "Blackjack table. Dealer: 8 of clubs, king of hearts (18). "
        "Seat 1, Ada: 10 of spades, 10 of diamonds (20), stake 1,000, win; net +1,000. "
        "Seat 2, 山田: 9 of spades, 7 of diamonds, 10 of hearts (bust 26), stake 5; net −5."
    )


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Zoë Ångström", "Zoë Ångström"),
        ("Zoe\u0308", "Zoë"),
        ("Łukasz Groß", "Łukasz Groß"),
        ("Nguyễn Ấn", "Nguyễn Ấn"),
        ("Дмитрий7", "Дмитрий7"),
        ("Ґанна Їжак", "Ґанна Їжак"),
        ("Οδυσσέας", "Οδυσσέας"),
        ("B" + "\u0336\u0489" * 4 + "ob", "Bob"),
        ("q" + "\u0301\u0316" * 50_000, "q"),
        ("\u202eAda", "Ada"),
        ("שרה", ""),
        ("محمد 7", ""),
        ("\ufdfa" * 100_000, ""),
        ("𝓐𝓭𝓪", "Ada"),
        ("🎲 Ada 🎲", "Ada"),
        ("a\nb\u202e\x00\ud800", "a b"),
        ("山田太郎", ""),
        ("🎲", ""),
        ("", ""),
        ("x" * 100_000, "x" * 32),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_an_odd_name_is_drawn_as_far_as_the_font_can(draw_checked, name, drawn):
    assert drawable_name(name) == drawn
    assert draw_checked(draw_lobby, [(name, 10)] * 4, 4).alt.isprintable()


def test_the_font_has_the_whole_alphabet():
    missing = letters("山", 24).tobytes()
    assert [character for character in ALPHABET if letters(character, 24).tobytes() == missing] == []


def test_a_capital_keeps_both_of_its_accents():
    assert len({letters(capital, 22).crop((0, 0, 12, 4)).tobytes() for capital in "ÂẤẦẨẪ"}) == 5


def test_threads_draw_what_one_thread_does():
    views = [random_view(seed, 1) for seed in range(16)]
    alone = [draw_round(view) for view in views]
    for cached in (card_sprite, sprites.label, sprites.pill, sprites.plate):
        cached.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw_round, views)) == alone


def test_names_must_match_the_seats():
    with pytest.raises(ValueError, match="one name for each seat"):
        draw_round(random_view(0, 2))
    with pytest.raises(ValueError, match="cannot seat 2"):
        draw_lobby([("Ada", 1), ("Bob", 1)], 1)
