"""What capture costs beside bare GStreamer, and whether it grows. This runs inside scripts/desktop, on GNOME."""

import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from journal import all_cpu
from scratch import Scratch, descendants, megabytes, running, wait_until

# One whole segment, so that one cut is counted.
SECONDS = 300
WARM_UP = 10
SEGMENTS = 100
SEGMENT_SECONDS = 2
MONITORS = 2
SENTENCE = "The porridge is on the step, the cows are fed, and the invoice for the hay is due on Friday. "

# As in crates/capture/src/video/pipeline.rs, at one frame a second.
VIDEO = """pipewiresrc path={node} keepalive-time=500 do-timestamp=true ! video/x-raw,max-framerate=1/1;video/x-raw
    ! capssetter caps=video/x-raw,framerate=1000/1 ! videorate drop-only=true ! video/x-raw,framerate=1/1
    ! videoconvert ! video/x-raw,format=I420 ! vp8enc end-usage=cq cq-level=4 max-quantizer=15 keyframe-max-dist=30
    static-threshold=100 deadline=1 lag-in-frames=0 ! webmmux streamable=true
    ! filesink sync=false buffer-mode=unbuffered location={file}"""
# With nisse's latency. At its default of 10 ms, pulsesrc would be an easier peer.
SIDE = """pulsesrc device={device} latency-time=250000 buffer-time=2000000
    ! audio/x-raw,format=S16LE,rate=16000,channels=1,channel-mask=(bitmask){mask} ! queue ! both."""
AUDIO = "interleave name=both ! flacenc ! filesink sync=false location={file}"

# Shares every monitor with its pointer for as long as it runs, and prints each stream's PipeWire node.
SHARE = """
const {Gio, GLib} = imports.gi, bus = Gio.DBus.session, CAST = "org.gnome.Mutter.ScreenCast";
const call = (name, path, face, method, values) =>
    bus.call_sync(name, path, face, method, values, null, 0, -1, null).deepUnpack();
const DISPLAY = "org.gnome.Mutter.DisplayConfig";
const [, monitors] = call(DISPLAY, "/org/gnome/Mutter/DisplayConfig", DISPLAY, "GetCurrentState", null);
const [session] = call(CAST, "/org/gnome/Mutter/ScreenCast", CAST, "CreateSession", new GLib.Variant("(a{sv})", [{}]));
bus.signal_subscribe(null, CAST + ".Stream", "PipeWireStreamAdded", null, null, 0,
    (...signal) => print(signal[5].deepUnpack()[0]));
for (const [[connector]] of monitors) {
    const values = new GLib.Variant("(sa{sv})", [connector, {"cursor-mode": new GLib.Variant("u", 1)}]);
    call(CAST, session, CAST + ".Session", "RecordMonitor", values);
}
call(CAST, session, CAST + ".Session", "Start", null);
new GLib.MainLoop(null, false).run();
"""


@contextmanager
def busy_desk(folder: Path) -> Iterator[None]:
    """Speech on the microphone, noise on the speakers, and a terminal that scrolls."""
    speech, noise = folder / "speech.wav", folder / "noise.wav"
    subprocess.run(["espeak-ng", "-w", speech, SENTENCE * 10], check=True)
    subprocess.run(["sox", "-Rn", "-r48000", "-b16", noise, "synth", "60", "pinknoise", "vol", "0.2"], check=True)
    loop = 'while paplay --latency-msec=500 -d "$0" "$1"; do :; done'
    with (
        running(["sh", "-c", loop, "mic-in", str(speech)]),
        running(["sh", "-c", loop, "speakers", str(noise)]),
        running(["foot", "sh", "-c", "while date +%N | sha256sum; do sleep 0.25; done"]),
    ):
        yield


@contextmanager
def bare_pipelines(folder: Path) -> Iterator[list[int]]:
    with ExitStack() as stack:
        share = stack.enter_context(subprocess.Popen(["gjs", "-c", SHARE], stdout=subprocess.PIPE, text=True))
        stack.callback(share.kill)
        assert share.stdout
        nodes = [int(share.stdout.readline()) for _ in range(MONITORS)]
        lines = [VIDEO.format(node=node, file=folder / f"{node}.webm") for node in nodes]
        sides = [SIDE.format(device="mic", mask="0x1"), SIDE.format(device="speakers.monitor", mask="0x2")]
        lines.append(" ".join([AUDIO.format(file=folder / "audio.flac"), *sides]))
        yield [stack.enter_context(running(["gst-launch-1.0", "-q", *line.split()])) for line in lines]


@contextmanager
def capturing(home: Scratch) -> Iterator[int]:
    """Transcription is off: it is work for when the owner is away, and has a benchmark of its own."""
    home.set("capture.transcribe", "false")
    home.set("gate.idle_seconds", 3600)
    home.run("journal", "extension")
    subprocess.run(["shell-load", "windows@nisse.local"], check=True)
    home.run("enable", "capture", "--yes")
    with home.daemon() as daemon:
        subprocess.run(["shell-share", "all"], check=True)
        wait_until(lambda: len(home.status()["capture"]["streams"]) == MONITORS, every=0.5)
        yield daemon


def family_cpu(heads: list[int]) -> float:
    return sum(all_cpu(pid) for head in heads for pid in [head, *descendants(head)])


@contextmanager
def measured(name: str, heads: list[int], folder: Path, costs: list[float]) -> Iterator[None]:
    """Adds the CPU time to the costs, once it is certain that every stream was being written."""

    def written() -> dict[str, int]:
        files = [file for kind in ["*.webm", "*.flac"] for file in folder.rglob(kind)]
        return {file.name: sum(twin.stat().st_size for twin in files if twin.name == file.name) for file in files}

    before, began = written(), family_cpu(heads)
    yield
    used = family_cpu(heads) - began
    grown = {file: size - before.get(file, 0) for file, size in written().items()}
    video, audio = (sum(size for file, size in grown.items() if file.endswith(kind)) for kind in [".webm", ".flac"])
    assert sum(size > 0 for size in grown.values()) == MONITORS + 1, grown
    memory = sum(megabytes(pid, "RssAnon") for head in heads for pid in [head, *descendants(head)])
    print(
        f"{name}: {used:.2f} s of CPU in {SECONDS} s ({used / SECONDS:.1%} of a core), {memory:.0f} MB private in all; "
        f"wrote {video / 1e6:.2f} MB of video and {audio / 1e6:.2f} MB of audio"
    )
    costs.append(used)


def against_gstreamer(home: Scratch) -> None:
    """Both record the same screens at once. What the compositor and the sound server do for them is not counted."""
    bare = home.folder / "bare"
    bare.mkdir()
    costs: list[float] = []
    with busy_desk(home.folder), capturing(home) as daemon, bare_pipelines(bare) as pipelines:
        time.sleep(WARM_UP)
        with (
            measured("Bare GStreamer", pipelines, bare, costs),
            measured("The daemon and its children", [daemon], home.folder / "home", costs),
        ):
            time.sleep(SECONDS)
    print(f"Capture takes {costs[0] / costs[1]:.2f} times the CPU of the bare pipelines")


def footprint(daemon: int) -> tuple[float, int, int, int]:
    """The median of several looks, since pipelines overlap at a cut."""
    looks = []
    for _ in range(SEGMENT_SECONDS * 10):
        descriptors, threads = (len(os.listdir(f"/proc/{daemon}/{name}")) for name in ["fd", "task"])
        looks.append((megabytes(daemon, "RssAnon"), descriptors, threads, len(descendants(daemon))))
        time.sleep(0.1)
    memory, descriptors, threads, children = (statistics.median_low(column) for column in zip(*looks, strict=True))
    return memory, descriptors, threads, children


def many_segments(home: Scratch) -> None:
    def finished() -> int:
        return len(list((home.folder / "home").glob("*/captures/*/*/*_*[0-9]")))

    def until_finished(count: int) -> None:
        wait_until(lambda: finished() >= count, every=0.5)

    home.set("capture.segment_seconds", SEGMENT_SECONDS)
    with busy_desk(home.folder), capturing(home) as daemon:
        first, began = finished(), family_cpu([daemon])
        for count in [5, *range(SEGMENTS // 4, SEGMENTS + 1, SEGMENTS // 4)]:
            until_finished(first + count)
            memory, descriptors, threads, children = footprint(daemon)
            print(
                f"After {count} segments: {memory:.1f} MB private, {descriptors} descriptors, {threads} threads, "
                f"{children} child processes"
            )
        each = (family_cpu([daemon]) - began) / (finished() - first)
        print(f"A segment of {SEGMENT_SECONDS} s, with its cut: {each:.2f} s of CPU")
