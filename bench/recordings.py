"""Scenes of real people's speech, with pauses, noise and music, from recordings that Debian packages.

The speech is Asterisk's prompts in five languages (CC BY-SA 3.0) and a LibriVox reading (public domain). The music is
from Opsound (CC BY-SA), and the typing from bucklespring.
"""

import gzip
import math
import random
import re
import subprocess
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "target/tmp/recordings"
SHARE = FOLDER / "usr/share"
LANGUAGES = ["en", "es", "fr", "it", "ru"]
RATE = 16000
SECONDS = 60
# The speech is this many decibels above what lies under it.
CLEARANCE = 10

Sound = list[float]


@dataclass
class Scene:
    condition: str
    text: str
    sound: Sound

    def write(self, file: Path, *options: str) -> None:
        samples = array("h", (max(-32768, min(32767, round(sample * 32768))) for sample in self.sound))
        command = ["sox", "-t", "s16", "-r", str(RATE), "-c", "1", "-", str(file), *options]
        subprocess.run(command, input=samples.tobytes(), check=True)


def fetch() -> None:
    if SHARE.exists():
        return
    FOLDER.mkdir(parents=True, exist_ok=True)
    packages = [f"asterisk-core-sounds-{language}{part}" for language in LANGUAGES for part in ["", "-g722"]]
    packages += ["asterisk-moh-opsound-g722", "pocketsphinx-testdata", "bucklespring-data"]
    subprocess.run(["apt-get", "download", "-qq", *packages], cwd=FOLDER, check=True)
    for package in FOLDER.glob("*.deb"):
        subprocess.run(["dpkg", "--extract", package, FOLDER], check=True)


def decode(*source: str | Path) -> Sound:
    command = ["ffmpeg", "-v", "error", *map(str, source), "-ar", str(RATE), "-ac", "1", "-f", "f32le", "-"]
    return list(array("f", subprocess.check_output(command)))


def at_level(sound: Sound, decibels: float) -> Sound:
    gain = 10 ** (decibels / 20) / math.sqrt(sum(sample * sample for sample in sound) / len(sound))
    return [sample * gain for sample in sound]


def sentences(language: str) -> list[tuple[Path, str]]:
    """Those of six to thirty words. None has a number or a symbol, which can be written in several ways."""
    listing = SHARE / f"doc/asterisk-core-sounds-{language}/core-sounds-{language}.txt.gz"
    folder = next((SHARE / "asterisk/sounds").glob(f"{language}_*"))
    lines = (
        line.partition(":") for line in gzip.decompress(listing.read_bytes()).decode(errors="replace").splitlines()
    )
    found = [(folder / f"{name}.g722", text) for name, _, text in lines if not re.search(r"[\d\[(<#*]", text)]
    if language == "en":
        book = SHARE / "pocketsphinx/test/data/librivox"
        read = re.findall(r"<s>(.*)</s> \((.*)\)", (book / "transcription").read_text())
        found += [(book / f"{name}.wav", text) for text, name in read]
    return [(file, text) for file, text in found if 6 <= len(text.split()) <= 30 and file.exists()]


def talk(language: str, dice: random.Random) -> tuple[str, Sound]:
    said: list[str] = []
    sound: Sound = []
    pool = sentences(language)
    for file, text in dice.sample(pool, len(pool)):
        more = [0.0] * int(RATE * dice.choice([0.3, 0.5, 1, 2, 6])) + at_level(decode("-i", file), -26)
        if len(sound) + len(more) > SECONDS * RATE:
            break
        said.append(text)
        sound += more
    return " ".join(said), sound + [0.0] * (SECONDS * RATE - len(sound))


def music(dice: random.Random) -> Sound:
    piece = dice.choice(sorted((SHARE / "asterisk/moh").iterdir()))
    return decode("-stream_loop", "1", "-i", piece, "-ss", str(dice.randrange(5, 60)), "-t", str(SECONDS))


def office(dice: random.Random) -> Sound:
    """A fan, and bursts of typing."""
    sound = at_level(decode("-f", "lavfi", "-i", f"anoisesrc=c=pink:d={SECONDS}:seed={dice.randrange(9999)}"), -30)
    keys = [decode("-i", key) for key in dice.sample(sorted((SHARE / "buckle/wav").glob("*.wav")), 12)]
    at = 0
    while at < (SECONDS - 1) * RATE:
        for place, sample in enumerate(at_level(dice.choice(keys), -26)[:RATE], at):
            sound[place] += sample
        at += int(RATE * (dice.uniform(1, 4) if dice.random() < 0.05 else dice.uniform(0.06, 0.25)))
    return sound


def scenes(seed: int) -> Iterator[Scene]:
    """A minute in each language under each condition, and minutes in which nobody speaks."""
    fetch()
    dice = random.Random(seed)
    for language in LANGUAGES:
        yield Scene("quiet", *talk(language, dice))
        for condition, background in [("noise", office), ("music", music)]:
            text, speech = talk(language, dice)
            under = at_level(background(dice), -26 - CLEARANCE)
            yield Scene(condition, text, [one + other for one, other in zip(speech, under)])
        text, speech = talk(language, dice)
        yield Scene("faint", text, [(one + other) / 20 for one, other in zip(speech, at_level(office(dice), -46))])
    for condition, background in [("noise alone", office), ("music alone", music)] * 3:
        yield Scene(condition, "", at_level(background(dice), -30))
