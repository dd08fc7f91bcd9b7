//! Counts of what was solved, in all and by group.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

/// Lichess has about 70 themes. A file that makes one up for every row must not fill the memory.
const MAX_GROUPS: usize = 1000;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub total: u64,
    pub solved: u64,
}

impl Tally {
    pub fn add(&mut self, solved: u64, total: u64) {
        (self.solved, self.total) = (self.solved + solved, self.total + total);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { total, solved }, width) = (*self, out.width().unwrap_or(0));
        write!(out, "{solved:>width$} of {total:>width$} ({:.1}%)", 100.0 * solved as f64 / total.max(1) as f64)
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Groups(BTreeMap<String, Tally>);

impl Groups {
    pub fn named(&mut self, name: &str) -> &mut Tally {
        let has_room = self.0.len() < MAX_GROUPS || self.0.contains_key(name);
        self.0.entry(if has_room { name } else { "(others)" }.to_owned()).or_default()
    }

    /// Writes nothing if there is no group.
    pub fn write_table(&self, out: &mut fmt::Formatter<'_>, title: &str) -> fmt::Result {
        let Some(width) = self.0.keys().map(|name| name.chars().count()).max() else { return Ok(()) };
        writeln!(out, "{title}:")?;
        self.0.iter().try_for_each(|(name, tally)| writeln!(out, "  {name:<width$} {tally:6}"))?;
        writeln!(out)
    }
}
