//! The KPK bitbase: the exact result of king and pawn against king.
//!
//! It is worked out backwards from the promotions on first use, for all places of the defending king at once.

use std::sync::LazyLock;

use crate::chess::{Bitboard, Color, PieceKind, Position, Square, attacks};

/// For each place of White's king, the places of Black's where White wins: with White to move, and with Black.
type Wins = [[Bitboard; 2]; 64];

/// By the place of White's pawn.
static WINS: LazyLock<[Wins; 64]> = LazyLock::new(|| {
    let mut all = [[[Bitboard::EMPTY; 2]; 64]; 64];
    for pawn in (8..64).rev().map(Square::from_index) {
        all[pawn] = if pawn.rank() == 7 { after_promotion(pawn) } else { solve(pawn, &all) };
    }
    all
});

/// If `strong` wins, a small score that grows on the way to the promotion.
pub fn progress(position: &Position, strong: Color) -> Option<i32> {
    let [pawn, king, defender] =
        [position.all(PieceKind::Pawn).lowest(), position.king(strong), position.king(!strong)]
            .map(|square| square.relative_to(strong));
    let is_won = WINS[pawn][king][usize::from(position.side_to_move() != strong)].contains(defender);
    is_won.then(|| 60 + 30 * i32::from(pawn.rank()) - 3 * i32::from(king.distance(Square::new(pawn.file(), 7))))
}

/// The squares that are a king's step from any of these.
fn neighbours(squares: Bitboard) -> Bitboard {
    let sideways = squares.east() | squares.west();
    let row = (squares | sideways).0;
    sideways | Bitboard(row << 8 | row >> 8)
}

fn places_for_defender(pawn: Square, king: Square) -> Bitboard {
    if king == pawn { Bitboard::EMPTY } else { !(attacks::king(king) | king | pawn) }
}

/// A queen or a rook wins unless it is taken. Where both would stalemate, a waiting move wins instead.
fn after_promotion(queen: Square) -> Wins {
    std::array::from_fn(|index| {
        let king = Square::from_index(index as u8);
        let takers = if king.distance(queen) == 1 { Bitboard::EMPTY } else { attacks::king(queen) };
        [Bitboard::EMPTY, places_for_defender(queen, king) & !takers]
    })
}

/// `all` has the results with the pawn further on.
fn solve(pawn: Square, all: &[Wins; 64]) -> Wins {
    let (checks, ahead) = (attacks::pawn(Color::White, pawn), pawn.offset(8));
    let mut wins = [[Bitboard::EMPTY; 2]; 64];
    loop {
        let before = wins;
        for king in !Bitboard::of(pawn) {
            let places = places_for_defender(pawn, king);
            let mut white_wins = all[ahead][king][Color::Black];
            if pawn.rank() == 1 && king != ahead {
                white_wins |= all[ahead.offset(8)][king][Color::Black] & !Bitboard::of(ahead);
            }
            for step in attacks::king(king) {
                white_wins |= wins[step][Color::Black];
            }
            white_wins &= places & !checks;
            let steps = !(attacks::king(king) | king | checks);
            wins[king] = [white_wins, places & neighbours(steps) & !neighbours(steps & !white_wins)];
        }
        if wins == before {
            return wins;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_the_known_numbers_of_wins() {
        let count = |side: Color| WINS[8..56].as_flattened().iter().map(|wins| wins[side].count()).sum::<i32>();
        assert_eq!(Color::BOTH.map(count), [124_960, 97_604]);
    }
}
