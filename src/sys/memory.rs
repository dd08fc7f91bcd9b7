//! Large zeroed buffers, on huge pages where the system has them.

use std::{
    io,
    ops::{Deref, DerefMut},
    ptr::NonNull,
};

use bytemuck::Zeroable;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// A slice of plain values whose allocation can fail without ending the program.
pub struct LargeSlice<T> {
    items: NonNull<[T]>,
    _mapping: MmapMut,
}

// SAFETY: the slice is owned, as a `Box<[T]>` would be.
unsafe impl<T: Send> Send for LargeSlice<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for LargeSlice<T> {}

impl<T: Zeroable> LargeSlice<T> {
    /// The pages are not touched yet: clear the slice to pay for them now instead of on first use.
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let bytes = len
            .checked_mul(size_of::<T>())
            .and_then(|bytes| bytes.checked_next_multiple_of(HUGE_PAGE)?.checked_add(HUGE_PAGE))
            .ok_or(io::ErrorKind::OutOfMemory)?;
        let mut mapping = MmapMut::map_anon(bytes)?;
        // Only a hint: without huge pages everything works, a little slower.
        #[cfg(target_os = "linux")]
        let _ = mapping.advise(memmap2::Advice::HugePage);
        let padding = mapping.as_ptr().align_offset(HUGE_PAGE);
        let start = NonNull::from(&mut mapping[padding..]).cast();
        Ok(Self { items: NonNull::slice_from_raw_parts(start, len), _mapping: mapping })
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(self);
    }
}

impl<T> Deref for LargeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the items lie aligned inside the mapping, which started as zeroes, and zero is a valid `T`.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for LargeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the borrow of `self` is unique.
        unsafe { self.items.as_mut() }
    }
}

/// Asks the CPU to start loading `item` into its cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch has no effect that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no effect that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) item, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}
