//! The squares that each piece attacks, and the lines between squares.

use super::{Bitboard, Color, PieceKind, Square};

/// Hashes the blockers of a slider on one square to its slot in `SLIDER_ATTACKS`.
struct Magic {
    mask: u64,
    factor: u64,
    shift: u32,
    offset: u32,
}

include!(concat!(env!("OUT_DIR"), "/magics.rs"));

static SLIDER_ATTACKS: [u64; TABLE_LEN] =
    bytemuck::must_cast(*include_bytes!(concat!(env!("OUT_DIR"), "/slider_attacks.bin")));

type Step = (i8, i8);

const STRAIGHT: [Step; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: [Step; 4] = [(1, 1), (-1, -1), (1, -1), (-1, 1)];
const ALL_DIRECTIONS: [Step; 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];

static PAWN: [[Bitboard; 64]; 2] = [reach(&[(-1, 1), (1, 1)], 1), reach(&[(-1, -1), (1, -1)], 1)];
static KNIGHT: [Bitboard; 64] = reach(&[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)], 1);
static KING: [Bitboard; 64] = reach(&ALL_DIRECTIONS, 1);
static BISHOP_RAYS: [Bitboard; 64] = reach(&DIAGONAL, 7);
static ROOK_RAYS: [Bitboard; 64] = reach(&STRAIGHT, 7);
static BETWEEN: [[Bitboard; 64]; 64] = along_rays(false);
static RAY_THROUGH: [[Bitboard; 64]; 64] = along_rays(true);

const fn walk(from: usize, (file_step, rank_step): Step, limit: i8) -> u64 {
    let (mut file, mut rank) = (from as i8 % 8 + file_step, from as i8 / 8 + rank_step);
    let (mut squares, mut taken) = (0, 0);
    while taken < limit && 0 <= file && file < 8 && 0 <= rank && rank < 8 {
        squares |= 1 << (rank * 8 + file);
        (file, rank, taken) = (file + file_step, rank + rank_step, taken + 1);
    }
    squares
}

const fn reach(steps: &[Step], limit: i8) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut case = 0;
    while case < 64 * steps.len() {
        table[case % 64].0 |= walk(case % 64, steps[case / 64], limit);
        case += 1;
    }
    table
}

/// For two squares on one line: the whole ray from the first through the second, or only the part between them.
const fn along_rays(whole_ray: bool) -> [[Bitboard; 64]; 64] {
    let mut table = [[Bitboard::EMPTY; 64]; 64];
    let mut case = 0;
    while case < 64 * 8 * 7 {
        let (from, step, distance) = (case % 64, ALL_DIRECTIONS[case / 64 % 8], (case / 512) as i8);
        let passed = walk(from, step, distance);
        let reached = walk(from, step, distance + 1) ^ passed;
        if reached != 0 {
            table[from][reached.trailing_zeros() as usize].0 = if whole_ray { walk(from, step, 7) } else { passed };
        }
        case += 1;
    }
    table
}

#[inline(always)]
fn slider(magic: &Magic, occupied: Bitboard) -> Bitboard {
    let slot = magic.offset as usize + ((occupied.0 & magic.mask).wrapping_mul(magic.factor) >> magic.shift) as usize;
    // SAFETY: the build script gave this magic 2^(64 - shift) slots, starting at its offset.
    Bitboard(unsafe { *SLIDER_ATTACKS.get_unchecked(slot) })
}

#[inline(always)]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    PAWN[color][square]
}

#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    (pawns.east() | pawns.west()).forward(color)
}

#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    KNIGHT[square]
}

#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    slider(&BISHOP_MAGICS[square], occupied)
}

#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    slider(&ROOK_MAGICS[square], occupied)
}

#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    KING[square]
}

/// The attacks of any piece but a pawn, whose attacks depend on its colour.
#[inline(always)]
pub fn piece(kind: PieceKind, square: Square, occupied: Bitboard) -> Bitboard {
    match kind {
        PieceKind::Pawn => Bitboard::EMPTY,
        PieceKind::Knight => knight(square),
        PieceKind::Bishop => bishop(square, occupied),
        PieceKind::Rook => rook(square, occupied),
        PieceKind::Queen => bishop(square, occupied) | rook(square, occupied),
        PieceKind::King => king(square),
    }
}

/// A bishop's attacks on an empty board.
#[inline(always)]
pub fn bishop_rays(square: Square) -> Bitboard {
    BISHOP_RAYS[square]
}

/// A rook's attacks on an empty board.
#[inline(always)]
pub fn rook_rays(square: Square) -> Bitboard {
    ROOK_RAYS[square]
}

/// The squares strictly between two that share a line, and none otherwise.
#[inline(always)]
pub fn between(from: Square, to: Square) -> Bitboard {
    BETWEEN[from][to]
}

/// The ray that leaves `origin` and runs through `through` to the edge.
#[inline(always)]
pub fn ray_through(origin: Square, through: Square) -> Bitboard {
    RAY_THROUGH[origin][through]
}
