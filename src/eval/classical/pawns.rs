//! Pawn structure, remembered in a table because it seldom changes.

use super::{placement, tapered::Tapered};
use crate::chess::{Bitboard, Color, Key, PieceKind, Position, attacks};

const DOUBLED: Tapered = Tapered(-8, -20);
const ISOLATED: Tapered = Tapered(-9, -12);
const BACKWARD: Tapered = Tapered(-7, -8);
const CONNECTED_BY_RANK: [i32; 8] = [0, 3, 8, 10, 18, 38, 70, 0];
const PASSED_BY_RANK: [i32; 8] = [0, 6, 10, 24, 48, 90, 130, 0];
const TABLE_ENTRIES: usize = 1 << 13;

#[derive(Clone, Copy, Default)]
pub struct PawnStructure {
    key: Key,
    /// White's pawns less Black's.
    pub balance: Tapered,
    pub passed: Bitboard,
}

/// An empty entry is right for the one position whose key is zero: no pawns.
pub struct PawnTable(Vec<PawnStructure>);

impl Default for PawnTable {
    fn default() -> Self {
        Self(vec![PawnStructure::default(); TABLE_ENTRIES])
    }
}

impl PawnTable {
    #[inline(always)]
    pub(super) fn probe(&mut self, position: &Position) -> PawnStructure {
        let key = position.pawn_key();
        let entry = &mut self.0[key.0 as usize % TABLE_ENTRIES];
        if entry.key != key {
            let (white, white_passed) = assess(position, Color::White);
            let (black, black_passed) = assess(position, Color::Black);
            *entry = PawnStructure { key, balance: white - black, passed: white_passed | black_passed };
        }
        *entry
    }
}

/// One side's pawn score and passed pawns.
#[inline(always)]
fn assess(position: &Position, us: Color) -> (Tapered, Bitboard) {
    let (ours, theirs) = (position.pieces(us, PieceKind::Pawn), position.pieces(!us, PieceKind::Pawn));
    let their_attacks = attacks::pawns(!us, theirs);
    let doubled = ours & ours.ahead(!us);
    let passed = attacks::passed_pawns(us, ours, theirs);
    let beside = ours.east() | ours.west();
    let connected = ours & (beside | attacks::pawns(us, ours));
    let unsupported = ours & !(beside | beside.ahead(us));
    let isolated = unsupported & !beside.ahead(!us);
    let backward = (unsupported & !isolated).forward(us) & their_attacks;

    let mut score = DOUBLED * doubled.count() + ISOLATED * isolated.count() + BACKWARD * backward.count();
    for pawn in ours {
        let rank = usize::from(pawn.relative_to(us).rank());
        score += placement::value(us, PieceKind::Pawn, pawn);
        if connected.contains(pawn) {
            score += Tapered(CONNECTED_BY_RANK[rank], CONNECTED_BY_RANK[rank] * 3 / 4);
        }
        if passed.contains(pawn) {
            score += Tapered(PASSED_BY_RANK[rank] / 2, PASSED_BY_RANK[rank]);
        }
    }
    (score, passed)
}
