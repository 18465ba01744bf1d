"""Twelve dense 1080p screens drawn by Chromium from this repository's own text, and the words that show on each."""

import html
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# As a search index would split them. A lone letter is not worth finding.
WORD = re.compile(r"[^\W_]{2,}")
STYLE = """
* { box-sizing: border-box } p, h2 { margin: 0 0 .9em } a { color: #1a66d0; text-decoration: underline }
body { margin: 0; width: 1920px; height: 1080px; overflow: hidden; font: 13px/1.5 sans-serif }
header { height: 28px; padding: 4px 12px; background: #111; color: #eee; display: flex; justify-content: space-between }
main { display: flex; height: 1052px } section { overflow: hidden; flex: none; border-right: 1px solid #8886 }
nav { padding: 7px 12px; background: #8883; white-space: nowrap; font: 12px sans-serif } nav span { margin-right: 32px }
article { padding: 10px 16px } pre { margin: 0; font: 1em/1.35 monospace; white-space: pre-wrap }
.light { background: #fff; color: #222; --a: #a626a4; --b: #3b7d3a; --c: #777; --d: #c22 }
.grey { background: #eceef1; color: #444; --c: #70757a } .plum { background: #3f0e40; color: #cfc3cf }
.dark { background: #1e1e1e; color: #d4d4d4; --a: #569cd6; --b: #ce9178; --c: #6a9955; --d: #f14c4c }
.teal { background: #002b36; color: #839496; --a: #268bd2; --b: #b58900; --c: #657b83; --d: #dc322f }
.cream { background: #fdf6e3; color: #586e75; --a: #268bd2; --b: #2aa198; --c: #839496; --d: #dc322f }
li { list-style: none; padding: 3px 6px; white-space: nowrap } li:nth-child(4) { background: #2f6fde; color: #fff }
i { display: inline-block; width: 1em; height: 1em; margin-right: .6em; border: 2px solid; vertical-align: -2px }
table { border-collapse: collapse; width: 100% } td { border: 1px solid #8886; padding: 2px 6px; white-space: nowrap }
tr:first-child { background: #217346; color: #fff; font-weight: bold } tr:nth-child(even) { background: #8881 }
"""
# Lists the words that lie wholly inside their panel, in an attribute.
LIST_WORDS = r"""
const shown = [], nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
while (nodes.nextNode()) {
  const node = nodes.currentNode, panel = node.parentElement.closest('section, header')?.getBoundingClientRect();
  for (const word of panel ? node.data.matchAll(/[\p{L}\p{N}]{2,}/gu) : []) {
    range.setStart(node, word.index); range.setEnd(node, word.index + word[0].length);
    const box = range.getBoundingClientRect();
    if (box.right <= Math.min(panel.right, 1920) && box.bottom <= panel.bottom) shown.push(word[0]);
  }
}
document.body.dataset.words = shown.join(' ');
"""


def samples(name: str) -> list[list[str]]:
    """The lines of each English sample in one of the classifier's training files."""
    parts = (ROOT / "crates/filing/training" / f"{name}.txt").read_text().split("=== ")[1:]
    return [html.escape(part).splitlines()[1:] for part in parts if part.split()[1] == "en"]


def source(path: str) -> list[str]:
    return (ROOT / path).read_text().splitlines()


def tint(colour: str, text: str) -> str:
    return f'<span style="color: var(--{colour})">{text}</span>'


def code(lines: list[str]) -> str:
    """With line numbers, and keywords, strings and comments in colour."""
    parts = re.compile(r'(?P<a>\b(?:fn|let|pub|use|if|for|def|return|const|match|mut)\b)|(?P<b>".*?")|(?P<c>//.*|# .*)')
    escaped = (html.escape(line, quote=False) for line in lines)
    coloured = (parts.sub(lambda part: tint(part.lastgroup or "", part[0]), line) for line in escaped)
    return "<pre>" + "\n".join(f"{tint('c', f'{n:3}')}  {line}" for n, line in enumerate(coloured, 1)) + "</pre>"


def terminal(lines: Iterable[str]) -> str:
    alarming = re.compile(r"(?i)error|fail|warn|exception")
    return "<pre>" + "\n".join(tint("d", line) if alarming.search(line) else line for line in lines) + "</pre>"


def prose(name: str, words: int) -> str:
    """Whole samples under their first lines, with a few links."""
    page = ""
    for title, *lines in samples(name):
        if len(WORD.findall(re.sub("<.*?>", "", page))) < words:
            page += f"<h2>{title[:60]}</h2><p>" + re.sub(r"\b(the \w{9,})", r"<a>\1</a>", " ".join(lines)) + "</p>"
    return page


def items(names: Iterable[str]) -> str:
    shapes = ["border-radius: 50%", "border-top-width: 5px", "color: #d9a521; background: #d9a521"]
    return "".join(f'<li><i style="{shapes[n % 3]}"></i>{name}</li>' for n, name in enumerate(names))


def titles(name: str, count: int) -> list[str]:
    return [" ".join(sample[0].split()[:4]) for sample in samples(name)[:count]]


def messages(name: str, count: int, words: int) -> str:
    people = ["Ingrid Holm", "Tomas Okafor", "Mei Tanaka", "Priya Nair", "Jonas Berg"]
    return "".join(
        f"<p><b>{people[n % 5]}</b> {tint('c', f'{9 + n // 6}:{n * 7 % 50 + 10}')}<br>"
        f"{' '.join(' '.join(sample).split()[:words])}</p>"
        for n, sample in enumerate(samples(name)[:count])
    )


def sheet() -> str:
    dice = random.Random(4)
    rows = [["Date", "Reference", "Description", "Account", "Net", "Tax", "Status"]]
    for title in (titles("money-bills", 30) + titles("money-accounts", 30))[:44]:
        net, day = dice.uniform(10, 9000), f"2026-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"
        account, status = dice.choice(["Travel", "Rent", "Supplies"]), dice.choice(["Paid", "Overdue", "Draft"])
        rows.append([day, f"INV-{dice.randint(10000, 99999)}", title, account, f"{net:.2f}", f"{net / 4:.2f}", status])
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows) + "</table>"


def panel(width: int, theme: str, font: str, body: str, tabs: str = "") -> str:
    bar = "<nav>" + "".join(f"<span>{tab}</span>" for tab in tabs.split()) + "</nav>" if tabs else ""
    style = f"width: {width}px; font: {font}; line-height: 1.5"
    return f'<section class="{theme}" style="{style}">{bar}<article>{body}</article></section>'


def screens() -> dict[str, list[str]]:
    tree = items(path.name for path in sorted((ROOT / "crates/read/src").rglob("*.rs"))[:40])
    logs = [line for sample in samples("code-logs") for line in sample]
    build = ["$ cargo build", "error[E0432]: unresolved import `crate::ledger::Intent`", " --> src/undo.rs:14:5", *logs]
    folders = items(["Inbox", "Starred", "Drafts", "Sent", "Archive", "Receipts", "Travel", "Spam", "Trash"])
    manual = html.escape("\n".join(source("docs/reference/filing.md"))).splitlines()
    menu = "File Edit View Insert Format Tools Help"
    return {
        "editor": [
            panel(300, "dark", "13px sans-serif", tree, "Explorer"),
            panel(1620, "dark", "14px monospace", code(source("crates/read/src/sniff.rs")), "sniff.rs lib.rs"),
        ],
        "terminal": [panel(1920, "dark", "14px monospace", terminal(build), "build logs server")],
        "mail": [
            panel(220, "grey", "13px sans-serif", folders, "Compose"),
            panel(560, "light", "12px sans-serif", messages("junk-adverts", 16, 16), "All Unread Flagged"),
            panel(1140, "light", "15px sans-serif", prose("work-long", 300), "Reply Forward Archive Delete"),
        ],
        "article": [
            panel(480, "grey", "14px sans-serif", items(titles("reference-articles", 18)), "Contents"),
            panel(1440, "light", "16px serif", prose("reference-long", 700), "Article Discussion History"),
        ],
        "spreadsheet": [panel(1920, "light", "12px sans-serif", sheet(), menu)],
        "chat": [
            panel(320, "plum", "14px sans-serif", items(titles("work-plans", 20)), "Channels"),
            panel(1600, "light", "15px sans-serif", messages("work-meetings", 18, 44), "Messages Files Pins"),
        ],
        "docs": [
            panel(340, "dark", "13px sans-serif", items(titles("reference-manuals", 24)), "Search"),
            panel(1580, "dark", "15px sans-serif", prose("reference-manuals", 650), "Guide Reference Changelog"),
        ],
        "split": [
            panel(960, "dark", "13px monospace", terminal(logs[60:]), "shell"),
            panel(960, "light", "16px sans-serif", prose("personal-travel-health", 400), "Bookings Map Weather"),
        ],
        "review": [
            panel(960, "light", "12px monospace", code(source("bench/throughput.py")), "Conversation Commits Checks"),
            panel(960, "light", "12px monospace", code(source("crates/read/src/archive.rs")), "Files Viewed"),
        ],
        "manual": [
            panel(1300, "teal", "14px monospace", terminal(manual), "less"),
            panel(620, "grey", "11px sans-serif", items(titles("personal-home", 30)), "Name Size Modified"),
        ],
        "contract": [
            panel(420, "grey", "11px sans-serif", messages("work-plans", 8, 14), "Comments"),
            panel(1500, "light", "14px serif", prose("work-contracts", 600), menu),
        ],
        "notes": [
            panel(640, "cream", "14px serif", prose("reference-study", 250), "Notes Tags"),
            panel(640, "teal", "13px monospace", code(source("crates/privacy/src/checksums.rs")), "checksums.rs"),
            panel(640, "grey", "12px sans-serif", messages("personal-careers", 10, 24), "People Calls"),
        ],
    }


def draw(page: Path, picture: Path, scale: int = 1) -> list[str]:
    """Takes the screenshot of a page, and returns the words that the page listed."""
    command = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    command += ["--hide-scrollbars", "--window-size=1920,1080", f"--force-device-scale-factor={scale}"]
    command += [f"--user-data-dir={page.parent / 'profile'}", f"--screenshot={picture}", "--dump-dom", page.as_uri()]
    listed = re.search('data-words="(.+?)"', subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    if not listed or not picture.is_file():
        raise RuntimeError(f"Chromium did not draw {picture}")
    return listed[1].split()


def render(folder: Path, scale: int = 1) -> list[tuple[Path, list[str]]]:
    """Draws the screens into `folder`, at 4K if `scale` is 2. Returns each picture with the words on it."""
    folder.mkdir(parents=True, exist_ok=True)
    drawn = []
    with tempfile.TemporaryDirectory() as scratch:
        for number, (name, panels) in enumerate(screens().items()):
            bar = f"<span>Activities</span><span>Tue 14 Apr 10:{number * 5:02}</span><span><i></i><i></i>87%</span>"
            body = f"<header>{bar}</header><main>{''.join(panels)}</main><script>{LIST_WORDS}</script>"
            page, picture = Path(scratch) / "page.html", folder.resolve() / f"{name}.png"
            page.write_text(f"<!doctype html><meta charset=utf-8><style>{STYLE}</style><body>{body}")
            drawn.append((picture, draw(page, picture, scale)))
    return drawn


def share_found(words: list[str], text: str) -> float:
    """The share of `words` that are in `text`, in any case. A word shown three times must be found three times."""
    shown = Counter(word.casefold() for word in words)
    return (shown & Counter(WORD.findall(text.casefold()))).total() / max(len(words), 1)
