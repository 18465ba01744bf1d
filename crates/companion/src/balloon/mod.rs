//! The speech balloon.
