"""An owner who comes and goes, downloads, talks and asks, and remembers what nisse was entrusted with."""

import random
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count

from scratch import SAMPLES, running

from .stage import Stage, tool

PARTS = [
    "My brother|The new manager|Our neighbor|The doctor|A student from the city|Her old teacher|The driver",
    "wants to talk about|has finished|asked me to check|will send you|could not find|forgot to mention|is reading",
    "the budget for next year|the letter from the bank|the plan for the kitchen|a list of questions|the final report",
    "before the meeting|this morning|at the office|after lunch|on the way home|during the weekend",
]
PRESENT_SECONDS, AWAY_SECONDS = 10, 30
# Each stays what it is with a line added to its end.
KINDS = ["plan.md", "recipe.txt", "invoice.pdf", "receipt.png", "article.html", "ticket.pdf"]
QUESTIONS = ["how is the machine", "what was filed", "where did the invoice go", "what was I doing today"]
WINDOW = 'while sleep 4; do echo "The cows were fed at $(date +%T), and the hay is in the loft"; done'


class Owner:
    def __init__(self, stage: Stage, seed: int) -> None:
        self.stage, self.seed = stage, seed
        self.downloads: dict[str, bytes] = {}
        self.pushes: list[str] = []
        # Held around a download or a push, and by whoever wants none for a while.
        self.entrusting = threading.Lock()
        self.leaving = threading.Event()

    def visit(self, number: int, dice: random.Random) -> None:
        until = time.monotonic() + PRESENT_SECONDS
        while time.monotonic() < until:
            tool("rig-key", "Shift_L")
            time.sleep(0.8)

    def download(self, number: int, dice: random.Random) -> None:
        """As a browser does it. On a full disk the download fails, and nisse owes nothing."""
        kind = dice.choice(KINDS)
        name, content = f"{number}-{kind}", (SAMPLES / kind).read_bytes() + f"\n{number}\n".encode()
        part = self.stage.home.inbox / f"{name}.part"
        with self.entrusting:
            try:
                part.write_bytes(content)
                part.rename(part.with_name(name))
                self.downloads[name] = content
            except OSError:
                part.unlink(missing_ok=True)

    def speak(self, number: int, dice: random.Random) -> None:
        sentence, sound = " ".join(dice.choice(part.split("|")) for part in PARTS), self.stage.outside / "speech.wav"
        tool("espeak-ng", "-v", "en-us", "-s", "150", "-w", sound, sentence)
        with suppress(subprocess.SubprocessError):
            subprocess.run(
                ["paplay", "--latency-msec=500", "-d", "mic-in", sound], check=True, capture_output=True, timeout=20
            )

    def push(self, number: int, dice: random.Random) -> None:
        """One that is refused is not owed."""
        with self.entrusting, suppress(subprocess.CalledProcessError):
            self.stage.home.run("say", f"Push {number}.")
            self.pushes.append(f"Push {number}.")

    def ask(self, number: int, dice: random.Random) -> None:
        with suppress(subprocess.CalledProcessError):
            self.stage.home.run("ask", dice.choice(QUESTIONS))

    def keep(self, habit: Callable[[int, random.Random], None], pause: float) -> None:
        dice = random.Random(f"{self.seed} {habit.__name__}")
        try:
            for number in count():
                habit(number, dice)
                if self.leaving.wait(pause * dice.uniform(0.8, 1.2)):
                    return
        except (OSError, subprocess.SubprocessError) as error:
            self.stage.require(False, f"the owner could not {habit.__name__}: {error}")

    @contextmanager
    def living(self) -> Iterator[None]:
        habits = {self.visit: AWAY_SECONDS, self.download: 25, self.speak: 18, self.push: 15, self.ask: 40}
        with ExitStack() as stack:
            stack.enter_context(running(["foot", "--title", "Barn", "--font", "monospace:size=14", "sh", "-c", WINDOW]))
            for habit in habits.items():
                thread = threading.Thread(target=self.keep, args=habit)
                thread.start()
                stack.callback(thread.join)
            stack.callback(self.leaving.set)
            yield
