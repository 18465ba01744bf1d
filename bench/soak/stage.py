"""nisse with every feature on, on a small disk and a clock of its own, and the processes around it."""

import os
import signal
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from scratch import Scratch, descendants, proc, wait_until
from servers import Solstone, use_tiny_model

DISK_MEGABYTES = 1500
SETTINGS = {
    "gate.idle_seconds": 2,
    "gate.max_other_cores": 99,
    "gate.require_mains": "false",
    "filing.settle_seconds": 2,
    "model.files": "doubtful",
    "model.timeout_seconds": 40,
    "journal.interval": "15s",
    "journal.away_after": "5s",
    "journal.digest_times": ",".join(f"{minute // 60:02}:{minute % 60:02}" for minute in range(24 * 60)),
    "capture.segment_seconds": 20,
    "capture.speech_model": "openai/whisper-tiny",
    "capture.language": "en",
    "solstone.retry_delays_seconds": "2,5,10",
    # The disk always counts as low, so that there is always something to remark on.
    "remarks.disk_free_warning_percent": 100,
    "remarks.disk_interval_seconds": 30,
    "remarks.event_cooldown_seconds": 30,
    "remarks.poll_seconds": 5,
    "remarks.model_prose": "false",
}


class Stage:
    """What the owner, the faults and the audit act on."""

    def __init__(self, home: Scratch, outside: Path, solstone: Solstone) -> None:
        self.home, self.outside, self.solstone = home, outside, solstone
        self.data = home.folder / "home/data"
        self.failures: list[str] = []
        self.began = time.monotonic()
        self.daemon: subprocess.Popen[bytes] | None = None

    def tell(self, news: str) -> None:
        print(f"{time.monotonic() - self.began:5.0f} s  {news}", flush=True)

    def require(self, holds: object, failure: str) -> None:
        if not holds:
            self.failures.append(failure)
            self.tell(f"FAILED: {failure}")

    def rows(self, query: str) -> list[Any]:
        with closing(sqlite3.connect(f"file:{self.data}/nisse.db?mode=ro", uri=True, timeout=30)) as database:
            return database.execute(query).fetchall()

    def set_clock(self, offset: int) -> None:
        """libfaketime reads this file each second."""
        (self.outside / "clock.new").write_text(f"{offset:+}\n")
        (self.outside / "clock.new").replace(self.outside / "clock")

    def start_daemon(self) -> None:
        with (self.outside / "daemon.log").open("a") as log:
            self.daemon = subprocess.Popen(self.home.daemon_command, env=self.home.environment, stdout=log, stderr=log)

    def stop_daemon(self, how: signal.Signals = signal.SIGKILL) -> None:
        daemon, self.daemon = self.daemon, None
        if daemon:
            self.require(daemon.poll() is None, f"the daemon ended by itself, with status {daemon.returncode}")
            daemon.send_signal(how)
            daemon.wait(60)

    def ours(self, words: str = "") -> list[int]:
        """The processes of this nisse, whoever their parent is by now, with these words in their command line."""
        mark = f"NISSE_HOME={self.home.environment['NISSE_HOME']}"
        return [pid for pid in rig() if mark in proc(pid, "environ").split("\0") and words in command(pid)]


def rig() -> list[int]:
    """Every process of this run: scripts/desktop adopts those that lose their parent."""
    return descendants(int(os.environ["DESKTOP_PID"]))


def command(pid: int) -> str:
    return proc(pid, "cmdline").replace("\0", " ").strip()


def kill(pids: list[int]) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def tool(*words: str | Path) -> None:
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL, timeout=300)


@contextmanager
def tmpfs(folder: Path, options: str) -> Iterator[None]:
    tool("mount", "-t", "tmpfs", "-o", options, "tmpfs", folder)
    try:
        yield
    finally:
        tool("umount", "--lazy", folder)


def faked_clock(file: Path) -> dict[str, str]:
    return {
        "LD_PRELOAD": str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))),
        "FAKETIME_TIMESTAMP_FILE": str(file),
        "FAKETIME_CACHE_DURATION": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "FAKETIME_FORCE_MONOTONIC_FIX": "0",
        "NO_FAKE_STAT": "1",
    }


@contextmanager
def staged(nisse: str, model: str, outside: Path) -> Iterator[Stage]:
    """This process must have a mount namespace of its own. `outside` is for what must not feel the full disk."""
    with ExitStack() as stack:
        (outside / "disk").mkdir()
        stack.enter_context(tmpfs(outside / "disk", f"size={DISK_MEGABYTES}m"))
        # If it can, libfaketime shares a semaphore here, which a sandboxed worker's Tesseract could not open.
        stack.enter_context(tmpfs(Path("/dev/shm"), "ro"))
        home = Scratch(nisse, model, outside / "disk")
        stage = Stage(home, outside, stack.enter_context(Solstone(outside / "solstone")))
        use_tiny_model(home, "llama-server")
        for key, value in SETTINGS.items():
            home.set(key, value)
        home.run("download", "--speech")
        home.run("solstone", "setup", stage.solstone.url)
        home.run("journal", "extension")
        tool("shell-load", "windows@nisse.local")
        home.run("mission", "add", "the tax return")
        for feature in ["capture", "character", "remarks"]:
            home.run("enable", feature, "--yes")

        stage.set_clock(0)
        home.environment |= faked_clock(outside / "clock")
        stack.callback(lambda: kill(stage.ours()))
        stack.callback(stage.stop_daemon)
        stage.start_daemon()
        # Each of the portal's questions is answered once. If one comes again, its feature stalls, and the run fails.
        tool("shell-share", "all")
        wait_until(lambda: home.status()["capture"]["streams"], every=0.5)
        home.run("enable", "journal")
        yield stage
