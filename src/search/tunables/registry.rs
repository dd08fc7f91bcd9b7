//! What makes a tunable a constant in a release, and an option in a tuning build.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::TUNABLES;

pub const ADJUSTABLE: bool = cfg!(feature = "tune");
pub const TUNING_BUILD: &str = "a build made with `cargo build --release --features tune`";
/// Of the tunables that count most in self-play, which no match measures.
pub const SELF_PLAY_PREFIX: &str = "policy_";
const VARIABLE_PREFIX: &str = "VAQUITA_P_";

pub struct Tunable {
    pub name: &'static str,
    pub min: i32,
    pub max: i32,
    pub(super) value: AtomicI32,
}

impl Tunable {
    pub fn named(name: &str) -> Option<&'static Self> {
        TUNABLES.iter().copied().find(|tunable| tunable.name.eq_ignore_ascii_case(name))
    }

    #[inline(always)]
    pub fn get(&self) -> i32 {
        self.value.load(Relaxed)
    }

    pub fn set(&self, text: &str) -> Result<(), String> {
        let value = text.trim().parse().ok().filter(|value| (self.min..=self.max).contains(value));
        self.value
            .store(value.ok_or_else(|| format!("needs a whole number from {} to {}", self.min, self.max))?, Relaxed);
        Ok(())
    }
}

/// Sets tunables from `VAQUITA_P_<NAME>` variables, and returns a warning for each variable that has no effect.
pub fn apply_environment() -> Vec<String> {
    let apply = |name: &str, value: &str| match Tunable::named(name) {
        _ if !ADJUSTABLE => Err(format!("needs {TUNING_BUILD}")),
        Some(tunable) => tunable.set(value),
        None => Err("names no tunable".to_owned()),
    };
    let warnings = std::env::vars_os().filter_map(|(variable, value)| {
        let variable = variable.to_string_lossy();
        let problem = apply(variable.strip_prefix(VARIABLE_PREFIX)?, &value.to_string_lossy()).err()?;
        Some(format!("{variable} is ignored: it {problem}"))
    });
    warnings.collect()
}

macro_rules! tunables {
    ($($name:ident = $default:literal, $min:literal..=$max:literal;)+) => {
        pub static TUNABLES: &[&Tunable] = &[$(&$name::TUNABLE),+];
        $(
            mod $name {
                const _: () = assert!($min <= $default && $default <= $max);
                pub static TUNABLE: super::Tunable = super::Tunable {
                    name: stringify!($name),
                    min: $min,
                    max: $max,
                    value: std::sync::atomic::AtomicI32::new($default),
                };
            }

            #[inline(always)]
            pub fn $name() -> i32 {
                if ADJUSTABLE { $name::TUNABLE.get() } else { $default }
            }
        )+
    };
}

pub(super) use tunables;
