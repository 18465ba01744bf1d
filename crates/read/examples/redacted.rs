//! Shows what redaction takes from the files in a folder, and counts it.
//!
//! `cargo run --release -p nisse-read --example redacted -- DIR`

use std::error::Error;

use nisse_privacy::{REDACTED, redact, redact_recognised};
use nisse_read::{Kind, Options, Trouble};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("name a folder")?;
    let (mut files, mut touched, mut secret, mut words, mut removed) = (0, 0, 0, 0, 0);
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        let mut reading = nisse_read::read_whole(&path)?;
        if matches!(reading.trouble, Some(Trouble::NoOcr(_))) {
            reading = nisse_read::read(&path, &Options::default())?;
        }
        if reading.kind == Kind::Secret {
            println!("{}\ta secret as a whole", path.display());
            secret += 1;
        }
        let redacted = if reading.scanned { redact_recognised(&reading.text) } else { redact(&reading.text) };
        for (at, _) in redacted.match_indices(REDACTED) {
            let before = &redacted[redacted.ceil_char_boundary(at.saturating_sub(50))..at];
            println!("{}\t{before:?}", path.display());
        }
        let all = reading.text.split_whitespace().count();
        files += 1;
        touched += usize::from(redacted != reading.text);
        words += all;
        removed += all - redacted.split_whitespace().filter(|word| !word.contains(REDACTED)).count();
    }
    println!("{removed} of {words} words are redacted, in {touched} of {files} files; {secret} are secrets as a whole");
    Ok(())
}
