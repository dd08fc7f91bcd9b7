//! The NEON tier. It is part of the aarch64 baseline, so it needs neither detection nor enabling.

use std::{arch::aarch64::*, array::from_fn};

use super::Simd;

#[derive(Clone, Copy, Debug)]
pub struct Neon;

impl Simd for Neon {
    type Shorts = [int16x8_t; 4];
    type Sums = [int32x4_t; 4];

    #[inline]
    fn enable<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn add(self, left: Self::Shorts, right: Self::Shorts) -> Self::Shorts {
        // SAFETY: the target has NEON.
        from_fn(|part| unsafe { vaddq_s16(left[part], right[part]) })
    }

    #[inline(always)]
    fn sub(self, left: Self::Shorts, right: Self::Shorts) -> Self::Shorts {
        // SAFETY: the target has NEON.
        from_fn(|part| unsafe { vsubq_s16(left[part], right[part]) })
    }

    #[inline(always)]
    fn add_screlu(self, sums: Self::Sums, values: Self::Shorts, weights: Self::Shorts, ceiling: i16) -> Self::Sums {
        // SAFETY: the target has NEON.
        from_fn(|part| unsafe {
            let clamped = vminq_s16(vmaxq_s16(values[part], vdupq_n_s16(0)), vdupq_n_s16(ceiling));
            let weighted = vmulq_s16(clamped, weights[part]);
            let with_low_half = vmlal_s16(sums[part], vget_low_s16(weighted), vget_low_s16(clamped));
            vmlal_high_s16(with_low_half, weighted, clamped)
        })
    }

    #[inline(always)]
    fn add_byte_products(self, sums: Self::Sums, values: Self::Shorts, weights: Self::Shorts) -> Self::Sums {
        // SAFETY: the target has NEON.
        from_fn(|part| unsafe {
            let (values, weights) = (vreinterpretq_s8_s16(values[part]), vreinterpretq_s8_s16(weights[part]));
            let pairs = vmlal_high_s8(vmull_s8(vget_low_s8(values), vget_low_s8(weights)), values, weights);
            vpadalq_s16(sums[part], pairs)
        })
    }
}
