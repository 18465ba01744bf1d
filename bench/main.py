"""Runs the benchmarks behind docs/reference/performance.md. The machine should otherwise be quiet."""

import argparse
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import capture
import dashboard
import figure
import finding
import gate
import hour
import journal
import library
import overlay
import pictures
import soak
import speech
import throughput
import tree
from scratch import scratch

DESKTOP = Path(__file__).resolve().parent.parent / "scripts/desktop"
# A desktop has a home folder of its own, and would download Whisper again.
HF_HOME = os.environ.get("HF_HOME", f"{os.environ.get('XDG_CACHE_HOME', Path.home() / '.cache')}/huggingface")
ON_DESKTOPS = {
    "input": list(gate.KEYS),
    "managed": ["x11"],
    "load": ["x11"],
    "rest": ["x11"],
    "hour": ["x11"],
    "browser": ["x11"],
    "screens": ["x11"],
    "figure": ["x11"],
    "overlay": ["x11"],
    "capture": ["gnome --audio"],
    "segments": ["gnome --audio"],
    "soak": ["gnome --audio"],
}
# The soak mounts a small disk that nobody else sees.
OWN_MOUNTS = ["unshare", "--mount", "--map-current-user", "--keep-caps"]
WITH_CORPUS = ["speed", "corpus", "accuracy"]
ALL = [
    *ON_DESKTOPS,
    "meter",
    "scaling",
    "year",
    "library",
    "views",
    "tree",
    "speech",
    "pictures",
    *WITH_CORPUS,
    "finding",
]


def measure(name: str, desktop: str, model: str, options: argparse.Namespace) -> None:
    new_home = partial(scratch, options.nisse, model)
    with new_home() as home:
        match name:
            case "input":
                gate.input_latency(home, desktop)
            case "managed":
                gate.managed_server(home, "llama-server")
                with new_home() as second:
                    gate.managed_server(second, "ollama")
            case "load":
                gate.foreign_load(home)
            case "meter":
                subprocess.run([Path(options.nisse).parent / "examples/cpu_noise"], check=True)
            case "rest":
                gate.rest(home)
                with new_home() as second:
                    gate.rest_with_everything(second)
            case "figure":
                figure.costs(home)
            case "overlay":
                overlay.against_viewer(home)
            case "hour":
                hour.working_hour(home)
            case "browser":
                hour.cost_to_browsers(home)
            case "screens":
                journal.hour_of_screens(home)
            case "capture":
                capture.against_gstreamer(home)
            case "segments":
                capture.many_segments(home)
            case "soak":
                soak.soak(options.nisse, model, options.minutes, options.seed)
            case "year":
                journal.year(home)
            case "library":
                library.costs(home)
            case "finding":
                finding.against_recoll(new_home, options.queries, options.misses)
            case "views":
                dashboard.views(home)
            case "tree":
                tree.costs(new_home)
            case "speech":
                speech.transcription(home, options.seed)
            case "pictures":
                pictures.against_pytorch(home)
            case "scaling":
                throughput.scaling(new_home)
            case "speed":
                throughput.speed(new_home, options.corpus)
            case "corpus":
                throughput.corpus_by_daemon(home, options.corpus)
            case "accuracy":
                for pictures_are in ["disable", "enable"]:
                    home.run(pictures_are, "pictures")
                    print(home.run("eval", str(options.corpus / "labels.tsv"), str(options.corpus / "files")))


def passes(name: str, rig: str, model: str, options: argparse.Namespace) -> bool:
    """Measures in a process of its own, so that a failure leaves the rest to run."""
    # These two run in another Debian, which has a Python of its own.
    python = "python3" if rig.startswith(("gnome", "kde")) else sys.executable
    command = [python, "-B", __file__, options.nisse, name, "--inside", rig, model]
    command += [f"--minutes={options.minutes}", f"--seed={options.seed}"]
    command += [f"--corpus={options.corpus.resolve()}"] if options.corpus else []
    command += [f"--queries={options.queries.resolve()}"] if options.queries else []
    command += ["--misses"] if options.misses else []
    around = [str(DESKTOP), *rig.split(), "--"] if rig else []
    around += OWN_MOUNTS if name == "soak" else []
    environment = {**os.environ, "DESKTOP_SIZE": "1920x1080", "HF_HOME": HF_HOME}
    return subprocess.run([*around, *command], check=False, env=environment).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nisse", type=lambda path: str(Path(path).resolve()), help="a release build")
    parser.add_argument("only", nargs="*", help=f"any of: {', '.join(ALL)}")
    parser.add_argument("--corpus", type=Path, help="a folder that holds labels.tsv and files/")
    parser.add_argument("--queries", type=Path, help="a folder that holds queries.tsv, questions.tsv and files/")
    parser.add_argument("--misses", action="store_true", help="print each query and question that goes wrong")
    parser.add_argument("--minutes", type=float, default=30, help="how long the soak goes on making faults")
    parser.add_argument("--seed", type=int, default=1, help="for the soak's faults and the scenes of speech")
    parser.add_argument("--inside", nargs=2, metavar=("DESKTOP", "MODEL"), help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    if options.inside:
        desktop, model = options.inside
        measure(options.only[0], desktop, model, options)
        return

    lacking = ([] if options.corpus else WITH_CORPUS) + ([] if options.queries else ["finding"])
    names = options.only or [name for name in ALL if name not in lacking]
    for name in names:
        if name not in ALL or name in lacking:
            parser.error(f"{name} is no benchmark, or needs --corpus or --queries")
    model = subprocess.check_output([options.nisse, "download"], text=True).strip()
    runs = [(name, rig) for name in names for rig in ON_DESKTOPS.get(name, [""])]
    failed = [f"{name} on {rig}" if rig else name for name, rig in runs if not passes(name, rig, model, options)]
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
