//! Small dialogs, by way of the desktop's own program for them, which brings input methods and screen readers along.
//!
//! Every call blocks until its dialog is closed. Titles and questions are ours, and hold nothing that either program
//! reads as markup, an escape or an access key. Any other text stays text.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::fs::Access;
use rustix::process::{Signal, set_parent_process_death_signal};

/// The most characters of a notification, and of a text that has to fit in one argument.
const NOTIFIED: usize = 2000;
const ARGUED: usize = 16_000;

#[derive(Clone, Copy)]
pub enum Dialogs {
    Zenity,
    Kdialog,
}

impl Dialogs {
    /// The first that is installed.
    pub fn find() -> Option<Self> {
        let path = std::env::var_os("PATH")?;
        [Self::Zenity, Self::Kdialog].into_iter().find(|dialogs| {
            let mut places = std::env::split_paths(&path).map(|folder| folder.join(dialogs.program()));
            places.any(|place| rustix::fs::access(place, Access::EXEC_OK).is_ok())
        })
    }

    fn program(self) -> &'static str {
        match self {
            Self::Zenity => "zenity",
            Self::Kdialog => "kdialog",
        }
    }

    /// A line of text; none if the owner cancels or leaves it empty.
    pub fn ask(self, title: &'static str, question: &'static str, offered: &str) -> Option<String> {
        match self {
            Self::Zenity => {
                self.run(title, &["--entry", "--width=420", "--text", question, "--entry-text", offered], "")
            }
            Self::Kdialog => self.run(title, &["--inputbox", question, "--", offered], ""),
        }
    }

    /// One of `choices`, of which the first is offered. Zenity lets the owner type another.
    pub fn choose(self, title: &'static str, question: &'static str, choices: &[&'static str]) -> Option<String> {
        let options: &[&str] = match self {
            Self::Zenity => &["--entry", "--text", question, "--entry-text"],
            Self::Kdialog => &["--default", choices.first()?, "--combobox", question],
        };
        self.run(title, &[options, choices].concat(), "")
    }

    /// Whether the owner agrees to replace something.
    pub fn confirm(self, title: &'static str, question: &'static str) -> bool {
        let options: &[&str] = match self {
            Self::Zenity => &["--question", "--width=420", "--default-cancel", "--ok-label=_Replace", "--text"],
            Self::Kdialog => &["--warningcontinuecancel"],
        };
        self.accepted(title, &[options, &[question]].concat(), "").is_some()
    }

    fn run(self, title: &str, arguments: &[&str], input: &str) -> Option<String> {
        self.accepted(title, arguments, input).filter(|answer| !answer.is_empty())
    }

    /// What the dialog printed, unless it was cancelled.
    fn accepted(self, title: &str, arguments: &[&str], input: &str) -> Option<String> {
        let mut command = Command::new(self.program());
        // A service may have no locale, and GLib would then print a question mark for each letter beyond ASCII.
        command.args(["--title", title]).args(arguments).env("CHARSET", "UTF-8");
        // SAFETY: the closure makes one system call, and allocates nothing. The signal comes when this thread ends,
        // which waits for the dialog, so a dialog goes with the process that would have used its answer.
        unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::TERM))?)) };
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// Shows any text as it is written: in a window, or failing that as a notification.
pub fn show(title: &'static str, text: &str) {
    let text = text.replace('\0', "");
    match Dialogs::find() {
        Some(zenity @ Dialogs::Zenity) => {
            drop(zenity.run(title, &["--text-info", "--width=640", "--height=420"], &text))
        }
        Some(kdialog @ Dialogs::Kdialog) => drop(kdialog.run(title, &["--msgbox", &as_rich_text(&text)], "")),
        None => notify(title, &text),
    }
}

/// Qt guesses whether a text is HTML, so it is made HTML for certain. Kdialog also reads backslashes as escapes.
fn as_rich_text(text: &str) -> String {
    let text = shortened(text, ARGUED).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<qt>{}</qt>", text.replace('\\', "&#92;").replace('\n', "<br>"))
}

fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// With no notification server there is nowhere left to say it, so a failure is dropped.
pub fn notify(summary: &str, body: &str) {
    if let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build()
        && let Err(error) = runtime.block_on(nisse_sense::notify(summary, &shortened(body, NOTIFIED)))
    {
        tracing::warn!(%error, "cannot notify");
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_and_escapes_stay_text_for_kdialog() {
        let shown = super::as_rich_text("<img src=x> &amp;\nC:\\new");
        assert_eq!(shown, "<qt>&lt;img src=x&gt; &amp;amp;<br>C:&#92;new</qt>");
    }
}
