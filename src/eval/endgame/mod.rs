//! What is known about endings without tables. Self-play shows these too rarely for a net to learn them unaided.

mod bare_king;
mod kpk;

use super::Score;
use crate::chess::{Bitboard, Color, PieceKind, Position, Square};

/// Above any ordinary evaluation, so that the winner is glad to trade into a known mate.
pub const KNOWN_WIN: i32 = 4000;
/// What is always left of a lead that is scaled down, so that it cannot pass for a dead draw.
const SMALLEST_LEAD: i32 = 6;

/// The score of a bare king's ending, if its result is known.
#[inline(always)]
pub fn known_score(position: &Position) -> Option<Score> {
    let us = position.side_to_move();
    if position.has_bare_king(!us) {
        against_bare_king(position, us)
    } else if position.has_bare_king(us) {
        against_bare_king(position, !us).map(|score| -score)
    } else {
        None
    }
}

/// Whether an evaluation is a known win, or a draw from [`known_score`].
#[inline(always)]
pub fn is_known(position: &Position, eval: Score) -> bool {
    eval.0.abs() >= KNOWN_WIN || eval == Score::DRAW && known_score(position).is_some()
}

#[inline(never)]
fn against_bare_king(position: &Position, strong: Color) -> Option<Score> {
    let (pawns, pieces) = (position.all(PieceKind::Pawn), position.non_pawn_material(strong));
    let has_two_knights_at_most = pieces == position.all(PieceKind::Knight) && pieces.count() <= 2;
    if pawns.is_empty() && has_two_knights_at_most || holds_the_wrong_corner(position, strong) {
        Some(Score::DRAW)
    } else if pieces.is_empty() && !pawns.has_several() {
        Some(Score(kpk::progress(position, strong).map_or(0, |progress| KNOWN_WIN + progress)))
    } else {
        bare_king::mating_progress(position, strong).map(Score::estimate)
    }
}

#[inline(always)]
fn leader(position: &Position, eval: Score) -> Color {
    if eval > Score::DRAW { position.side_to_move() } else { !position.side_to_move() }
}

/// Whether [`scaled`] would shrink this evaluation.
pub fn is_drawish(position: &Position, eval: Score) -> bool {
    (1..KNOWN_WIN).contains(&eval.0.abs()) && drawishness(position, leader(position, eval)).is_some()
}

/// Scales down an evaluation whose leader can seldom win.
#[inline(always)]
pub fn scaled(position: &Position, eval: Score) -> Score {
    let strong = leader(position, eval);
    let has_only_bishops = (position.non_pawn_material(strong) & !position.all(PieceKind::Bishop)).is_empty();
    if position.pieces(strong, PieceKind::Pawn).any() && !has_only_bishops {
        return eval;
    }
    match drawishness(position, strong) {
        Some(divisor) => Score(eval.0 / divisor + if eval > Score::DRAW { SMALLEST_LEAD } else { -SMALLEST_LEAD }),
        None => eval,
    }
}

/// By how much the lead of `strong` is divided.
#[inline(never)]
fn drawishness(position: &Position, strong: Color) -> Option<i32> {
    const MINOR: i32 = 3;
    if position.pieces(strong, PieceKind::Pawn).any() {
        return holds_the_wrong_corner(position, strong).then_some(16);
    }
    let [ours, theirs] = [strong, !strong].map(|side| force(position, side));
    let has_only_knights = position.non_pawn_material(strong) == position.pieces(strong, PieceKind::Knight);
    let is_drawish = ours - theirs <= MINOR || has_only_knights && ours <= 2 * MINOR;
    is_drawish.then_some(if theirs <= MINOR { 16 } else { 6 })
}

/// A side's pieces in pawns. Bishops of one colour count once, since a second adds nothing to a mate.
fn force(position: &Position, side: Color) -> i32 {
    let bishops = position.pieces(side, PieceKind::Bishop);
    let colours =
        i32::from((bishops & Bitboard::DARK_SQUARES).any()) + i32::from((bishops & !Bitboard::DARK_SQUARES).any());
    let others = [PieceKind::Knight, PieceKind::Rook, PieceKind::Queen];
    PieceKind::Bishop.worth_in_pawns() * colours
        + others.into_iter().map(|kind| kind.worth_in_pawns() * position.pieces(side, kind).count()).sum::<i32>()
}

/// The wrong bishop: all pawns are on one rook's file, and nothing can drive the defending king from its corner.
fn holds_the_wrong_corner(position: &Position, strong: Color) -> bool {
    let pawns = position.pieces(strong, PieceKind::Pawn);
    let Some(file) = [0, 7].into_iter().find(|&file| pawns.any() && (pawns & !Bitboard::file(file)).is_empty()) else {
        return false;
    };
    let corner = Square::new(file, 7).relative_to(strong);
    let other_colour =
        if Bitboard::DARK_SQUARES.contains(corner) { !Bitboard::DARK_SQUARES } else { Bitboard::DARK_SQUARES };
    let wrong_bishops = position.pieces(strong, PieceKind::Bishop) & other_colour;
    position.non_pawn_material(strong) == wrong_bishops && position.king(!strong).distance(corner) <= 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn known(fen: &str) -> Option<i32> {
        known_score(&fen.parse().unwrap()).map(|score| score.0 / KNOWN_WIN)
    }

    #[test]
    fn a_bare_kings_known_results() {
        for (fen, result) in [
            ("7k/8/7P/7P/8/8/4B3/6K1 w", Some(0)),
            ("1k6/8/8/8/8/p3b3/8/1K6 b", None),
            ("1k6/8/8/8/8/p2b4/8/K7 b", Some(0)),
            ("7k/8/7P/8/8/8/3B4/6K1 w", None),
            ("7k/8/7P/8/8/3B4/4B3/6K1 b", Some(0)),
            ("7k/8/6PP/8/8/8/4B3/6K1 w", None),
            ("8/8/4k3/8/8/8/8/KNN5 w", Some(0)),
            ("8/8/4k3/8/8/8/8/KNNN4 w", None),
            ("4k3/8/8/8/8/4K3/4P3/8 w", Some(1)),
            ("8/8/4k3/8/4K3/4P3/8/8 w", Some(0)),
            ("8/8/4k3/8/4K3/4P3/8/8 b", Some(-1)),
            ("8/8/4p3/4k3/8/4K3/8/8 w", Some(-1)),
            ("8/8/4k3/8/8/8/8/KR6 b", Some(-1)),
        ] {
            assert_eq!(known(fen), result, "{fen}");
        }
    }

    #[test]
    fn a_lead_that_seldom_wins_shrinks_but_stays() {
        for (fen, is_drawish) in [
            ("8/8/4kb2/8/8/3R4/4K3/8 w", true),
            ("8/8/4kr2/8/8/2BR4/4K3/8 w", true),
            ("8/7p/4k3/8/8/2NN4/4K3/8 w", true),
            ("8/7p/3k4/8/8/1B1B4/4K3/8 w", true),
            ("7k/p7/7P/8/8/8/4B3/6K1 w", true),
            ("8/7p/4k3/8/8/2BB4/4K3/8 w", false),
            ("8/8/4kr2/8/8/3Q4/4K3/8 w", false),
            ("8/8/4kb2/8/8/3R4/4KP2/8 w", false),
        ] {
            let [large, small] = [320, 1].map(|eval| scaled(&fen.parse().unwrap(), Score(eval)).0);
            assert!(small > 0 && if is_drawish { (small..80).contains(&large) } else { large == 320 }, "{fen}");
        }
    }
}
