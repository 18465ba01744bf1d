//! Finds a Whisper model by its name, in the Hugging Face cache or on the hub.

use std::path::PathBuf;

use ureq::http::Response;

use crate::hub::{self, DownloadError, Release};

const FILES: [&str; 4] = ["config.json", "generation_config.json", "vocab.json", "model.safetensors"];

/// The default, and the one that the tests use. Any other is taken at its newest revision.
const PINNED: &[Release] = &[
    Release {
        repository: "openai/whisper-base",
        revision: "e37978b90ca9030d5170a5c07aadb050351a65bb",
        files: &[
            ("config.json", 1_983, "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"),
            ("generation_config.json", 3_807, "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4"),
            ("vocab.json", 835_550, "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9"),
            ("model.safetensors", 290_403_936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"),
        ],
        excerpts: &[],
    },
    Release {
        repository: "openai/whisper-tiny",
        revision: "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        files: &[
            ("config.json", 1_983, "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98"),
            ("generation_config.json", 3_747, "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512"),
            ("vocab.json", 835_550, "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9"),
            ("model.safetensors", 151_061_672, "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"),
        ],
        excerpts: &[],
    },
];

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
        if let Some(release) = self.pinned() {
            return release.cached();
        }
        let revisions = hub::snapshots(&hub::cache(), self.0).read_dir().ok()?.flatten().map(|entry| entry.path());
        revisions.filter(|folder| FILES.iter().all(|name| folder.join(name).is_file())).min()
    }

    /// Downloads it unless it is cached, reporting the bytes held and the bytes in all.
    pub fn download(self, mut progress: impl FnMut(u64, u64)) -> Result<PathBuf, DownloadError> {
        if let Some(folder) = self.cached() {
            return Ok(folder);
        }
        if let Some(release) = self.pinned() {
            return release.download(|held| progress(held, release.size()));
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

    fn pinned(self) -> Option<&'static Release<'static>> {
        PINNED.iter().find(|release| release.repository == self.0)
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
