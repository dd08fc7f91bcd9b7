//! One binary at full speed on every CPU.
//!
//! Hot code is generic over a zero-sized [`Simd`] token that only detection can make. [`dispatch!`] picks the token
//! once. Each hot function that is not inlined wraps its body in [`Simd::enable`], and whatever it calls is
//! `#[inline(always)]`, because a callee does not inherit the caller's instruction set.

#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
mod tier;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};
pub use tier::Tier;

/// One cache line of 16-bit integers: the unit in which the net is stored and computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; Block::LEN]);

impl Block {
    pub const LEN: usize = 32;
}

/// The integer operations wrap, and give the same total on every tier.
pub trait Simd: Copy + Send + Sync {
    /// A block in registers.
    type Shorts: Pod;
    /// Sixteen 32-bit sums in registers.
    type Sums: Pod;

    /// Runs `body`, which should be an `#[inline(always)]` closure, compiled for this tier.
    fn enable<R>(self, body: impl FnOnce() -> R) -> R;

    fn add(self, left: Self::Shorts, right: Self::Shorts) -> Self::Shorts;

    fn sub(self, left: Self::Shorts, right: Self::Shorts) -> Self::Shorts;

    /// Adds `clamp(value, 0, ceiling)² × weight` to the sums, two lanes to each.
    /// `ceiling × weight` must fit in 16 bits.
    fn add_screlu(self, sums: Self::Sums, values: Self::Shorts, weights: Self::Shorts, ceiling: i16) -> Self::Sums;

    /// Adds the products of 64 pairs of bytes to the sums. `values` must lie from 0 to 127, and `weights` are signed.
    fn add_byte_products(self, sums: Self::Sums, values: Self::Shorts, weights: Self::Shorts) -> Self::Sums;

    /// `a × b + c`, in one instruction where there is one.
    #[inline(always)]
    fn mul_add(self, a: f32, b: f32, c: f32) -> f32 {
        a.mul_add(b, c)
    }

    #[inline(always)]
    fn load(self, block: &Block) -> Self::Shorts {
        bytemuck::cast(*block)
    }

    #[inline(always)]
    fn store(self, shorts: Self::Shorts) -> Block {
        bytemuck::cast(shorts)
    }

    #[inline(always)]
    fn total(self, sums: Self::Sums) -> i64 {
        let mut total = 0;
        for lane in bytemuck::cast::<_, [i32; 16]>(sums) {
            total += i64::from(lane);
        }
        total
    }
}

/// Evaluates an expression with the token of the active tier, or of the given one.
macro_rules! dispatch {
    (|$simd:ident| $body:expr) => {
        $crate::sys::simd::dispatch!($crate::sys::simd::Tier::active(), |$simd| $body)
    };
    ($tier:expr, |$simd:ident| $body:expr) => {
        match $tier {
            $crate::sys::simd::Tier::Scalar($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::sys::simd::Tier::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::sys::simd::Tier::Avx512($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::sys::simd::Tier::Neon($simd) => $body,
        }
    };
}

pub(crate) use dispatch;
