"""Rounds that a player can check by hand.

Cards go to player, dealer (face down), player, dealer, then as drawn; `european` has no face-down card. Suits play no
part, so only ranks are written. Each shoe holds exactly the cards that its round must use.
"""

from functools import reduce

import pytest

from engine import EmptyShoe, Ending, IllegalMove, ParseError, Result, Rules, Shoe, act, deal

ROUNDS = {  # name: (rules, shoe, moves, net on a bet of 10)
    "the higher total wins":               ("classic", "T 9 T 9",         "stay",             +10),
    "the lower total loses":               ("classic", "T T 8 9",         "stay",             -10),
    "a tie returns the stake":             ("classic", "T T 9 9",         "stay",               0),
    "a bust loses, dealer idle":           ("classic", "T T 6 6 6",       "hit",              -10),
    "a dealer's bust pays any hand":       ("classic", "2 T 2 6 6",       "stay",             +10),
    "A-A-10 is 12, not a bust":            ("classic", "A T A 9 T 8",     "hit hit stay",     +10),
    "A-A-A-6 is 19, not 9":                ("classic", "A T A 8 A 6",     "hit hit stay",     +10),
    "21 may hit without auto_stay":        ("classic", "7 T 7 8 7 A",     "hit hit",          -10),
    "three cards of 21 pay even money":    ("classic", "7 T 7 8 7",       "hit stay",         +10),
    "auto_stay ends a 21":                 ("auto_stay=yes", "7 T 7 8 7", "hit",              +10),
    "auto_stay ends a soft 21":            ("vegas",   "A T 5 8 5",       "hit",              +10),
    "vegas without auto_stay":             ("vegas,auto_stay=no", "7 T 7 8 7", "hit stay",    +10),

    "the classic dealer hits 17":          ("classic", "T T 9 7 3",       "stay",             -10),
    "the classic dealer stays on 18":      ("classic", "T T 9 8",         "stay",             +10),
    "and on a soft 18":                    ("classic", "T A 9 7",         "stay",             +10),
    "a dealer who is ahead still hits":    ("classic", "T T 2 7 5",       "stay",             +10),
    "a dealer's ace falls back to 1":      ("classic", "T A 9 5 T 4",     "stay",             -10),
    "a dealer's A-A-10 draws on":          ("classic", "T A 9 A T 7",     "stay",               0),
    "the vegas dealer hits 16":            ("vegas",   "T T 9 6 4",       "stay",             -10),
    "the vegas dealer stays on 17":        ("vegas",   "T T 8 7",         "stay",             +10),
    "and on a soft 17":                    ("vegas",   "T A 8 6",         "stay",             +10),
    "downtown hits a soft 17":             ("downtown", "T A 8 6 2",      "stay",             -10),
    "and a soft 17 of three cards":        ("downtown", "T 2 8 4 A T",    "stay",             +10),
    "but not a hard 17":                   ("downtown", "T T 8 7",        "stay",             +10),
    "nor a soft 18":                       ("downtown", "T A 8 7",        "stay",               0),
    "hit_soft follows dealer_stays":       ("hit_soft=yes", "T A 9 7 2",  "stay",             -10),
    "a dealer told to stay on 16":         ("dealer_stays=16", "T T 7 6", "stay",             +10),
    "a dealer told to stay on 19":         ("dealer_stays=19", "T T 9 8 A", "stay",             0),

    "simple has no blackjack":             ("simple",  "A T K 7",         "stay",             -10),
    "simple's A-K may draw to 21":         ("simple",  "A T K 7 Q",       "hit stay",         +10),
    "simple's dealer counts an ace as 1":  ("simple",  "T A 8 K 6",       "stay",             +10),
    "simple with soft aces pays 1:1":      ("simple,soft_aces=yes", "A 9 K 9", "",            +10),

    "a blackjack pays 3:2, dealer idle":   ("classic", "A 5 K 6",         "",                 +15),
    "a blackjack at 6:5":                  ("blackjack_pays=6:5", "A 9 K 9", "",              +12),
    "a blackjack at 1:1":                  ("blackjack_pays=1:1", "A 9 K 9", "",              +10),
    "a blackjack at 2:1":                  ("blackjack_pays=2:1", "A 9 K 9", "",              +20),
    "hidden: two blackjacks tie":          ("classic", "A A K K",         "",                   0),
    "hidden: a blackjack beats 20":        ("classic", "T A T K",         "stay",             -10),
    "hidden: a blackjack ties 21":         ("classic", "7 A 7 K 7",       "hit stay",           0),
    "hidden: a blackjack takes a double":  ("double=any", "6 A 5 K 9",    "double",           -20),
    "peek: a blackjack under a ten":       ("vegas",   "6 A 5 K",         "",                 -10),
    "peek: a blackjack under an ace":      ("hole_card=peek", "6 K 5 A",  "",                 -10),
    "peek: two blackjacks tie":            ("vegas",   "A A K K",         "",                   0),
    "peek: a drawn 21 ties 21":            ("vegas",   "7 6 7 T 7 5",     "hit",                0),
    "none: the player draws first":        ("european", "T 6 9 2 8",      "hit stay",         +10),
    "none: a blackjack beats 21":          ("european", "7 7 A 7 K",      "hit",              -10),
    "none: a blackjack takes a double":    ("european", "6 5 T T A",      "double",           -20),
    "none: and both split hands":          ("european", "8 8 T 3 T T A",  "split double stay", -30),
    "none: no card for a bust":            ("european", "T 6 A T",        "hit",              -10),
    "none: one card for a blackjack":      ("european", "A K 5 6",        "",                 +15),
    "none: two blackjacks tie":            ("european", "A K T A",        "",                   0),
    "none: the dealer plays on":           ("european", "T 9 2 3 4 9",    "stay",             +10),

    "five cards win, dealer idle":         ("charlie=5", "2 T 2 6 2 3 3", "hit hit hit",      +10),
    "four cards are no charlie":           ("charlie=5", "2 T 2 9 2 3",   "hit hit stay",     -10),
    "a fifth card that busts loses":       ("charlie=5", "4 T 4 6 4 3 T", "hit hit hit",      -10),
    "five are no six-card charlie":        ("charlie=6", "2 T 2 9 2 3 3", "hit hit hit stay", -10),
    "seven cards win":                     ("charlie=7", "2 T 2 9 2 3 3 A A", "hit hit hit hit hit", +10),
    "a charlie beats a hidden blackjack":  ("charlie=5", "2 A 2 K 2 3 3", "hit hit hit",      +10),
    "none: no card for a charlie":         ("european,charlie=5", "2 3 A 2 3 3", "hit hit hit", +10),
    "a soft 21 may draw for a charlie":    ("vegas,charlie=5", "A T 2 T 3 5 T", "hit hit hit", +10),
    "a hard 21 still stays by itself":     ("vegas,charlie=5", "7 T 7 8 7", "hit",            +10),
    "a split hand can be a charlie":       ("vegas,charlie=5", "2 T 2 T 3 2 3 4 T", "split hit hit hit stay", 0),
    "split aces may hit":                  ("vegas,hit_split_aces=yes", "A T A 9 2 7 K", "split hit stay", +20),
    "and with a charlie, on a soft 21":    ("vegas,hit_split_aces=yes,charlie=5", "A T A 9 K K", "split stay stay", 20),

    "a double wins twice the bet":         ("vegas",   "6 T 5 8 9",       "double",           +20),
    "a double ends on one card":           ("vegas",   "2 T 3 8 2",       "double",           -20),
    "a double ties":                       ("vegas",   "6 T 5 8 7",       "double",             0),
    "a double busts, dealer idle":         ("vegas",   "T T 6 6 T",       "double",           -20),

    "split hands are paid apart":          ("vegas",   "8 T 8 8 T 9",     "split stay stay",  -10),
    "one split hand busts":                ("vegas",   "8 T 8 6 7 T 2 T", "split hit stay",     0),
    "both bust, dealer idle":              ("vegas",   "8 T 8 6 7 T 6 T", "split hit hit",    -20),
    "a split ten and ace is just 21":      ("vegas",   "K T T 9 A A",     "split",            +20),
    "a double after a split":              ("vegas",   "8 T 8 7 3 9 T",   "split double stay", +30),
    "a resplit to four hands":             ("vegas",   "9 T 9 8 9 9 T T T T", "split " * 3 + "stay " * 4, +40),
    "split aces take one card each":       ("vegas",   "A T A 7 2 9",     "split",              0),
    "split aces make no blackjack":        ("vegas",   "A T A 7 K Q",     "split",            +20),
    "split aces do not resplit":           ("vegas",   "A T A 7 A A",     "split",            -20),
    "unless resplit_aces":                 ("vegas,resplit_aces=yes", "A T A 7 A 9 9 9", "split split", +30),
    "the second ace resplits too":         ("vegas,resplit_aces=yes", "A T A 7 9 A 9 9", "split split", +30),
    "a new pair of aces may stay":         ("vegas,resplit_aces=yes", "A T A 7 A 9",     "split stay",    0),
    "aces stop at max_hands":             ("vegas,resplit_aces=yes,max_hands=3", "A T A 7 A A A A", "split split", -30),
    "split 21s tie a hidden blackjack":    ("max_hands=2", "A A A K K K", "split",              0),

    "surrender returns half":              ("vegas",   "T 5 6 T",         "surrender",         -5),
    "even against a hidden blackjack":     ("surrender=yes", "T A 6 K",   "surrender",         -5),
    "none: no card for a surrender":       ("european,surrender=yes", "T 6 A", "surrender",    -5),

    "insurance covers the bet":            ("vegas",   "T K 9 A",         "insure",             0),
    "insurance declined":                  ("vegas",   "T K 9 A",         "decline",          -10),
    "insurance lost, hand won":            ("downtown", "T 7 9 A",        "insure stay",       +5),
    "insurance ignores a drawn 21":        ("vegas",   "T 5 9 A 5",       "insure stay",      -15),
    "an insured blackjack that ties":      ("vegas",   "A K K A",         "insure",           +10),
    "an insured blackjack that wins":      ("vegas",   "A 5 K A",         "insure",           +10),
    "insurance, then surrender":           ("vegas",   "T 9 6 A",         "insure surrender", -10),
    "hidden: insurance pays after a tie":  ("insurance=yes", "7 K 7 A 7", "insure hit stay",  +10),
    "none: insurance outlives a bust":     ("european,insurance=yes", "T 6 A T K", "insure hit",  0),
    "none: and draws just one card":       ("european,insurance=yes", "T 6 A T 2", "insure hit", -15),
}  # fmt: skip

OFFERS = {  # name: (rules, shoe, moves so far, the legal moves)
    "classic has no extras":           ("classic",  "8 9 8 A",     "",      "hit stay"),
    "nor has simple":                  ("simple",   "5 9 5 A",     "",      "hit stay"),
    "vegas has them all":              ("vegas",    "8 9 8 9",     "",      "hit stay double split surrender"),
    "downtown has no surrender":       ("downtown", "8 9 8 9",     "",      "hit stay double split"),
    "european has no insurance":       ("european", "5 5 A",       "",      "hit stay double split"),
    "K-10 is a pair":                  ("max_hands=2", "K 9 T 9",  "",      "hit stay split"),
    "9-10 is not":                     ("max_hands=2", "9 9 T 9",  "",      "hit stay"),
    "a hit ends the extras":           ("vegas",    "2 9 2 9 2",   "hit",   "hit stay"),
    "9-11 leaves out 8":               ("european", "5 3 9",       "",      "hit stay"),
    "9-11 takes 9":                    ("european", "5 4 9",       "",      "hit stay double"),
    "9-11 takes 11":                   ("european", "5 6 9",       "",      "hit stay double"),
    "9-11 leaves out 12":              ("european", "5 7 9",       "",      "hit stay"),
    "9-11 leaves out A-8":             ("european", "A 8 9",       "",      "hit stay"),
    "unless the ace is only 1":        ("simple,double=9-11", "A 9 8 9", "", "hit stay double"),
    "10-11 leaves out 9":              ("double=10-11", "5 9 4 9", "",      "hit stay"),
    "10-11 takes 10":                  ("double=10-11", "6 9 4 9", "",      "hit stay double"),
    "10-11 takes 11":                  ("double=10-11", "7 9 4 9", "",      "hit stay double"),
    "any takes a soft hand":           ("double=any", "A 9 7 9",   "",      "hit stay double"),
    "no surrender after a split":      ("vegas",    "8 9 8 9 3",   "split", "hit stay double"),
    "no double after a split":         ("vegas,double_after_split=no", "8 9 8 9 3", "split", "hit stay"),
    "european splits once":            ("european", "8 8 9 8",     "split", "hit stay"),
    "vegas splits to four, not five":  ("vegas",    "8 9 8 9 8 8 8", "split split split", "hit stay double"),
    "new aces only split or stay":     ("vegas,resplit_aces=yes", "A 9 A 9 A", "split", "stay split"),
    "insurance comes first":           ("vegas",    "8 K 8 A",     "",      "insure decline"),
    "also for a blackjack":            ("vegas",    "A 9 K A",     "",      "insure decline"),
    "not for an ace in the hole":      ("insurance=yes", "8 A 8 9", "",     "hit stay"),
    "not without soft aces":           ("simple,insurance=yes", "8 K 8 A", "", "hit stay"),
    "nothing after the end":           ("classic",  "T 9 T 9",     "stay",  ""),
}  # fmt: skip

ODD_BETS = {  # name: (rules, shoe, moves, bet, net)
    "3:2 of 5 is 7":             ("classic", "A 9 K 9", "",          5, +7),
    "3:2 of 1 is 1":             ("classic", "A 9 K 9", "",          1, +1),
    "6:5 of 9 is 10":            ("blackjack_pays=6:5", "A 9 K 9", "", 9, +10),
    "surrendering 5 returns 2":  ("vegas",   "T 9 6 T", "surrender", 5, -3),
    "surrendering 1 returns 0":  ("vegas",   "T 9 6 T", "surrender", 1, -1),
    "insuring 5 costs 2":        ("vegas",   "T K 9 A", "insure",    5, -1),
    "2 can be insured":          ("vegas",   "T K 9 A", "insure",    2,  0),
    "1 cannot":                  ("vegas",   "T K 9 A", "",          1, -1),
}  # fmt: skip

ENDINGS = [  # (shoe under vegas, moves, why, result, chips left of 50 after a bet of 10)
    ("T 9 T 9",   "stay",      Ending.HIGHER,           Result.PLAYER_WINS, 60),
    ("T T T 6 T", "stay",      Ending.DEALER_BUST,      Result.PLAYER_WINS, 60),
    ("A 9 K 9",   "",          Ending.BLACKJACK,        Result.BLACKJACK,   65),
    ("T T 8 9",   "stay",      Ending.LOWER,            Result.DEALER_WINS, 40),
    ("T T 8 9 T", "hit",       Ending.BUST,             Result.DEALER_WINS, 40),
    ("T A 8 K",   "",          Ending.DEALER_BLACKJACK, Result.DEALER_WINS, 40),
    ("T T 9 9",   "stay",      Ending.EQUAL,            Result.TIE,         50),
    ("A A K K",   "",          Ending.BOTH_BLACKJACK,   Result.TIE,         50),
    ("T T 6 9",   "surrender", Ending.SURRENDER,        Result.SURRENDER,   45),
]  # fmt: skip


def play(rules, ranks, moves="", bets=(10,)):
    shoe = Shoe.stacked(" ".join(f"{rank}S" for rank in ranks.split()))
    return reduce(act, moves.split(), deal(Rules.parse(rules), shoe, bets))


def ranks_of(*hands):
    return ["".join(card.rank for card in hand.cards) for hand in hands]


@pytest.mark.parametrize(("rules", "shoe", "moves", "net"), ROUNDS.values(), ids=list(ROUNDS))
def test_a_round_pays_what_its_rules_say(rules, shoe, moves, net):
    end = play(rules, shoe, moves)
    assert (end.is_over, end.seats[0].net, len(end.shoe)) == (True, net, 0)


@pytest.mark.parametrize(("rules", "shoe", "moves", "legal"), OFFERS.values(), ids=list(OFFERS))
def test_a_hand_is_offered_just_its_legal_moves(rules, shoe, moves, legal):
    assert play(rules, shoe, moves).legal_moves() == tuple(legal.split())


@pytest.mark.parametrize(("rules", "shoe", "moves", "bet", "net"), ODD_BETS.values(), ids=list(ODD_BETS))
def test_part_of_a_chip_rounds_down(rules, shoe, moves, bet, net):
    end = play(rules, shoe, moves, [bet])
    assert (end.is_over, end.seats[0].net) == (True, net)


@pytest.mark.parametrize(("shoe", "moves", "ending", "result", "chips"), ENDINGS)
def test_a_hand_says_why_it_ended_and_its_net_leaves_out_the_stake(shoe, moves, ending, result, chips):
    [seat] = play("vegas", shoe, moves).seats
    assert (seat.hands[0].ending, seat.hands[0].result) == (ending, result)
    assert 50 - 10 + seat.paid == 50 + seat.net == chips


def test_a_split_hand_is_played_out_before_the_next_takes_a_card():
    now = play("vegas", "8 T 8 7 2 3 4", "split hit")
    assert ranks_of(*now.seats[0].hands) == ["823", "8"]
    assert ranks_of(*act(now, "stay").seats[0].hands) == ["823", "84"]


def test_a_resplit_hand_sits_next_to_the_one_it_came_from():
    end = play("vegas", "K T Q 7 J 2 3 4", "split split stay stay stay")
    assert ranks_of(*end.seats[0].hands) == ["K2", "J3", "Q4"]


def test_the_player_sees_the_dealers_second_card_and_at_the_end_all():
    start = play("classic", "T 5 6 9 T")
    assert (ranks_of(start.view().dealer), start.view().has_face_down) == (["9"], True)
    end = act(start, "hit").view()
    assert (ranks_of(end.dealer), end.has_face_down, end.upcard.rank) == (["59"], False, "9")


def test_without_a_hole_card_nothing_lies_face_down():
    start = play("european", "T 6 9 T")
    assert (ranks_of(start.view().dealer), start.view().has_face_down) == (["9"], False)
    assert act(start, "stay").view().upcard.rank == "9"


def test_the_deal_goes_round_the_seats():
    start = play("classic", "2 3 4 5 6 7 8 9", bets=[1, 2, 3])
    assert ranks_of(*(seat.hands[0] for seat in start.seats), start.dealer) == ["26", "37", "48", "59"]


@pytest.mark.parametrize(("first", "second", "nets"), [(0, 1, [+10, -20]), (1, 0, [-10, +20])])
def test_whoever_moves_first_gets_the_next_card(first, second, nets):
    start = play("vegas", "T T T 6 6 8 5 K", bets=[10, 20])
    end = act(act(start, "hit", first), "hit", second)
    assert [seat.net for seat in end.seats] == nets


def test_every_seat_answers_insurance_before_the_peek():
    now = act(play("vegas", "T T T K 9 9 9 A", bets=[10, 20, 1]), "insure", 1)
    assert now.view().legal_moves == (("insure", "decline"), (), ())
    assert [seat.net for seat in act(now, "decline", 0).seats] == [-10, 0, -1]


def test_a_blackjack_waits_for_the_other_seats():
    start = play("classic", "A T A K 9 K", bets=[10, 10])
    assert (start.seats[0].hands[0].result, start.seats[0].paid, start.legal_moves(0)) == (None, 0, ())
    assert [seat.net for seat in act(start, "stay", 1).seats] == [0, -10]


def test_a_bust_loses_and_a_blackjack_wins_whatever_the_dealer_draws_for_others():
    for last, net in (("T", +10), ("5", -10)):
        start = play("classic", f"T A T T 6 K 9 6 T {last}", bets=[10, 10, 10])
        end = act(act(start, "hit", 0), "stay", 2)
        assert [seat.net for seat in end.seats] == [-10, +15, net]


def test_an_illegal_move_lists_the_legal_ones():
    with pytest.raises(IllegalMove, match=r"You cannot double now\. You can hit or stay\.") as refusal:
        play("classic", "6 T 5 8 9", "double")
    assert refusal.value.legal == ("hit", "stay")


def test_an_unreadable_move_is_another_error():
    with pytest.raises(ParseError, match="'fold' is not a move"):
        play("classic", "6 T 5 8 9", "fold")


@pytest.mark.parametrize("seat", [-1, 1])
def test_a_seat_that_is_not_there_cannot_move(seat):
    with pytest.raises(ParseError, match="no seat"):
        act(play("classic", "6 T 5 8 9"), "hit", seat)


@pytest.mark.parametrize("bets", [[], [1] * 8, [0], [-5], [2.5], [10.0], [True], ["10"], [10**18 + 1]], ids=str)
def test_bad_bets_are_refused(bets):
    with pytest.raises(ParseError, match="bet"):
        deal(Rules(), Shoe.ordered(4), bets)


def test_a_small_shoe_refuses_more_seats_than_it_can_serve():
    with pytest.raises(ParseError, match="1 to 2 bets, not 3"):
        deal(Rules.parse("vegas,decks=1"), Shoe.seeded(1, "seed"), [1, 1, 1])


@pytest.mark.parametrize(("shoe", "moves"), [("T 9 6", ""), ("T 9 6 9", "hit"), ("T 9 6 7", "stay")])
def test_a_stacked_shoe_that_runs_dry_is_an_error(shoe, moves):
    with pytest.raises(EmptyShoe):
        play("classic", shoe, moves)


def test_a_seeded_shoe_that_runs_dry_finishes_its_round_and_starts_no_other():
    # The deck of docs/fairness.md ends 6D KH TS 9C, and this round's discards are all the others.
    rules = Rules.parse("classic,decks=1")
    end = act(deal(rules, Shoe.seeded(1, "open sesame", "lucky", position=48), [10]), "hit")
    *dealt, drawn = map(str, end.seats[0].hands[0].cards)
    assert (dealt, str(end.dealer)) == (["6D", "TS"], "KH 9C")
    assert drawn not in ("6D", "KH", "TS", "9C")
    with pytest.raises(EmptyShoe, match="Start a new one"):
        deal(rules, end.shoe, [10])


def test_a_seeded_shoe_of_other_decks_is_refused_because_its_record_would_deal_other_cards():
    with pytest.raises(ParseError, match=r"1 deck\(s\), but vegas has 6"):
        deal(Rules.parse("vegas"), Shoe.seeded(1, "seed"), [10])


@pytest.mark.parametrize(
    ("rules", "second", "legal"),
    [("", "5", "hit stay"), ("", "A", "hit stay"), (",resplit_aces=yes", "A", "hit stay split")],
)
def test_split_aces_that_may_hit_never_double_and_split_only_by_their_own_rule(rules, second, legal):
    game = deal(f"vegas,hit_split_aces=yes{rules}", Shoe.stacked(f"AS TH AD 9C {second}H"), [10])
    assert act(game, "split").legal_moves() == tuple(legal.split())
