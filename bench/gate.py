"""How fast nisse gives the machine back, and what it costs at rest. These run inside scripts/desktop."""

import json
import os
import random
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from scratch import SAMPLES, Scratch, cpu_seconds, descendants, megabytes, proc, running, spread, stat, wait_until
from servers import Solstone, use_tiny_model

KEYS = {
    "x11": ["xdotool", "key", "shift"],
    "sway": ["wtype", "-k", "Shift_L"],
    "gnome": ["rig-key", "Shift_L"],
    "kde": ["rig-key", "shift"],
}
BUSY = ["sha1sum", "/dev/zero"]
TRIALS = 20
REST_LIMIT = 10


def time_to_stop(daemon: int, disturb: Callable[[], object], busy: str = "") -> float:
    """From just before `disturb` until the kernel has stopped every worker. Their CPU time must then stand still."""

    def at_work(pid: int) -> bool:
        threads = Path(f"/proc/{pid}/task").glob("*")
        return busy in proc(pid, "cmdline") and any(stat(f"{pid}/task/{thread.name}")[0] == "R" for thread in threads)

    wait_until(lambda: any(map(at_work, descendants(daemon))), every=0.2)
    # So that a trial does not always fall at the same point between two samples.
    time.sleep(random.uniform(0.1, 0.3))
    workers = descendants(daemon)
    began = time.monotonic()
    disturb()
    # D is a worker that waits in vfork for a child which was stopped before it could start its program.
    wait_until(lambda: all(stat(pid)[0] in "TZD" for pid in workers), every=0.001)
    took = time.monotonic() - began
    time.sleep(0.02)
    workers = descendants(daemon)
    before = cpu_seconds(workers)
    time.sleep(0.15)
    if cpu_seconds(workers) != before:
        raise RuntimeError("a worker went on running")
    return took


def key_press(desktop: str) -> Callable[[], object]:
    return lambda: subprocess.Popen(KEYS[desktop])


def input_latency(home: Scratch, desktop: str) -> None:
    home.set("gate.idle_seconds", 1)
    home.set("gate.max_other_cores", 99)
    home.download_scans(400)
    with home.daemon() as daemon:
        print(f"input, {desktop}: {spread([time_to_stop(daemon, key_press(desktop)) for _ in range(TRIALS)])}")

    # The peer is the floor: a process that needs no telling, and stops a busy child once the key tool has started.
    floor: list[float] = []
    with running(BUSY) as busy:
        for _ in range(TRIALS):
            began = time.monotonic()
            tool = subprocess.Popen(KEYS[desktop])
            os.kill(busy, signal.SIGSTOP)
            wait_until(lambda: stat(busy)[0] == "T", every=0.001)
            floor.append(time.monotonic() - began)
            tool.wait()
            os.kill(busy, signal.SIGCONT)
    print(f"input, {desktop}, a bare SIGSTOP: {spread(floor)}")


def managed_server(home: Scratch, server: str) -> None:
    """Input while a model server of nisse's own is at work. Every answer must still arrive."""
    use_tiny_model(home, server)
    home.set("gate.idle_seconds", 1)
    home.set("gate.max_other_cores", 99)
    for number in range(60):
        home.download(f"{number}.md", str(number).encode() + (SAMPLES / "plan.md").read_bytes() * 4)
    with home.daemon() as daemon:
        trials = [time_to_stop(daemon, key_press("x11"), busy="--model") for _ in range(TRIALS)]
        wait_until(lambda: home.status()["filed"] > 0, every=0.5)
    sources = [
        event["source"] for event in map(json.loads, home.run("log", "--json").splitlines()) if "source" in event
    ]
    print(f"input, managed {server}: {spread(trials)}; {sources.count('chat')} of {len(sources)} files by its answer")


def foreign_load(home: Scratch) -> None:
    home.set("gate.idle_seconds", 0)
    home.set("gate.calm_seconds", 1)
    home.download_scans(600)
    trials: list[float] = []
    loads: list[subprocess.Popen[bytes]] = []
    with home.daemon() as daemon:
        for _ in range(TRIALS):
            try:
                trials.append(time_to_stop(daemon, lambda: loads.append(subprocess.Popen(BUSY))))
            finally:
                for load in loads:
                    load.kill()
                    load.wait()
        print(f"one foreign core: {spread(trials)}; {home.status()['yields']} yields in all")


def rest(home: Scratch) -> None:
    """After real work, and after the workers have gone. The peer is dunst, the notification daemon beside it."""
    window = 60
    home.set("gate.idle_seconds", 1)
    home.set("gate.max_other_cores", 99)
    samples = list(SAMPLES.iterdir())
    for number, sample in enumerate(samples):
        home.download(f"{number}{sample.suffix}", sample.read_bytes())
    with home.daemon() as daemon:
        wait_until(lambda: home.status()["filed"] == len(samples), every=0.5)
        wait_until(lambda: not descendants(daemon), every=1)
        rig = descendants(int(os.environ["DESKTOP_PID"]))
        subjects = {"nisse": daemon, "dunst": next(pid for pid in rig if proc(pid, "comm").strip() == "dunst")}
        before = {name: cpu_seconds([pid]) for name, pid in subjects.items()}
        time.sleep(window)
        for name, pid in subjects.items():
            share = (cpu_seconds([pid]) - before[name]) / window
            memory = f"{megabytes(pid, 'RssAnon'):.1f} MB private"
            print(f"rest, {name}: {memory}, {share:.4%} of a core over {window} s")


def rest_with_everything(home: Scratch) -> None:
    """With all but capture on, after each has worked. The samples of remarks and the moments go on meanwhile."""
    window = 120
    use_tiny_model(home, "llama-server")
    home.set("gate.idle_seconds", 1)
    home.set("gate.max_other_cores", 99)
    home.set("journal.away_after", "1h")
    home.set("journal.interval", "1m")
    home.set("capture.transcribe", "false")
    home.set("solstone.retention", "0s")
    for feature in ["journal", "remarks", "character"]:
        home.run("enable", feature)
    for name in ["plan.md", "invoice.pdf", "receipt.png"]:
        home.download(name, (SAMPLES / name).read_bytes())
    segment = home.folder / "home/data/captures/20260314/desk/090000_300"
    segment.mkdir(parents=True)
    noise = ["synth", "300", "pinknoise", "vol", "0.2"]
    subprocess.run(["sox", "-Rn", "-r16000", "-c2", "-b16", str(segment / "audio.flac"), *noise], check=True)

    with (
        Solstone(home.folder / "solstone") as solstone,
        running(["xterm", "-e", "sh", "-c", "while date; do sleep 20; done"]),
    ):
        home.run("solstone", "setup", solstone.url)
        with home.daemon() as daemon:
            wait_until(lambda: home.status()["filed"] == 3 and home.status()["journal"]["moments_today"], every=1)
            wait_until(lambda: json.loads(home.run("solstone", "status", "--json"))["confirmed"]["segments"], every=1)
            for errand in ["jobs run digest", "remarks test status", "say Tea is ready", "ask where is the invoice"]:
                home.run(*errand.split())
            wait_until(lambda: home.status()["gate"]["state"] == "resting", every=1)
            looks = []
            for _ in range(window * 4):
                looks.append(megabytes(daemon, "RssAnon"))
                time.sleep(0.25)
            home.run("disable", "character")
    least, most = min(looks), max(looks)
    print(f"rest, all but capture on: {least:.1f} to {most:.1f} MB private over {window} s")
    if most > REST_LIMIT:
        raise SystemExit(f"That is over the limit of {REST_LIMIT} MB.")
