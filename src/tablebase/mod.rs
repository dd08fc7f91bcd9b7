//! Syzygy endgame tables.

mod fathom;
mod folders;

use std::cmp::{Ordering, Reverse};

pub use folders::load;

use crate::{
    chess::{Game, GameResult, Move, Outcome, Position},
    eval::Score,
};

/// A win whose next capture or pawn move comes by then is safe from the fifty-move rule, though the tables round
/// distances (DTZ) by a ply.
const SAFE_PLIES: i32 = 98;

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

    /// The better result first. Then the winner wants the shortest distance, and the loser the longest.
    fn rank(self, distance: i32) -> i32 {
        ((self as i32) << 16) + distance * Self::Draw.cmp(&self) as i32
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

pub struct RankedMove {
    pub mv: Move,
    /// Moves of one rank are equally good by the tables, so the search chooses among them.
    pub rank: i32,
    pub score: Score,
}

/// What the tables say about the root.
pub struct RootRanking {
    /// Highest rank first.
    pub moves: Vec<RankedMove>,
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

    /// For ending a game early.
    pub fn result(&self, position: &Position) -> Option<GameResult> {
        let white_score = self.probe(position, i32::MAX, 0)?.flipped_for(position.side_to_move());
        Some(GameResult::ALL[(white_score.centipawns().signum() + 1) as usize])
    }

    /// Ranks the `wanted` moves, which must be legal.
    pub fn rank_root(&self, game: &Game, wanted: &[Move]) -> Option<RootRanking> {
        let position = Some(game.position()).filter(|position| position.occupied().count() <= self.max_pieces())?;
        let by_distance = fathom::root(position, if self.fifty_move_rule { position.halfmove_clock() } else { 0 });
        let has_distances = by_distance.is_some();
        let by_result = |mv| Some((mv, fathom::wdl(&position.after(mv))?.for_opponent(), 0));
        let mut moves = by_distance.or_else(|| position.move_list().into_iter().map(by_result).collect())?;
        moves.retain(|(mv, ..)| wanted.contains(mv));
        moves.sort_by_key(|&(_, wdl, distance)| Reverse(wdl.rank(distance)));

        let (clock, has_repeated) = (i32::from(position.halfmove_clock()), game.has_repeated());
        let rank = |(mv, wdl, distance): (Move, Wdl, i32)| {
            let mut next = game.clone();
            next.play(mv).ok()?;
            let (wdl, distance) = match (next.outcome(), wdl) {
                (Some(Outcome::Checkmate { .. }), _) => (Wdl::Win, 0),
                (Some(Outcome::Repetition), _) => (Wdl::Draw, 0),
                // Once a position has come twice, only the shortest distance is sure to avoid a third time.
                (_, Wdl::Win) if clock + distance <= SAFE_PLIES && !has_repeated => (wdl, 0),
                // The loser stalls only where the winner's slips could bring the fifty-move rule within reach.
                (_, Wdl::Loss) if clock + 2 * distance <= SAFE_PLIES => (wdl, 0),
                _ => (wdl, distance),
            };
            Some(RankedMove { mv, rank: wdl.rank(distance), score: self.score(wdl, 0) })
        };
        let mut moves: Vec<RankedMove> = moves.into_iter().map(rank).collect::<Option<_>>()?;
        moves.sort_by_key(|ranked| Reverse(ranked.rank));
        (!moves.is_empty()).then_some(RootRanking { moves, has_distances })
    }
}

impl RootRanking {
    pub fn score_of(&self, mv: Move) -> Option<Score> {
        self.moves.iter().find(|ranked| ranked.mv == mv).map(|ranked| ranked.score)
    }
}
