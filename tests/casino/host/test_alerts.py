"""When an alert is due, with what earlier runs and other processes have told."""

import pytest

from bot.casino.host.alerts import Alerts
from bot.casino.host.health import Trouble, Troubles
from tests.harness import DAY

KIND = Trouble.BACKUP_FAILED


@pytest.fixture
def process(tmp_path, clock):
    """Give a new process's troubles, and a function that sends what it finds due and returns the headlines."""

    def start():
        troubles = Troubles(tmp_path / "blackjack.db", clock)
        alerts = Alerts(tmp_path / "blackjack.db", troubles, clock)

        def send():
            due = list(alerts.due())
            for alert in due:
                alerts.mark_sent(alert)
            return [alert.headline for alert in due]

        return troubles, send

    return start


@pytest.mark.parametrize("has_checked_before", [False, True])
def test_a_trouble_is_over_only_after_a_check_that_followed_its_alert(process, clock, has_checked_before):
    (first, send_first), (second, send_second) = process(), process()
    if has_checked_before:
        second.clear(KIND)
    clock.now += 10
    first.report(KIND, "The cause.")
    assert send_first() == ["Backups are failing."]
    clock.now += 600  # The first was killed.
    assert send_second() == []
    second.clear(KIND)
    assert send_second() == ["Backups work again."]
    assert send_second() == []


def test_a_trouble_that_comes_and_goes_is_told_once(process, clock):
    troubles, send = process()
    sent = []
    for _ in range(20):
        troubles.report(KIND, "The cause.")
        sent += send()
        clock.now += 30
        troubles.clear(KIND)
        sent += send()
    assert sent == ["Backups are failing."]


def test_with_no_folder_for_notes_a_process_still_remembers(process, clock, tmp_path):
    (tmp_path / "blackjack.db.alerts").touch()
    troubles, send = process()
    troubles.report(KIND, "The cause.")
    assert [len(send()), len(send())] == [1, 0]
    clock.now += DAY + 1
    assert len(send()) == 1
