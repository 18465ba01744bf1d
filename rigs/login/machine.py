"""A Debian 13 under qemu's software emulation, with no network, in which "tester" has a real login."""

import base64
import json
import shlex
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

BUILT = Path(__file__).resolve().parents[2] / "target/login"
SCREEN = (1280, 800)
# Emulation is slow. This only ends a test that has failed.
DEADLINE = 450
KERNEL = (
    "root=/dev/vda rw console=ttyS0 quiet mitigations=off systemd.mount-extra=/dev/vdb:/mnt:ext4:ro "
    "systemd.default_timeout_start_sec=600 systemd.default_device_timeout_sec=600"
)
# What a terminal on tester's desktop would have.
SESSION = """
export XDG_RUNTIME_DIR=/run/user/1000 DBUS_SESSION_BUS_ADDRESS=unix:path=/run/user/1000/bus LANG=C.UTF-8
cd; set -e; . /mnt/variables
"""


class Machine:
    """Its disks are in `folder`, and last from one boot to the next. It sees the image `share` at /mnt."""

    def __init__(self, folder: Path, share: Path) -> None:
        self.folder, self.share = folder, share
        folder.mkdir(parents=True)
        create = ["qemu-img", "create", "-q", "-f", "qcow2"]
        subprocess.run([*create, "-F", "raw", "-b", BUILT / "disk.img", folder / "disk"], check=True)
        subprocess.run([*create, folder / "second", "1G"], check=True)

    def boot(self, desktop: str = "") -> None:
        (self.serial, serial), (self.monitor, monitor) = socket.socketpair(), socket.socketpair()
        # With emulated AVX, Mesa crashes the desktops.
        drives = [f"{self.folder}/disk", f"{self.share},format=raw,readonly=on", f"{self.folder}/second"]
        command = f"""qemu-system-x86_64 -accel tcg -cpu Westmere -smp 2 -m 4G -nic none -display none -vga std
            -usb -device usb-tablet -global PIIX4_PM.disable_s3=0
            -chardev socket,id=agent,fd={serial.fileno()} -chardev socket,id=qmp,fd={monitor.fileno()}
            -mon chardev=qmp,mode=control""".split()
        command += ["-kernel", str(BUILT / "vmlinuz"), "-initrd", str(BUILT / "initrd.img")]
        command += ["-append", f"{KERNEL} rig.desktop={desktop}"]
        command += ["-serial", f"file:{self.folder}/console.log", "-serial", "chardev:agent"]
        command += [word for drive in drives for word in ["-drive", f"if=virtio,file={drive}"]]
        self.qemu = subprocess.Popen(command, pass_fds=[serial.fileno(), monitor.fileno()])
        serial.close()
        monitor.close()
        self.serial.settimeout(DEADLINE)
        self.answers, self.replies = self.serial.makefile(errors="replace"), self.monitor.makefile()
        self.qmp("qmp_capabilities")
        if "ready" not in self.answers.readline():
            raise RuntimeError(f"it did not boot; see {self.folder}/console.log")

    def cut_power(self) -> None:
        """Loses the guest's caches. Whatever has reached the virtual disks stays."""
        self.qemu.kill()
        self.qemu.wait()
        self.answers.close()
        self.replies.close()
        self.serial.close()
        self.monitor.close()

    def attempt(self, script: str, user: str = "tester") -> tuple[int, str]:
        """The status and output of a bash script."""
        if user != "root":
            become = f"setpriv --reuid {user} --regid {user} --init-groups --reset-env"
            script = f"{become} bash -c {shlex.quote(SESSION + script)}"
        self.serial.sendall(base64.b64encode(f"set -e; {script}".encode()) + b"\n")
        status, _, output = self.answers.readline().partition(" ")
        return int(status), base64.b64decode(output).decode(errors="replace").strip()

    def run(self, script: str, user: str = "tester") -> str:
        status, output = self.attempt(script, user)
        if status:
            raise AssertionError(f"{script}\nended with {status}:\n{output}")
        return output

    def wait(self, script: str, user: str = "tester") -> str:
        """Runs a script again until it succeeds."""
        self.until(script, lambda: self.attempt(script, user)[0] == 0)
        return self.attempt(script, user)[1]

    def until(self, what: str, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + DEADLINE
        while not holds():
            if time.monotonic() > deadline:
                raise AssertionError(f"waited in vain for {what}; see {self.screenshot('failure')}")
            time.sleep(2)

    def qmp(self, command: str, **arguments: object) -> Any:
        self.monitor.sendall(json.dumps({"execute": command, "arguments": arguments}).encode())
        reply = next(it for it in map(json.loads, self.replies) if "return" in it or "error" in it)
        if "error" in reply:
            raise RuntimeError(reply["error"]["desc"])
        return reply["return"]

    def press(self, *chords: str) -> None:
        """Each is qemu's names of keys, such as meta_l-w."""
        for chord in chords:
            self.qmp("send-key", keys=[{"type": "qcode", "data": key} for key in chord.split("-")])
            time.sleep(0.5)

    def click(self, *place: int) -> None:
        axes = zip("xy", place, SCREEN)
        move = [{"type": "abs", "data": {"axis": axis, "value": at * 32767 // size}} for axis, at, size in axes]
        for events in move, *([{"type": "btn", "data": {"button": "left", "down": down}}] for down in [True, False]):
            self.qmp("input-send-event", events=events)
            time.sleep(0.5)

    def screenshot(self, name: str) -> Path:
        file = self.folder / f"{name}.png"
        self.qmp("screendump", filename=str(file), format="png")
        return file
