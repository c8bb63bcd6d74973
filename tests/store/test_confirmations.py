"""Confirmations that were waiting when a release was upgraded."""

import json
import shutil

from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from tests.harness import sql
from tests.releases.stage import RELEASES


async def test_each_kind_of_waiting_confirmation_becomes_a_json_object(tmp_path):
    (release,) = (each for each in RELEASES if each.name == "1.1.0")
    path = tmp_path / "blackjack.db"
    shutil.copy(release / "database.sqlite", path)
    async with CasinoRunner(path, Settings()):
        details = {kind: json.loads(text) for kind, text in sql(path, "SELECT kind, detail FROM confirmations")}
    assert details.pop("tournament")["weekly"] is False
    assert details == {
        "break": {"seconds": 2 * 86_400},
        "call off": {"contest_id": 133178028086788098},
        "deletion": {},
        "drop": {"amount": 1_000_000, "role_id": None, "seconds": 86_400, "reason": "", "channel_id": 0},
        "grant": {"user_id": 100000000000000011, "action": "grant", "name": "Jon", "reason": "", "chips": 1_000_000},
        "import": {"import_id": 46, "count": 1, "chips": 640},
        "rules": {"rules": "european"},
        "season": {"reason": ""},
        "undo": {"entry_id": 42},
    }
