import json

import pytest


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def as_json(blackjack):
    """Run a command with --json, and return the object on each line that it prints."""

    def run(arguments):
        status, out, _ = blackjack(f"{arguments} --json")
        assert status == 0
        return [json.loads(line) for line in out.splitlines()]

    return run
