//! Why a request was not carried out, and how that becomes an HTTP status.

use axum::Json;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use nisse_service::Error;

use crate::limits::{BODY_TIME, LONGEST_BODY, LONGEST_HEAD};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("send `Authorization: Bearer TOKEN`; `nisse token` prints it")]
    NoToken,
    #[error("this {0} is not allowed")]
    Foreign(&'static str),
    #[error("the body could not be read; it may be {LONGEST_BODY} bytes at most")]
    Body(#[from] BytesRejection),
    #[error("the body must arrive within {} s", BODY_TIME.as_secs())]
    SlowBody,
    #[error("the address and the headers may be {LONGEST_HEAD} bytes at most")]
    LongHead,
    #[error(transparent)]
    Service(#[from] Error),
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match &self {
            Self::NoToken => StatusCode::UNAUTHORIZED,
            Self::Foreign(_) => StatusCode::FORBIDDEN,
            Self::Body(rejection) => rejection.status(),
            Self::SlowBody => StatusCode::REQUEST_TIMEOUT,
            Self::LongHead => StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE,
            Self::Service(error) => StatusCode::from_u16(error.status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR),
        };
        (status, Json(serde_json::json!({ "error": self.to_string() }))).into_response()
    }
}

impl From<tokio::task::JoinError> for Refusal {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Service(error.into())
    }
}
