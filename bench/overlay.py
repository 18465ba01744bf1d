"""What the overlay costs, and how soon a guest's change shows. This runs inside scripts/desktop, on X11."""

import ctypes
import random
import re
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from figure import Point, Screen
from scratch import Scratch, cpu_seconds, megabytes, running, spread, wait_until

TRIALS = 40
STILL_SECONDS = 30
TEAL, GREY, NAVY, WHITE = 0x007C78, 0xC0C0C0, 0x000080, 0xFFFFFF
SPOT, NEWCOMER = (200, 200, 16, 16), (800, 200, 640, 480)


class Guest:
    """A teal screen with a taskbar, icons and a window, drawn through Xlib so that no program's start is timed."""

    def __init__(self, display: str) -> None:
        self.xlib = ctypes.CDLL("libX11.so.6")
        self.xlib.XOpenDisplay.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.xlib.XOpenDisplay(display.encode()))
        self.root = ctypes.c_ulong(self.xlib.XDefaultRootWindow(self.display))
        self.paint(self.root, TEAL)
        for area in [(0, 872, 1600, 28), (120, 100, 600, 500), *((20, 20 + 75 * row, 32, 32) for row in range(8))]:
            self.show(self.window(area, GREY), True)
        self.spot, self.newcomer = self.window(SPOT, GREY), self.window(NEWCOMER, WHITE)
        self.show(self.spot, True)

    def window(self, area: tuple[int, int, int, int], colour: int) -> ctypes.c_ulong:
        border, background = ctypes.c_ulong(0), ctypes.c_ulong(colour)
        return ctypes.c_ulong(self.xlib.XCreateSimpleWindow(self.display, self.root, *area, 0, border, background))

    def show(self, window: ctypes.c_ulong, shown: bool) -> None:
        (self.xlib.XMapWindow if shown else self.xlib.XUnmapWindow)(self.display, window)
        self.xlib.XFlush(self.display)

    def paint(self, window: ctypes.c_ulong, colour: int) -> None:
        self.xlib.XSetWindowBackground(self.display, window, ctypes.c_ulong(colour))
        self.xlib.XClearWindow(self.display, window)
        self.xlib.XFlush(self.display)


@contextmanager
def served() -> Iterator[tuple[Guest, int]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"-displayfd 1 -geometry 1600x900 -depth 24 -localhost -SecurityTypes None -rfbport {port}".split()
    with subprocess.Popen(["Xtigervnc", *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield Guest(f":{int(server.stdout.readline())}"), port
        finally:
            server.terminate()


def corner_of(title: str) -> Point:
    search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", title]
    window = subprocess.check_output(search, text=True, timeout=60).split()[0]
    time.sleep(2)
    x, y = re.findall(r"Absolute upper-left .: +(-?\d+)", subprocess.getoutput(f"xwininfo -id {int(window)}"))
    return int(x), int(y)


def time_to_pixels(change: Callable[[bool], None], point: Point, colour: int) -> list[float]:
    """From just before `change(True)` until the composited desktop has `colour` at `point`."""
    screen, trials, pauses = Screen(), [], random.Random(98)
    for _ in range(TRIALS):
        # Out of step with the server's frames.
        time.sleep(pauses.uniform(0.2, 0.3))
        began = time.monotonic()
        change(True)
        wait_until(lambda: screen.colour(point) == colour, every=0.001)
        trials.append(time.monotonic() - began)
        change(False)
        wait_until(lambda: screen.colour(point) != colour)
    return trials


def measure(name: str, pid: int, title: str, guest: Guest) -> None:
    left, top = corner_of(title)

    def last_pixel(area: tuple[int, int, int, int]) -> Point:
        return left + area[0] + area[2] - 1, top + area[1] + area[3] - 1

    small = time_to_pixels(lambda on: guest.paint(guest.spot, NAVY if on else GREY), last_pixel(SPOT), NAVY)
    print(f"{name}, 16x16 pixels change: {spread(small)}")
    large = time_to_pixels(lambda on: guest.show(guest.newcomer, on), last_pixel(NEWCOMER), WHITE)
    print(f"{name}, a 640x480 window appears: {spread(large)}")
    time.sleep(2)
    before = cpu_seconds([pid])
    time.sleep(STILL_SECONDS)
    used = (cpu_seconds([pid]) - before) * 1e3
    memory = f"{megabytes(pid, 'RssAnon'):.1f} MB private"
    print(f"{name}, still: {memory}, {used:.1f} ms of CPU in {STILL_SECONDS} s")


def against_viewer(home: Scratch) -> None:
    """The peer is TigerVNC's viewer, which cuts nothing out, with the same lossless encoding."""
    subprocess.run(["rig-pointer", "1919,500"], check=True)
    with served() as (guest, port):
        home.set("vm.vnc", f"127.0.0.1:{port}")
        with running([home.nisse, "vm", "overlay", "run"], home.environment) as pid:
            measure("overlay", pid, "^Windows 98$", guest)
        options = ["-Shared", "-AutoSelect=0", "-PreferredEncoding=Raw", "-FullColor", "-RemoteResize=0", "-MenuKey="]
        with running(["xtigervncviewer", *options, f"127.0.0.1::{port}"]) as pid:
            measure("TigerVNC's viewer", pid, " - TigerVNC$", guest)
