"""Transcription of real people's speech, beside transformers with the same Whisper."""

import os
import re
import sqlite3
import subprocess
import time
import unicodedata
from pathlib import Path

from recordings import SECONDS, Scene, scenes
from scratch import Scratch, descendants, megabytes

PEER = Path(__file__).resolve().parent.parent / "target/speech-peer"
PASSAGES = """
SELECT text FROM segments JOIN passages ON segment = segments.id JOIN entries ON passage = passages.id
JOIN entry_texts ON entry_texts.id = entries.id WHERE place = ? ORDER BY passages.at
"""
PEER_SCRIPT = """
import sys, wave, numpy, torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor
torch.set_num_threads(2)
processor = WhisperProcessor.from_pretrained(sys.argv[1])
model = WhisperForConditionalGeneration.from_pretrained(sys.argv[1])
whole = dict(truncation=False, padding="longest", return_attention_mask=True)
for name in sys.argv[2:]:
    sound = numpy.frombuffer(wave.open(name).readframes(1 << 30), "int16") / 32768
    inputs = processor(sound, sampling_rate=16000, return_tensors="pt", **whole)
    tokens = model.generate(**inputs, return_timestamps=True)
    print(processor.batch_decode(tokens, skip_special_tokens=True)[0].replace("\\n", " "))
"""


def words_of(text: str) -> list[str]:
    """Without accents, which some of the transcripts lack."""
    letters = (letter for letter in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(letter))
    return re.findall(r"\w+", "".join(letters))


def word_errors(said: str, written: str) -> int:
    """The words to add, remove or change."""
    truth, words = words_of(said), words_of(written)
    row = list(range(len(words) + 1))
    for count, true in enumerate(truth, 1):
        above, row = row, [count]
        for place, word in enumerate(words):
            row.append(min(above[place] + (word != true), above[place + 1] + 1, row[place] + 1))
    return row[-1]


def measure(command: list[str], environment: dict[str, str], output: Path, seconds: int) -> str:
    """Runs a command on two cores. Its memory is the sum of each process's peak."""
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    peaks: dict[int, float] = {}
    before, began = sum(os.times()[2:4]), time.monotonic()
    with output.open("w") as file:
        process = subprocess.Popen(["taskset", "-c", cores, *command], env=environment, stdout=file)
    while process.poll() is None:
        for pid in [process.pid, *descendants(process.pid)]:
            peaks[pid] = max(peaks.get(pid, 0), megabytes(pid, "VmHWM"))
        time.sleep(0.2)
    if process.returncode:
        raise RuntimeError(f"{command[0]} failed: {output.read_text()}")
    took, cpu = time.monotonic() - began, sum(os.times()[2:4]) - before
    return f"{took:.1f} s, {took / seconds:.3f} of real time, {cpu:.1f} s of CPU, {sum(peaks.values()):.0f} MB at most"


def peer_python() -> str:
    """SPEECH_PEER_PYTHON, or an environment from conda-forge that is made once."""
    if "SPEECH_PEER_PYTHON" not in os.environ and not PEER.exists():
        packages = ["pytorch-cpu", "transformers"]
        subprocess.run(["micromamba", "create", "-qy", "-p", str(PEER), "-c", "conda-forge", *packages], check=True)
    return os.environ.get("SPEECH_PEER_PYTHON", str(PEER / "bin/python"))


def report(who: str, cost: str, heard: list[Scene], texts: list[str]) -> None:
    print(f"speech, {who}: {cost}")
    for condition in dict.fromkeys(scene.condition for scene in heard):
        pairs = [(scene.text, text) for scene, text in zip(heard, texts, strict=True) if scene.condition == condition]
        said, wrong = sum(len(words_of(text)) for text, _ in pairs), sum(word_errors(*pair) for pair in pairs)
        print(f"speech, {who}, {condition}:", f"{wrong / said:.1%} of {said} wrong" if said else f"{wrong} invented")


def transcription(home: Scratch, seed: int) -> None:
    """On default settings: neither is told the language."""
    model, python, heard = "openai/whisper-base", peer_python(), list(scenes(seed))
    home.run("download", "--speech")
    # With no sound, this fetches the peer's files and warms its imports.
    subprocess.run([python, "-c", PEER_SCRIPT, model], check=True, capture_output=True)
    places = [f"20260314/desk/09{minute:02}00_{SECONDS}" for minute in range(len(heard))]
    waves = [home.folder / f"{minute}.wav" for minute in range(len(heard))]
    for scene, place, wave in zip(heard, places, waves):
        segment = home.folder / "home/data/captures" / place
        segment.mkdir(parents=True)
        scene.write(segment / "audio.flac", "remix", "1", "0")
        scene.write(wave)

    output, seconds = home.folder / "output", SECONDS * len(heard)
    cost = measure([home.nisse, "jobs", "run", "transcribe"], home.environment, output, seconds)
    store = sqlite3.connect(home.folder / "home/data/nisse.db")
    texts = [" ".join(text for (text,) in store.execute(PASSAGES, [place])) for place in places]
    report("nisse", cost, heard, texts)
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    cost = measure([python, "-c", PEER_SCRIPT, model, *map(str, waves)], offline, output, seconds)
    report("transformers", cost, heard, output.read_text().splitlines())
