"""A working hour in real programs: what the journal costs, what it finds, and whose time it is."""

import json
import os
import re
import sqlite3
import statistics
import subprocess
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from browsing import go_to, web, window_of, xdotool
from journal import all_cpu, children_cpu, size
from scratch import Scratch, cpu_seconds, descendants, megabytes, running, wait_until

REPOSITORY = Path(__file__).resolve().parent.parent
# Each round is four changes: a new page in Chromium, a command in a terminal, that page again, a new page in Firefox.
ROUNDS = 30
STAY_SECONDS = 5.5
MOMENTS = 12
PICTURES = 12


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w{2,}", text.lower()))


def share_found(shown: list[str], kept: list[str]) -> float:
    """Of all the words that were in view, those that are in what was kept of the same page or terminal."""
    pairs = [(words(one), words(other)) for one, other in zip(shown, kept, strict=True)]
    found = sum(count for seen, text in pairs for word, count in seen.items() if word in text)
    return found / sum(seen.total() for seen, _ in pairs)


def prepare(home: Scratch) -> Path:
    """Turns the journal on, with two projects. Gives the folder of one."""
    barn = home.folder / "barn"
    subprocess.run(["git", "init", "--quiet", barn], check=True)
    for setting in [["user.email", "owner@farm.example"], ["user.name", "Owner"]]:
        subprocess.run(["git", "config", *setting], cwd=barn, check=True)
    subprocess.run(["git", "commit", "--quiet", "--allow-empty", "-m", "Retry a failed backup"], cwd=barn, check=True)
    home.set("gate.idle_seconds", 3600)
    home.run("enable", "journal")
    home.run("jobs", "off", "moment")
    home.run("project", "add", "Barn", "--folder", str(barn), "--site", "python.example")
    home.run("project", "add", "Handbuch", "--site", "debian.example")
    return barn


def working_hour(home: Scratch) -> None:
    """The hour's 120 changes without the waiting between them, which is measured afterwards and scaled."""
    barn, sources = prepare(home), sorted(REPOSITORY.glob("crates/filing/src/**/*.rs"))
    shell = ["xfce4-terminal", "--disable-server", "--maximize", f"--working-directory={barn}", "-x", "sh"]
    for name in ["NO_AT_BRIDGE", "GTK_A11Y"]:
        del os.environ[name]
    with (
        web(home.folder / "web") as sites,
        sites.browser("firefox") as (_, firefox),
        sites.browser("chromium") as (_, chromium),
        running(shell),
    ):
        terminal = window_of("xfce4-terminal")
        pages = {name: sites.pages(name, ROUNDS, telling=True) for name in ["chromium", "firefox"]}
        outputs = ["".join(source.read_text().splitlines(keepends=True)[:25]) for source in sources[:ROUNDS]]
        spent: Counter[str] = Counter()
        pictures: dict[str, Path] = {}

        def stay(project: str, window: str, address: str = "", command: str = "") -> None:
            began = time.monotonic()
            xdotool("windowactivate", "--sync", window)
            if address:
                go_to(address)
            if command:
                xdotool("type", "--delay", "2", f"{command}\n")
            time.sleep(STAY_SECONDS + bool(address))
            if address and len(pictures) < PICTURES:
                pictures[address] = home.folder / f"{len(pictures)}.png"
                subprocess.run(["rig-screenshot", pictures[address]], check=True)
            if (
                command
                and number % (ROUNDS // (MOMENTS // 2)) == 0
                or window == firefox
                and number % (ROUNDS // (MOMENTS // 2)) == 1
            ):
                home.run("journal", "snap")
            spent[project] += round((time.monotonic() - began) * 1000)

        with home.daemon() as daemon:
            wait_until(lambda: home.status()["journal"]["present"])
            before, began, started = size(home.folder / "home/data"), all_cpu(daemon), time.monotonic()
            for number in range(ROUNDS):
                stay("Barn", chromium, pages["chromium"][number])
                stay("Barn", terminal, command=f"head -25 {sources[number]}")
                stay("Barn", chromium)
                stay("Handbuch", firefox, pages["firefox"][number])
            changes, left = all_cpu(daemon) - began, 3600 - (time.monotonic() - started)
            report, standup = json.loads(home.run("journal", "report", "--json")), home.run("journal", "standup")
            memory = megabytes(daemon, "RssAnon")
            home.run("jobs", "run", "index")
            home.run("jobs", "run", "digest")
            indexing = all_cpu(daemon) - began - changes
            # A stay lasts 30 s, and is over before its window would be walked a second time.
            quiet = []
            for window in [chromium, terminal, chromium, firefox]:
                xdotool("windowactivate", "--sync", window)
                time.sleep(STAY_SECONDS)
                still = cpu_seconds([daemon])
                time.sleep(30 - STAY_SECONDS)
                quiet.append((cpu_seconds([daemon]) - still) / (30 - STAY_SECONDS))
        waiting = statistics.mean(quiet) * left

    grown = size(home.folder / "home/data") - before
    with closing(sqlite3.connect(home.folder / "home/data/nisse.db")) as database:
        texts = "JOIN entry_texts ON entry_texts.id = entries.id"
        rows = database.execute(
            f"SELECT url, text FROM window_texts JOIN entries ON window_text = window_texts.id {texts} "
            f"UNION ALL SELECT url, text FROM moments JOIN entries ON moment = moments.id {texts}"
        ).fetchall()
    addresses = [*pages["chromium"], *pages["firefox"]]
    shown = [*map(sites.words_in_view, addresses), *outputs]
    places = [address.split("#")[0] for address in addresses] + [""] * ROUNDS
    kept = ["\n".join(text for url, text in rows if url.split("#")[0] == place) for place in places]
    parts = [
        share_found(shown[start : start + ROUNDS], kept[start : start + ROUNDS])
        for start in range(0, 3 * ROUNDS, ROUNDS)
    ]
    print(
        f"A working hour: {(changes + indexing + waiting) / 36:.2f}% of a core (changes and moments {changes:.1f} s, "
        f"indexing and a digest {indexing:.1f} s, waiting {waiting:.1f} s); {share_found(shown, kept):.1%} of the words "
        f"found (Chromium {parts[0]:.1%}, Firefox {parts[1]:.1%}, the terminal {parts[2]:.1%}); "
        f"{grown * 8 / 1e6:.2f} MB for eight such hours; {statistics.mean(len(text.split()) for text in shown):.0f} "
        f"words a screen; the daemon at {memory:.1f} MB private"
    )
    for project in report["projects"]:
        truth = spent[project["project"]] / 1000
        print(
            f"{project['project']}: {project['seconds']} s"
            + (f", {project['seconds'] / truth - 1:+.1%} from the script's" if truth else "")
        )
    print(standup)

    began, environment = children_cpu(), {**os.environ, "OMP_THREAD_LIMIT": "1"}
    read = [
        subprocess.check_output(["tesseract", picture, "-"], env=environment, text=True, stderr=subprocess.DEVNULL)
        for picture in pictures.values()
    ]
    each = (children_cpu() - began) / PICTURES
    print(
        f"Tesseract on {PICTURES} of the same screens: {each:.1f} s each, or {each * 4 * ROUNDS / 36:.1f}% of a core for "
        f"every change; {share_found([sites.words_in_view(address) for address in pictures], read):.1%} of the words found"
    )


def cost_to_browsers(home: Scratch) -> None:
    """The same pages in each browser: with accessibility support off, and then with it on and the journal reading."""
    count = 8
    with web(home.folder / "web") as sites, home.daemon():
        for journal in ["disable", "enable"]:
            home.run(journal, "journal")
            for name in ["chromium", "firefox"]:
                addresses = sites.pages(name, count + 1, telling=False)
                with sites.browser(name) as (pid, window):
                    xdotool("windowactivate", "--sync", window)
                    used = []
                    for address in addresses:
                        go_to(address)
                        time.sleep(STAY_SECONDS)
                        used.append(sum(map(all_cpu, [pid, *descendants(pid)])))
                    memory = sum(megabytes(one, "RssAnon") for one in [pid, *descendants(pid)])
                print(
                    f"{name}, journal {journal}d: {(used[-1] - used[0]) / count:.2f} s of CPU a page, {memory:.0f} MB private"
                )
