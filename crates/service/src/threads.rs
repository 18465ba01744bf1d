//! What a plain thread needs: to wait for a future or a lock, and to outlive a bug.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Runs a future to its end, on this thread.
pub fn block_on<T>(work: impl Future<Output = T>) -> std::io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    Ok(result)
}

/// A thread that panicked with the lock must not take the other features down.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Turns a panic into a failure, which the owner is told of, and after which the feature is tried again.
pub fn contained<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow::anyhow!("nisse met a bug; its log says where")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_failure_and_leaves_its_lock_usable() {
        let count = Mutex::new(0);
        let work = || {
            let mut count = lock(&count);
            *count += 1;
            assert!(*count > 1, "the title of a window");
            Ok(*count)
        };
        assert_eq!(contained(work).unwrap_err().to_string(), "nisse met a bug; its log says where");
        assert_eq!(contained(work).unwrap(), 2);
    }
}
