//! A hint to the processor, for code that knows which scattered values it will want next.

#![allow(unsafe_code, reason = "the instruction has no safe form")]

/// How many entities of a list to fetch at once: enough to keep memory busy, and few enough to stay in the cache.
pub(crate) const FETCHED_TOGETHER: usize = 64;

const LINE_BYTES: usize = 64;

/// Starts to bring a value into the cache, without waiting for it: its first 128 bytes at most.
///
/// It has no effect that a program can see but its speed, and none at all except on x86-64.
#[inline]
pub fn prefetch<T>(value: &T) {
    prefetch_at(value);
}

/// The same for a value that may be lent to another. The address is never read.
#[inline]
pub(crate) fn prefetch_at<T>(value: *const T) {
    let first = value.cast::<i8>();
    prefetch_line(first);
    if size_of::<T>() > align_of::<T>().max(size_of::<u64>()) {
        prefetch_line(first.wrapping_add(size_of::<T>().min(LINE_BYTES) - 1));
    }
    if size_of::<T>() > LINE_BYTES {
        prefetch_line(first.wrapping_add(size_of::<T>().min(2 * LINE_BYTES) - 1));
    }
}

#[inline]
fn prefetch_line(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and the instruction neither reads the address nor faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}
