//! `nisse clutter`: what takes room and could go.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::Subcommand;
use indicatif::DecimalBytes;
use nisse_filing::{Reason, count};
use nisse_service::operations::{ListClutter, TrashClutter};
use nisse_service::{Home, Service};

use crate::commands::Format;
use crate::terminal::{agrees, note, say, say_json, short};

#[derive(Subcommand)]
pub enum Clutter {
    /// Put some of it in the desktop's trash. `nisse undo` brings it back
    #[command(
        after_help = "Examples:\n  nisse clutter trash ~/Downloads/film.mkv.part\n  nisse clutter trash --reason duplicate"
    )]
    Trash {
        /// Files that `nisse clutter` lists
        #[arg(required_unless_present_any = ["reason", "all"], conflicts_with_all = ["reason", "all"])]
        files: Vec<PathBuf>,
        /// All that is duplicate, superseded, unpacked, partial or junk; may be repeated
        #[arg(long, value_delimiter = ',', value_parser = |word: &str| serde_json::from_value::<Reason>(word.into()))]
        reason: Vec<Reason>,
        /// All of it
        #[arg(long, conflicts_with = "reason")]
        all: bool,
        /// Go ahead without asking
        #[arg(long, short)]
        yes: bool,
    },
}

fn size(bytes: i64) -> String {
    DecimalBytes(bytes.cast_unsigned()).to_string()
}

pub fn run(home: &Home, action: Option<Clutter>, format: Format) -> anyhow::Result<ExitCode> {
    let service = Service::new(home);
    let mut listed = service.run(ListClutter {})?;
    let show = |listed: &[nisse_filing::Clutter]| {
        let home = dirs::home_dir().unwrap_or_default().join("").display().to_string();
        listed.iter().for_each(|it| {
            say(format_args!("{:>10}  {}  ({})", size(it.bytes), short(&it.path), it.why.replace(&home, "~/")))
        });
        format!("{} in {}", size(listed.iter().map(|it| it.bytes).sum()), count(listed.len(), "file"))
    };
    let paths = match action {
        None if format.json => {
            listed.iter().for_each(say_json);
            return Ok(ExitCode::SUCCESS);
        }
        Some(Clutter::Trash { files, .. }) if !files.is_empty() => {
            let whole = |file: &PathBuf| file.canonicalize().with_context(|| format!("cannot find {}", file.display()));
            files.iter().map(whole).collect::<anyhow::Result<Vec<_>>>()?
        }
        Some(Clutter::Trash { reason, all, yes, .. }) => {
            listed.retain(|it| all || reason.contains(&it.reason));
            ensure!(
                yes || std::io::stdin().is_terminal(),
                "nothing was moved; pass --yes to go ahead without a terminal"
            );
            ensure!(
                yes || listed.is_empty() || agrees(&format!("Put {} in the trash?", show(&listed)))?,
                "nothing was moved"
            );
            listed.into_iter().map(|it| it.path).collect()
        }
        None => {
            let room = show(&listed);
            note(if listed.is_empty() {
                "There is no clutter.".to_owned()
            } else {
                format!("{room} could go. `nisse clutter trash` puts what you pick in the trash.")
            });
            return Ok(ExitCode::SUCCESS);
        }
    };
    let files = service
        .run(TrashClutter { paths: paths.iter().map(|path| path.to_string_lossy().into_owned()).collect() })?
        .files;
    for file in &files {
        match &file.reason {
            _ if format.json => say_json(file),
            None => say(format_args!("trashed  {}", short(&file.path))),
            Some(reason) => say(format_args!("kept     {}  ({reason})", short(&file.path))),
        }
    }
    let gone: Vec<i64> = files.iter().filter(|file| file.trashed).map(|file| file.bytes).collect();
    if !gone.is_empty() {
        note(format_args!(
            "Emptying the trash frees {}. Until then, `nisse undo` brings it back.",
            size(gone.iter().sum())
        ));
    }
    Ok(super::exit_code(gone.len() == files.len()))
}
