//! Every fuzz target in one program, which `scripts/fuzz` builds and runs. libFuzzer supplies `main`.
//!
//! `NISSE_FUZZ` names the target, and its seeds are written to the folder `NISSE_FUZZ_CORPUS`.

#![no_main]

extern crate alloc;

mod documents;
mod media;
mod wire;
mod words;

// Private parsers, and the guest's, are compiled in from their own files.
#[allow(dead_code)]
#[path = "../../guest/logic/src/config.rs"]
mod config;
#[allow(dead_code)]
#[path = "../../guest/logic/src/files.rs"]
mod files;
#[allow(dead_code)]
#[path = "../../crates/solstone/src/link/frame.rs"]
mod frame;
#[allow(dead_code)]
#[path = "../../guest/logic/src/http.rs"]
mod http;
#[allow(dead_code)]
#[path = "../../guest/logic/src/ipc.rs"]
mod ipc;
#[allow(dead_code)]
#[path = "../../crates/companion/tests/acs/pack.rs"]
mod pack;
#[allow(dead_code)]
#[path = "../../crates/solstone/src/reply.rs"]
mod reply;
#[path = "../../crates/models/src/text/tokenizer.rs"]
mod tokenizer;

use std::ffi::{c_int, c_void};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, panic, process, slice};

// reply.rs looks for it here.
use nisse_solstone::Error;

/// A name, what to do with an input, and the seeds.
type Target = (&'static str, fn(&[u8]), fn() -> Vec<Vec<u8>>);

const TARGETS: [Target; 13] = [
    ("file", documents::file, documents::binary_seeds),
    ("text", documents::file, documents::text_seeds),
    ("zipped", documents::zipped, documents::zipped_seeds),
    ("compound", documents::compound, documents::compound_seeds),
    ("agent", media::agent, media::agent_seeds),
    ("webm", media::webm, media::webm_seeds),
    ("flac", media::flac, media::flac_seeds),
    ("rfb", wire::rfb, wire::rfb_seeds),
    ("solstone", wire::solstone, wire::solstone_seeds),
    ("guest", wire::guest, wire::guest_seeds),
    ("tokenizer", words::tokenizer, words::seeds),
    ("redaction", words::redaction, words::seeds),
    ("typed", words::typed, words::seeds),
];

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = env::var("NISSE_FUZZ").unwrap_or_default();
    TARGETS.into_iter().find(|target| target.0 == name).unwrap_or_else(|| {
        println!("{}", TARGETS.map(|target| target.0).join(" "));
        process::exit(if name.is_empty() { 0 } else { 2 })
    })
});

/// The files in a folder of the repository, with their names.
fn files_in(folder: &str) -> Vec<(String, Vec<u8>)> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).read_dir().unwrap().flatten();
    entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path()).unwrap())).collect()
}

/// An input as a file, alone in a folder that goes with the first value.
fn saved(name: &str, bytes: &[u8]) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

#[unsafe(no_mangle)]
extern "C" fn LLVMFuzzerInitialize(_count: *mut c_int, _arguments: *mut c_void) -> c_int {
    let (_, run, seeds) = *TARGET;
    if let Some(corpus) = env::var_os("NISSE_FUZZ_CORPUS") {
        for (number, seed) in seeds().iter().enumerate() {
            fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).unwrap();
        }
    }
    // The readers catch panics, for the sake of their libraries. One of our own is a finding all the same.
    panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        if !panic.location().is_some_and(|place| place.file().contains("/registry/")) {
            process::abort();
        }
    }));
    // Whatever is loaded once should not count against the first input's time.
    run(b"");
    0
}

/// # Safety
///
/// `bytes` points to `length` bytes, which stay as they are during the call.
#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerTestOneInput(bytes: *const u8, length: usize) -> c_int {
    // SAFETY: libFuzzer passes its own copy of the input.
    TARGET.1(if length == 0 { &[] } else { unsafe { slice::from_raw_parts(bytes, length) } });
    0
}
