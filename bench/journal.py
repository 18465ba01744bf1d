"""What the journal costs for windows that tell no text, and how fast a year of it is searched."""

import json
import os
import resource
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import screens
from scratch import Scratch, cpu_seconds, megabytes, running, spread, stat, wait_until

REPOSITORY = Path(__file__).resolve().parent.parent
TITLE_CHANGES = 360
QUIET_SECONDS = 120
WORDS = ["the", "file", "invoice", "error", "payment due", '"terms and conditions"', "src/main.rs", "請求書", "zzzzqq"]
# In a language that the texts do not have.
QUESTIONS = ["sähkölasku maaliskuulta", "junamatka ulkomaille", "uuden työntekijän palkkaaminen", "ruokaa vieraille"]


def all_cpu(daemon: int) -> float:
    """Of the daemon, its threads that have ended, and the workers and their children that it has reaped."""
    return sum(int(ticks) for ticks in stat(daemon)[11:15]) / os.sysconf("SC_CLK_TCK")


def size(folder: Path) -> int:
    with closing(sqlite3.connect(folder / "nisse.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file() and "-shm" not in file.name)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def hour_of_screens(home: Scratch) -> None:
    """The hour's work without its waiting: twelve moments, a new title every ten seconds, and the indexing."""
    (home.folder / "screens").mkdir()
    shots = screens.render(home.folder / "screens")
    home.set("gate.idle_seconds", 3600)
    home.set("journal.away_after", "1h")
    home.run("enable", "journal")
    home.run("jobs", "off", "moment")
    with home.daemon() as daemon:
        wait_until(lambda: home.status()["journal"]["present"])
        before, began = size(home.folder / "home/data"), all_cpu(daemon)
        for shot, _ in shots:
            with running(["feh", "--fullscreen", "--hide-pointer", "--title", shot.stem, str(shot)]):
                time.sleep(1.5)
                for change in range(TITLE_CHANGES // len(shots)):
                    title = f"{shot.stem}, page {change}"
                    subprocess.run(["xdotool", "getactivewindow", "set_window", "--name", title], check=True)
                    time.sleep(0.05)
                home.run("journal", "snap")
        moments = all_cpu(daemon) - began
        home.run("jobs", "run", "index")
        home.run("jobs", "run", "digest")
        busy = all_cpu(daemon) - began
        time.sleep(15)
        still = cpu_seconds([daemon])
        time.sleep(QUIET_SECONDS)
        waiting = (cpu_seconds([daemon]) - still) * 3600 / QUIET_SECONDS
        memory = megabytes(daemon, "RssAnon")
    grown = size(home.folder / "home/data") - before
    with closing(sqlite3.connect(home.folder / "home/data/nisse.db")) as database:
        texts = [text for (text,) in database.execute("SELECT text FROM entry_texts ORDER BY id")]
    found = [screens.share_found(words, text) for (_, words), text in zip(shots, texts, strict=True)]
    print(
        f"An hour of screens: {(busy + waiting) / 36:.2f}% of a core (moments {moments:.1f} s, indexing and a digest "
        f"{busy - moments:.1f} s, waiting {waiting:.2f} s); {statistics.mean(found):.1%} of the words found; "
        f"{grown * 8 / 1e6:.2f} MB for eight such hours; {statistics.mean(map(len, texts)):.0f} characters a screen; "
        f"the daemon at {memory:.1f} MB private"
    )

    began, environment = children_cpu(), {**os.environ, "OMP_THREAD_LIMIT": "1"}
    plain = [
        screens.share_found(
            words,
            subprocess.check_output(["tesseract", shot, "-"], env=environment, text=True, stderr=subprocess.DEVNULL),
        )
        for shot, words in shots
    ]
    kept = sum(shot.stat().st_size for shot, _ in shots)
    print(
        f"Tesseract alone on the same screens: {(children_cpu() - began) / 36:.2f}% of a core; "
        f"{statistics.mean(plain):.1%} of the words found; keeping the PNGs would take {kept * 8 / 1e6:.0f} MB"
    )


def fill(home: Scratch, moments: int, filings: int, documents: int = 0) -> None:
    """A made-up year, from the lines of this repository's sources and training texts."""
    sources = sorted([*REPOSITORY.glob("crates/filing/training/*.txt"), *REPOSITORY.glob("crates/*/src/**/*.rs")])
    text = home.folder / "lines.txt"
    text.write_text("".join(source.read_text() for source in sources))
    model = home.run("config", "get", "embedding.folder").strip()
    year = [Path(home.nisse).parent / "examples/year", home.nisse, model, text, moments, filings, documents]
    subprocess.run([str(word) for word in year], env=home.environment, check=True)


def timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def year(home: Scratch) -> None:
    fill(home, 40_000, 0)
    print(f"A year of 40,000 moments: {size(home.folder / 'home/data') / 365e6:.2f} MB a day")
    words = [timed(partial(home.run, "recall", "--words", query)) for query in WORDS * 5]
    print(f"Search by words, as a whole command: {spread(words)}")

    pipe = subprocess.PIPE
    with subprocess.Popen([home.nisse, "mcp"], env=home.environment, stdin=pipe, stdout=pipe, text=True) as server:

        def call(method: str, parameters: dict[str, Any]) -> Any:
            assert server.stdin and server.stdout
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
            print(json.dumps(message), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"]

        def ask(question: str) -> None:
            assert not call("tools/call", {"name": "recall", "arguments": {"query": question}})["isError"]

        client = {"name": "bench", "version": "0"}
        call("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        first = timed(lambda: ask(QUESTIONS[0]))
        meaning = [timed(partial(ask, question)) for question in QUESTIONS * 5]
    print(f"Search by meaning, with the model loaded: {spread(meaning)}; {first * 1e3:.0f} ms with loading it")

    dump = home.folder / "texts.txt"
    with closing(sqlite3.connect(home.folder / "home/data/nisse.db")) as database, dump.open("w") as file:
        file.writelines(text for (text,) in database.execute("SELECT text FROM entry_texts"))
    commands = [["grep", "-ciF", query.strip('"'), str(dump)] for query in WORDS]
    grep = [timed(partial(subprocess.run, command, stdout=pipe)) for command in commands]
    print(f"grep -i over the same text: {spread(grep)}")
    print(f"Forgetting a phrase: {timed(lambda: home.run('forget', 'terms and conditions')):.0f} s")
