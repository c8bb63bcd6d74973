import random
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import bot.picture
from bot.picture import SeatLabel, hands, shared, sprites
from bot.picture.canvas import RAIL, Canvas
from bot.picture.cards import INDEX_HEIGHT, INDEX_WIDTH, card_sprite
from bot.picture.chart import draw_chart
from bot.picture.lettering import ALPHABET, drawable_name, letters
from bot.picture.palette import GOLD, SHADE
from bot.text.language import ENGLISH
from engine import Rules, Shoe, act, deal
from engine.cards import DECK
from engine.solver import basic_chart
from tests.text.made_up import made_up_language

NAMES = ["Ada", "Zoë Ångström", "山田太郎", "W" * 32, "jp_99", "Дмитрий", "🎲" * 32]
TRILLION = 10**12
PLACES = [SeatLabel(number, name, (4 - number) * 999_999) for number, name in enumerate(NAMES, start=1)]

draw_round, draw_lobby = partial(bot.picture.draw_round, ENGLISH), partial(bot.picture.draw_lobby, ENGLISH)


def play(rules, shoe, moves="", bets=(10,)):
    """Each move goes to the first seat that may make one."""
    now = deal(Rules.parse(rules), Shoe.stacked(shoe), bets)
    for move in moves.split():
        now = act(now, move, next(seat for seat in range(len(bets)) if now.legal_moves(seat)))
    return now.view()


def random_view(seed, seats):
    chance = random.Random(seed)
    rules = Rules.parse(
        chance.choice(["classic", "vegas", "european", "simple,decks=6", "vegas,charlie=5,hit_split_aces=yes"])
    )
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
def lettered(monkeypatch):
    """Draw, and give each line of text that was set."""
    lines = record(monkeypatch, sprites, "letters")

    def draw(function, *arguments, **options):
        lines.clear()
        for cached in (sprites.label, sprites.fitted_label, sprites.pill, shared._header):
            cached.cache_clear()
        function(*arguments, **options)
        return {text for text, *_ in lines}

    return draw


@pytest.fixture
def draw_checked(monkeypatch):
    """Draw, then look in the PNG for each card's index, each panel's border and all of every other sprite."""
    puts, cards = record(monkeypatch, Canvas, "put"), record(monkeypatch, hands, "card_sprite")

    def draw(function, *arguments, **options):
        puts.clear()
        cards.clear()
        picture = function(*arguments, **options)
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


@pytest.mark.parametrize("places", [(), PLACES[:1]], ids=["solo", "shared"])
@pytest.mark.parametrize(("rules", "shoe", "moves"), SOLO.values(), ids=list(SOLO))
def test_an_extreme_hand_is_whole_and_small(draw_checked, rules, shoe, moves, places):
    assert len(draw_checked(draw_round, play(rules, shoe, moves, [TRILLION]), places).data) < 30_000


def test_seven_seats_of_four_insured_hands_are_whole(draw_checked):
    view = play("vegas", "KS " * 15 + "AH " + "QD " * 60, "insure " * 7, [TRILLION] * 7)
    draw_checked(draw_round, view, PLACES)
    moves = "insure " * 7 + ("split " * 3 + "stay " * 4) * 7
    view = play("vegas", "KS " * 7 + "9C " + "KS " * 7 + "AH " + "QD " * 60, moves, [TRILLION] * 7)
    assert [len(seat.hands) for seat in view.seats] == [4] * 7
    assert draw_checked(draw_round, view, PLACES).alt.count("net −500,000,000,000") == 7


@pytest.mark.parametrize("seed", [*range(48), 216])  # The last splits in three, with a lone card in a narrow panel.
def test_a_random_round_is_whole(draw_checked, seed):
    places = random.Random(seed).sample(PLACES, seed % 8)
    assert len(draw_checked(draw_round, random_view(seed, len(places) or 1), places).data) < 30_000


@pytest.mark.parametrize(("taken", "capacity"), [(0, 1), (0, 7), (1, 2), (3, 5), (7, 7)])
def test_a_lobby_is_whole_and_small(draw_checked, taken, capacity):
    picture = draw_checked(draw_lobby, [(place, TRILLION - 1) for place in PLACES[:taken]], capacity)
    assert len(picture.data) < 30_000
    assert f"Seats taken: {taken} of {capacity}." in picture.alt
    assert picture.alt.count("bet 999,999,999,999") == taken


@pytest.mark.parametrize("places", [(), PLACES[:1]], ids=["solo", "shared"])
def test_the_picture_shows_the_upcard_but_not_the_hole_card(places):
    def pictures(shoe):
        return {draw_round(play("classic", shoe.format(card)), places) for card in ("AS", "5H", "KD")}

    assert len(pictures("TS {} 6D 9C")) == 1
    assert len({picture.data for picture in pictures("TS 9C 6D {}")}) == 3


def test_every_card_is_told_by_its_index_alone_without_colour():
    def index(card):
        pixels = np.array(card_sprite(card, 50).pixels)[: int(50 * INDEX_HEIGHT), : int(50 * INDEX_WIDTH)]
        return (pixels == pixels[2, 10]).tobytes()

    assert len({index(card) for card in DECK}) == 52


SAID = {  # name: (rules, shoe, moves, what the picture says on a bet of 10)
    "a soft total": ("classic", "AS 9H 6D KC", "", {"soft 17", "10"}),
    "a win without its stake": ("classic", "TS TH TD 9C", "stay", {"YOU WIN", "+10", "WIN", "20", "19"}),
    "a blackjack": ("classic", "AS 9H KD 9C", "", {"BLACKJACK!", "+15", "BLACKJACK"}),
    "a push": ("classic", "TS TH TD TC", "stay", {"YOU BREAK", "EVEN", "PUSH"}),
    "a bust with insurance": ("vegas", "TS 9H 6D AC QH", "insure hit", {"YOU LOSE", "−15", "BUST", "26", "−5"}),
    "a surrender": ("vegas", "TS 9H 6D TC", "surrender", {"YOU LOSE", "−5", "SURRENDER"}),
    "the dealer's bust": ("classic", "TS TH TD 6C 9S", "stay", {"25 BUST"}),
}


@pytest.mark.parametrize(("rules", "shoe", "moves", "said"), SAID.values(), ids=list(SAID))
def test_the_picture_says(lettered, rules, shoe, moves, said):
    assert said <= lettered(draw_round, play(rules, shoe, moves))


@pytest.mark.parametrize("places", [(), PLACES[:1]], ids=["solo", "shared"])
def test_a_lone_ace_is_not_called_soft(lettered, places):
    view = play("vegas", "TS 9H 6D AC")
    said = lettered(draw_round, view, places)
    assert "11" in said
    assert "soft 11" not in said
    assert "ace of clubs (11)." in draw_round(view, places).alt


@pytest.mark.parametrize(
    ("shoe", "moves", "widths"),
    [
        ("TS 9H 6D AC", "insure", [100] * 4),
        ("2S 9H 3D 9C 2H 4C AS 5D", "hit hit hit hit", [100] * 8),
        ("8S 9H 8D AC TD 9C", "insure split stay", [100] * 6),
        ("8S 9H 8D 7C 8H 8C TD", "split split split", [100] * 2 + [84] * 5),
    ],
    ids=["insured", "six cards", "insured and split", "four hands"],
)
def test_a_solo_hand_is_short_and_its_cards_are_large(monkeypatch, shoe, moves, widths):
    cards = record(monkeypatch, hands, "card_sprite")
    assert opened(draw_round(play("vegas", shoe, moves))).size == (640, 330)
    assert [width for _, width, _ in cards] == widths


WINS = {
    "plain": ("TS TH TD 9C", "stay"),
    "blackjack": ("AS QH KD JC", ""),
    "split and insured": ("KS 7H QD AC JH JC KH QH KD QS", "insure split split split stay stay stay stay"),
}


@pytest.mark.parametrize(("shoe", "moves"), WINS.values(), ids=list(WINS))
def test_a_big_win_on_a_streak_is_whole_and_said(draw_checked, lettered, shoe, moves):
    view = play("vegas", shoe, moves, [TRILLION])
    picture = draw_checked(draw_round, view, streak=12, is_big_win=True)
    assert len(picture.data) < 30_000
    assert picture.alt.endswith(". A big win! 12 wins in a row.")
    assert {"BIG WIN!", "12 IN A ROW"} <= lettered(draw_round, view, streak=12, is_big_win=True)


def test_a_streak_shows_from_three():
    view = play("vegas", *WINS["plain"])
    assert draw_round(view, streak=2) == draw_round(view)
    assert draw_round(view, streak=3).data != draw_round(view).data


@pytest.mark.parametrize("moves", ["", "stay"], ids=["in play", "lost"])
def test_only_a_win_is_celebrated(moves):
    view = play("vegas", "TS TH 8D 9C", moves)
    assert draw_round(view, streak=5, is_big_win=True) == draw_round(view)


def test_the_rail_turns_gold_for_a_blackjack_or_a_big_win():
    def is_gold(shoe, moves, **options):
        return opened(draw_round(play("vegas", shoe, moves), **options)).convert("RGBA").getpixel((320, 4))[:3] == GOLD

    assert is_gold(*WINS["blackjack"])
    assert is_gold(*WINS["plain"], is_big_win=True)
    assert not is_gold(*WINS["plain"])
    assert not is_gold("AS AH KD JC", "")


def test_seats_are_drawn_and_told_in_order_of_number():
    ada, bob = SeatLabel(2, "Ada", 1500), SeatLabel(6, "Bob", -20)
    picture = draw_round(play("european", "9S TS 7D TD 8C", "", [5, 10]), [bob, ada])
    assert picture == draw_round(play("european", "TS 9S TD 7D 8C", "", [10, 5]), [ada, bob])
    assert re.search(
        r"Seat 2, Ada: .*stake 10.*; so far \+1,500\. Seat 6, Bob: .*stake 5.*; so far −20\.$", picture.alt
    )
    assert draw_lobby([(bob, 5), (ada, 10)], 7).alt.endswith(
        "Seat 2, Ada: bet 10; so far +1,500. Seat 6, Bob: bet 5; so far −20."
    )


def test_a_seat_stays_put_when_others_leave():
    def panel(numbers):
        view = play("european", "TS " * 20, "", [10] * len(numbers))
        return opened(draw_round(view, [SeatLabel(number, "Ada", 5) for number in numbers])).crop((326, 100, 468, 330))

    assert panel([3, 6]).tobytes() == panel([1, 2, 3, 4, 5, 6, 7]).tobytes()
    assert panel([2, 6]).tobytes() != panel([3, 6]).tobytes()


def test_a_seat_shows_its_number_its_name_and_its_running_net(lettered):
    places = [SeatLabel(7, "Дмитрий", -1250), SeatLabel(5, "山田")]
    in_play = lettered(draw_round, play("european", "TS " * 9, "", [10, 10]), places)
    lobby = lettered(draw_lobby, [(place, 10) for place in places], 7)
    for said in (in_play, lobby):
        assert {"7", "5", "Дмитрий"} <= said
        assert [text for text in said if "so far" in text] == ["so far −1,250"]
    assert {"1", "2", "3", "4", "6", "Free"} <= lobby - in_play


def test_a_full_table_is_no_taller_than_576():
    assert opened(draw_round(play("vegas", "8S " * 30, "split", [10] * 7), PLACES)).size == (640, 576)


def test_every_word_is_translated(lettered):
    language, said = made_up_language(), set()
    for seed in range(60):
        view = random_view(seed, 1)
        for places in ((), [SeatLabel(2, "q", 5)]):
            draw = partial(bot.picture.draw_round, language, view, places, streak=seed % 5, is_big_win=seed % 3 == 0)
            said |= {*lettered(draw), draw().alt}
    assert set(re.findall("[a-z]", "".join(said).lower())) == {"q"}


def test_the_chart_fills_a_phone_without_being_shrunk_further():
    chart = Image.open(BytesIO(draw_chart(ENGLISH, basic_chart(Rules.parse("vegas")), "basic for vegas")))
    assert 330 <= chart.height * 250 / chart.width <= 350


def test_only_the_split_hand_in_play_has_a_pointer(monkeypatch):
    puts = record(monkeypatch, Canvas, "put")
    mark = np.array(sprites.pointer(24, GOLD, SHADE).pixels)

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
    assert draw_round(view, [SeatLabel(1, "Ada"), SeatLabel(2, "山田")]).alt == (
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
    assert draw_checked(draw_lobby, [(SeatLabel(number, name), 10) for number in (1, 2, 3, 4)], 4).alt.isprintable()


def test_the_font_has_the_whole_alphabet():
    missing = letters("山", 24).tobytes()
    assert [character for character in ALPHABET if letters(character, 24).tobytes() == missing] == []


def test_a_capital_keeps_both_of_its_accents():
    assert len({letters(capital, 22).crop((0, 0, 12, 4)).tobytes() for capital in "ÂẤẦẨẪ"}) == 5


def test_threads_draw_what_one_thread_does():
    views = [random_view(seed, 1) for seed in range(16)]
    alone = [draw_round(view) for view in views]
    for cached in (card_sprite, sprites.label, sprites.fitted_label, sprites.pill, sprites.plate):
        cached.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw_round, views)) == alone


def test_places_must_match_the_seats():
    with pytest.raises(ValueError, match="one label for each seat"):
        draw_round(random_view(0, 2))
    with pytest.raises(ValueError, match="cannot seat 2"):
        draw_lobby([(SeatLabel(1, "Ada"), 1), (SeatLabel(2, "Bob"), 1)], 1)
    with pytest.raises(ValueError, match="a number of its own"):
        draw_round(random_view(0, 2), [SeatLabel(2, "Ada"), SeatLabel(2, "Bob")])
    with pytest.raises(ValueError, match="a number of its own"):
        draw_lobby([(SeatLabel(0, "Ada"), 1)], 7)


def test_a_charlie_is_named_while_the_round_goes_on(lettered):
    view = play("vegas,charlie=5", "2S 9H 2D TC 2H 3S 4D 9S 8D", "split hit hit hit")
    assert not view.is_over
    assert "CHARLIE" in lettered(lambda: draw_round(view))
    assert "(charlie 20), stake 10, win" in draw_round(view).alt
