"""Writes the bot's log to the console, without ever making the bot wait for it."""

import atexit
import io
import logging
import re
import sys
import threading
from contextlib import suppress
from typing import TextIO

BACKLOG_CHARACTERS = 1_000_000
"""This much may wait for a console that takes no output. What comes after it is dropped."""
EXIT_SECONDS = 1.0
"""A process that ends waits this long for its last lines to be written."""

_INTERACTION_TOKEN = re.compile(r"(/(?:interactions|webhooks)/\d+/)[^/\s?'\"]+")
_PROXY_LOGIN = re.compile(r"(Proxy-Authorization\W+Basic )[\w+/=]+", re.IGNORECASE)  # In the repr of a proxy's error.
_WEB_PAGE = re.compile(r"<(?:!doctype html|html).*</html>", re.IGNORECASE | re.DOTALL)


class SecretsHidden(logging.Formatter):
    """Keeps tokens out of every line, tracebacks included, and error pages too, which name the host's address."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record).replace(self._token, "[token]")
        line = _PROXY_LOGIN.sub(r"\1[password]", line)
        return _WEB_PAGE.sub("[a web page]", _INTERACTION_TOKEN.sub(r"\1[token]", line))


class BackgroundStream(io.TextIOBase):
    """Takes text without ever blocking. A thread passes it on to the given stream's file descriptor."""

    def __init__(self, stream: TextIO) -> None:
        # A file object of its own, since Python locks the standard ones to flush them at exit.
        self._target = open(  # noqa: SIM115 - It lasts as long as the process.
            stream.fileno(), "w", encoding=stream.encoding, errors="backslashreplace", closefd=False
        )
        self._changed = threading.Condition()
        self._backlog = io.StringIO()
        self._dropped_lines = 0
        self._is_writing = False
        threading.Thread(target=self._pass_on, name="console", daemon=True).start()

    def write(self, text: str) -> int:
        with self._changed:
            if self._backlog.tell() < BACKLOG_CHARACTERS:
                self._backlog.write(text)
                self._changed.notify_all()
            else:
                self._dropped_lines += text.count("\n")
        return len(text)

    def drain(self, seconds: float) -> None:
        """Wait until all is written, or the time is up."""
        with self._changed:
            self._changed.wait_for(lambda: not self._is_writing and not self._backlog.tell(), seconds)

    def _pass_on(self) -> None:
        while True:
            text = self._take_backlog()
            with suppress(OSError):  # The reader has gone, or the disk is full. There is nowhere to say so.
                self._target.write(text)
                self._target.flush()

    def _take_backlog(self) -> str:
        with self._changed:
            self._is_writing = False
            self._changed.notify_all()
            self._changed.wait_for(self._backlog.tell)
            text = self._backlog.getvalue()
            if self._dropped_lines:
                text += (
                    f"WARNING {self._dropped_lines:,} line(s) were dropped here, while the console took no output.\n"
                )
            self._backlog, self._dropped_lines, self._is_writing = io.StringIO(), 0, True
            return text


def start_logging(token: str) -> None:
    """Send the log to standard error. From here on nothing that the process prints can block it."""
    for name in ("stdout", "stderr"):
        if stream := getattr(sys, name):  # A process that was started with no console has none.
            background = BackgroundStream(stream)
            setattr(sys, name, background)
            atexit.register(background.drain, EXIT_SECONDS)
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    handler = logging.StreamHandler()
    handler.setFormatter(SecretsHidden(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
