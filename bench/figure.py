"""What the figure costs, and how soon a push is on the screen. This runs inside scripts/desktop, on X11."""

import ctypes
import json
import os
import subprocess
import time
import urllib.request
from collections.abc import Callable
from functools import partial

from scratch import Scratch, cpu_seconds, descendants, megabytes, proc, spread, wait_until

TRIALS = 20
STILL_SECONDS = 60
TEXT = "The porridge is on the step."
ALL_PLANES, Z_PIXMAP = 0xFFFFFFFF, 2

Point = tuple[int, int]


class Screen:
    """Reads what the root window shows, after the compositor has drawn it."""

    def __init__(self) -> None:
        self.xlib = ctypes.CDLL("libX11.so.6")
        self.xlib.XOpenDisplay.restype = self.xlib.XGetImage.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.xlib.XOpenDisplay(None))
        self.root = ctypes.c_ulong(self.xlib.XDefaultRootWindow(self.display))

    def colour(self, point: Point) -> int:
        planes = ctypes.c_ulong(ALL_PLANES)
        image = ctypes.c_void_p(self.xlib.XGetImage(self.display, self.root, *point, 1, 1, planes, Z_PIXMAP))
        colour: int = self.xlib.XGetPixel(image, 0, 0) & 0xFFFFFF
        self.xlib.XDestroyImage(image)
        return colour


def middle_of(*search: str) -> Point:
    """Waits for a visible window that xdotool finds by these options."""
    command = ["xdotool", "search", "--sync", "--onlyvisible", *search, "getwindowgeometry", "--shell"]
    lines = subprocess.check_output(command, text=True, timeout=60).split()
    shape = {name: int(value) for name, value in (line.split("=") for line in lines)}
    return shape["X"] + shape["WIDTH"] // 2, shape["Y"] + shape["HEIGHT"] // 2


def time_to_pixels(show: Callable[[], object], dismiss: Callable[[], object], point: Point) -> list[float]:
    """From just before `show` until the bare desktop at `point` is covered. Something must be showing there now."""
    screen, trials = Screen(), []
    bare = screen.colour((point[0] // 2, point[1]))
    for _ in range(TRIALS):
        time.sleep(0.5)
        dismiss()
        wait_until(lambda: screen.colour(point) == bare)
        # Until the last animation has ended.
        time.sleep(4)
        began = time.monotonic()
        show()
        wait_until(lambda: screen.colour(point) != bare, every=0.001)
        trials.append(time.monotonic() - began)
    return trials


def run(*command: str) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def costs(home: Scratch) -> None:
    """The peer is dunst, told by notify-send; nisse is timed both by its own command and by a bare request."""
    home.run("enable", "character")
    with home.daemon():
        middle_of("--name", "nisse-figure")
        headers = {
            "Authorization": f"Bearer {home.run('token', '--bridge').strip()}",
            "Content-Type": "application/json",
        }
        request = urllib.request.Request(
            f"{home.status()['url']}/clippy/push", json.dumps({"text": TEXT}).encode(), headers
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def push() -> None:
            opener.open(request).close()

        time.sleep(4)
        began = time.monotonic()
        push()
        wait_until(lambda: json.loads(home.run("character", "state", "--json"))["applied"], every=0.001)
        print(f"first text, which loads the fonts, until acknowledged: {(time.monotonic() - began) * 1e3:.0f} ms")
        balloon = middle_of("--name", "nisse-balloon")
        click = partial(run, "rig-pointer", f"{balloon[0]},{balloon[1]}", "down", "up", "0,500")
        print(f"push to pixels: {spread(time_to_pixels(push, click, balloon))}")
        print(f"nisse say to pixels: {spread(time_to_pixels(partial(home.run, 'say', TEXT), click, balloon))}")

        notify, close = partial(run, "notify-send", "nisse", TEXT), partial(run, "dunstctl", "close-all")
        notify()
        print(f"notify-send to pixels, dunst: {spread(time_to_pixels(notify, close, middle_of('--class', 'Dunst')))}")
        close()

        time.sleep(2)
        rig = descendants(int(os.environ["DESKTOP_PID"]))
        subjects = {
            "figure": next(pid for pid in rig if "\0character\0run" in proc(pid, "cmdline")),
            "dunst": next(pid for pid in rig if proc(pid, "comm").strip() == "dunst"),
        }
        before = {name: cpu_seconds([pid]) for name, pid in subjects.items()}
        time.sleep(STILL_SECONDS)
        for name, pid in subjects.items():
            used = (cpu_seconds([pid]) - before[name]) * 1e3
            memory = f"{megabytes(pid, 'RssAnon'):.1f} MB private"
            print(f"still, {name}: {memory}, {used:.1f} ms of CPU in {STILL_SECONDS} s")
        home.run("disable", "character")
