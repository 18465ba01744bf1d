//! The instants between two steps of a move, at which the tests make it die.

/// Outside the tests, nothing.
pub(crate) fn point() {
    #[cfg(test)]
    if let Some(left) = STEPS_LEFT.get() {
        STEPS_LEFT.set(left.checked_sub(1));
        if left == 0 {
            std::panic::resume_unwind(Box::new(Died));
        }
    }
}

#[cfg(test)]
thread_local! {
    static STEPS_LEFT: std::cell::Cell<Option<u32>> = const { std::cell::Cell::new(None) };
}

#[cfg(test)]
struct Died;

/// Runs `work`, which dies after `steps` points. Unwinding stands in for `kill -9` here: no destructor in this
/// crate touches a file, so all that it does is release the locks.
#[cfg(test)]
pub(crate) fn after<T>(steps: Option<u32>, work: impl FnOnce() -> T) -> Option<T> {
    STEPS_LEFT.set(steps);
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    STEPS_LEFT.set(None);
    match result {
        Err(panic) if !panic.is::<Died>() => std::panic::resume_unwind(panic),
        result => result.ok(),
    }
}
