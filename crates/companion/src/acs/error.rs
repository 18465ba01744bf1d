//! Why a file cannot be a character.

/// Why a file cannot be a character. The message follows the file's name, which the caller adds.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It is some other kind of file.
    #[error("it is not a Microsoft Agent character; choose an .acs file such as CLIPPIT.ACS")]
    NotACharacter,
    /// It is an OLE container, as Agent 1.5's characters are.
    #[error("it looks like a Microsoft Agent 1.5 character, and only those made for Agent 2 can be played")]
    OldVersion,
    /// It begins as a character does, but the part named makes no sense.
    #[error("it is damaged, in {0}; try another copy")]
    Damaged(&'static str),
    /// It has more of something than nisse will load.
    #[error("it is too large: the limit is {most} {what}")]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// How many are allowed.
        most: usize,
    },
}
