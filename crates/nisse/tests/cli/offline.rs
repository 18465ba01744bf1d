//! With its models at hand, nisse connects to nothing and looks up no name.
//!
//! It all happens in a network namespace that has only loopback, under strace, which sees an attempt that fails too.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::path::Path;
use std::process::Command;

use crate::support::{
    MODEL, NISSE, OWN_MOUNTS, POWERLESS, Running, Scratch, eventually, sample, snapshot, speech_model, text,
};
use crate::windows::shell;

/// Leaves the test's own name server as the only way to look a name up. An X server in here sees no other, and would
/// take the file of a display that another test is using.
const ISOLATE: &str = r#"ip link set lo up
    echo 0 >/proc/sys/net/ipv4/ip_unprivileged_port_start
    install -d -m 1777 /tmp/.X11-unix || true; mount -t tmpfs none /tmp/.X11-unix
    echo 'nameserver 127.0.0.1' >"$0/resolv.conf"; echo 'hosts: files dns' >"$0/nsswitch.conf"
    for file in resolv.conf nsswitch.conf; do mount --bind "$0/$file" "/etc/$file"; done
    [ ! -d /run/nscd ] || mount -t tmpfs none /run/nscd
    exec $POWERLESS "$@""#;

#[test]
fn nothing_is_contacted_and_an_attempt_would_be_seen() {
    // From its user namespace, another test's screen locker would look like its own.
    let mut scratch = Scratch::alone();
    if std::env::var_os("NISSE_TEST_ISOLATED").is_none() {
        let mut again = Command::new("unshare");
        again
            .env("POWERLESS", POWERLESS)
            .args(OWN_MOUNTS)
            .args(["--net", "sh", "-ec", ISOLATE])
            .arg(scratch.root.path());
        again.args([concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/desktop"), "x11", "--audio", "--"]);
        again.arg(std::env::current_exe().unwrap()).arg("offline::").env("NISSE_TEST_ISOLATED", "1");
        again.env("NISSE_TEST_MODEL", &*MODEL).env("NISSE_TEST_SPEECH_MODEL", speech_model());
        let output = again.output().unwrap();
        return assert!(text(&output.stdout).contains("1 passed"), "{}{}", text(&output.stdout), text(&output.stderr));
    }
    scratch.desktop = true;
    serve_no_names();
    everything_works_alone(&scratch);
    attempts_are_seen(&scratch);
}

fn everything_works_alone(scratch: &Scratch) {
    for (key, value) in [
        ("embedding.folder", ""),
        ("capture.speech_model", "openai/whisper-tiny"),
        ("capture.language", "en"),
        ("capture.segment_seconds", "10"),
        ("remarks.poll_seconds", "1"),
    ] {
        scratch.set(key, value);
    }
    for feature in ["journal", "remarks", "character"] {
        scratch.run(&["enable", feature]);
    }
    scratch.run(&["enable", "capture", "--audio-while-locked", "no"]);
    let segment = scratch.path("home/data/captures/20260314/desk/090000_3");
    let speak = "espeak-ng -v en-us -s 150 --stdout 'Please water the flowers in the garden.'";
    shell(&format!("umask 077; mkdir -p {segment:?}; {speak} | sox - {segment:?}/mic_audio.flac gain -8 rate 16k"));
    scratch.download("scan.png", sample("receipt.png"));
    // Not xterm, which cannot take over its terminal in a user namespace.
    let shown = "<span font='18'>The quokka refused the connection</span>";
    let _window = Running::start(Command::new("zenity").args(["--info", "--text", shown]));

    let mut daemon = Running::start(&mut traced(scratch, "daemon", &["run", "--inbox", "Downloads"]));
    scratch.await_status("/pid", daemon.0.id());
    scratch.snap_until("quokka");
    scratch.run(&["remarks", "test", "status"]);
    eventually("the figure has spoken", || scratch.json_lines(&["character", "state"])[0]["applied"].get(0).cloned());
    assert_eq!(scratch.await_status("/filed", 1)["classifier"], "embedded");
    eventually("speech is transcribed", || scratch.json_lines(&["recall", "--words", "flowers"]).pop());
    eventually("sound and video are recorded", || {
        let listing = Command::new("find").arg(scratch.path("home/data/captures")).output().unwrap();
        Some(text(&listing.stdout)).filter(|all| all.contains("/audio.flac") && all.contains(".webm"))
    });
    for command in [&["recall", "food", "shopping"][..], &["ask", "where is the receipt"], &["export", "out"]] {
        assert!(traced(scratch, command[0], command).output().unwrap().status.success(), "{command:?}");
        assert_eq!(attempts(scratch, command[0]), [""; 0], "{command:?}");
    }
    assert_eq!(scratch.status()["bytes_uploaded"], 0);
    scratch.run(&["disable", "character"]);
    shell(&format!("kill {}", daemon.0.id()));
    assert!(daemon.0.wait().unwrap().success());

    let trace = fs::read_to_string(scratch.path("daemon.trace")).unwrap();
    for program in ["\"tesseract\"", "\"camera\"", "\"transcribe\"", "\"character\"", "gst-launch", "parec"] {
        assert!(
            trace.lines().any(|line| line.contains("execve(") && line.contains(program)),
            "{program} was not traced"
        );
    }
    assert_eq!(attempts(scratch, "daemon"), [""; 0]);
    let open = snapshot(&scratch.path("home")).into_iter().filter(|(_, (mode, _))| mode & 0o077 != 0);
    assert_eq!(open.map(|(name, _)| name).collect::<Vec<_>>(), [] as [&Path; 0], "others can read these");
}

fn attempts_are_seen(scratch: &Scratch) {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    std::thread::spawn(move || server.incoming().for_each(drop));
    scratch.set("model.url", &format!("http://{address}"));
    scratch.set("model.name", "made-up");
    traced(scratch, "chat", &["ask", "where is the receipt"]).output().unwrap();
    let port = format!("htons({})", address.port());
    assert!(attempts(scratch, "chat").iter().any(|line| line.contains(&port)));

    traced(scratch, "download", &["download"]).env("HF_HUB_CACHE", scratch.path("empty")).output().unwrap();
    assert!(attempts(scratch, "download").iter().any(|line| line.contains("htons(53)")));
}

/// nisse and all that it starts, under strace, with the real cache of models and leave to download.
fn traced(scratch: &Scratch, name: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new("strace");
    // With a status filter, each call is printed whole, on one line.
    let calls = "--trace=socket,connect,sendto,sendmsg,sendmmsg,execve,openat";
    scratch.adopt(&mut command).args(["--daemonize", "--follow-forks", "--status=!detached", "--signal=none", calls]);
    command.arg("-o").arg(scratch.path(&format!("{name}.trace"))).arg(NISSE).args(arguments);
    for proxy in ["all_proxy", "http_proxy", "https_proxy"] {
        command.env_remove(proxy).env_remove(proxy.to_uppercase());
    }
    command.env_remove("HF_HUB_OFFLINE").env("HF_ENDPOINT", "http://hub.invalid");
    command.env("HF_HUB_CACHE", Path::new(&*MODEL).ancestors().nth(3).unwrap());
    command
}

/// The calls that name a network address other than the daemon's own, are refused a socket, or start a look-up.
fn attempts(scratch: &Scratch, name: &str) -> Vec<String> {
    let trace = text(&fs::read(scratch.path(&format!("{name}.trace"))).unwrap());
    assert!(trace.contains("execve("), "{name} was not traced");
    let is_attempt = |line: &&str| {
        (line.contains("sa_family=AF_INET") && !line.contains(r#"htons(8010), sin_addr=inet_addr("127.0.0.1")"#))
            || (line.contains("socket(AF_INET") && line.contains("= -1"))
            || ["\"/etc/hosts\"", "\"/etc/resolv.conf\""].iter().any(|file| line.contains(file))
    };
    trace.lines().filter(is_attempt).map(str::to_owned).collect()
}

/// Answers each query with "no such name".
fn serve_no_names() {
    let socket = UdpSocket::bind("127.0.0.1:53").unwrap();
    std::thread::spawn(move || {
        let mut packet = [0; 512];
        while let Ok((length, asker)) = socket.recv_from(&mut packet) {
            packet[2..4].copy_from_slice(&[0x81, 0x83]);
            let _ = socket.send_to(&packet[..length], asker);
        }
    });
}
