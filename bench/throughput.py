"""How fast `nisse tidy` is, beside organize with one `filecontent` rule."""

import csv
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from scratch import SAMPLES, Scratch, descendants, megabytes, wait_until

NewHome = Callable[[], AbstractContextManager[Scratch]]
RULE = """rules:
  - locations: {inbox}
    filters: [filecontent: "(?i)invoice|plan"]
    actions: [move: {inbox}/sorted/found/]
"""


def tidy(home: Scratch) -> None:
    home.run("tidy", str(home.inbox))


def organize(home: Scratch) -> None:
    (home.folder / "rule.yaml").write_text(RULE.format(inbox=home.inbox))
    command = [str(Path(sys.executable).with_name("organize")), "run", str(home.folder / "rule.yaml")]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)


def timed(new_home: NewHome, files: dict[str, bytes], tool: Callable[[Scratch], None]) -> float:
    """One run on a fresh copy of the files and an empty ledger, start-up included."""
    with new_home() as home:
        for name, content in files.items():
            home.download(name, content)
        os.sync()
        began = time.monotonic()
        tool(home)
        took = time.monotonic() - began
        if not (home.inbox / "sorted").is_dir():
            raise RuntimeError(f"{tool.__name__} moved nothing")
        return took


def scaling(new_home: NewHome) -> None:
    """Every file earns the same name, which is the worst case for finding a free one."""
    plan = (SAMPLES / "plan.md").read_bytes()
    folders = [{f"{number}.md": plan + str(number).encode() for number in range(count)} for count in (1_000, 10_000)]
    for tool in tidy, organize:
        rounds = [[timed(new_home, files, tool) for files in folders] for _ in range(3)]
        few, many = map(statistics.median, zip(*rounds))
        print(f"scaling, {tool.__name__}: 1,000 files {few:.1f} s, 10,000 files {many:.1f} s, {many / few:.1f} times")


def speed(new_home: NewHome, corpus: Path) -> None:
    with open(corpus / "labels.tsv", newline="") as labels:
        rows = list(csv.DictReader(labels, delimiter="\t", quoting=csv.QUOTE_NONE))
    names = [row["name"] for row in rows if row["needs_ocr"] == "0"]
    files = {
        name: (corpus / "files" / name).read_bytes() for name in names if name.endswith(("pdf", "docx", "md", "txt"))
    }
    rounds = [[timed(new_home, files, tool) for tool in (tidy, organize)] for _ in range(9)]
    for tool, times in zip((tidy, organize), zip(*rounds)):
        took = statistics.median(times)
        print(f"speed, {tool.__name__}: {len(files)} files in {took:.2f} s, {took / len(files) * 1e3:.1f} ms a file")


def corpus_by_daemon(home: Scratch, corpus: Path) -> None:
    """The daemon files the whole corpus, and `undo --all` must restore it exactly. Also the workers' peak memory."""

    def listing() -> dict[Path, tuple[int, int, bytes]]:
        found = {path: path.stat() for path in home.inbox.rglob("*")}
        return {path: (facts.st_mode, facts.st_mtime_ns, path.read_bytes()) for path, facts in found.items()}

    for file in (corpus / "files").iterdir():
        shutil.copy2(file, home.inbox)
    before = listing()
    for key, value in ("gate.idle_seconds", 0), ("gate.max_other_cores", 99), ("filing.settle_seconds", 0):
        home.set(key, value)
    peaks = [0.0, 0.0]

    def done(daemon: int) -> bool:
        workers = descendants(daemon)
        peaks[0] = max([peaks[0], *(megabytes(pid, "VmHWM") for pid in workers)])
        peaks[1] = max(peaks[1], sum(megabytes(pid, "VmRSS") for pid in workers))
        return all(path.is_dir() for path in home.inbox.iterdir())

    with home.daemon() as daemon:
        wait_until(lambda: done(daemon))
        filed = home.status()["filed"]
        home.run("undo", "--all")
    print(f"corpus: the daemon filed {filed} of {len(before)}; restored exactly: {listing() == before}")
    print(f"memory: the largest worker or Tesseract {peaks[0]:.0f} MB, all of them together {peaks[1]:.0f} MB")
