//! Keeps the daemon small, and gives memory back after a piece of work.

/// glibc gives each thread a heap, up to eight a core, and trims the top of the first alone. As jobs land on one after
/// another, all of them would grow to the largest job's size. It would also raise its thresholds after the first large
/// block, and keep such blocks from then on. This must come before the first thread.
pub fn keep_heap_small() {
    #[cfg(target_env = "gnu")]
    // SAFETY: no other thread is allocating.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 64 << 10);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 32 << 10);
        libc::mallopt(libc::M_TOP_PAD, 0);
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
