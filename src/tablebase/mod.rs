//! Syzygy endgame tables.

mod fathom;
mod folders;

use std::cmp::Ordering;

pub use folders::load;

use crate::{
    chess::{Game, Move, Outcome, Position},
    eval::Score,
};

/// The result for the side to move. A cursed win and a blessed loss are draws by the fifty-move rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Wdl {
    Loss,
    BlessedLoss,
    Draw,
    CursedWin,
    Win,
}

impl Wdl {
    const ALL: [Self; 5] = [Self::Loss, Self::BlessedLoss, Self::Draw, Self::CursedWin, Self::Win];

    fn for_opponent(self) -> Self {
        Self::ALL[4 - self as usize]
    }
}

/// How an engine uses the tables.
#[derive(Clone, Copy, Debug)]
pub struct Probing {
    /// Of the loaded tables; zero without any.
    pub largest: u32,
    pub piece_limit: u32,
    /// The least depth at which to probe the largest tables.
    pub min_depth: i32,
    pub fifty_move_rule: bool,
}

/// What the tables say about the root.
pub struct RootVerdict {
    pub score: Score,
    /// The moves that keep the result.
    pub keeping: Vec<Move>,
    /// Of those, the ones that make the fastest progress or the longest defence.
    pub best: Vec<Move>,
    /// Without distances, the search has to find the way, and needs its own probes.
    pub has_distances: bool,
}

impl Probing {
    pub const NO_TABLES: Self = Self { largest: 0, piece_limit: 7, min_depth: 1, fifty_move_rule: true };

    #[inline(always)]
    fn max_pieces(&self) -> i32 {
        self.largest.min(self.piece_limit) as i32
    }

    fn score(&self, wdl: Wdl, ply: usize) -> Score {
        let is_drawn = self.fifty_move_rule && matches!(wdl, Wdl::CursedWin | Wdl::BlessedLoss);
        match wdl.cmp(&Wdl::Draw) {
            Ordering::Greater if !is_drawn => Score::table_win_at(ply),
            Ordering::Less if !is_drawn => -Score::table_win_at(ply),
            _ => Score::DRAW,
        }
    }

    /// The tables know a position's result only just after a capture or a pawn move.
    #[inline(always)]
    pub fn probe(&self, position: &Position, depth: i32, ply: usize) -> Option<Score> {
        let most = self.max_pieces() - i32::from(depth < self.min_depth);
        if position.occupied().count() > most || position.halfmove_clock() > 0 {
            return None;
        }
        fathom::wdl(position).map(|wdl| self.score(wdl, ply))
    }

    /// White's score, for ending a game early.
    pub fn adjudicate(&self, position: &Position) -> Option<Score> {
        self.probe(position, i32::MAX, 0).map(|score| score.flipped_for(position.side_to_move()))
    }

    /// Judges the legal moves among `wanted`, or all of them if it is empty.
    pub fn judge_root(&self, game: &Game, wanted: &[Move]) -> Option<RootVerdict> {
        let position = Some(game.position()).filter(|position| position.occupied().count() <= self.max_pieces())?;
        let by_distance = fathom::root(position, if self.fifty_move_rule { position.halfmove_clock() } else { 0 });
        let has_distances = by_distance.is_some();
        let by_result = |mv| Some((mv, fathom::wdl(&position.after(mv))?.for_opponent(), 0));
        let mut moves = by_distance.or_else(|| position.move_list().into_iter().map(by_result).collect())?;
        moves.retain(|(mv, ..)| wanted.is_empty() || wanted.contains(mv));

        for (mv, wdl, distance) in &mut moves {
            let mut next = game.clone();
            next.play(*mv).ok()?;
            (*wdl, *distance) = match next.outcome() {
                Some(Outcome::Checkmate { .. }) => (Wdl::Win, 0),
                Some(Outcome::Repetition) => (Wdl::Draw, 0),
                _ => (*wdl, *distance),
            };
        }
        // The winner wants the shortest distance and the loser the longest. Distances may be rounded up by a ply,
        // which always taking the shortest allows for.
        let rank = |&(_, wdl, distance): &(Move, Wdl, i32)| (wdl, distance * Wdl::Draw.cmp(&wdl) as i32);
        let top = moves.iter().map(rank).max()?;
        let those = |keep: &dyn Fn((Wdl, i32)) -> bool| {
            moves.iter().filter(|rated| keep(rank(rated))).map(|rated| rated.0).collect()
        };
        Some(RootVerdict {
            score: self.score(top.0, 0),
            keeping: those(&|rank| rank.0 == top.0),
            best: those(&|rank| rank == top),
            has_distances,
        })
    }
}
