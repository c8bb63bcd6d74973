"""Odds by plain recursion over the cards, sharing nothing with the solver. Slow, so give it high hands."""

from collections import Counter
from functools import cache


def draws(shoe):
    """Each card with its chance and the shoe without it. A shoe is a count for each value, aces first."""
    size = sum(shoe)
    for index, count in enumerate(shoe):
        if count:
            yield index + 1, count / size, (*shoe[:index], count - 1, *shoe[index + 1 :])


class BruteForce:
    """Values are multiplied by `reaches_turn`, the chance that a peek does not end the round."""

    def __init__(self, rules, upcard):
        self.rules, self.upcard = rules, upcard
        self.dealer, self.stay, self.hit = cache(self.dealer), cache(self.stay), cache(self.hit)

    def total(self, cards):
        return sum(cards) + 10 * (self.rules.soft_aces and 1 in cards and sum(cards) <= 11)

    def dealer(self, cards, shoe):
        """The chance of each final total, where a blackjack that beats 21 is 22 and a bust is 0."""
        rules, total = self.rules, self.total(cards)
        if total == 21 and len(cards) == 2:
            return {"hidden": {21: 1}, "peek": {}, "none": {22: 1}}[rules.hole_card]
        if total > rules.dealer_stays or (total == rules.dealer_stays and not (rules.hit_soft and total > sum(cards))):
            return {total if total <= 21 else 0: 1}
        endings = Counter()
        for card, chance, rest in draws(shoe):
            for ending, then in self.dealer(tuple(sorted((*cards, card))), rest).items():
                endings[ending] += chance * then
        return endings

    def reaches_turn(self, shoe):
        peeks = self.rules.hole_card == "peek"
        return sum(chance for card, chance, _ in draws(shoe) if not (peeks and self.total((self.upcard, card)) == 21))

    def stay(self, cards, shoe):
        if (total := self.total(cards)) > 21:
            return -self.reaches_turn(shoe)
        if len(cards) == self.rules.charlie:
            return self.reaches_turn(shoe)
        endings = self.dealer((self.upcard,), shoe)
        return sum(chance * ((total > ending) - (total < ending)) for ending, chance in endings.items())

    def hit(self, cards, shoe):
        return self._one_card_on(cards, shoe, self.best)

    def double(self, cards, shoe):
        return 2 * self._one_card_on(cards, shoe, self.stay)

    def surrender(self, cards, shoe):
        return -self.reaches_turn(shoe) / 2

    def split(self, cards, shoe):
        """With no resplit, and no double after it."""
        plays_on = cards[0] != 1 or self.rules.hit_split_aces
        return 2 * self._one_card_on(cards[:1], shoe, self.best if plays_on else self.stay)

    def best(self, cards, shoe):
        if sum(cards) >= 21 or len(cards) == self.rules.charlie:
            return self.stay(cards, shoe)
        return max(self.stay(cards, shoe), self.hit(cards, shoe))

    def _one_card_on(self, cards, shoe, value):
        return sum(chance * value(tuple(sorted((*cards, card))), rest) for card, chance, rest in draws(shoe))
