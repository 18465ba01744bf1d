//! The parts that every transformer here is made of, on rten's matrix kernels.

mod attention;
mod layers;
mod linear;
mod norm;
mod weights;

use std::io;
use std::path::{Path, PathBuf};

pub(crate) use self::attention::Heads;
pub(crate) use self::layers::{Attention, Memory, Perceptron, gelu, gelu_by_tanh};
pub(crate) use self::linear::{Kernel, Linear};
pub(crate) use self::norm::{Norm, add};
pub(crate) use self::weights::Weights;

/// A model's file could not be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot load {}: {cause}", path.display())]
pub struct LoadError {
    path: PathBuf,
    cause: io::Error,
}

pub(crate) fn within<T>(folder: &Path, name: &str, load: impl FnOnce(&Path) -> io::Result<T>) -> Result<T, LoadError> {
    let path = folder.join(name);
    load(&path).map_err(|cause| LoadError { path, cause })
}

/// One thread: workers already run side by side, and the kernels would otherwise each take every core.
pub(crate) fn one_thread(folder: &Path) -> Result<rayon::ThreadPool, LoadError> {
    threads(folder, 1)
}

/// Several, for when the owner is waiting.
pub(crate) fn several_threads(folder: &Path) -> Result<rayon::ThreadPool, LoadError> {
    threads(folder, std::thread::available_parallelism().map_or(1, |cores| cores.get().min(4)))
}

fn threads(folder: &Path, count: usize) -> Result<rayon::ThreadPool, LoadError> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(count).build();
    threads.map_err(|error| LoadError { path: folder.to_owned(), cause: io::Error::other(error) })
}
