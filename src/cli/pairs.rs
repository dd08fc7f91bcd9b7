//! The `key=value` words that follow an option such as `--engine` or `--sprt`.

use std::{fmt::Display, str::FromStr};

use anyhow::{Context, Result, anyhow, bail};

use crate::notation::excerpt;

pub struct Pairs {
    option: &'static str,
    unread: Vec<(String, String)>,
}

impl Pairs {
    /// Words without a key take the `implied` keys in order.
    pub fn new(
        option: &'static str,
        words: impl IntoIterator<Item = impl AsRef<str>>,
        implied: &[&str],
    ) -> Result<Self> {
        let mut implied = implied.iter().copied();
        let split = |word: &str| {
            let pair = word.split_once('=').or_else(|| Some((implied.next()?, word)));
            let (key, value) = pair.with_context(|| format!("--{option}: `{}` is not key=value", excerpt(word)))?;
            Ok((key.to_owned(), value.to_owned()))
        };
        let words: Vec<_> = words.into_iter().collect();
        Ok(Self { option, unread: words.iter().map(AsRef::as_ref).map(split).collect::<Result<_>>()? })
    }

    /// The pairs whose key starts with `prefix`, without it.
    pub fn take_prefixed(&mut self, prefix: &str) -> Vec<(String, String)> {
        let taken = self.unread.extract_if(.., |(key, _)| key.starts_with(prefix));
        taken.map(|(key, value)| (key[prefix.len()..].to_owned(), value)).collect()
    }

    /// The last value given for `key`.
    pub fn take<T: FromStr<Err: Display>>(&mut self, key: &str) -> Result<Option<T>> {
        let last = self.unread.extract_if(.., |(known, _)| known.eq_ignore_ascii_case(key)).last();
        let parse = |(_, value): (_, String)| {
            value.parse().map_err(|cause| anyhow!("--{}: {key}={}: {cause}", self.option, excerpt(&value)))
        };
        last.map(parse).transpose()
    }

    /// Fails on a key that nobody asked for.
    pub fn finish(self) -> Result<()> {
        match self.unread.first() {
            Some((key, _)) => bail!("--{} has no key `{}` (see --help)", self.option, excerpt(key)),
            None => Ok(()),
        }
    }
}
