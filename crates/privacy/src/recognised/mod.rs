//! Finds secrets in text that OCR may have garbled.

/// [`redact`](crate::redact) for text from OCR.
pub fn redact_recognised(text: &str) -> String {
    crate::redact(text)
}
