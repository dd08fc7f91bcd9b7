//! The squares that each piece attacks, and the lines between squares.
//!
//! A slider looks up each of its lines apart ("kindergarten bitboards"). That takes more instructions than one magic
//! lookup, but its tables are a hundredth of the size and so stay in the cache during a search.

use super::{Bitboard, Color, PieceKind, Square};

type Step = (i8, i8);

const A_FILE: u64 = Bitboard::file(0).0;
/// Multiplying by this takes a2 to a7 to the top six bits, in order.
const FILE_TO_RANK: u64 = 0x0004_0810_2040_8000;

const STRAIGHT: [Step; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: [Step; 4] = [(1, 1), (-1, -1), (1, -1), (-1, 1)];
const ALL_DIRECTIONS: [Step; 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];

static PAWN: [[Bitboard; 64]; 2] = [reach(&[(-1, 1), (1, 1)], 1), reach(&[(-1, -1), (1, -1)], 1)];
static KNIGHT: [Bitboard; 64] = reach(&[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)], 1);
static KING: [Bitboard; 64] = reach(&ALL_DIRECTIONS, 1);
static BISHOP_RAYS: [Bitboard; 64] = reach(&DIAGONAL, 7);
static ROOK_RAYS: [Bitboard; 64] = reach(&STRAIGHT, 7);
static DIAGONALS: [[Bitboard; 64]; 2] = [reach(&[(1, 1), (-1, -1)], 7), reach(&[(1, -1), (-1, 1)], 7)];
/// Whole files, to be cut down to a diagonal or a rank.
static ACROSS_FILES: [[u64; 64]; 8] = along_line(A_FILE, 1);
static ALONG_A_FILE: [[u64; 64]; 8] = along_line(1, 8);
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

/// What a slider at each place on a line of eight attacks, by the blockers on the inner six. `image` is the set of
/// squares that stands for place 0, and each further place lies `stride` squares on.
const fn along_line(image: u64, stride: usize) -> [[u64; 64]; 8] {
    let mut table = [[0; 64]; 8];
    let mut case = 0;
    while case < 8 * 64 * 8 {
        let (place, inner, target) = (case / 512, case / 8 % 64, case % 8);
        let (low, high) = if place < target { (place, target) } else { (target, place) };
        if low != high && (inner << 1) & ((1 << high) - (2 << low)) == 0 {
            table[place][inner] |= image << (target * stride);
        }
        case += 1;
    }
    table
}

/// The attacks along a diagonal. Multiplying by a file stacks its squares on the last rank.
#[inline(always)]
fn along_diagonal(square: Square, diagonal: Bitboard, occupied: Bitboard) -> Bitboard {
    let inner = (occupied & diagonal).0.wrapping_mul(A_FILE << 1) >> 58;
    Bitboard(ACROSS_FILES[usize::from(square.file())][inner as usize]) & diagonal
}

#[inline(always)]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    PAWN[color][square]
}

#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    (pawns.east() | pawns.west()).forward(color)
}

/// Those of `ours` that no enemy pawn can block or take on their way, and that have no pawn of their own in front.
#[inline(always)]
pub fn passed_pawns(us: Color, ours: Bitboard, theirs: Bitboard) -> Bitboard {
    ours & !(ours | theirs | theirs.east() | theirs.west()).ahead(!us)
}

/// Whether each side has one bishop, and the two can never meet.
#[inline(always)]
pub fn are_opposite_bishops(ours: Bitboard, theirs: Bitboard) -> bool {
    (ours.count() == 1) & (theirs.count() == 1) & (((ours | theirs) & Bitboard::DARK_SQUARES).count() == 1)
}

#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    KNIGHT[square]
}

/// The squares that are a knight's move from at least two of these.
#[inline(always)]
pub fn twice_by_knights(knights: Bitboard) -> Bitboard {
    let (east, west) = (knights.east(), knights.west());
    let (mut once, mut twice) = (0, 0);
    for &(Bitboard(beside), shift) in &[(east, 16), (west, 16), (east.east(), 8), (west.west(), 8)] {
        let (up, down) = (beside << shift, beside >> shift);
        twice |= up & down | once & (up | down);
        once |= up | down;
    }
    Bitboard(twice)
}

#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    along_diagonal(square, DIAGONALS[0][square], occupied) | along_diagonal(square, DIAGONALS[1][square], occupied)
}

#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (usize::from(square.file()), usize::from(square.rank()));
    let on_rank = occupied.0 >> (8 * rank + 1) & 63;
    let on_file = (occupied.0 >> file & A_FILE).wrapping_mul(FILE_TO_RANK) >> 58;
    Bitboard(ACROSS_FILES[file][on_rank as usize] & 0xFF << (8 * rank) | ALONG_A_FILE[rank][on_file as usize] << file)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sliders_agree_with_an_independent_library() {
        let mut random = fastrand::Rng::with_seed(1);
        for square in Bitboard::FULL {
            for _ in 0..2000 {
                let occupied = random.u64(..) & random.u64(..);
                let (from, blockers) = (cozy_chess::Square::index(square.index()), cozy_chess::BitBoard(occupied));
                assert_eq!(rook(square, Bitboard(occupied)).0, cozy_chess::get_rook_moves(from, blockers).0);
                assert_eq!(bishop(square, Bitboard(occupied)).0, cozy_chess::get_bishop_moves(from, blockers).0);
            }
        }
    }
}
