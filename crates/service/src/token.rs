//! The secret that lets a program use the API.

use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use subtle::ConstantTimeEq;

/// A bearer token.
#[derive(Clone)]
pub struct Token(String);

/// 32 random bytes, in hexadecimal.
pub fn random_secret() -> io::Result<String> {
    let mut random = [0u8; 32];
    getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(hex::encode(random))
}

fn draft_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    writeln!(draft, "{}", random_secret()?)?;
    draft.as_file().sync_all().map(|()| draft)
}

impl Token {
    /// Puts a new token in place of the one in a file.
    pub fn rotate(path: &Path) -> io::Result<()> {
        draft_beside(path)?.persist(path)?;
        Ok(())
    }

    /// Reads the token, making it first if there is none. Its file is kept at 0600.
    pub fn load(path: &Path) -> io::Result<Self> {
        if !path.exists() {
            // If another nisse got there first, its token stands.
            let _ = draft_beside(path)?.persist_noclobber(path);
        }
        if path.metadata()?.permissions().mode() & 0o077 != 0 {
            std::fs::set_permissions(path, PermissionsExt::from_mode(0o600))?;
        }
        match std::fs::read_to_string(path)?.trim() {
            secret if secret.len() >= 32 => Ok(Self(secret.to_owned())),
            _ => Err(io::Error::other(format!(
                "{} is too short to be a token; delete it to get a new one",
                path.display()
            ))),
        }
    }

    /// The token itself.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// Compares in constant time.
    pub fn matches(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }
}
