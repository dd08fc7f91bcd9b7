//! Seeds for independent streams of random numbers.

/// Member `index` of the SplitMix64 sequence that starts at `seed`.
#[inline(always)]
pub const fn split_mix(seed: u64, index: u64) -> u64 {
    let mut bits = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

/// The seed of stream `index`. Neighbouring seeds and indices give unrelated streams.
pub const fn derive_seed(seed: u64, index: u64) -> u64 {
    split_mix(split_mix(seed, 0), index)
}
