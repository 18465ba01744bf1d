//! Runs a test again in a process of its own, inside a desktop or with none, and waits for things there.

use std::env;
use std::fmt::Debug;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::Duration;

use nisse_sense::{Listen, Presence, Source, follow_presence};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

const DEADLINE: Duration = Duration::from_secs(90);
const INSIDE: &str = "NISSE_SENSE_TEST_INSIDE";

/// `desktop` is one that `scripts/desktop` knows, with " --audio" after it for a sound server.
pub fn on(desktop: &str, test: impl AsyncFnOnce()) {
    on_without(desktop, &[], test);
}

/// On a desktop, with some of its variables hidden from the test.
pub fn on_without(desktop: &str, hidden: &[&str], test: impl AsyncFnOnce()) {
    let mut rig = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/desktop"));
    rig.args(desktop.split(' ')).args(["--", "env"]).args(hidden.iter().flat_map(|name| ["-u", name]));
    run(rig, test);
}

/// With no desktop, no bus, and an empty runtime folder.
pub fn alone(test: impl AsyncFnOnce()) {
    let dir = tempfile::tempdir().unwrap();
    let mut bare = Command::new("env");
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"] {
        bare.env_remove(name);
    }
    bare.env("HOME", dir.path()).env("XDG_RUNTIME_DIR", dir.path());
    bare.env("DBUS_SYSTEM_BUS_ADDRESS", format!("unix:path={}/system-bus", dir.path().display()));
    run(bare, test);
}

fn run<F: AsyncFnOnce()>(mut wrapper: Command, test: F) {
    if env::var_os(INSIDE).is_some() {
        return tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(test());
    }
    // A closure's type is named after the function around it, which is the test.
    let name = std::any::type_name::<F>().split_once("::").unwrap().1.trim_end_matches("::{{closure}}");
    wrapper.arg(env::current_exe().unwrap()).args(["--exact", name, "--nocapture"]).env(INSIDE, "1");
    let output = wrapper.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains(" 1 passed"), "{name}: {}\n{said}", output.status);
}

pub fn runtime_dir() -> PathBuf {
    env::var_os("XDG_RUNTIME_DIR").unwrap().into()
}

/// A shell command that runs until this is dropped.
pub struct Running(pub Child);

pub fn start(script: &str) -> Running {
    Running(Command::new("sh").args(["-c", script]).spawn().unwrap())
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            let pid = rustix::process::Pid::from_child(&self.0);
            let _ = rustix::process::kill_process(pid, rustix::process::Signal::TERM);
            let _ = rustix::process::kill_process(pid, rustix::process::Signal::CONT);
            let _ = self.0.wait();
        }
    }
}

/// Runs a shell command to its end, and returns what it printed.
pub fn sh(script: &str) -> String {
    let output = Command::new("sh").args(["-c", script]).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let poll = async {
        while !holds().await {
            sleep(Duration::from_millis(50)).await;
        }
    };
    timeout(DEADLINE, poll).await.unwrap_or_else(|_| panic!("waited in vain until {what}"));
}

pub async fn becomes<T: Clone + Debug>(
    value: &mut watch::Receiver<T>,
    what: &str,
    condition: impl FnMut(&T) -> bool,
) -> T {
    let seen = timeout(DEADLINE, value.wait_for(condition)).await.map(|seen| seen.unwrap().clone());
    seen.unwrap_or_else(|_| panic!("never {what}; still {:?}", *value.borrow()))
}

/// Both ends of `follow_presence`.
pub struct Owner {
    pub listen: watch::Sender<Listen>,
    pub presence: watch::Receiver<Presence>,
}

impl Owner {
    pub fn idle_after(seconds: u64) -> Self {
        let (listen, receiver) = watch::channel(Listen { idle_after: Duration::from_secs(seconds), wanted: true });
        Self { listen, presence: follow_presence(receiver) }
    }

    pub fn set_threshold(&self, seconds: u64) {
        self.listen.send_modify(|listen| listen.idle_after = Duration::from_secs(seconds));
    }

    pub async fn becomes(&mut self, what: &str, condition: impl FnMut(&Presence) -> bool) -> Presence {
        becomes(&mut self.presence, what, condition).await
    }

    pub async fn leaves(&mut self, source: Source) {
        self.becomes("idle", |now| now.idle && now.source == source).await;
    }

    pub async fn returns(&mut self, source: Source) {
        self.becomes("active", |now| !now.idle && now.source == source).await;
    }

    pub async fn stays_as_is(&mut self, seconds: u64) {
        let changed = timeout(Duration::from_secs(seconds), self.presence.changed()).await.is_ok();
        assert!(!changed, "changed to {:?}", *self.presence.borrow());
    }
}
