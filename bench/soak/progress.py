"""Whether each feature gets on with its work, and what the daemon holds meanwhile."""

import os
import sqlite3
import statistics
import time
from collections.abc import Iterable
from contextlib import suppress

from scratch import descendants, megabytes, stat

from .stage import Stage, command

# Longer than three of the owner's rounds, and than the sync breaker's first two probes.
PATIENCE = 150
# Each of these grows when its feature has finished a piece of work.
QUERIES = {
    "filing": "SELECT count(*) FROM filings WHERE state = 'filed'",
    "screen text": "SELECT count(*) FROM entries JOIN entry_texts USING (id) WHERE moment AND text LIKE '%cows%'",
    "herald": "SELECT count(herald) FROM moments",
    "digests": "SELECT count(*) FROM digests",
    "remarks": "SELECT max(id) FROM commands WHERE remark",
    "character": "SELECT max(id) FROM commands WHERE state = 'applied'",
    "chat": "SELECT count(*) / 2 FROM messages",
    "model": "SELECT sum(tokens) FROM model_use",
    "transcripts": "SELECT count(*) FROM passages",
    "sync": "SELECT count(*) FROM segments WHERE delivery = 'confirmed'",
}
MEDIA = {"video": "*.webm", "sound": "*.flac"}
FEATURES = frozenset([*QUERIES, *MEDIA])
WHOLE = "captures/*/*/*_*[0-9]"
# How much each may grow while one daemon lives.
SLACK = {"MB private": 3, "descriptors": 6, "threads": 3, "processes": 2}


class Progress:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.marks = dict.fromkeys(FEATURES, 0)
        # The database keeps only the last few.
        self.shown: set[str] = set()

    def look(self) -> dict[str, int]:
        """While the database cannot be read, the last marks stand."""
        with suppress(sqlite3.Error):
            marks = self.stage.rows("SELECT " + ", ".join(f"coalesce(({query}), 0)" for query in QUERIES.values()))
            self.marks |= zip(QUERIES, marks[0], strict=True)
            self.shown |= {text for (text,) in self.stage.rows("SELECT text FROM commands WHERE state = 'applied'")}
        self.marks |= {name: len(list(self.stage.data.glob(f"{WHOLE}/{kind}"))) for name, kind in MEDIA.items()}
        return dict(self.marks)

    def expect(self, features: Iterable[str], when: str) -> float:
        """Waits until each has finished something new, and says how long that took."""
        before, began, stalled = self.look(), time.monotonic(), sorted(features)
        while stalled and time.monotonic() - began < PATIENCE:
            time.sleep(1)
            now = self.look()
            stalled = [feature for feature in stalled if now[feature] <= before[feature]]
        self.stage.require(not stalled, f"{when}, no progress in {PATIENCE} s: {', '.join(stalled)}")
        if stalled:
            self.stage.tell(self.stage.home.run("status") + self.stage.home.run("jobs"))
        return time.monotonic() - began

    def footprint(self, seconds: int) -> dict[str, float]:
        """The daemon's medians over a time without faults. A zombie or an orphan that lasts for 5 s is a failure."""
        assert self.stage.daemon
        daemon, looks = self.stage.daemon.pid, []
        strays: dict[int, int] = {}
        for _ in range(seconds):
            family = descendants(daemon)
            descriptors, threads = (len(os.listdir(f"/proc/{daemon}/{name}")) for name in ["fd", "task"])
            looks.append((megabytes(daemon, "RssAnon"), descriptors, threads, len(family)))
            zombies = [pid for pid in family if stat(pid)[0] == "Z"]
            # The companion is meant to outlive a daemon.
            orphans = set(self.stage.ours()) - {*descendants(os.getpid()), *self.stage.ours("character run")}
            strays = {pid: strays.get(pid, 0) + 1 for pid in [*zombies, *orphans]}
            for pid, age in strays.items():
                self.stage.require(age != 5, f"process {pid} is left over: {command(pid) or 'a zombie'}")
            self.look()
            time.sleep(1)
        return dict(zip(SLACK, map(statistics.median_low, zip(*looks, strict=True)), strict=True))
