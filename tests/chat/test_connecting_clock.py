import random
from types import SimpleNamespace

import pytest

from bot.chat import connecting
from bot.chat.connecting import DiscordClock
from tests.harness import DAY, HOUR

DISCORD_EPOCH = 1_420_070_400
START = 1_800_000_000.0


class World:
    """Discord's true time, and a host whose two clocks may each be wrong."""

    def __init__(self):
        self.true, self.wall, self.monotonic = START, START - 3 * DAY, 50.0

    def run(self, seconds, rate=1.0):
        self.true += seconds
        self.wall += seconds * rate
        self.monotonic += seconds * rate

    def id_made(self, seconds_ago):
        return int((self.true - seconds_ago - DISCORD_EPOCH) * 1000) << 22

    def answer(self, clock):
        self.run(0.1)
        date = int(self.true)
        self.run(0.1)
        clock.note_answer(date, 0.2)


@pytest.fixture
def world(monkeypatch):
    world = World()
    monkeypatch.setattr(connecting, "time", SimpleNamespace(time=lambda: world.wall, monotonic=lambda: world.monotonic))
    return world


@pytest.fixture
def clock(world):
    clock = DiscordClock()
    world.answer(clock)
    return clock


def test_every_age_is_in_doubt_until_discord_has_answered(world):
    assert DiscordClock().age_of(world.id_made(0)) is None


@pytest.mark.parametrize("seed", range(5))
def test_an_age_is_never_overstated_and_seldom_a_second_short(world, clock, seed):
    rng = random.Random(seed)
    rate = 1 + rng.uniform(-5e-5, 5e-5)
    for _ in range(200):
        world.run(rng.choice([0.01, 60, HOUR]) * rng.random(), rate)
        true_age = rng.choice([0.05, 2, 10])
        age = clock.age_of(world.id_made(true_age))
        assert age is None or true_age - 1.7 <= age <= true_age + 0.001
        world.answer(clock)


def test_a_fresh_interaction_makes_the_estimate_exact(world, clock):
    clock.age_of(world.id_made(0))
    assert clock.age_of(world.id_made(2)) == pytest.approx(2, abs=0.01)


def test_a_suspend_that_stops_the_monotonic_clock_is_counted(world, clock):
    world.true += 60
    world.wall += 60
    assert clock.age_of(world.id_made(59.5)) > 58


def test_a_pause_that_stops_both_clocks_puts_the_age_in_doubt(world, clock):
    world.true += 60
    assert clock.age_of(world.id_made(30)) is None


@pytest.mark.parametrize("step", [-DAY, DAY])
def test_one_answer_mends_a_step_of_the_hosts_clock(world, clock, step):
    world.wall += step
    world.answer(clock)
    assert clock.age_of(world.id_made(0.05)) <= 0.051
