"""nisse's package on a booted machine: test_login.py DEB MODEL [TEST...]. `make test-login` runs it all."""

import random
import shutil
import subprocess
import sys
import time
import unittest
from pathlib import Path

from machine import Machine

SOURCE = Path(__file__).resolve().parents[2]
WORK = SOURCE / "target/tmp/login"
SHARE = WORK / "share.img"
CUTS = 20
COMPANION = "pgrep -f '^nisse character run'"
SHORTCUT = "busctl --user call org.kde.kglobalaccel /component/kwin org.kde.kglobalaccel.Component invokeShortcut s"
JOURNAL_MARK, BALLOON, CAP = (0x1E, 0x78, 0xE6), (0xFF, 0xFA, 0xE8), (0xD2, 0x40, 0x2F)


def make_share(deb, model):
    shutil.rmtree(WORK, ignore_errors=True)
    folder = WORK / "share"
    shutil.copytree(SOURCE / "crates/nisse/demo", folder / "demo")
    shutil.copytree(SOURCE / "rigs/login/scripts", folder, dirs_exist_ok=True)
    shutil.copytree(model, folder / "model")
    shutil.copy(deb, folder / "nisse.deb")
    subprocess.run(["/usr/sbin/mke2fs", "-q", "-t", "ext4", "-d", folder, SHARE, "600M"], check=True)


class Booted(unittest.TestCase):
    """Each class has a machine of its own. Its tests run in the order of their names, and build on one another."""

    desktop = ""

    @classmethod
    def setUpClass(cls):
        cls.machine = Machine(WORK / cls.__name__, SHARE)
        cls.addClassCleanup(cls.machine.cut_power)
        cls.machine.boot(cls.desktop)
        cls.machine.run("dpkg --install /mnt/nisse.deb; ln -sf foot /usr/bin/x-terminal-emulator; sync", "root")
        cls.tell, cls.wait = staticmethod(cls.machine.run), staticmethod(cls.machine.wait)
        cls.wait("test -S /run/user/1000/bus")
        for setting in ["gate.max_other_cores 16", "gate.idle_seconds 5", "journal.away_after 2h"]:
            cls.tell(f"nisse config set {setting}")

    def holds(self, script):
        return self.machine.attempt(script)[0] == 0

    def as_root(self, script):
        return self.machine.run(script, "root")

    def files_a_download(self, name):
        self.tell(
            f"echo {name} | cat /mnt/demo/plan.md - >draft; touch -d '3 days ago' draft; mv draft Downloads/{name}"
        )
        self.wait(f"test ! -e Downloads/{name}; grep -rq {name} Downloads/sorted")

    def shows(self, colour, area):
        """Whether some pixels in this part of the screen have the colour."""
        command = ["ffmpeg", "-v", "error", "-i", self.machine.screenshot("last"), "-vf", f"crop={area}"]
        pixels = subprocess.check_output([*command, "-pix_fmt", "rgb24", "-f", "rawvideo", "-"])
        return sum(max(map(abs, map(int.__sub__, it, colour))) < 8 for it in zip(*[iter(pixels)] * 3)) > 3

    def logs_out_and_in(self, log_out, panel, lingering):
        """With `lingering`, the next login comes before systemd has stopped the user's services."""
        daemon, companion = self.tell("status .pid"), self.tell(COMPANION)
        self.as_root(f"loginctl {'enable' if lingering else 'disable'}-linger tester")
        if not lingering:
            self.as_root(
                "mkdir -p /run/systemd/system/getty@tty1.service.d; cd $_;"
                "printf '[Service]\\nRestart=no\\n' >once.conf; systemctl daemon-reload"
            )
        self.machine.attempt(log_out)
        if not lingering:
            self.machine.wait(f"test ! -e /proc/{daemon}; ! systemctl is-active user@1000", "root")
            self.as_root(
                "rm -r /run/systemd/system/getty@tty1.service.d; systemctl daemon-reload; systemctl start getty@tty1"
            )
        self.wait(f"test ! -e /proc/{companion}; {COMPANION}; status '.journal.source == \"{self.desktop}\"'")
        self.assertEqual(self.tell("status .pid") == daemon, lingering)
        self.machine.until("the tray icon", lambda: self.shows(JOURNAL_MARK, panel))


class Plasma(Booted):
    desktop = "kde"
    panel = "400:50:880:750"

    def test_1_the_menu_entry_leads_through_setup_to_the_dashboard(self):
        self.wait("busctl --user status org.kde.plasmashell")
        self.tell("/mnt/add-browser; nisse config set embedding.folder /mnt/model")

        def launched():
            self.machine.press("esc", "esc")
            self.machine.click(32, 772)
            time.sleep(10)
            self.machine.press(*"nisse")
            time.sleep(8)
            self.machine.press("ret")
            time.sleep(10)
            return self.holds("pgrep -f 'nisse [s]etup'")

        self.machine.until("setup", launched)
        self.machine.until(
            "the service", lambda: self.machine.press("ret") or self.holds("systemctl --user is-active nisse")
        )
        self.assertIn("http://127.0.0.1:8010/", self.wait("cat browsed"))
        self.machine.press("ret")
        self.files_a_download("first.md")

    def test_2_the_figure_and_its_browser_outlive_a_restart(self):
        self.tell("nisse enable character; nisse enable journal; nisse jobs off moment; rm browsed")
        companion = self.wait(COMPANION)
        self.machine.until("the tray icon", lambda: self.shows(JOURNAL_MARK, self.panel))
        self.tell("tray 'Open the dashboard'")
        browser, daemon = self.wait("cat browsed").split()[0], self.tell("status .pid")
        self.tell("nisse service restart")
        self.wait(f"status '.pid and .pid != {daemon}'")
        self.assertEqual(self.tell(f"cat /proc/{companion}/comm /proc/{browser}/comm"), "nisse\nsleep")
        self.assertIn("listening", self.tell("nisse service logs"))

    def test_3_the_journal_reads_the_screen_but_for_the_balloon(self):
        self.tell("window barn Barn 'The quokka went home' --maximized")
        self.wait("nisse journal timeline | grep -i barn")
        time.sleep(15)
        self.tell("nisse say $(yes Wombat would like some porridge tonight. | head -30)")
        self.machine.until("the balloon", lambda: self.shows(BALLOON, "400:300:880:290"))
        self.wait("nisse journal snap; nisse recall --words --json quokka | grep moment")
        self.assertEqual(self.tell("nisse recall --words --json porridge 2>/dev/null"), "")
        self.assertNotIn("Also open", self.tell("nisse journal show"))

    def test_4_a_pause_keeps_its_length_when_the_clock_is_set(self):
        left = "nisse status --json | jq -r .paused_until | xargs date +%s -d | xargs -I{} expr {} - $(date +%s)"
        self.tell("nisse pause 10m")
        for change in ["-2 days", "+4 days", "-2 days"]:
            self.as_root(f"date -s '{change}'")
            self.wait(f"left=$({left}); ((left > 300 && left <= 600))")
        self.tell("nisse resume")

    def test_5_a_suspend_is_a_gap(self):
        self.as_root("systemd-run --on-active=1 systemctl suspend")
        self.machine.until("the suspend", lambda: self.machine.qmp("query-status")["status"] == "suspended")
        time.sleep(20)
        self.machine.qmp("system_wakeup")
        self.wait("nisse journal timeline --json | grep asleep")
        self.as_root("loginctl unlock-sessions")
        self.files_a_download("second.md")

    def test_6_capture_asks_once_and_films_no_overview_of_a_private_window(self):
        filming = """status '.capture.state == "screencast"'"""
        withheld = """status '.capture.reason | contains("excluded window")'"""
        self.tell("nisse config set capture.audio false; nisse disable character")
        self.assertIn("Plasma holds back notifications", self.tell("nisse enable capture --yes"))
        self.machine.until("the share", lambda: self.share_the_screen() or self.holds(filming))
        self.wait("nisse status | grep 'Plasma holds back notifications'")
        self.wait(
            "ffprobe -v error -show_entries frame=width -of csv .local/share/nisse/captures/*/*/*/*.webm | grep 1280"
        )

        self.tell("window keepassxc Vault hunter2")
        self.wait(withheld)
        self.tell(f"{SHORTCUT} 'Window Minimize'")
        self.wait(filming)
        self.tell(f"{SHORTCUT} Overview")
        self.wait(withheld)
        self.tell(f"{SHORTCUT} Overview; systemctl --user stop window-keepassxc")
        self.wait(filming)

        self.as_root("loginctl lock-sessions")
        self.wait("status .capture.screen_locked")
        self.as_root("loginctl unlock-sessions")
        self.wait(filming)
        self.tell("nisse disable capture")

    def share_the_screen(self):
        """Plasma's portal gives KWin three seconds, which it often overruns under emulation."""
        self.tell("""! status '.capture.reason | contains("try again")' || { nisse pause; nisse resume; }""")
        if self.holds("nisse journal timeline | tail -1 | grep 'Screen Sharing'"):
            time.sleep(8)
            self.machine.click(505, 430)
            time.sleep(5)
            self.machine.click(778, 619)
            time.sleep(10)

    def test_7_it_is_back_after_logging_out_and_in(self):
        log_out = "busctl --user call org.kde.Shutdown /Shutdown org.kde.Shutdown logout"
        self.logs_out_and_in(log_out, self.panel, lingering=True)
        self.logs_out_and_in(log_out, self.panel, lingering=False)
        self.files_a_download("third.md")


class Gnome(Booted):
    desktop = "gnome"

    def test_1_setup_installs_the_extension_which_runs_from_the_next_login(self):
        self.wait("journalctl --user --grep 'GNOME Shell started'")
        self.tell("gnome-extensions enable ubuntu-appindicators@ubuntu.com")
        self.tell("nisse setup --yes --enable journal --gnome-extension; nisse jobs off moment")
        self.wait(COMPANION)
        for lingering in [True, False]:
            self.logs_out_and_in("gnome-session-quit --logout --force", "400:32:880:0", lingering)

    def test_2_a_film_holds_up_filing_only_if_the_owner_wants_that(self):
        self.tell("systemd-run --user gnome-session-inhibit --inhibit idle --app-id player --inhibit-only")
        self.wait("gnome-session-inhibit --list | grep player")
        self.machine.press("shift")
        self.tell("cp /mnt/demo/plan.md draft; touch -d '3 days ago' draft; mv draft Downloads/plan.md")
        self.wait("""status '.gate.reason | contains("inhibited by player")'""")
        self.tell("nisse config set gate.respect_inhibitors false")
        self.wait("test ! -e Downloads/plan.md")


class Hyprland(Booted):
    desktop = "hyprland"

    def test_1_a_private_window_on_another_workspace_does_not_blind_the_journal(self):
        self.wait("hyprctl monitors | grep 1280")
        self.tell("nisse setup --yes --enable journal,character; nisse jobs off moment; window keepassxc Vault hunter2")
        self.wait("nisse journal timeline --json | grep private")
        self.wait("hyprctl dispatch workspace 2")
        self.tell("window barn Barn 'The quokka went home'")
        self.wait("nisse journal snap; nisse recall --words --json quokka | grep moment")
        self.wait("hyprctl dispatch movetoworkspace 1")
        self.wait("nisse journal snap | grep 'screen was not read'")
        self.assertFalse(self.holds("grep -rqai 'hunter2\\|vault' .local/share/nisse"))
        self.machine.until("the figure", lambda: self.shows(CAP, "400:300:880:500"))

    def test_2_a_window_that_inhibits_idleness_holds_up_filing_only_if_the_owner_wants_that(self):
        self.wait("hyprctl keyword windowrule 'idle_inhibit always, match:class film'")
        self.tell("window film Film Action")
        self.wait("hyprctl clients | grep 'inhibitingIdle: 1'")
        self.machine.press("shift")
        self.tell("cp /mnt/demo/plan.md draft; touch -d '3 days ago' draft; mv draft Downloads/plan.md")
        self.wait("""status '.gate.reason | contains("inhibited by a window")'""")
        self.tell("nisse config set gate.respect_inhibitors false")
        self.wait("test ! -e Downloads/plan.md")


class PowerCuts(Booted):
    def test_everything_comes_back_after_each(self):
        """By turns within ext4, and from there to XFS."""
        self.as_root("mkfs.xfs -q /dev/vdc; echo '/dev/vdc /srv xfs' >>/etc/fstab; mount /srv; chown tester /srv; sync")
        self.tell("/mnt/fill-inbox")
        dice = random.Random(1)
        for cut in range(CUTS):
            into, left = ["Downloads/sorted", "/srv/sorted"][cut % 2], dice.randrange(60, 150)
            self.tell(f"""
                nisse tidy Downloads --into {into} >tidy.log 2>&1 &
                while files=(Downloads/*.*); ((${{#files[@]}} > {left})); do kill -0 $!; sleep 0.02; done
                kill -0 $!""")
            self.machine.cut_power()
            self.machine.boot()
            undone = self.tell("nisse undo --all --json | wc -l; exit ${PIPESTATUS[0]}").split()[-1]
            self.tell("cd Downloads; sha256sum --check --quiet ~/hashes")
            self.assertEqual(self.tell("find Downloads /srv -type f | wc -l"), "156", f"cut {cut}")
            self.assertIn(int(undone), range(1, 156), "the cut came while it was filing")
            print(f"\ncut {cut + 1}, into {into}: {undone} files came back", end=" ", file=sys.stderr)


if __name__ == "__main__":
    make_share(*sys.argv[1:3])
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]], verbosity=2)
