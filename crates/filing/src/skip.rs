//! The reasons to leave a file alone.

use std::ffi::OsStr;
use std::fmt;
use std::fs::Metadata;
use std::time::SystemTime;

/// Why something in an inbox stays there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Skip {
    /// It is a folder.
    Folder,
    /// It is a symbolic link.
    Link,
    /// Its name starts with a dot.
    Hidden,
    /// It is a pipe, a socket or a device.
    Special,
    /// It is still being downloaded.
    Partial,
    /// It is an editor's lock or a file manager's note.
    Helper,
    /// An editor has locked it.
    Locked,
    /// A program has it open; named where that can be seen.
    Open(Option<String>),
    /// It is another user's, so there is no telling whether it is open.
    OtherUsers,
    /// It would be copied to another disk, and there is no telling whether it is open.
    MayBeOpen,
    /// It has other names, which would lose it or be changed with it.
    HardLinked,
    /// It has holes, which the target's disk would fill.
    Sparse,
    /// It has the name of this folder, or names something in it.
    NeedsFolder(String),
    /// It names this file, which was filed just before it came.
    NeedsFiled(String),
    /// It names this many of the inbox's files.
    NamesMany(usize),
    /// This symbolic link points to it.
    LinkedTo(String),
    /// It is a saved page, and needs this folder beside it.
    SavedPage(String),
    /// It matches this pattern of the owner's.
    Ignored(String),
    /// It was written moments ago, and is ready at this time.
    Settling(SystemTime),
    /// It is younger than `filing.min_age` until this time.
    Recent(SystemTime),
    /// It belongs with this file, which stays.
    Companion(String),
    /// The owner undid its filing.
    Undone,
    /// It failed twice, lastly for this reason.
    Failing(String),
    /// It is where nisse would put it, or did.
    AlreadyFiled,
    /// It changed each time that it was read.
    Changing,
    /// It went away.
    Gone,
}

impl Skip {
    pub(crate) fn for_type(name: &OsStr, metadata: &Metadata) -> Option<Self> {
        match metadata.file_type() {
            _ if name.as_encoded_bytes().starts_with(b".") => Some(Self::Hidden),
            kind if kind.is_symlink() => Some(Self::Link),
            kind if kind.is_dir() => Some(Self::Folder),
            kind => (!kind.is_file()).then_some(Self::Special),
        }
    }

    /// When the reason passes by itself, if it does.
    pub fn until(&self) -> Option<SystemTime> {
        match self {
            Self::Settling(until) | Self::Recent(until) => Some(*until),
            _ => None,
        }
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder => write!(out, "a folder"),
            Self::Link => write!(out, "a symlink"),
            Self::Hidden => write!(out, "a hidden file"),
            Self::Special => write!(out, "a special file"),
            Self::Partial => write!(out, "a partial download"),
            Self::Helper => write!(out, "another program's lock or scratch file"),
            Self::Locked => write!(out, "locked by an editor"),
            Self::Open(program) => write!(out, "open in {}", program.as_deref().unwrap_or("another program")),
            Self::OtherUsers => write!(out, "another user's, so nisse cannot tell whether it is open"),
            Self::MayBeOpen => {
                write!(out, "its disk cannot tell whether it is open, and a copy would miss later writes")
            }
            Self::HardLinked => write!(out, "it has hard links, which this move would cut or change"),
            Self::Sparse => write!(out, "a sparse file, which the target's disk would fill"),
            Self::NeedsFolder(folder) => write!(out, "belongs with the folder {folder}, which stays"),
            Self::NeedsFiled(file) => write!(out, "it needs {file}, which is filed already; undo that to unite them"),
            Self::NamesMany(files) => write!(out, "it names {files} files here, too many to file as one"),
            Self::LinkedTo(link) => write!(out, "the symlink {link} points to it"),
            Self::SavedPage(folder) => write!(out, "a saved page, which stays beside its folder {folder}"),
            Self::Ignored(pattern) => write!(out, "matches {pattern} in filing.ignore"),
            Self::Settling(_) => write!(out, "written moments ago (filing.settle_seconds)"),
            Self::Recent(_) => write!(out, "a recent download (filing.min_age)"),
            Self::Companion(name) => write!(out, "belongs with {name}, which stays"),
            Self::Undone => write!(out, "you undid its filing"),
            Self::Failing(problem) => {
                write!(out, "failed twice, so left alone until it changes (`touch` will do): {problem}")
            }
            Self::AlreadyFiled => write!(out, "already filed"),
            Self::Changing => write!(out, "it keeps changing"),
            Self::Gone => write!(out, "it is no longer there"),
        }
    }
}
