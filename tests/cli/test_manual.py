"""The manual's examples run, and its lists are the code's."""

import inspect
import re
from pathlib import Path

import pytest
import typer

from bot.casino.amounts import read_amount
from bot.casino.settings import ABOUT, Settings
from bot.casino.times import seconds_in
from bot.chat.commands.catalogue import CASINO, COMMANDS, MODERATE
from bot.cli import app
from bot.cli.environment import NAMES
from bot.text.input_locale import input_locale_of
from tests.engine.pages import DOCS, blocks, table
from tests.harness import ROOT

SUBCOMMANDS = typer.main.get_command(app).commands


def usage(command, group=""):
    _, *parameters = inspect.signature(command.handler).parameters.values()
    options = (option.name if option.default is option.empty else f"[{option.name}]" for option in parameters)
    return " ".join([f"/{group}{command.name}", *options])


def first_column(name, heading):
    return {row[0] for row in table(name, heading)[1:]}


def test_every_slash_command_is_listed_with_its_options():
    assert first_column("playing.md", "command") == {
        usage(command) for command in COMMANDS if command not in (CASINO, MODERATE)
    }
    assert first_column("server.md", "command") == {usage(command, "casino ") for command in CASINO.commands}
    assert first_column("server.md", "moderators' command") == {usage(each, "moderate ") for each in MODERATE.commands}


def test_every_setting_is_listed_with_its_default():
    assert {row[0]: row[1] for row in table("server.md", "setting")[1:]} == {
        name: Settings().text(name) for name in ABOUT
    }


def test_every_variable_is_listed_with_its_flag_and_default():
    flags = {option.envvar: [option.opts[0], str(option.default or "")] for option in SUBCOMMANDS["run"].params}
    listed = {row[0]: row[1:3] for row in table("hosting.md", "variable")[1:]}
    example = dict(re.findall(r"^(\w+)=(.*)", (ROOT / ".env.example").read_text(), re.MULTILINE))
    assert listed == {name: ["", ""] for name in NAMES} | flags
    assert example == {name: listed[name][1] for name in NAMES}


def test_every_subcommand_is_listed_and_has_an_example():
    assert first_column("hosting.md", "command") == set(SUBCOMMANDS)
    assert [name for name, command in SUBCOMMANDS.items() if f"blackjack {name}" not in command.help] == []


@pytest.mark.parametrize(("typed", "chips"), table("playing.md", "typed")[1:])
def test_the_amounts_mean_what_is_said(typed, chips):
    assert read_amount(typed, 999, 500) == int(chips)


@pytest.mark.parametrize("row", table("playing.md", "language")[1:], ids=lambda row: row[0])
def test_so_do_those_of_each_language(row):
    code, *amounts, duration = row
    assert [read_amount(typed, 900, 500, input_locale_of(code)) for typed in amounts] == [1000, 500, 450]
    assert seconds_in(duration, input_locale_of(code)) == 3 * 24 * 3600


def test_the_terminal_examples_print_what_is_shown(blackjack):
    Path("balances.csv").write_text(blocks("server.md", "csv")[0])
    pages = ("playing.md", "server.md", "hosting.md", "troubleshooting.md")
    sessions = "".join(block for name in pages for block in blocks(name, "console"))
    examples = re.findall(r"^\$ (?:printf '(.*)' \| )?blackjack (.*)\n((?:(?!\$ ).*\n)*)", sessions, re.MULTILINE)
    assert len(examples) == sessions.count("$ ") > 0
    for typed, arguments, shown in examples:
        assert blackjack(arguments, typed=typed.replace(r"\n", "\n"))[:2] == (0, shown)


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")((?!https?:)[^)"]+)', page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], link
