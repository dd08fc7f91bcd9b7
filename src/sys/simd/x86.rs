//! The AVX2 and AVX-512 tiers. Both also bring POPCNT, BMI and FMA to the code that they enable.

use std::arch::x86_64::*;

use super::Simd;

/// Declares a token that exists only on a CPU with all of the features, and a function that enables them.
macro_rules! token {
    ($name:ident: $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            pub fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            #[inline]
            $(#[target_feature(enable = $feature)])+
            fn with_features<R>(body: impl FnOnce() -> R) -> R {
                body()
            }
        }
    };
}

token!(Avx2: "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt");
token!(Avx512: "avx512f", "avx512bw", "avx512vl", "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt");

impl Simd for Avx2 {
    type Shorts = [__m256i; 2];
    type Sums = [__m256i; 2];

    #[inline(always)]
    fn enable<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: the token proves that the CPU has the features.
        unsafe { Self::with_features(body) }
    }

    #[inline(always)]
    fn add(self, left: Self::Shorts, right: Self::Shorts) -> Self::Shorts {
        // SAFETY: the token proves that the CPU has AVX2.
        unsafe { [_mm256_add_epi16(left[0], right[0]), _mm256_add_epi16(left[1], right[1])] }
    }

    #[inline(always)]
    fn sub(self, left: Self::Shorts, right: Self::Shorts) -> Self::Shorts {
        // SAFETY: the token proves that the CPU has AVX2.
        unsafe { [_mm256_sub_epi16(left[0], right[0]), _mm256_sub_epi16(left[1], right[1])] }
    }

    #[inline(always)]
    fn add_screlu(self, mut sums: Self::Sums, values: Self::Shorts, weights: Self::Shorts, ceiling: i16) -> Self::Sums {
        for half in 0..2 {
            // SAFETY: the token proves that the CPU has AVX2.
            unsafe {
                let positive = _mm256_max_epi16(values[half], _mm256_setzero_si256());
                let clamped = _mm256_min_epi16(positive, _mm256_set1_epi16(ceiling));
                let products = _mm256_madd_epi16(_mm256_mullo_epi16(clamped, weights[half]), clamped);
                sums[half] = _mm256_add_epi32(sums[half], products);
            }
        }
        sums
    }

    #[inline(always)]
    fn add_byte_products(self, mut sums: Self::Sums, values: Self::Shorts, weights: Self::Shorts) -> Self::Sums {
        for half in 0..2 {
            // SAFETY: the token proves that the CPU has AVX2.
            unsafe {
                let pairs = _mm256_maddubs_epi16(values[half], weights[half]);
                sums[half] = _mm256_add_epi32(sums[half], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            }
        }
        sums
    }
}

impl Simd for Avx512 {
    type Shorts = __m512i;
    type Sums = __m512i;

    #[inline(always)]
    fn enable<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: the token proves that the CPU has the features.
        unsafe { Self::with_features(body) }
    }

    #[inline(always)]
    fn add(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: the token proves that the CPU has AVX-512BW.
        unsafe { _mm512_add_epi16(left, right) }
    }

    #[inline(always)]
    fn sub(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: the token proves that the CPU has AVX-512BW.
        unsafe { _mm512_sub_epi16(left, right) }
    }

    #[inline(always)]
    fn add_screlu(self, sums: __m512i, values: __m512i, weights: __m512i, ceiling: i16) -> __m512i {
        // SAFETY: the token proves that the CPU has AVX-512F and AVX-512BW.
        unsafe {
            let positive = _mm512_max_epi16(values, _mm512_setzero_si512());
            let clamped = _mm512_min_epi16(positive, _mm512_set1_epi16(ceiling));
            _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_mullo_epi16(clamped, weights), clamped))
        }
    }

    #[inline(always)]
    fn add_byte_products(self, sums: __m512i, values: __m512i, weights: __m512i) -> __m512i {
        // SAFETY: the token proves that the CPU has AVX-512F and AVX-512BW.
        unsafe {
            _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_maddubs_epi16(values, weights), _mm512_set1_epi16(1)))
        }
    }
}
