//! Keeps the daemon small, and gives memory back after a piece of work.

use std::ffi::{c_int, c_void};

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
    // SAFETY: the callback has the signature that is asked for, and takes no data.
    unsafe { libc::dl_iterate_phdr(Some(unmap_program), std::ptr::null_mut()) };
}

/// Lets go of the program's own code and constants. The kernel maps them in large runs, most of which a resting
/// daemon never uses. They stay in the page cache, and those that are needed come back without a read of the disk.
unsafe extern "C" fn unmap_program(program: *mut libc::dl_phdr_info, _: usize, _: *mut c_void) -> c_int {
    // SAFETY: the loader passes a valid description, with that many headers.
    let (base, headers) = unsafe {
        ((*program).dlpi_addr, std::slice::from_raw_parts((*program).dlpi_phdr, (*program).dlpi_phnum.into()))
    };
    // The largest page of any machine, so that the range is aligned and shares no page with a writable segment.
    const PAGE: usize = 64 << 10;
    for header in headers.iter().filter(|header| header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W == 0) {
        let start = (base + header.p_vaddr) as usize;
        let (first, end) = (start.next_multiple_of(PAGE), (start + header.p_filesz as usize) / PAGE * PAGE);
        // SAFETY: these pages are never written, so they are the same when they are mapped again.
        unsafe { libc::madvise(first as *mut c_void, end.saturating_sub(first), libc::MADV_DONTNEED) };
    }
    // The program comes first, and the libraries are left alone.
    1
}
