//! Keeps the daemon small, and gives memory back after a piece of work.

/// glibc gives each thread a heap, up to eight a core, and trims the top of the first alone. As jobs land on one after
/// another, all of them would grow to the largest job's size. This must come before the first thread.
pub fn keep_one_heap() {
    #[cfg(target_env = "gnu")]
    // SAFETY: no other thread is allocating.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

pub fn return_memory() {
    // glibc would otherwise keep a large job's heap for the months to come.
    #[cfg(target_env = "gnu")]
    // SAFETY: it only returns free memory to the kernel.
    unsafe {
        libc::malloc_trim(0);
    }
}
