//! Prints the text of each saved screenshot, as the journal would read it.
//!
//! `cargo run --release -p nisse-read --example screen -- FILE...`

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;

use nisse_read::{Options, Screen};

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args_os().skip(1).map(PathBuf::from) {
        let text = Screen::open(&path).and_then(|screen| screen.text(&Options::default()));
        writeln!(std::io::stdout(), "{}", text.map_err(|trouble| format!("{}: {trouble:?}", path.display()))?)?;
    }
    Ok(())
}
