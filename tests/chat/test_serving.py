"""Stopping when a Windows console is closed."""

import threading

from bot.chat import serving

CTRL_C_EVENT, CTRL_CLOSE_EVENT = 0, 2


def test_a_closing_console_is_held_until_the_bot_has_stopped():
    has_stopped = threading.Event()
    assert serving._on_console_event(threading.Timer(0.05, has_stopped.set).start, has_stopped, CTRL_CLOSE_EVENT)
    assert has_stopped.is_set()


def test_ctrl_c_is_left_to_pythons_own_handler():
    stop = threading.Event()
    assert not serving._on_console_event(stop.set, threading.Event(), CTRL_C_EVENT)
    assert not stop.is_set()
