//! Fetches a pinned model into the Hugging Face cache, where other programs can share it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ring::digest::{Context, SHA256};
use ureq::tls::{RootCerts, TlsConfig};

use crate::kernels::{LoadError, within};
use crate::pace::Paced;

/// Bytes in a model. A speech model's sizes are only the hub's word, and must not fill the disk.
const LARGEST_MODEL: u64 = 8 << 30;

/// One revision of a model, and the files of it that nisse needs.
#[derive(Debug)]
pub struct Release<'a> {
    /// `owner/name` on the hub.
    pub repository: &'a str,
    /// The commit.
    pub revision: &'a str,
    /// Each file's name, size and SHA-256, which is empty where the hub gives none.
    pub files: &'a [(&'a str, u64, &'a str)],
    /// Those of the files that are cut from larger ones on the hub.
    pub excerpts: &'a [Excerpt<'a>],
}

/// Where on the hub to find a file that is only a part of one there.
#[derive(Debug)]
pub struct Excerpt<'a> {
    /// Its name in the cache.
    pub name: &'a str,
    /// The hub's file.
    pub source: &'a str,
    /// Where in that it begins.
    pub offset: u64,
}

/// Why a model could not be downloaded.
#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    /// `HF_HUB_OFFLINE` is set.
    #[error("HF_HUB_OFFLINE is set")]
    Offline,
    /// The hub could not be reached, or refused.
    #[error("cannot fetch {0}: {1}")]
    Http(String, Box<ureq::Error>),
    /// The transfer broke, or the cache could not be written.
    #[error("cannot save {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// The bytes are not the pinned ones.
    #[error("{0} does not match its checksum")]
    Corrupt(String),
    /// The name is not that of a model that nisse can use.
    #[error("{0:?} {1}")]
    Unsuitable(String, String),
}

fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

pub(crate) fn cache() -> PathBuf {
    let home =
        || variable("HF_HOME").map_or_else(|| dirs::cache_dir().unwrap_or_default().join("huggingface"), Into::into);
    variable("HF_HUB_CACHE").map_or_else(|| home().join("hub"), Into::into)
}

/// The hub's address, unless it may not be asked.
pub(crate) fn address() -> Result<String, DownloadError> {
    let offline = variable("HF_HUB_OFFLINE").unwrap_or_default();
    if ["1", "true", "yes", "on"].iter().any(|yes| offline.eq_ignore_ascii_case(yes)) {
        return Err(DownloadError::Offline);
    }
    let hub = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
    Ok(hub.to_string_lossy().trim_end_matches('/').to_owned())
}

/// The folder of a model's revisions.
pub(crate) fn snapshots(cache: &Path, repository: &str) -> PathBuf {
    cache.join(format!("models--{}", repository.replace('/', "--"))).join("snapshots")
}

impl Release<'_> {
    /// Its folder in the cache, if every file is there.
    pub fn cached(&self) -> Option<PathBuf> {
        let folder = self.snapshot(&cache());
        self.files.iter().all(|(name, size, _)| has_size(&folder.join(name), *size)).then_some(folder)
    }

    /// Checks, without reading them, that a folder's files are this model's.
    pub fn check_sizes(&self, folder: &Path) -> Result<(), LoadError> {
        self.files.iter().try_for_each(|(name, size, _)| {
            within(folder, name, |path| match path.metadata()?.len() == *size {
                true => Ok(()),
                false => Err(io::Error::other(format!("it is not the file of {}", self.repository))),
            })
        })
    }

    /// The first of its files in a folder that is not the pinned one. It reads them all.
    pub fn damaged_file(&self, folder: &Path) -> Option<&str> {
        let damaged = self.files.iter().find(|(name, size, checksum)| !is_sound(&folder.join(name), *size, checksum));
        damaged.map(|(name, ..)| *name)
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.files.iter().map(|(_, size, _)| *size).fold(0, u64::saturating_add)
    }

    /// Downloads what is missing or damaged, reporting the bytes held so far, and gives the folder.
    pub fn download(&self, progress: impl FnMut(u64)) -> Result<PathBuf, DownloadError> {
        self.download_from(&address()?, &cache(), progress)
    }

    /// The same, from a given hub into a given cache. A broken download carries on where it stopped.
    pub fn download_from(
        &self,
        hub: &str,
        cache: &Path,
        mut progress: impl FnMut(u64),
    ) -> Result<PathBuf, DownloadError> {
        if self.size() > LARGEST_MODEL {
            let why = format!("is larger than {} GiB; choose a smaller model", LARGEST_MODEL >> 30);
            return Err(DownloadError::Unsuitable(self.repository.to_owned(), why));
        }
        let folder = self.snapshot(cache);
        let saving = |error| DownloadError::Io(folder.clone(), error);
        fs::create_dir_all(&folder).map_err(saving)?;
        let turn = File::open(&folder).map_err(saving)?;
        turn.lock().map_err(saving)?;
        let mut held = 0;
        for (name, size, checksum) in self.files {
            let path = folder.join(name);
            if !is_sound(&path, *size, checksum) {
                let excerpt = self.excerpts.iter().find(|excerpt| excerpt.name == *name);
                let (source, offset) = excerpt.map_or((*name, 0), |excerpt| (excerpt.source, excerpt.offset));
                let url = format!("{hub}/{}/resolve/{}/{source}", self.repository, self.revision);
                fetch(&url, offset, &path, *size, checksum, |bytes| progress(held + bytes))?;
            }
            held += size;
        }
        Ok(folder)
    }

    fn snapshot(&self, cache: &Path) -> PathBuf {
        snapshots(cache, self.repository).join(self.revision)
    }
}

fn has_size(path: &Path, size: u64) -> bool {
    path.metadata().is_ok_and(|found| found.len() == size)
}

fn is_sound(path: &Path, size: u64, checksum: &str) -> bool {
    has_size(path, size) && (checksum.is_empty() || sha256(path).is_ok_and(|found| found == checksum))
}

fn sha256(path: &Path) -> io::Result<String> {
    let mut sum = Context::new(&SHA256);
    let add = |piece: &[u8]| {
        sum.update(piece);
        Ok(())
    };
    each_piece(File::open(path)?, add)?;
    Ok(hex::encode(sum.finish()))
}

fn fetch(
    url: &str,
    offset: u64,
    path: &Path,
    size: u64,
    checksum: &str,
    mut progress: impl FnMut(u64),
) -> Result<(), DownloadError> {
    let saving = |error| DownloadError::Io(path.to_owned(), error);
    let partial = path.with_added_extension("incomplete");
    let mut file = File::options().create(true).append(true).open(&partial).map_err(saving)?;
    let mut held = file.metadata().map_err(saving)?.len();
    if held < size {
        let request = agent().get(url).header("Range", format!("bytes={}-{}", offset + held, offset + size - 1));
        let response = request.call().map_err(|error| DownloadError::Http(url.to_owned(), error.into()))?;
        let is_whole = response.status() != 206;
        let mut body = Paced::new(response.into_body().into_reader());
        if is_whole {
            io::copy(&mut body.by_ref().take(offset), &mut io::sink()).map_err(saving)?;
            file.set_len(0).map_err(saving)?;
            held = 0;
        }
        let body = body.take(size - held);
        let save = |piece: &[u8]| {
            held += piece.len() as u64;
            progress(held);
            file.write_all(piece)
        };
        each_piece(body, save).map_err(saving)?;
        // Not every file has a checksum to show this.
        if held < size && checksum.is_empty() {
            return Err(saving(io::ErrorKind::UnexpectedEof.into()));
        }
    }

    if !checksum.is_empty() && sha256(&partial).map_err(saving)? != checksum {
        fs::remove_file(&partial).map_err(saving)?;
        return Err(DownloadError::Corrupt(url.to_owned()));
    }
    file.sync_all().and_then(|()| fs::rename(&partial, path)).map_err(saving)
}

fn each_piece(mut source: impl Read, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    loop {
        match source.read(&mut buffer)? {
            0 => return Ok(()),
            length => take(&buffer[..length])?,
        }
    }
}

/// Trusts the system's certificates, as a company's proxy needs.
pub(crate) fn tls() -> TlsConfig {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds anywhere with only a C compiler")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(crypto).build()
}

pub(crate) fn agent() -> ureq::Agent {
    let (connect, stall) = (Some(Duration::from_secs(15)), Some(Duration::from_secs(120)));
    let config = ureq::Agent::config_builder().tls_config(tls()).timeout_resolve(connect).timeout_connect(connect);
    config.timeout_recv_response(stall).timeout_per_read(stall).build().into()
}
