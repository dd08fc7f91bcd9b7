//! One line of moves, with all that is known about each position in it.

use std::{collections::BTreeMap, time::Duration};

use super::{Drawing, ending::Ending};
use crate::{
    chess::{FIFTY_MOVE_PLIES, Game, Move, Outcome, Position},
    engine::Score,
};

/// How long the engine has looked at a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    None,
    Glance,
    Study,
}

#[derive(Clone, Debug)]
pub struct EngineLine {
    pub depth: u32,
    /// For White.
    pub score: Score,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The move that led here. Only the first step has none.
    pub mv: Option<Move>,
    pub position: Position,
    pub outcome: Option<Outcome>,
    /// What the move left on its player's clock.
    pub clock: Option<Duration>,
    pub comment: String,
    /// These two come from an opened file, and are only shown.
    pub marks: String,
    pub side_lines: Vec<String>,
    pub drawings: Vec<Drawing>,
    /// The best first.
    pub lines: Vec<EngineLine>,
    pub effort: Effort,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub tags: BTreeMap<String, String>,
    /// One for each ply, after one for the start.
    pub steps: Vec<Step>,
    /// An ending that the moves do not show.
    pub declared: Option<Ending>,
}

impl Step {
    fn new(mv: Option<Move>, game: &Game) -> Self {
        let (position, outcome) = (game.position().clone(), game.outcome());
        let final_score = outcome.map(|outcome| match outcome {
            Outcome::Checkmate { winner } => Score::mate_at(0).flipped_for(winner),
            _ => Score::DRAW,
        });
        Self {
            mv,
            position,
            outcome,
            clock: None,
            comment: String::new(),
            marks: String::new(),
            side_lines: Vec::new(),
            drawings: Vec::new(),
            lines: final_score.map(|score| EngineLine { depth: 0, score, moves: Vec::new() }).into_iter().collect(),
            effort: if outcome.is_some() { Effort::Study } else { Effort::None },
        }
    }

    pub fn score(&self) -> Option<Score> {
        self.lines.first().map(|line| line.score)
    }
}

impl Record {
    pub fn new(start: Position) -> Self {
        Self { tags: BTreeMap::new(), steps: vec![Step::new(None, &Game::new(start))], declared: None }
    }

    pub fn of_game(game: &Game) -> Self {
        let mut record = Self::new(game.start().clone());
        game.moves().iter().for_each(|&mv| _ = record.push(mv));
        record
    }

    pub fn plies(&self) -> usize {
        self.steps.len() - 1
    }

    pub fn last(&self) -> &Step {
        &self.steps[self.plies()]
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.steps.iter().filter_map(|step| step.mv)
    }

    /// The game after `ply` moves, with as much of its past as a repetition can reach.
    pub fn game_at(&self, ply: usize) -> Game {
        let reach = usize::from(self.steps[ply].position.halfmove_clock().min(FIFTY_MOVE_PLIES));
        let steps = &self.steps[ply.saturating_sub(reach)..=ply];
        let mut game = Game::new(steps[0].position.clone());
        steps[1..].iter().filter_map(|step| step.mv).for_each(|mv| _ = game.play(mv));
        game
    }

    /// Adds a legal move.
    pub fn push(&mut self, mv: Move) -> &mut Step {
        let mut game = self.game_at(self.plies());
        let played = game.play(mv);
        debug_assert!(played.is_ok());
        self.declared = None;
        self.steps.push_mut(Step::new(Some(mv), &game))
    }

    /// The game as far as `ply`, to be played on with fresh clocks.
    pub fn up_to(&self, ply: usize) -> Self {
        let steps = self.steps[..=ply].iter().map(|step| Step { clock: None, ..step.clone() }).collect();
        Self { tags: self.tags.clone(), steps, declared: None }
    }

    pub fn ending(&self) -> Option<Ending> {
        self.declared.or(self.last().outcome.map(Ending::Rules))
    }

    /// The move that led to `ply`, in SAN.
    pub fn san(&self, ply: usize) -> String {
        self.steps[ply].mv.map_or(String::new(), |mv| self.steps[ply - 1].position.to_san(mv))
    }

    /// The latest score that is known at `ply`.
    pub fn score_at(&self, ply: usize) -> Option<Score> {
        self.steps[..=ply].iter().rev().find_map(Step::score)
    }
}
