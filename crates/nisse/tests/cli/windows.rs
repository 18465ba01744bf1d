//! Real windows on the desktop that a test runs in, and what the journal holds of them.

use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{Running, Scratch, eventually, text};

/// A terminal of this class or app id, showing a text in letters of this size.
pub fn window(app: &str, title: &str, size: u32, shown: &str) -> Running {
    let x11 = std::env::var("XDG_SESSION_TYPE").as_deref() == Ok("x11");
    let mut terminal = Command::new(if x11 { "xterm" } else { "foot" });
    match x11 {
        true => terminal.args(["-class", app, "-T", title, "-fa", "DejaVu Sans Mono", "-fs", &size.to_string(), "-e"]),
        false => terminal.args(["-a", app, "-T", title, "-f", &format!("DejaVu Sans Mono:size={size}")]),
    };
    Running::start(terminal.args(["sh", "-c", "echo; echo \"$0\"; exec sleep 600", shown]).stderr(Stdio::null()))
}

pub fn shell(script: &str) {
    assert!(Command::new("sh").args(["-c", script]).status().unwrap().success(), "{script}");
}

impl Scratch {
    /// Installs it in the desktop's home, and starts it as a login would.
    pub fn load_gnome_extension(&self) {
        let mut install = self.command(&["journal", "extension"]);
        assert!(install.env("HOME", std::env::var("HOME").unwrap()).status().unwrap().success());
        shell("shell-load windows@nisse.local");
    }

    /// The files in nisse's home that hold a word, in any letter case.
    pub fn traces(&self, word: &str) -> Vec<String> {
        let found = Command::new("grep").args(["-rliaF", word]).arg(self.path("home")).output().unwrap();
        text(&found.stdout).lines().map(str::to_owned).collect()
    }

    /// Waits until the timeline ends with a block that has this app, or this kind of gap.
    pub fn await_block(&self, what: &str) -> Value {
        eventually(&format!("the timeline reaches {what}"), || {
            self.json_lines(&["journal", "timeline"])
                .pop()
                .filter(|block| block["app"] == what || block["doing"] == what)
        })
    }

    /// Takes moments until one has a word in its text: a new window takes a while to be drawn.
    pub fn snap_until(&self, word: &str) -> Value {
        eventually(&format!("{word} is recalled"), || {
            self.run(&["journal", "snap"]);
            self.json_lines(&["recall", "--words", word]).into_iter().find(|hit| hit["source"] == "moment")
        })
    }

    pub fn entries(&self) -> Vec<Value> {
        self.json_lines(&["journal", "show"])
    }

    pub fn job(&self, name: &str) -> Value {
        self.json_lines(&["jobs"]).into_iter().find(|job| job["name"] == name).unwrap()
    }

    /// Puts a picture in the screenshots folder, which makes an entry without a desktop.
    pub fn save_screenshot(&self, name: &str, picture: &[u8]) {
        let folder = self.path("Screenshots");
        if std::fs::create_dir(&folder).is_ok() {
            self.set("journal.screenshots_folder", folder.to_str().unwrap());
            // A file's time is coarse, and must be later than that of the settings.
            std::thread::sleep(std::time::Duration::from_millis(30));
        }
        std::fs::write(folder.join(name), picture).unwrap();
    }
}
