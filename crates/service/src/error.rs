//! Why an operation was not carried out.

use crate::operations::MOST_QUESTIONS;

/// Why an operation was not carried out. It reads the same from the daemon as from a command.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request is wrong.
    #[error("{0}")]
    BadRequest(String),
    /// It names something that does not exist.
    #[error("{0}")]
    NotFound(String),
    /// It cannot be done as things stand.
    #[error("{0}")]
    NotNow(String),
    /// Too many questions are unanswered.
    #[error("{MOST_QUESTIONS} questions are waiting already; ask again when one has its answer")]
    ManyQuestions,
    /// It needs the daemon.
    #[error("the daemon is not running; `nisse setup` or `nisse run` starts it")]
    NoDaemon,
    /// The daemon seems to run, but could not be reached.
    #[error("the daemon did not answer")]
    NoAnswer,
    /// It was tried, and failed.
    #[error("{0}")]
    Failed(String),
}

impl Error {
    /// Its HTTP status.
    pub fn status(&self) -> u16 {
        match self {
            Self::BadRequest(_) => 400,
            Self::NotFound(_) => 404,
            Self::NotNow(_) | Self::NoDaemon => 409,
            Self::ManyQuestions => 429,
            Self::NoAnswer | Self::Failed(_) => 500,
        }
    }

    pub(crate) fn of_status(status: u16, message: String) -> Self {
        match status {
            400 => Self::BadRequest(message),
            404 => Self::NotFound(message),
            409 => Self::NotNow(message),
            429 => Self::ManyQuestions,
            _ => Self::Failed(message),
        }
    }

    /// A failure, with all its causes.
    pub fn failed(cause: impl std::fmt::Display) -> Self {
        Self::Failed(format!("{cause:#}"))
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Failed(format!("the request failed: {error}"))
    }
}

impl From<nisse_talk::remarks::Error> for Error {
    fn from(error: nisse_talk::remarks::Error) -> Self {
        match error {
            nisse_talk::remarks::Error::Bridge(error) => error.into(),
            other => Self::Failed(other.to_string()),
        }
    }
}

impl From<nisse_store::Error> for Error {
    fn from(error: nisse_store::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<nisse_filing::Error> for Error {
    fn from(error: nisse_filing::Error) -> Self {
        use nisse_filing::Error::{
            BadFact, Missing, NoCategory, NoFiling, NoParty, NotFiled, Refused, Taken, TooManyFiles,
        };
        match error {
            NotFiled(_) | NoFiling(_) | NoParty(_) => Self::NotFound(error.to_string()),
            NoCategory(..) | Refused(_) | BadFact(_) | TooManyFiles(_) => Self::BadRequest(error.to_string()),
            Missing(_) | Taken(_) => Self::NotNow(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<nisse_journal::Error> for Error {
    fn from(error: nisse_journal::Error) -> Self {
        match error {
            nisse_journal::Error::Refused(why) => Self::BadRequest(why.to_owned()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<nisse_recall::Error> for Error {
    fn from(error: nisse_recall::Error) -> Self {
        match error {
            nisse_recall::Error::Query(why) => Self::BadRequest(why),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<nisse_settings::Error> for Error {
    fn from(error: nisse_settings::Error) -> Self {
        match error {
            nisse_settings::Error::Refused(..) | nisse_settings::Error::Unknown(_) => {
                Self::BadRequest(error.to_string())
            }
            nisse_settings::Error::Blocked(..) => Self::NotNow(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<nisse_talk::Error> for Error {
    fn from(error: nisse_talk::Error) -> Self {
        match error {
            nisse_talk::Error::Refused(why) => Self::BadRequest(why.to_owned()),
            nisse_talk::Error::Full => Self::NotNow(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}
