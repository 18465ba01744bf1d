"""The CPU time that seeing adds to a picture, beside transformers with the same model."""

import os
import subprocess
from pathlib import Path

from scratch import Scratch
from speech import peer_python

FEW, MANY = 4, 44
PEER_SCRIPT = """
import sys, time, torch
from transformers import SiglipVisionModel
torch.set_num_threads(1)
model, count = SiglipVisionModel.from_pretrained("google/siglip2-base-patch16-224"), int(sys.argv[1])
with torch.inference_mode():
    model(torch.rand(1, 3, 224, 224))
    began = time.process_time()
    for _ in range(count):
        model(torch.rand(1, 3, 224, 224))
print((time.process_time() - began) / count)
"""


def cpu_to_tidy(home: Scratch, count: int) -> float:
    """With this many pictures in the inbox."""
    for old in home.inbox.iterdir():
        old.unlink()
    picture = (Path(__file__).resolve().parent.parent / "docs/nisse.png").read_bytes()
    for number in range(count):
        home.download(f"IMG_{number}.png", picture + str(number).encode())
    before = sum(os.times()[2:4])
    home.run("tidy", str(home.inbox), "--dry-run")
    return sum(os.times()[2:4]) - before


def cpu_per_picture(home: Scratch) -> float:
    """Without the time that the models take to load."""
    cpu_to_tidy(home, 1)
    return (cpu_to_tidy(home, MANY) - cpu_to_tidy(home, FEW)) / (MANY - FEW)


def against_pytorch(home: Scratch) -> None:
    home.set("filing.ocr", "false")
    blind = cpu_per_picture(home)
    home.run("enable", "pictures")
    home.run("download")
    print(f"pictures, nisse: {cpu_per_picture(home) - blind:.2f} s of CPU each")
    peer = subprocess.run([peer_python(), "-c", PEER_SCRIPT, str(MANY)], check=True, capture_output=True, text=True)
    print(f"pictures, transformers: {float(peer.stdout):.2f} s of CPU each")
