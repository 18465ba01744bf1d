//! `nisse folders`: the trees that are searched where they are.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use nisse_filing::count;
use nisse_service::operations::{AddFolder, ListFolders, RemoveFolder};
use nisse_service::{Home, Service};

use crate::commands::Format;
use crate::commands::service::plain_text;
use crate::terminal::{note, say, say_json, short};

#[derive(Subcommand)]
pub enum Folders {
    /// Have a tree read while you are away. Nothing in it is moved or changed
    #[command(after_help = "Example:\n  nisse folders add ~/Documents")]
    Add { dir: PathBuf },
    /// Stop searching a tree, and drop what was read from it
    Remove { dir: PathBuf },
}

pub fn run(home: &Home, action: Option<Folders>, format: Format) -> anyhow::Result<()> {
    let service = Service::new(home);
    let path = |dir: &Path| anyhow::Ok(plain_text(&std::path::absolute(dir)?)?.to_owned());
    let known = match action {
        Some(Folders::Add { dir }) => service.run(AddFolder { path: path(&dir)? })?,
        Some(Folders::Remove { dir }) => service.run(RemoveFolder { path: path(&dir)? })?,
        None => service.run(ListFolders {})?,
    };
    for folder in &known.folders {
        let absent = if folder.absent { ", not there now" } else { "" };
        if format.json {
            say_json(folder)
        } else {
            say(format_args!("{}: {}{absent}", short(folder.path.as_ref()), count(folder.files, "file")))
        }
    }
    if known.folders.is_empty() {
        note("No folder is searched where it is. Add one like this: nisse folders add ~/Documents");
    } else if known.unread > 0 {
        note(format_args!(
            "{} will be read while you are away, or now with `nisse jobs run index`.",
            count(known.unread, "file")
        ));
    }
    Ok(())
}
