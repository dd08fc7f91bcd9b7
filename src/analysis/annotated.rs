//! A game, and what the engine made of it.

use std::time::Duration;

use encoding_rs::Encoding;

use super::{
    look::Look,
    summary::Summary,
    verdict::{self, Verdict},
};
use crate::{
    chess::{Color, Game},
    engine::Score,
    notation::{
        decoded_excerpt,
        pgn::{MainLine, PgnGame, comments},
    },
    opening_names::{self, OpeningName},
};

pub struct Annotated {
    /// Without notes of ours.
    pub game: PgnGame,
    pub(super) line: MainLine,
    pub(super) verdicts: Vec<Verdict>,
    /// With the number of plies that stay in the named openings.
    pub(super) opening: Option<(OpeningName, usize)>,
}

impl Annotated {
    /// `looks` has one more than the line has plies.
    pub(super) fn new(game: PgnGame, line: MainLine, mut looks: Vec<Look>) -> Self {
        let mut played = Game::new(line.start.clone());
        let plies = Vec::from_iter(line.plies.iter().map(|ply| {
            let before = played.position().clone();
            played.play_or_pass(ply.mv);
            (before, ply.mv)
        }));
        // The engine plays on in a position where the players have taken their draw.
        if let Some(last) = looks.last_mut().filter(|_| played.outcome().is_some() && !played.position().is_checkmate())
        {
            (last.best.score, last.best.moves) = (Score::DRAW, Vec::new());
        }
        let opening = opening_names::identify(plies.iter().map(|(before, _)| before).chain([played.position()]));
        Self { verdicts: verdict::judge(plies, looks), game, line, opening }
    }

    /// Accuracy, average loss and slips; `None` for a player without a move.
    pub fn summary(&self, side: Color) -> Option<String> {
        Summary::of(side, &self.verdicts).map(|summary| summary.to_string())
    }

    /// Its code and name, and the move that left it.
    pub fn describe_opening(&self) -> Option<String> {
        let (OpeningName { eco, name }, plies) = self.opening?;
        let left = self.verdicts.get(plies).map(|verdict| format!("; left by {}", verdict.numbered_move()));
        Some(format!("{eco} {name}{}", left.unwrap_or_default()))
    }

    /// A tag's value, fit to be printed.
    pub fn tag(&self, name: &str, encoding: &'static Encoding) -> String {
        decoded_excerpt(self.game.tag_bytes(name).unwrap_or(b"?"), encoding)
    }

    /// What a ply left on its player's clock.
    pub(super) fn clock(&self, ply: usize) -> Option<Duration> {
        comments::clock_in(&String::from_utf8_lossy(&self.game.comments_in(self.line.plies[ply].tokens.clone())))
    }
}
