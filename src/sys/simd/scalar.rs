//! The tier that runs anywhere. The compiler vectorises it as far as the target's baseline allows.

use std::array::from_fn;

use super::{Block, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Scalar;

impl Simd for Scalar {
    type Shorts = [i16; Block::LEN];
    type Sums = [i32; 16];

    #[inline]
    fn enable<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn add(self, left: Self::Shorts, right: Self::Shorts) -> Self::Shorts {
        from_fn(|lane| left[lane].wrapping_add(right[lane]))
    }

    #[inline(always)]
    fn sub(self, left: Self::Shorts, right: Self::Shorts) -> Self::Shorts {
        from_fn(|lane| left[lane].wrapping_sub(right[lane]))
    }

    #[inline(always)]
    fn add_screlu(self, sums: Self::Sums, values: Self::Shorts, weights: Self::Shorts, ceiling: i16) -> Self::Sums {
        let clamped: Self::Shorts = from_fn(|lane| values[lane].min(ceiling).max(0));
        let weighted: Self::Shorts = from_fn(|lane| clamped[lane].wrapping_mul(weights[lane]));
        let product = |lane: usize| i32::from(clamped[lane]) * i32::from(weighted[lane]);
        from_fn(|pair| sums[pair].wrapping_add(product(2 * pair) + product(2 * pair + 1)))
    }

    #[inline(always)]
    fn add_byte_products(self, sums: Self::Sums, values: Self::Shorts, weights: Self::Shorts) -> Self::Sums {
        let product = |lane: usize, shift| (values[lane] << shift >> 8) * (weights[lane] << shift >> 8);
        let pairs: Self::Shorts = from_fn(|lane| product(lane, 0) + product(lane, 8));
        from_fn(|lane| sums[lane].wrapping_add(i32::from(pairs[2 * lane]) + i32::from(pairs[2 * lane + 1])))
    }

    #[inline(always)]
    fn mul_add(self, a: f32, b: f32, c: f32) -> f32 {
        // Without the instruction, a fused multiply-add is a slow library call.
        a * b + c
    }
}
