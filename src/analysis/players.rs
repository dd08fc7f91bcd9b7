//! Whose games a season sums up.

use std::{collections::BTreeSet, io::BufRead};

use encoding_rs::Encoding;

use super::Annotated;
use crate::{
    chess::Color,
    notation::{
        decoded_excerpt, excerpt,
        pgn::{Detail, PgnReader},
    },
};

/// The most names that a message offers.
const MAX_OFFERED: usize = 12;

pub struct Players {
    /// Several spellings of one player. With none, every player counts.
    pub names: Vec<String>,
    pub encoding: &'static Encoding,
}

/// So that `Carlsen, Magnus` and `magnus carlsen` are one name.
fn words(name: &str) -> BTreeSet<String> {
    name.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

impl Players {
    /// Reads ahead through the games, and completes each name that is a part of just one player's.
    pub fn complete_from(&mut self, source: impl BufRead) -> Result<(), String> {
        let wanted = Vec::from_iter(self.names.iter().map(|name| words(name)));
        let (mut reader, mut everyone) = (PgnReader::with_detail(source, Detail::Tags), BTreeSet::new());
        let mut candidates: Vec<Vec<String>> = vec![Vec::new(); wanted.len()];
        // What cannot be read is named when the analysis reaches it.
        while let Ok(Some(game)) = reader.next_chunk() {
            for tag in ["White", "Black"].into_iter().filter_map(|side| game.tag_bytes(side)) {
                let name = decoded_excerpt(tag, self.encoding);
                let own = words(&name);
                for (wanted, found) in wanted.iter().zip(&mut candidates).filter(|(wanted, _)| wanted.is_subset(&own)) {
                    if (found.len() < MAX_OFFERED || *wanted == own) && found.iter().all(|known| words(known) != own) {
                        found.push(name.clone());
                    }
                }
                everyone.extend((everyone.len() < MAX_OFFERED).then_some(name));
            }
        }
        for (name, found) in self.names.iter_mut().zip(candidates) {
            *name = match (found.iter().find(|known| words(known) == words(name)), &found[..]) {
                (Some(only), _) | (None, [only]) => only.clone(),
                (None, []) => {
                    let hint = if name.is_ascii() { "" } else { " (an older file needs --encoding latin1)" };
                    let known = Vec::from_iter(everyone).join("; ") + hint;
                    return Err(format!("no player is named `{}`; among its players are: {known}", excerpt(name)));
                }
                _ => return Err(format!("`{}` could be any of: {}", excerpt(name), found.join("; "))),
            };
        }
        Ok(())
    }

    pub(super) fn sides_in(&self, game: &Annotated) -> Vec<Color> {
        let is_wanted = |side: &Color| {
            let own = words(&game.tag(&side.to_string(), self.encoding));
            self.names.is_empty() || self.names.iter().any(|name| words(name) == own)
        };
        Color::BOTH.into_iter().filter(is_wanted).collect()
    }
}
