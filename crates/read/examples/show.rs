//! Prints the reading of each file as a line of JSON, and with `--time` how long it took.
//!
//! `cargo run --release -p nisse-read --example show -- [--no-ocr] [--time] FILE...`

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = nisse_read::Options::default();
    let mut timed = false;
    for argument in std::env::args_os().skip(1) {
        match argument.to_str() {
            Some("--no-ocr") => options.ocr = false,
            Some("--time") => timed = true,
            _ => {
                let (path, start) = (Path::new(&argument), Instant::now());
                let reading = nisse_read::read(path, &options).map_err(|e| format!("{}: {e}", path.display()))?;
                if timed {
                    eprintln!("{:.2} ms\t{}", start.elapsed().as_secs_f64() * 1000.0, path.display());
                }
                writeln!(std::io::stdout(), "{}", serde_json::to_string(&reading)?)?;
            }
        }
    }
    Ok(())
}
