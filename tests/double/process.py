"""The bot as a process of its own, pointed at the double."""

import asyncio
import atexit
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

IS_WINDOWS = os.name == "nt"
# Windows has no SIGTERM, and only a process on the same console can press Ctrl-C there.
_PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
is_attached = kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
sys.exit(not (is_attached and kernel.GenerateConsoleCtrlEvent(0, 0)))
"""


class BotProcess:
    """Can be started again after it ends. It gets the double's token; in `env`, None unsets a variable."""

    def __init__(self, discord, cwd, env=None, args=("-m", "bot", "run"), code=None):
        if args[0] in ("-I", "-E", "-S"):
            raise ValueError(f"With {args[0]}, Python would not be pointed at the double.")
        self._discord, self._cwd, self._env, self._args = discord, cwd, env or {}, args
        self._code = code  # Another checkout to take the bot from.
        self._process = self._log = None
        self._output = ""

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *_):
        await self.kill()

    @property
    def pid(self):
        return self._process.pid

    @property
    def children(self):
        """On Windows, a virtual environment's python.exe only starts the real one."""
        with suppress(psutil.NoSuchProcess):
            if IS_WINDOWS and self._process.poll() is None:
                return psutil.Process(self.pid).children()
        return []

    @property
    def output(self):
        """Standard output and error of the latest start, so far."""
        return self._log.read_text("utf-8", "replace") if self._log else self._output

    async def start(self, wait=True):
        """Start it, and unless told otherwise wait until it has connected."""
        if self._log and self._process.poll() is None:
            raise RuntimeError("The bot is running already.")
        self._reap()
        self._discord.gateway.claim_all()
        self._spawn()
        if wait:
            await self._connect()
        return self

    async def wait(self, within=None):
        """Wait for it to end by itself, and return its exit code. One that does not is killed."""
        try:
            async with self._discord.waiting(lambda: f"the bot to exit. It wrote:\n{self.output}\n", within):
                await self._exited()
        finally:
            self._reap()
        return self._process.returncode

    async def terminate(self):
        """Ask it to stop, as its host would."""
        if IS_WINDOWS:
            await asyncio.to_thread(subprocess.run, [sys.executable, "-c", _PRESS_CTRL_C, str(self.pid)], check=True)
        else:
            self._process.terminate()
        return await self.wait()

    async def kill(self):
        self._reap()
        return self._process and self._process.returncode

    def _spawn(self):
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("DISCORD_", "BLACKJACK_"))
        }
        ours = {"DISCORD_TOKEN": self._discord.token, "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
        env = inherited | ours | self._env | self._discord.child_env(self._code)
        with tempfile.NamedTemporaryFile(prefix="bot-", suffix=".log", delete=False) as log:
            self._process = subprocess.Popen(
                [sys.executable, *self._args],
                cwd=self._cwd,
                env={name: str(value) for name, value in env.items() if value is not None},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                creationflags=subprocess.CREATE_NO_WINDOW if IS_WINDOWS else 0,  # A console of its own.
            )
        self._log = Path(log.name)
        atexit.register(self._reap)

    async def _connect(self):
        given = self._env.get("BLACKJACK_SHARDS")  # As `Shards`, if it is set.
        connected = asyncio.create_task(self._discord.connected(shards=given and given.ids))
        exited = asyncio.create_task(self._exited())
        try:
            await asyncio.wait((connected, exited), return_when=asyncio.FIRST_COMPLETED)
            if exited.done() or connected.exception():
                raise RuntimeError(f"The bot did not connect (exit {self._process.poll()}). It wrote:\n{self.output}")
        except BaseException:
            self._reap()
            raise
        finally:
            connected.cancel()
            exited.cancel()

    async def _exited(self):
        while self._process.poll() is None:  # noqa: ASYNC110 - A Popen has no event, but can be reaped with no loop.
            await asyncio.sleep(0.01)

    def _reap(self):
        if self._log:
            for child in self.children:
                with suppress(psutil.NoSuchProcess):  # Its files are free only once it has gone.
                    child.kill()
                    child.wait()
            self._process.kill()
            self._process.wait()
            self._output = self.output
            with suppress(PermissionError):  # On Windows its console may hold the file a moment longer.
                self._log.unlink()
            self._log = None
            atexit.unregister(self._reap)
