//! A scratch home and inbox, and the means to run nisse in them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;
use tempfile::TempDir;

pub const NISSE: &str = env!("CARGO_BIN_EXE_nisse");

/// The real model's folder. It is downloaded once, into the usual cache.
pub static MODEL: LazyLock<String> = LazyLock::new(|| {
    std::env::var("NISSE_TEST_MODEL").unwrap_or_else(|_| {
        let output = Command::new(NISSE).arg("download").output().unwrap();
        assert!(output.status.success(), "{output:?}");
        text(&output.stdout).trim().to_owned()
    })
});

/// The folder of whisper-tiny, for `capture.speech_folder`. It is downloaded once, into the usual cache.
pub fn speech_model() -> &'static str {
    static FOLDER: LazyLock<String> = LazyLock::new(|| {
        std::env::var("NISSE_TEST_SPEECH_MODEL").unwrap_or_else(|_| {
            let model = nisse_models::speech::SpeechModel::named("openai/whisper-tiny").unwrap();
            model.download(|_, _| ()).unwrap().display().to_string()
        })
    });
    &FOLDER
}

/// The folders of the models for answers, by their settings. They are downloaded once, into the usual cache.
pub static ANSWER_MODELS: LazyLock<[(&str, String); 2]> = LazyLock::new(|| {
    [("search.reranker_folder", nisse_models::RERANKING_MODEL), ("search.reader_folder", nisse_models::READING_MODEL)]
        .map(|(setting, model)| (setting, model.download(drop).unwrap().display().to_string()))
});

/// Options of `unshare` for a shell that may mount things, and is still the same user.
pub const OWN_MOUNTS: [&str; 3] = ["--map-current-user", "--keep-caps", "--mount"];
/// In such a shell, this runs a program without those powers.
pub const POWERLESS: &str = "setpriv --inh-caps=-all --ambient-caps=-all";

/// Tests of the CPU gate need the machine to themselves.
static MACHINE: RwLock<()> = RwLock::new(());

/// Keeps the other tests waiting. If its test fails while other programs are busy, it says so.
struct Alone {
    _others_wait: RwLockWriteGuard<'static, ()>,
}

impl Drop for Alone {
    fn drop(&mut self) {
        // The test's own processes have ended by now.
        let busy_seconds = || {
            let stat = fs::read_to_string("/proc/stat").unwrap_or_default();
            stat.split_whitespace().skip(1).take(3).filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() / 100.0
        };
        if std::thread::panicking() {
            let before = busy_seconds();
            std::thread::sleep(Duration::from_secs(1));
            let cores = busy_seconds() - before;
            if cores > 0.3 {
                eprintln!(
                    "Load is the likely cause: this test needs a quiet machine, and others use {cores:.1} cores."
                );
            }
        }
    }
}

pub struct Scratch {
    pub root: TempDir,
    pub inbox: PathBuf,
    /// Let nisse see the desktop that the test runs in.
    pub desktop: bool,
    _machine: (Option<RwLockReadGuard<'static, ()>>, Option<Alone>),
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn sample(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("demo").join(name)).unwrap()
}

/// Waits for something to come true. The deadline only ends a test that has failed.
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// The mode, and for a file its time and content.
type Facts = (u32, Option<(SystemTime, Vec<u8>)>);

/// Everything under a folder.
pub fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Facts> {
    let mut found = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let (name, metadata) = (PathBuf::from(entry.file_name()), entry.metadata().unwrap());
        if metadata.is_dir() {
            found.extend(snapshot(&entry.path()).into_iter().map(|(inner, facts)| (name.join(inner), facts)));
        }
        let content = metadata.is_file().then(|| (metadata.modified().unwrap(), fs::read(entry.path()).unwrap()));
        found.insert(name, (metadata.mode(), content));
    }
    found
}

/// The files under a folder, by their paths within it.
pub fn files(folder: &Path) -> Vec<String> {
    snapshot(folder)
        .into_iter()
        .filter(|(_, (_, content))| content.is_some())
        .map(|(path, _)| path.display().to_string())
        .collect()
}

/// The field after the name in /proc/PID/stat, counted from 0: the state, then the parent.
pub fn stat_field(pid: u32, field: usize) -> Option<String> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    stat.rsplit_once(") ")?.1.split(' ').nth(field).map(str::to_owned)
}

pub fn descendants(ancestor: u32) -> Vec<u32> {
    let all = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let children: Vec<u32> = all.filter(|pid| stat_field(*pid, 1) == Some(ancestor.to_string())).collect();
    children.into_iter().flat_map(|child| [child].into_iter().chain(descendants(child))).collect()
}

/// A process of the test's own, ended when the test does.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Scratch {
    /// With the real model, and a gate that the machine running the tests cannot close.
    pub fn new() -> Self {
        Self::make((Some(MACHINE.read().unwrap_or_else(PoisonError::into_inner)), None))
    }

    /// The same, while no other test runs.
    pub fn alone() -> Self {
        Self::make((None, Some(Alone { _others_wait: MACHINE.write().unwrap_or_else(PoisonError::into_inner) })))
    }

    fn make(machine: (Option<RwLockReadGuard<'static, ()>>, Option<Alone>)) -> Self {
        assert_ne!(
            fs::metadata("/proc/self").unwrap().uid(),
            0,
            "run the tests through cargo, or through scripts/as-owner"
        );
        let root = tempfile::tempdir().unwrap();
        let inbox = root.path().canonicalize().unwrap().join("Downloads");
        fs::create_dir(&inbox).unwrap();
        fs::create_dir(root.path().join("home")).unwrap();
        let gate = "idle_seconds = 0\nmax_other_cores = 9999\nrequire_mains = false\nmax_celsius = 200\nrespect_inhibitors = false";
        let config = format!("[gate]\n{gate}\n[embedding]\nfolder = {:?}\n", *MODEL);
        fs::write(root.path().join("home/config.toml"), config).unwrap();
        Self { root, inbox, desktop: false, _machine: machine }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.inbox.with_file_name(name)
    }

    /// Writes a file that is an hour old, or older than the last by its size, so that it has settled.
    pub fn download(&self, name: impl AsRef<OsStr>, content: impl AsRef<[u8]>) -> PathBuf {
        let (draft, path) = (self.path("draft"), self.inbox.join(name.as_ref()));
        fs::write(&draft, content).unwrap();
        File::open(&draft).unwrap().set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
        fs::rename(draft, &path).unwrap();
        path
    }

    /// Different scans, each of which keeps Tesseract busy for a moment.
    pub fn download_scans(&self, count: usize) {
        let scan = sample("receipt.png");
        (0..count).for_each(|number| {
            drop(self.download(format!("scan{number}.png"), [&scan, number.to_string().as_bytes()].concat()))
        });
    }

    /// A program that runs nisse without the powers of [`OWN_MOUNTS`], in the same process.
    pub fn powerless_nisse(&self) -> PathBuf {
        let path = self.path("powerless-nisse");
        if !path.exists() {
            // Written by another process: one that this one forked meanwhile would keep the file busy.
            let script = format!("#!/bin/sh\nexec /usr/bin/{POWERLESS} '{NISSE}' \"$@\"");
            let mut write = Command::new("sh");
            write.args(["-ec", r#"echo "$1" >"$0"; chmod +x "$0""#]).arg(&path).arg(script);
            assert!(write.status().unwrap().success());
        }
        path
    }

    /// Makes a command run in this scratch home.
    pub fn adopt<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("NISSE_HOME", self.path("home")).env("HF_HUB_CACHE", self.path("hub")).env("HF_HUB_OFFLINE", "1");
        command
            .env("HOME", self.root.path())
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("XDG_DATA_HOME")
            .env("TMPDIR", self.root.path());
        if !self.desktop {
            for name in ["DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "DBUS_SESSION_BUS_ADDRESS"] {
                command.env_remove(name);
            }
            command.env("XDG_RUNTIME_DIR", self.root.path());
        }
        command.current_dir(self.root.path()).stdin(Stdio::null())
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(NISSE);
        self.adopt(&mut command).args(arguments);
        command
    }

    pub fn output(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// A command whose clock is wrong, in libfaketime's words.
    pub fn with_clock(&self, clock: &str, arguments: &[&str]) -> Command {
        let mut command = self.command(arguments);
        command.env("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1").env("FAKETIME", clock);
        command.envs([
            ("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
            ("FAKETIME_FORCE_MONOTONIC_FIX", "0"),
            ("NO_FAKE_STAT", "1"),
        ]);
        command
    }

    /// Makes a program that writes its arguments to the file `opened`, and gives a `PATH` that has it.
    pub fn stand_in_for(&self, program: &str) -> String {
        let script = r#"mkdir -p bin; printf '#!/bin/sh\necho "$@" >>%s/opened\n' "$PWD" >"bin/$0"; chmod +x "bin/$0""#;
        assert!(
            Command::new("sh").args(["-ec", script, program]).current_dir(self.path("")).status().unwrap().success()
        );
        format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap())
    }

    /// Waits until such a program has been run with arguments that hold a text.
    pub fn await_opened(&self, wanted: &str) {
        let has_it = |opened: &String| opened.contains(wanted);
        eventually(&format!("{wanted} is opened"), || fs::read_to_string(self.path("opened")).ok().filter(has_it));
    }

    /// Standard output of a command that must succeed.
    pub fn run(&self, arguments: &[&str]) -> String {
        let output = self.output(arguments);
        assert!(output.status.success(), "{arguments:?}: {}{}", text(&output.stdout), text(&output.stderr));
        text(&output.stdout)
    }

    /// All output of a command that must fail.
    pub fn refused(&self, arguments: &[&str]) -> String {
        let output = self.output(arguments);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments:?}: {output:?}");
        text(&output.stdout) + &text(&output.stderr)
    }

    pub fn json_lines(&self, arguments: &[&str]) -> Vec<Value> {
        self.run(&[arguments, &["--json"]].concat()).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Tidies the inbox, and gives each file's report by its old name.
    pub fn tidy(&self, options: &[&str]) -> BTreeMap<String, Value> {
        let name = |report: &Value| report["from"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
        self.json_lines(&[&["tidy", "Downloads"], options].concat())
            .into_iter()
            .map(|report| (name(&report), report))
            .collect()
    }

    pub fn set(&self, key: &str, value: &str) {
        self.run(&["config", "set", key, value]);
    }

    pub fn status(&self) -> Value {
        self.json_lines(&["status"]).remove(0)
    }

    /// Waits for a status with `value` at a JSON pointer.
    pub fn await_status(&self, pointer: &str, value: impl Into<Value>) -> Value {
        let value = value.into();
        eventually(&format!("{pointer} is {value}"), || {
            Some(self.status()).filter(|status| status.pointer(pointer) == Some(&value))
        })
    }

    pub fn daemon(&self) -> Running {
        let daemon = Running::start(&mut self.command(&["run", "--inbox", "Downloads", "--listen", "127.0.0.1:0"]));
        self.await_status("/pid", daemon.0.id());
        daemon
    }

    /// Waits until the daemon has workers, and all of them and their children are frozen.
    pub fn await_frozen(&self, daemon: &Running) -> Vec<u32> {
        eventually("the workers are frozen", || {
            let workers = descendants(daemon.0.id());
            let frozen =
                |pid: &u32| stat_field(*pid, 0).is_some_and(|state| state == "T" || state == "Z" || state == "D");
            (!workers.is_empty() && workers.iter().all(frozen)).then_some(workers)
        })
    }

    /// Waits until the daemon is working and has a worker.
    pub fn await_working(&self, daemon: &Running) -> Value {
        eventually("there is a worker", || descendants(daemon.0.id()).pop());
        self.await_status("/gate/state", "working")
    }
}
