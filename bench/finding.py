"""How well files are found and questions are answered, over a folder of files with written queries and questions."""

import csv
import json
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from urllib.parse import unquote

from scratch import Scratch

Row = dict[str, str]
FIRST = 3
VERDICTS = ["right", "declined", "wrong"]


def rows(file: Path) -> list[Row]:
    with file.open(newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def score_queries(name: str, queries: list[Row], search: Callable[[str], list[str]], misses: bool = False) -> None:
    """A query of the type `nothing` is right if it finds nothing."""
    right: Counter[str] = Counter()
    for query in queries:
        found = search(query["query"])[:FIRST]
        is_right = not found if query["type"] == "nothing" else bool(set(found) & set(query["files"].split("|")))
        right[query["type"]] += is_right
        if misses and not is_right:
            print(f"  {query['type']}: {query['query']} -> {found}")
    asked = Counter(query["type"] for query in queries)
    found_right, findable = right.total() - right["nothing"], asked.total() - asked["nothing"]
    by_type = ", ".join(f"{kind} {right[kind]}/{count}" for kind, count in asked.items())
    print(f"{name}: {found_right} of {findable} in the first {FIRST} ({found_right / findable:.0%}); {by_type}")


def score_questions(name: str, questions: list[Row], home: Scratch, misses: bool = False) -> None:
    """An answer is right if its sentence has one of the answers. One to a question of the type `none` is wrong."""
    verdicts: Counter[tuple[str, str]] = Counter()
    for number, question in enumerate(questions):
        answer = json.loads(home.run("ask", "--json", "--conversation", f"{name} {number}", question["question"]))
        text = " ".join(answer["text"].lower().split())
        if not answer["answered"]:
            verdict = "right" if question["type"] == "none" else "declined"
        elif question["type"] != "none" and any(one.lower() in text for one in question["answers"].split("|")):
            verdict = "right"
        else:
            verdict = "wrong"
        verdicts[question["type"], verdict] += 1
        if misses and verdict != "right":
            print(f"  {verdict}: {question['question']} -> {answer['text']}")
    for kind in [*dict.fromkeys(question["type"] for question in questions), ""]:
        counts = [
            sum(n for (its, was), n in verdicts.items() if was == verdict and kind in ("", its)) for verdict in VERDICTS
        ]
        print(
            f"{name}, {kind or 'all'}: "
            + ", ".join(f"{n} {verdict}" for n, verdict in zip(counts, VERDICTS, strict=True))
        )


def file_all(home: Scratch, files: Path, pictures: bool) -> Callable[[str], list[str]]:
    """Gives the search, whose hits have their old names."""
    home.run("enable" if pictures else "disable", "pictures")
    for file in sorted(files.iterdir()):
        home.download(file.name, file.read_bytes())
    reports = [json.loads(line) for line in home.run("tidy", str(home.inbox), "--json").splitlines()]
    home.run("jobs", "run", "index")
    old_names = {report["to"]: Path(report["from"]).name for report in reports}
    return lambda query: [
        old_names[json.loads(hit)["path"]] for hit in home.run("recall", "--json", query).splitlines()
    ]


def recoll(home: Scratch, files: Path, queries: list[Row]) -> None:
    """With its own defaults, and with OCR for scans and pictures."""
    settings = home.folder / "recoll"
    settings.mkdir()
    shutil.copytree(files, home.folder / "files")
    (settings / "recoll.conf").write_text(
        f"topdirs = {home.folder / 'files'}\nindexstemminglanguages = english german french dutch spanish\n"
        "ocrprogs = tesseract\npdfocr = 1\ntesseractlang = eng\n"
    )
    ocr = "".join(f"image/{kind} = exec rclocr.py;mimetype=text/plain;charset=utf-8\n" for kind in ("jpeg", "png"))
    (settings / "mimeconf").write_text("[index]\n" + ocr)
    subprocess.run(
        ["recollindex", "-c", settings],
        check=True,
        capture_output=True,
        env={**home.environment, "OMP_THREAD_LIMIT": "1"},
    )

    def search(mode: str, query: str) -> list[str]:
        lines = subprocess.run(
            ["recollq", "-c", settings, "-b", mode, query], capture_output=True, text=True, check=False
        )
        return list(dict.fromkeys(Path(unquote(line)).name for line in lines.stdout.splitlines()))

    score_queries("Recoll, all the words", queries, lambda query: search("-a", query))
    score_queries("Recoll, any of the words", queries, lambda query: search("-o", query))


def against_recoll(new_home: Callable[[], AbstractContextManager[Scratch]], folder: Path, misses: bool) -> None:
    queries, questions = rows(folder / "queries.tsv"), rows(folder / "questions.tsv")
    with new_home() as home:
        home.use_answer_models()
        score_queries("nisse, pictures off", queries, file_all(home, folder / "files", pictures=False), misses)
        score_questions("Questions", questions, home, misses)
    with new_home() as home:
        score_queries("nisse, pictures on", queries, file_all(home, folder / "files", pictures=True), misses)
        recoll(home, folder / "files", queries)
