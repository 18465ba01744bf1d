//! Lists `src/migrations`, so that a new migration is one file.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/migrations");
    let mut names = Vec::new();
    for entry in fs::read_dir("src/migrations")? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name.ends_with(".sql"));
    names.sort();

    let mut list = String::from("&[\n");
    for (number, name) in (1..).zip(&names) {
        assert!(name.starts_with(&format!("{number:03}_")), "{name} stands where migration {number} should");
        list += &format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/src/migrations/{name}\")),\n");
    }
    let folder = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&folder).join("migrations.rs"), list + "]")
}
