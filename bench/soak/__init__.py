"""Every feature at once, under faults at seeded times. This runs inside scripts/desktop, on GNOME.

The clock's jumps are a stand-in: libfaketime moves the time of day for nisse's processes alone, so the kernel announces
no jump, and files keep their true times.
"""

import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from .audit import audit
from .faults import FAULTS, damage_database
from .owner import Owner
from .progress import FEATURES, SLACK, Progress
from .stage import Stage, staged

# One of the owner's rounds.
CALM_SECONDS = 40
DAMAGE = "database damaged"


def deck(dice: random.Random) -> Iterator[str]:
    """Every fault comes once before any comes again."""
    while True:
        yield from dice.sample(list(FAULTS), len(FAULTS))


def suffer(stage: Stage, progress: Progress, name: str, dice: random.Random) -> float:
    """Says how long it took, after the fault had ended, until every feature had finished something new."""
    time.sleep(dice.uniform(0, 10))
    stage.tell(name)
    with FAULTS[name](stage, dice) as unharmed:
        progress.expect(unharmed, f"{name}, meanwhile")
    return progress.expect(FEATURES, f"{name}, afterwards")


def soak(nisse: str, model: str, minutes: float, seed: int) -> None:
    dice, half = random.Random(seed), minutes * 30
    faults, waits = deck(dice), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, staged(nisse, model, Path(folder)) as stage:
        owner, progress = Owner(stage, seed), Progress(stage)
        with owner.living():
            progress.expect(FEATURES, "before any fault")
            began = time.monotonic()
            while time.monotonic() < began + half:
                name = next(faults)
                waits[name].append(suffer(stage, progress, name, dice))
            stage.tell(DAMAGE)
            damage_database(stage, owner, dice)
            waits[DAMAGE].append(progress.expect(FEATURES, f"{DAMAGE}, afterwards"))

            # A new daemon would hide what the last had gathered, so this one lives to the end.
            first, kept = progress.footprint(CALM_SECONDS), time.monotonic()
            while time.monotonic() < max(began + 2 * half, kept + half / 2):
                if (name := next(faults)) != "daemon killed":
                    waits[name].append(suffer(stage, progress, name, dice))
            last, ended = progress.footprint(CALM_SECONDS), time.monotonic()
        for what, slack in SLACK.items():
            stage.require(last[what] <= first[what] + slack, f"{what} grew from {first[what]:g} to {last[what]:g}")
        marks, entrusted = progress.look(), audit(stage, owner, progress)
        if stage.failures:
            print((stage.outside / "daemon.log").read_text(), file=sys.stderr)

    print(
        f"\nSoak of {(ended - began) / 60:.0f} minutes, seed {seed}. Faults, and the longest until all had worked again:"
    )
    for name in [*FAULTS, DAMAGE]:
        print(f"  {name}: {len(waits[name])}, {max(waits[name]):.0f} s" if name in waits else f"  {name}: never")
    print(*entrusted, sep="\n")
    print("{screen text} screens read, {digests} digests, {chat} answers, {transcripts} passages".format_map(marks))
    growth = ", ".join(f"{first[what]:.3g} to {last[what]:.3g} {what}" for what in SLACK)
    print(f"One daemon, over the last {(ended - kept) / 60:.0f} minutes: {growth}")
    if stage.failures:
        sys.exit("\n".join(["The soak has failed:", *stage.failures]))
