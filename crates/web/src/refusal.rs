//! Why a request was not carried out, and how that becomes an HTTP status.

use axum::Json;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use crate::limits::{BODY_TIME, LONGEST_BODY, LONGEST_HEAD, MOST_QUESTIONS};

/// Why a request was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// 401.
    #[error("send `Authorization: Bearer TOKEN`; `nisse token` prints it")]
    NoToken,
    /// 403.
    #[error("this {0} is not allowed")]
    Foreign(&'static str),
    /// 400.
    #[error("{0}")]
    BadRequest(String),
    /// 413, most often.
    #[error("the body could not be read; it may be {LONGEST_BODY} bytes at most")]
    Body(#[from] BytesRejection),
    /// 408.
    #[error("the body must arrive within {} s", BODY_TIME.as_secs())]
    SlowBody,
    /// 431.
    #[error("the address and the headers may be {LONGEST_HEAD} bytes at most")]
    LongHead,
    /// 429.
    #[error("{MOST_QUESTIONS} questions are waiting already; ask again when one has its answer")]
    ManyQuestions,
    /// 404.
    #[error("{0}")]
    NotFound(String),
    /// 409: it cannot be done as things stand.
    #[error("{0}")]
    NotNow(String),
    /// 500.
    #[error("{0}")]
    Failed(String),
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match &self {
            Self::NoToken => StatusCode::UNAUTHORIZED,
            Self::Foreign(_) => StatusCode::FORBIDDEN,
            Self::BadRequest(_) => StatusCode::BAD_REQUEST,
            Self::Body(rejection) => rejection.status(),
            Self::SlowBody => StatusCode::REQUEST_TIMEOUT,
            Self::LongHead => StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE,
            Self::ManyQuestions => StatusCode::TOO_MANY_REQUESTS,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::NotNow(_) => StatusCode::CONFLICT,
            Self::Failed(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, Json(serde_json::json!({ "error": self.to_string() }))).into_response()
    }
}

impl From<tokio::task::JoinError> for Refusal {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Failed(format!("the request failed: {error}"))
    }
}

impl From<nisse_talk::remarks::Error> for Refusal {
    fn from(error: nisse_talk::remarks::Error) -> Self {
        match error {
            nisse_talk::remarks::Error::Bridge(error) => error.into(),
            other => Self::Failed(other.to_string()),
        }
    }
}

impl From<nisse_store::Error> for Refusal {
    fn from(error: nisse_store::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<nisse_filing::Error> for Refusal {
    fn from(error: nisse_filing::Error) -> Self {
        use nisse_filing::Error::{Missing, NoCategory, NoFiling, NotFiled, Refused, Taken};
        match error {
            NotFiled(_) | NoFiling(_) => Self::NotFound(error.to_string()),
            NoCategory(..) | Refused(_) => Self::BadRequest(error.to_string()),
            Missing(_) | Taken(_) => Self::NotNow(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<nisse_journal::Error> for Refusal {
    fn from(error: nisse_journal::Error) -> Self {
        match error {
            nisse_journal::Error::Refused(why) => Self::BadRequest(why.to_owned()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<nisse_recall::Error> for Refusal {
    fn from(error: nisse_recall::Error) -> Self {
        match error {
            nisse_recall::Error::Query(why) => Self::BadRequest(why),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<nisse_settings::Error> for Refusal {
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

impl From<nisse_talk::Error> for Refusal {
    fn from(error: nisse_talk::Error) -> Self {
        match error {
            nisse_talk::Error::Refused(why) => Self::BadRequest(why.to_owned()),
            nisse_talk::Error::Full => Self::NotNow(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}
