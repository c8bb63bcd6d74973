from engine import Record, Rules, Shoe, act, deal, replay


def test_a_stacked_shoes_record_starts_at_its_round():
    first = deal(Rules(), Shoe.stacked("AS 9H KD 9C TS 9S TD TC"), [10])
    second = act(deal(Rules(), first.shoe, [10]), "stay")
    assert replay(Record.parse(str(Record.of(second)))).view() == second.view()
