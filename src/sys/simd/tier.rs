//! Which instruction set this run uses.

use std::sync::LazyLock;

#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
use super::scalar::Scalar;
#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Avx512};

#[derive(Clone, Copy, Debug)]
pub enum Tier {
    Scalar(Scalar),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum TierError {
    #[error("VAQUITA_SIMD is `{0}`, but must be scalar, avx2, avx512 or neon")]
    Unknown(String),
    #[error("VAQUITA_SIMD asks for {0}, which this CPU lacks")]
    Unsupported(String),
}

static REQUESTED: LazyLock<Result<Tier, TierError>> = LazyLock::new(|| {
    let name = std::env::var_os("VAQUITA_SIMD").unwrap_or_default().to_string_lossy().trim().to_ascii_lowercase();
    match Tier::supported().find(|tier| name.is_empty() || tier.name() == name) {
        Some(tier) => Ok(tier),
        None if ["avx2", "avx512", "neon"].contains(&name.as_str()) => Err(TierError::Unsupported(name)),
        None => Err(TierError::Unknown(name)),
    }
});

impl Tier {
    /// The tiers that this CPU can run, fastest first.
    pub fn supported() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Some(Self::Neon(Neon)),
            Some(Self::Scalar(Scalar)),
        ]
        .into_iter()
        .flatten()
    }

    /// The tier that `VAQUITA_SIMD` names, or the fastest when it is not set.
    pub fn requested() -> Result<Self, TierError> {
        REQUESTED.clone()
    }

    /// The requested tier, or the fastest when the request cannot be met.
    pub fn active() -> Self {
        Self::requested().ok().or_else(|| Self::supported().next()).unwrap_or(Self::Scalar(Scalar))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar(_) => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }
}
