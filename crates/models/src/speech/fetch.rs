//! Finds a Whisper model by its name, in the Hugging Face cache or on the hub.

use std::path::PathBuf;

use ureq::http::Response;

use crate::hub::{self, DownloadError, Release};

const FILES: [&str; 4] = ["config.json", "generation_config.json", "vocab.json", "model.safetensors"];

/// A model's `owner/name`, which is safe in a path and in a URL.
#[derive(Clone, Copy, Debug)]
pub struct SpeechModel<'a>(&'a str);

impl<'a> SpeechModel<'a> {
    /// The model of this name, if the hub could have one.
    pub fn named(name: &'a str) -> Result<Self, DownloadError> {
        let plain = |part: &str| {
            part.starts_with(|letter: char| letter.is_ascii_alphanumeric())
                && part.len() <= 96
                && !part.contains("--")
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter))
        };
        match name.split_once('/') {
            Some((owner, model)) if plain(owner) && plain(model) => Ok(Self(name)),
            _ => Err(Self(name).unsuitable("is not a model's name, such as openai/whisper-base")),
        }
    }

    /// The folder of a revision in the cache that has every file.
    pub fn cached(self) -> Option<PathBuf> {
        let revisions = hub::snapshots(&hub::cache(), self.0).read_dir().ok()?.flatten().map(|entry| entry.path());
        revisions.filter(|folder| FILES.iter().all(|name| folder.join(name).is_file())).min()
    }

    /// Downloads the newest revision unless one is cached, reporting the bytes held and the bytes in all.
    pub fn download(self, mut progress: impl FnMut(u64, u64)) -> Result<PathBuf, DownloadError> {
        if let Some(folder) = self.cached() {
            return Ok(folder);
        }
        let hub = hub::address()?;
        let about = |revision: &str, name: &str| Listing::of(&format!("{hub}/{}/resolve/{revision}/{name}", self.0));
        let revision = about("main", FILES[0])?.commit.ok_or_else(|| self.unsuitable("has no revision on the hub"))?;
        let listings = FILES.iter().map(|name| about(&revision, name)).collect::<Result<Vec<_>, _>>()?;
        let files = FILES.iter().zip(&listings).map(|(name, listing)| {
            let size = listing.size.ok_or_else(|| self.unsuitable(&format!("has a {name} of unknown size")))?;
            Ok((*name, size, listing.checksum.as_deref().unwrap_or_default()))
        });
        let files = files.collect::<Result<Vec<_>, _>>()?;
        let release = Release { repository: self.0, revision: &revision, files: &files, excerpts: &[] };
        release.download(|held| progress(held, release.size()))
    }

    fn unsuitable(self, why: &str) -> DownloadError {
        DownloadError::Unsuitable(self.0.to_owned(), why.to_owned())
    }
}

/// What the hub's headers say of a file.
struct Listing {
    commit: Option<String>,
    size: Option<u64>,
    /// Only large files have a SHA-256.
    checksum: Option<String>,
}

impl Listing {
    fn of(url: &str) -> Result<Self, DownloadError> {
        let head = |redirects| {
            let request = hub::agent().head(url).header("Accept-Encoding", "identity");
            let response = request.config().max_redirects(redirects).build().call();
            response.map_err(|error| DownloadError::Http(url.to_owned(), error.into()))
        };
        // The hub names the commit and the checksum, and the server that it redirects to knows neither.
        let first = head(0)?;
        let last = first.status().is_redirection().then(|| head(5)).transpose()?;
        let hex = |name, digits| {
            header(&first, name)
                .filter(|text| text.len() == digits && text.bytes().all(|digit| digit.is_ascii_hexdigit()))
        };
        Ok(Self {
            commit: hex("x-repo-commit", 40),
            size: header(last.as_ref().unwrap_or(&first), "content-length").and_then(|size| size.parse().ok()),
            checksum: hex("x-linked-etag", 64).or_else(|| hex("etag", 64)),
        })
    }
}

fn header<T>(response: &Response<T>, name: &str) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.trim_matches('"').to_owned())
}
