//! Our own figure, drawn as vectors and posed by code.
