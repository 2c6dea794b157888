//! An allocator that counts for each thread, so that tests can run side by side.

#![expect(unsafe_code, reason = "an allocator is unsafe to implement")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) allocations: usize,
    pub(crate) peak_bytes: isize,
    bytes: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, peak_bytes: 0, bytes: 0 }) };
}

/// What `body` returns, and what it took from the heap.
pub(crate) fn measure<T>(body: impl FnOnce() -> T) -> (T, Usage) {
    USAGE.take();
    (body(), USAGE.get())
}

fn count(allocations: usize, change: isize) {
    let usage = USAGE.get();
    let bytes = usage.bytes + change;
    let peak_bytes = usage.peak_bytes.max(bytes);
    USAGE.set(Usage { allocations: usage.allocations + allocations, peak_bytes, bytes });
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size().cast_signed());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, -layout.size().cast_signed());
        unsafe { System.dealloc(pointer, layout) }
    }
}
