"""What a large folder costs that is searched where it is: reading it, looking it over again, resting, and the view."""

import json
import os
import random
import resource
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dashboard import Requests, fetch, time_requests
from scratch import Scratch, cpu_seconds, descendants, megabytes, running, wait_until
from throughput import NewHome

SIZES = [10_000, 100_000]
FILES_IN_A_FOLDER = 50
TRADES = ["Energy", "Dental", "Printing", "Garage", "Insurance", "Timber", "Bakery", "Telecom", "Legal", "Freight"]
PLACES = ["Alder", "Birch", "Cedar", "Fernhill", "Hazel", "Larch", "Maple", "Rowan", "Seacombe", "Willow"]
WORDS = ["roof", "budget", "meeting", "garden", "holiday", "contract", "backup", "harbour", "recipe", "lesson"]


def content(number: int, dice: random.Random) -> tuple[str, bytes]:
    """One in ten is an invoice, two are notes, and the rest have no text, as photos and music have none."""
    if number % 10 == 0:
        day = f"{dice.randint(2015, 2026)}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"
        party, total = f"{dice.choice(PLACES)} {dice.choice(TRADES)} Ltd", dice.randint(100, 99_999) / 100
        lines = [party, "INVOICE", f"Invoice number: N-{number}", f"Invoice date: {day}", f"Total due: EUR {total:.2f}"]
        return "txt", "\n".join(lines).encode()
    if number % 10 < 3:
        return "md", f"# Note {number}\n\nThe {' and the '.join(dice.choices(WORDS, k=12))}.\n".encode()
    return "raw", b"\0" + dice.randbytes(500)


def plant(tree: Path, count: int) -> None:
    dice = random.Random(count)
    for number in range(count):
        shelf = number // FILES_IN_A_FOLDER
        folder = tree / str(shelf // 40) / str(shelf)
        folder.mkdir(parents=True, exist_ok=True)
        ending, data = content(number, dice)
        path = folder / f"file {number}.{ending}"
        path.write_bytes(data)
        os.utime(path, (1.7e9, 1.7e9 + number))


def cpu_of(command: list[str], environment: dict[str, str]) -> float:
    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = so_far()
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return so_far() - before


def read_all(home: Scratch, tree: Path, count: int) -> None:
    """Until each file has its words and its facts. Search by meaning follows, and is not waited for."""
    began, peaks = time.monotonic(), [0.0, 0.0]
    home.run("folders", "add", str(tree))

    def done(job: int) -> bool:
        peaks[0] = max(peaks[0], megabytes(job, "RssAnon"))
        peaks[1] = max(peaks[1], sum(megabytes(pid, "RssAnon") for pid in descendants(job)))
        asked = subprocess.run([home.nisse, "folders"], env=home.environment, check=True, capture_output=True)
        return b"will be read" not in asked.stderr

    with running([home.nisse, "jobs", "run", "index"], home.environment) as job:
        wait_until(lambda: done(job), every=1, patience=3600)
    took = time.monotonic() - began
    invoices = len(home.run("list", "--kind", "invoice", "--json").splitlines())
    print(f"tree of {count:,}: read in {took:.0f} s, with {invoices:,} invoices found;", end=" ")
    print(f"private memory at most {peaks[0]:.0f} MB, and {peaks[1]:.0f} MB in workers")
    again = cpu_of([home.nisse, "folders", "add", str(tree)], home.environment)
    find = cpu_of(["find", str(tree), "-printf", "%s %T@ %p\n"], home.environment)
    print(f"tree of {count:,}: looked over again in {again:.2f} s of CPU; find takes {find:.2f} s")


def requests(tree: Path) -> Requests:
    filters: list[dict[str, object]] = [{}, {"offset": 5000}, {"kind": "invoice"}, {"party": "Alder Energy"}]
    filters += [{"since": 2020, "until": 2020}, {"folder": tree / "3"}, {"due": "true"}, {"look": "true"}]
    searches = ["invoice", "the", "roof budget", "zzzzqq", "file 17", "file", "a"]
    return {
        "Files": [*(("papers", one) for one in filters), ("papers/facets", {}), ("folders", {}), ("overview", {})],
        "Files, a search": [("papers", {"search": words}) for words in searches],
        "Files, clutter and history": [("clutter", {}), ("runs", {}), ("filings", {})],
    }


@contextmanager
def at_rest(home: Scratch, beside: str) -> Iterator[None]:
    """A daemon with no desktop, and no model: with one, it would still be indexing by meaning."""
    home.set("gate.idle_seconds", 0)
    home.set("gate.max_other_cores", 99)
    home.set("embedding.folder", home.folder / "no model")
    home.run("jobs", "off", "upkeep")
    with home.daemon() as daemon:
        wait_until(lambda: home.status()["running"])

        def is_still() -> bool:
            before = cpu_seconds([daemon])
            time.sleep(5)
            return cpu_seconds([daemon]) - before < 0.05 and not descendants(daemon)

        wait_until(is_still)
        before = cpu_seconds([daemon])
        time.sleep(20)
        share, memory = (cpu_seconds([daemon]) - before) / 20, megabytes(daemon, "RssAnon")
        print(f"tree, the daemon at rest with {beside}: {memory:.1f} MB private, {share:.4%} of a core")
        yield


def rest_and_view(home: Scratch, tree: Path) -> None:
    with at_rest(home, "the larger tree"):
        url, token = home.status()["url"], home.run("token").strip()
        assert json.loads(fetch(f"{url}/api/papers", token))["count"] == SIZES[-1]
        time_requests(url, token, requests(tree))


def costs(new_home: NewHome) -> None:
    with new_home() as empty, at_rest(empty, "no tree"):
        pass
    for count in SIZES:
        with new_home() as home:
            tree = home.folder / "Documents"
            plant(tree, count)
            read_all(home, tree, count)
            if count == SIZES[-1]:
                rest_and_view(home, tree)
