"""Real browsers on two real manuals, whose pages say which of their words are in view."""

import os
import random
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scratch import descendants, running, wait_until

RIG = Path(__file__).resolve().parent.parent / "rigs/web"
# Each browser's site, the manual that is on it, and the pages to choose from.
SITES = {
    "chromium": ("python.example", "/usr/share/doc/python3.11/html", "library/*.html"),
    "firefox": ("debian.example", "/usr/share/debian-reference", "ch*.de.html"),
}
TELL_WORDS = """<script>addEventListener('load', () => setTimeout(() => {
  const inView = r => r.width > 1 && r.top >= 0 && r.bottom <= innerHeight && r.left >= 0 && r.right <= innerWidth;
  const [texts, range, words] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), new Range(), []];
  for (let text; (text = texts.nextNode()); ) {
    const box = text.parentElement.getBoundingClientRect();
    if (box.bottom < 0 || box.top > innerHeight || !text.parentElement.checkVisibility({visibilityProperty: true})) continue;
    for (const word of text.data.matchAll(/\\S+/g)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const at = range.getBoundingClientRect();
      if (inView(at) && document.elementFromPoint(at.x + 1, at.y + at.height / 2) === text.parentElement) words.push(word[0]);
    }
  }
  fetch(location.pathname + '.words', {method: 'PUT', body: words.join(' ')});
}, 500))</script>"""


class Web:
    def __init__(self, folder: Path, port: str) -> None:
        self.folder, self.port = folder, port

    def pages(self, browser: str, count: int, telling: bool) -> list[str]:
        """Addresses of different pages, each opened at one of its headings."""
        site, manual, pattern = SITES[browser]
        shutil.copytree(manual, self.folder / site, dirs_exist_ok=True, ignore_dangling_symlinks=True)
        chance, addresses = random.Random(1), []
        for number, page in enumerate(chance.choices(sorted(Path(manual).glob(pattern)), k=count)):
            html = page.read_text()
            anchors = [part.split('"')[0] for part in html.split(' id="')[1:]]
            place = page.relative_to(manual).with_name(f"{number}-{page.name}")
            (self.folder / site / place).write_text(html + TELL_WORDS * telling)
            addresses.append(f"http://{site}/{place}#{chance.choice(anchors)}")
        return addresses

    def words_in_view(self, address: str) -> str:
        return (self.folder / f"{address.removeprefix('http://').split('#')[0]}.words").read_text()

    @contextmanager
    def browser(self, name: str) -> Iterator[tuple[int, str]]:
        """Its process, and its window."""
        with running([str(RIG / "browse"), name, "about:blank"], {**os.environ, "RIG_WEB": self.port}) as pid:
            window = window_of(name)
            time.sleep(5)
            try:
                yield pid, window
            finally:
                for child in descendants(pid):
                    with suppress(ProcessLookupError):
                        os.kill(child, 9)


@contextmanager
def web(folder: Path) -> Iterator[Web]:
    with subprocess.Popen(
        [RIG / "serve", folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        assert server.stdout
        try:
            yield Web(folder, server.stdout.readline().strip())
        finally:
            server.kill()


def xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], check=True, capture_output=True, text=True, timeout=120).stdout


def window_of(program: str) -> str:
    """Waits until it has a window in front."""

    def in_front() -> str:
        window = subprocess.run(
            ["xdotool", "getactivewindow"], check=False, capture_output=True, text=True
        ).stdout.strip()
        about = subprocess.run(
            ["xprop", *(["-id", window] if window else ["-root"]), "WM_CLASS"],
            check=False,
            capture_output=True,
            text=True,
        )
        return window if program in about.stdout.lower() else ""

    wait_until(in_front, every=0.5, patience=60)
    return in_front()


def go_to(address: str) -> None:
    xdotool("key", "ctrl+l")
    xdotool("type", "--delay", "2", address)
    xdotool("key", "Delete", "Return")
