"""A throwaway nisse home, and what /proc says of the processes in it."""

import ctypes
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

SAMPLES = Path(__file__).resolve().parent.parent / "crates/nisse/demo"


class Scratch:
    """Runs nisse with its own settings, ledger and inbox."""

    def __init__(self, nisse: str, model: str, folder: Path) -> None:
        self.nisse, self.folder, self.inbox = nisse, folder, folder / "inbox"
        self.environment = {**os.environ, "NISSE_HOME": str(folder / "home")}
        self.daemon_command = [nisse, "run", "--inbox", str(self.inbox), "--listen", "127.0.0.1:0"]
        self.inbox.mkdir()
        self.set("embedding.folder", model)

    def run(self, *arguments: str) -> str:
        done = subprocess.run([self.nisse, *arguments], env=self.environment, check=True, capture_output=True)
        return done.stdout.decode()

    def set(self, key: str, value: object) -> None:
        self.run("config", "set", key, str(value))

    def use_answer_models(self) -> None:
        reranker, reader = self.run("download", "--answers").splitlines()
        self.set("search.reranker_folder", reranker)
        self.set("search.reader_folder", reader)

    def status(self) -> Any:
        return json.loads(self.run("status", "--json"))

    def download(self, name: str, content: bytes) -> None:
        """Writes a file that has long settled."""
        (self.inbox / name).write_bytes(content)
        os.utime(self.inbox / name, (1e9, 1e9))

    def download_scans(self, count: int) -> None:
        scan = (SAMPLES / "receipt.png").read_bytes()
        for number in range(count):
            self.download(f"scan{number}.png", scan + str(number).encode())

    @contextmanager
    def daemon(self) -> Iterator[int]:
        with running(self.daemon_command, self.environment) as pid:
            yield pid


@contextmanager
def scratch(nisse: str, model: str) -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory() as folder:
        yield Scratch(nisse, model, Path(folder))


@contextmanager
def running(command: list[str], environment: dict[str, str] | None = None) -> Iterator[int]:
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield process.pid
    finally:
        process.kill()
        process.wait()


def wait_until(condition: Callable[[], object], every: float = 0.05, patience: float = 300) -> None:
    deadline = time.monotonic() + patience
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the benchmark is stuck")
        time.sleep(every)


def proc(pid: int | str, name: str) -> str:
    """A file of a process, or nothing if it has gone."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""


def stat(pid: int | str) -> list[str]:
    """The fields after the name: state, parent and so on."""
    return proc(pid, "stat").rpartition(") ")[2].split() or ["Z", "0"]


def descendants(ancestor: int) -> list[int]:
    parents = {int(name): int(stat(name)[1]) for name in os.listdir("/proc") if name.isdigit()}
    found = [ancestor]
    for pid in found:
        found += [child for child, parent in parents.items() if parent == pid]
    return found[1:]


def cpu_seconds(pids: list[int]) -> float:
    """Time on a CPU, to the nanosecond, of those of these processes that are left, with their ended threads."""
    total, clock = 0, ctypes.c_int()
    for pid in pids:
        if not ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
            with suppress(OSError):
                total += time.clock_gettime_ns(clock.value)
    return total / 1e9


def megabytes(pid: int, field: str) -> float:
    """RssAnon, VmRSS or VmHWM, in millions of bytes."""
    lines = [line for line in proc(pid, "status").splitlines() if line.startswith(field)]
    return int(lines[0].split()[1]) * 1024 / 1e6 if lines else 0.0


def spread(seconds: list[float]) -> str:
    ranked = sorted(seconds)
    median, p95 = ranked[len(ranked) // 2], ranked[-(-len(ranked) * 95 // 100) - 1]
    return f"median {median * 1e3:.0f} ms, p95 {p95 * 1e3:.0f} ms, worst {ranked[-1] * 1e3:.0f} ms of {len(ranked)}"
