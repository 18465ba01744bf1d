"""Has SigLIP's text tower read the picture vocabulary: embed-vocabulary.py VOCABULARY OUTPUT

Each record of the output is a line of `ROLE PHRASE`, and then the direction of its vector in 768 signed bytes.
With these in the program, nobody else needs the text tower, which is three quarters of the model.
"""

import re
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

# As in crates/models/src/pictures/mod.rs.
REPOSITORY = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
# The model was trained on lower-case text padded to this length, and takes its meaning from the last place.
TOKENS = 64
BATCH = 16


class Entry(NamedTuple):
    role: str
    phrase: str
    sentence: str


def entries(vocabulary: str) -> Iterator[Entry]:
    role = template = ""
    for line in vocabulary.splitlines():
        if heading := re.fullmatch(r"\[(\w+)\] (.+)", line):
            role, template = heading.groups()
        elif line and not line.startswith("#"):
            for item in line.split(", "):
                said, _, read = item.partition(": ")
                yield Entry(role, said, template.format(read or said).lower())


def vectors(sentences: list[str]) -> Iterator[bytes]:
    # Imported by name, so that checking this script's types takes no PyTorch.
    torch, transformers = import_module("torch"), import_module("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(REPOSITORY, revision=REVISION)
    model = transformers.SiglipTextModel.from_pretrained(REPOSITORY, revision=REVISION)
    for first in range(0, len(sentences), BATCH):
        batch = tokenizer(sentences[first : first + BATCH], padding="max_length", max_length=TOKENS)
        with torch.inference_mode():
            rows = model(input_ids=torch.tensor(batch["input_ids"])).pooler_output
        for row in rows:
            yield (row * 127 / row.abs().max()).round().to(torch.int8).numpy().tobytes()


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    vocabulary, output = map(Path, sys.argv[1:])
    listed = list(entries(vocabulary.read_text()))
    embedded = zip(listed, vectors([entry.sentence for entry in listed]), strict=True)
    output.write_bytes(b"".join(f"{entry.role} {entry.phrase}\n".encode() + vector for entry, vector in embedded))


if __name__ == "__main__":
    main()
