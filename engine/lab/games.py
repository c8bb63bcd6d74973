"""Play the lab's games with the plain engine: slowly, for any strategy, and with every card on show."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from engine import BlackjackError, EmptyShoe, Move, ParseError, Round, Rules, Shoe, View, act, deal
from engine.lab.counts import HI_LO, Count, clamped_level, sum_tags
from engine.lab.shuffle import GAMES_PER_BLOCK, random_key, shuffled
from engine.lab.strategies import Player, Strategy, player_for
from engine.lab.tables import BET
from engine.rules import read_rules
from engine.solver import basic_chart
from engine.text import either, quote


class PlayedGame(NamedTuple):
    """Holds one finished game, and what the player saw of it."""

    true_count: int
    """This is the level of the count before the deal."""
    asked: list[View]
    """This is what the player saw before each move."""
    end: Round
    play_again: Callable[[Player], tuple[list[View], Round]]
    """This function deals the same cards to another player."""

    @property
    def net(self) -> int:
        return self.end.seats[0].net


def net_with_chips(game: PlayedGame, player: Player, chips: int) -> int:
    """Return what the game nets a player who has only these chips, its bet of `BET` among them.

    A player who cannot pay for a move is asked again without it. One who insists gets the move of basic strategy.
    """
    if game.end.seats[0].staked <= chips:
        return game.net

    def short_player(view: View) -> Move:
        made, seat = len(view.actions), view.seats[0]
        is_same_game = view.actions == game.end.actions[:made]
        move = game.end.actions[made].move if is_same_game else _ask(player, view)
        affordable = tuple(each for each in view.legal_moves[0] if seat.staked + seat.cost(each) <= chips)
        if move in affordable:
            return move
        if len(affordable) == 1:
            return affordable[0]
        view = replace(view, legal_moves=(affordable,))
        return _legal_move(player(view), affordable) or basic_chart(view.rules)(view)

    return game.play_again(short_player)[1].seats[0].net


def play_game(rules: Rules | str, strategy: Strategy = None, *, seed: int) -> int:
    """Play one game from a fresh shoe. Return 1 if the player wins, 0 for a push and -1 for a loss."""
    net = next(watch(rules, strategy, seed=seed))[-1].seats[0].net
    return (net > 0) - (net < 0)


def watch(rules: Rules | str, strategy: Strategy = None, *, seed: int) -> Iterator[tuple[View, ...]]:
    """Yield the games that `simulate` plays, without end, each as the table after the deal and after every move."""
    rules = read_rules(rules)
    return (
        (*game.asked, game.end.view()) for game in endless_games(rules, player_for(rules, strategy), random_key(seed))
    )


def endless_games(rules: Rules, player: Player, key: np.uint64, count: Count = HI_LO) -> Iterator[PlayedGame]:
    """Yield the games of a key without end, in the order that the kernel plays them."""
    for first_shoe in itertools.count(0, GAMES_PER_BLOCK):
        shoes = (_play_shoe(rules, player, key, number, count) for number in itertools.count(first_shoe))
        games = itertools.chain.from_iterable(shoes)
        for _ in range(GAMES_PER_BLOCK):
            yield next(games)


def _play_shoe(rules: Rules, player: Player, key: np.uint64, number: int, count: Count) -> Iterator[PlayedGame]:
    cards = shuffled(Shoe.ordered(rules.decks).cards, key, number)
    start, running = 0, count.start(rules.decks)
    while not start or not rules.needs_new_shoe(len(cards) - start):
        play = partial(_play_round, rules, Shoe(cards, start), key, number)
        asked, end = play(player)
        yield PlayedGame(clamped_level(count, running, len(cards) - start), asked, end, play)
        running += sum_tags(count, cards[start : end.shoe.position])
        start = end.shoe.position


def _play_round(rules: Rules, shoe: Shoe, key: np.uint64, number: int, player: Player) -> tuple[list[View], Round]:
    """Return what the player saw before each move, and the finished round."""
    now, asked = deal(rules, shoe, [BET]), []
    while not now.is_over:
        asked.append(now.view())
        move = _ask(player, asked[-1])
        try:
            now = act(now, move)
        except EmptyShoe:
            discards = shuffled(shoe.cards[: shoe.position], key, number, first_place=len(shoe.cards))
            now = act(replace(now, shoe=Shoe(shoe.cards + discards, now.shoe.position)), move)
    return asked, now


def _ask(player: Player, view: View) -> Move:
    """Return the player's move, or refuse an answer that is not a legal one."""
    said, legal = player(view), view.legal_moves[0]
    if move := _legal_move(said, legal):
        return move
    hand = view.seats[0].hands[view.seats[0].active or 0]
    raise BlackjackError(
        f"The strategy said {quote(said)} to {hand} against {view.upcard}. Make it say {either(legal)}."
    )


def _legal_move(said: Move | str, legal: tuple[Move, ...]) -> Move | None:
    """Return the legal move that a strategy's answer means, if any."""
    if said in legal:
        return legal[legal.index(said)]
    with suppress(ParseError):
        if (move := Move.parse(str(said))) in legal:
            return move
        if Move.DECLINE in legal:  # A strategy need not know of insurance.
            return Move.DECLINE
    return None
