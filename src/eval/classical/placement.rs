//! Material and piece-square tables, built from a few rules of thumb.

use super::tapered::Tapered;
use crate::chess::{Color, PieceKind, Square};

const MATERIAL: [Tapered; 6] =
    [Tapered(85, 115), Tapered(350, 350), Tapered(365, 370), Tapered(490, 620), Tapered(1050, 1150), Tapered(0, 0)];

static TABLES: [[Tapered; 64]; 6] = {
    let mut tables = [[Tapered(0, 0); 64]; 6];
    let mut case = 0;
    while case < 6 * 64 {
        let (kind, square) = (case / 64, case % 64);
        let bonus = bonus(PieceKind::ALL[kind], Square::from_index(square as u8));
        tables[kind][square] = Tapered(MATERIAL[kind].0 + bonus.0, MATERIAL[kind].1 + bonus.1);
        case += 1;
    }
    tables
};

/// For a white piece.
const fn bonus(kind: PieceKind, square: Square) -> Tapered {
    let rank = square.rank() as usize;
    let files_from_edge = if square.file() < 4 { square.file() } else { 7 - square.file() } as usize;
    let centre = square.centrality() - 3;
    match kind {
        PieceKind::Pawn => {
            let centre_push = [0, -2, 2, 7, 8, 8, 0, 0][rank] * files_from_edge as i32;
            Tapered([0, 0, -4, -8, -2, 10, 40, 0][rank] + centre_push, [0, 0, -2, 0, 8, 25, 50, 0][rank])
        }
        PieceKind::Knight => Tapered(8 * centre + [-8, -4, 0, 2, 8, 14, 4, -20][rank], 8 * centre),
        PieceKind::Bishop => Tapered(2 * centre + [-10, 6, 6, 2, 2, 4, -6, -14][rank], 4 * centre),
        PieceKind::Rook => Tapered([-6, -4, 2, 7][files_from_edge] + [0, -10, -8, -6, 0, 6, 6, 6][rank], rank as i32),
        PieceKind::Queen => Tapered([2, 4, 0, -4, -6, -4, -8, -6][rank], 6 * centre + 3 * rank as i32),
        // Sheltered while there are pieces to attack it, and active once they are gone.
        PieceKind::King => Tapered(
            [20, 35, 0, -15][files_from_edge] + [0, -12, -40, -60, -70, -75, -80, -80][rank],
            11 * centre + [-8, 0, 2, 4, 10, 14, 8, -4][rank],
        ),
    }
}

#[inline(always)]
pub fn value(color: Color, kind: PieceKind, square: Square) -> Tapered {
    TABLES[kind][square.relative_to(color)]
}
