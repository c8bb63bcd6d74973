"""Nothing that a member or an admin reads is English, unless it was asked for."""

import logging
import re
import shutil
from types import SimpleNamespace

from bot.casino import context
from bot.casino.settings import ABOUT, Settings
from bot.chat import controls
from bot.chat.routing import ROUTES
from bot.picture import chart, shared, sprites
from bot.text import language
from bot.text.input_locale import ENGLISH_INPUT
from engine import Rules
from engine.rules import PRESETS
from scripts.catalogues import forms
from tests.chat.tour import Tour
from tests.double import Message, Modal
from tests.releases.freeze import SETTINGS
from tests.releases.stage import NAMES, RELEASES, resumed
from tests.releases.surface import slash_commands
from tests.text.made_up import CATALOGUES, german, made_up_language

SAME_IN_ANY_LANGUAGE = {
    *NAMES,  # What members typed: their names, reasons, values and mistakes.
    *["A", "prize", "fine", "mistake", "quarrel", "fresh", "start", "second", "page", "m", "e"],
    "Tag",  # Babel writes a length of time, here in German.
    *re.findall(
        "[A-Za-z]+",
        f"{[*ABOUT, *PRESETS, *SETTINGS.values()]} {Rules().full_text} charlie always default all none UTC JST",
    ),
    *[
        "yes",
        "H",
        "S",
        "D",
        "P",
        "R",
        "Dh",
        "Ds",
        "Rh",
        "Rs",
        "Rp",
        "d",
        "r",
        "p",
        "T",
        "K",
        "Q",
        "J",
    ],  # The codes of a chart, and the ranks.
    "oder",  # From Babel's German.
    *re.findall("[A-Za-z]+", " ".join(spoken.name for spoken in language.LANGUAGES.values())),
}
KEYS = ("name", "description")
NOT_WORDS = (
    r"https://\S+|#channel|`(fix|\w+_column)`|\b(Africa|America|Asia|Australia|Europe|Pacific)/\w+|"
    r"<t:\d+:\w>|`blackjack verify \S+`|seed-\d+-\d+|\b[0-9a-f]{12,64}\b|\*\*/\w+\*\*( (\w+, )+\w+$)?"
)


def texts(thing):
    """From a message, a form, suggestions or a command."""
    if isinstance(thing, Message):
        yield from (thing.text, *thing.labels, *(file.description or "" for file in thing.files))
        yield from texts(thing.components)
    elif isinstance(thing, Modal):
        yield from (thing.title, *texts(thing.components))
    elif isinstance(thing, dict):
        thing = thing | {key: thing[f"{key}_localizations"]["de"] for key in KEYS if thing.get(f"{key}_localizations")}
        yield from (thing[key] or "" for key in ("label", "placeholder", "description") if key in thing)
        yield from [thing["name"]] if "value" in thing and "name" in thing else ()
        yield from texts([value for value in thing.values() if isinstance(value, list | dict)])
    elif isinstance(thing, list):
        yield from (text for item in thing for text in ([item.label] if isinstance(item, tuple) else texts(item)))


def spy(monkeypatch, drawn, owner, name, place):
    real = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args, **options: drawn.append(args[place]) or real(*args, **options))


async def take_tour(tmp_path, monkeypatch, spoken):
    """On a bot that speaks nothing else."""
    monkeypatch.setattr(language, "_compiled", lambda code: spoken)
    monkeypatch.setattr(context, "input_locale_of", lambda *codes: ENGLISH_INPUT)
    wins = [SimpleNamespace(expected_return=0.01)]  # Solving a count takes seconds, and only its words matter here.
    monkeypatch.setattr("bot.chat.commands.settings.level_returns", lambda rules, count: wins)
    path = shutil.copy(RELEASES[0] / "database.sqlite", tmp_path / "blackjack.db")
    async with resumed(RELEASES[0], path, Settings(language="de", force_language=True)) as (stage, messages):
        tour = Tour(stage, messages)
        await tour.take()
    assert not stage.discord.violations
    return tour, list(stage.discord.commands[None].values())


async def test_the_longest_translation_of_each_message_is_within_discords_limits(
    tmp_path, monkeypatch, quick_background, errors
):
    def longest(message):
        said = (form for each in CATALOGUES.values() for form in forms(each.get(message.id, message.context).string))
        text = max([*forms(message.id), *said], key=len)
        return (text, text) if message.pluralizable else text

    tour, _commands = await take_tour(tmp_path, monkeypatch, german(longest))
    assert len(tour.seen) > 300


async def test_a_tour_in_a_made_up_language_meets_no_english(tmp_path, monkeypatch, caplog, quick_background, errors):
    drawn = []
    for owner, name, place in ((sprites, "letters", 0), (chart.ImageDraw.ImageDraw, "text", 2)):
        spy(monkeypatch, drawn, owner, name, place)
    spy(monkeypatch, drawn, shared, "ribbon", 0)
    caplog.set_level(logging.INFO, "bot.chat.reply")
    tour, commands = await take_tour(tmp_path, monkeypatch, made_up_language())

    used = set(re.findall(r"[/\[]([\w-]+)\]? on server", caplog.text))
    declared = {control.name for control in vars(controls).values() if isinstance(control, controls.Control)}
    assert declared == set(ROUTES)
    assert {*declared, *(command["name"] for command in commands)} == used
    assert {name for name in slash_commands(commands) if " " in name} <= tour.commands

    everything = [*texts([*tour.seen, commands]), *(text for text in drawn if len(text) > 1)]
    assert len(everything) > 1000
    assert "…" not in everything  # What discord.py puts for a missing description.
    for text in everything:
        words = re.findall("[A-Za-z]+", re.sub(NOT_WORDS, "", text, flags=re.MULTILINE))
        assert {word for word in words if word.strip("qQ")} - SAME_IN_ANY_LANGUAGE == set(), text
        assert not re.search(r"\d,\d{3}", text.replace("1,0000", "")), text
