//! The allocator: held steady for timing, and counted for memory.

#![allow(unsafe_code, reason = "wraps the system allocator, and calls glibc")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

static COUNTING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

#[global_allocator]
static ALLOCATOR: Counted = Counted;

struct Counted;

#[inline]
fn count(bytes: isize) {
    if COUNTING.load(Relaxed) {
        PEAK.fetch_max(HELD.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }
}

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(new_size as isize - layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.realloc(block, layout, new_size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}

/// What `build` returns, and the bytes that it allocated and did not free.
pub fn bytes_held<R>(build: impl FnOnce() -> R) -> (R, usize) {
    HELD.store(0, Relaxed);
    COUNTING.store(true, Relaxed);
    let built = build();
    COUNTING.store(false, Relaxed);
    (built, HELD.load(Relaxed).max(0) as usize)
}

/// The bytes that dropping `value` frees.
pub fn bytes_freed<T>(value: T) -> usize {
    bytes_held(|| drop(value));
    (-HELD.load(Relaxed)).max(0) as usize
}

/// The most bytes that `work` had allocated at one time.
pub fn peak_bytes(work: impl FnOnce()) -> usize {
    PEAK.store(0, Relaxed);
    bytes_held(work);
    PEAK.load(Relaxed) as usize
}

/// Stops glibc from handing memory back between rounds, or whoever allocates would be timed on page faults.
pub fn pin_thresholds() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (option, value) in [(libc::M_MMAP_THRESHOLD, 32 << 20), (libc::M_TRIM_THRESHOLD, i32::MAX)] {
        // SAFETY: `mallopt` takes no pointers, and checks its arguments.
        let accepted = unsafe { libc::mallopt(option, value) };
        assert_eq!(accepted, 1, "glibc refused mallopt({option}, {value})");
    }
}
