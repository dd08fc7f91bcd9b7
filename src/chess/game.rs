//! A game: a position with its past, and the ways in which it ends.

use std::collections::HashSet;

use super::{Bitboard, Color, Key, Move, PieceKind, Position, attacks};

/// The halfmove clock at which the fifty-move rule applies.
pub const FIFTY_MOVE_PLIES: u16 = 100;

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The side to move is mated.
    Checkmate {
        /// The side that gave mate.
        winner: Color,
    },
    /// The side to move has no move and is not in check.
    Stalemate,
    /// The position has occurred three times.
    Repetition,
    /// Fifty moves have passed without a capture or a pawn move.
    FiftyMoves,
    /// Neither side can ever mate.
    InsufficientMaterial,
}

impl Outcome {
    /// In Cute Chess's words.
    pub(crate) fn describe(self) -> String {
        match self {
            Self::Checkmate { winner } => format!("{winner} mates"),
            Self::Stalemate => "Draw by stalemate".to_owned(),
            Self::Repetition => "Draw by 3-fold repetition".to_owned(),
            Self::FiftyMoves => "Draw by fifty moves rule".to_owned(),
            Self::InsufficientMaterial => "Draw by insufficient mating material".to_owned(),
        }
    }
}

/// The move cannot be played in the current position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a legal move")]
pub struct IllegalMove(Move);

/// A position with the moves that led to it.
#[derive(Clone, Debug, Default)]
pub struct Game {
    start: Position,
    moves: Vec<Move>,
    position: Position,
    /// The positions since the last capture or pawn move, oldest first, without the current one.
    earlier_keys: Vec<Key>,
}

impl Game {
    /// A game that starts at `position`.
    pub fn new(position: Position) -> Self {
        Self { start: position.clone(), moves: Vec::new(), position, earlier_keys: Vec::new() }
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn start(&self) -> &Position {
        &self.start
    }

    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn earlier_keys(&self) -> &[Key] {
        &self.earlier_keys
    }

    /// Whether any position since the last capture or pawn move has occurred twice.
    pub(crate) fn has_repeated(&self) -> bool {
        let mut seen = HashSet::from([self.position.key()]);
        !self.earlier_keys.iter().all(|&key| seen.insert(key))
    }

    /// Plays a move. Play may go on past a draw, since players need not claim it.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        if !self.position.is_legal(mv) {
            return Err(IllegalMove(mv));
        }
        self.moves.push(mv);
        self.earlier_keys.push(self.position.key());
        self.position.play_unchecked(mv);
        if self.position.halfmove_clock() == 0 {
            self.earlier_keys.clear();
        }
        Ok(())
    }

    /// Plays a legal move, or passes the turn. No game has a pass in it, so another starts there.
    pub(crate) fn play_or_pass(&mut self, mv: Option<Move>) {
        match mv {
            Some(mv) => assert!(self.play(mv).is_ok(), "{mv:?} is illegal"),
            None => *self = Self::new(self.position.after_move_or_pass(None)),
        }
    }

    /// How the game has ended, counting the draws that a player may claim.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        match (position.count_moves(), position.in_check()) {
            (0, true) => Some(Outcome::Checkmate { winner: !position.side_to_move() }),
            (0, false) => Some(Outcome::Stalemate),
            _ => position.draw_by_rule(&self.earlier_keys, 0),
        }
    }
}

impl Position {
    /// The plies until the fifty-move rule applies, unless a capture or a pawn move comes first.
    #[inline(always)]
    pub(crate) fn plies_to_spare(&self) -> u16 {
        FIFTY_MOVE_PLIES.saturating_sub(self.halfmove_clock())
    }

    /// The draw by repetition, fifty moves or material that holds here, given the keys of the earlier positions.
    ///
    /// The last `foreseen` of those are a search's own choices. One repetition of such a position counts as a draw,
    /// since it could be repeated again.
    #[inline(always)]
    pub(crate) fn draw_by_rule(&self, earlier_keys: &[Key], foreseen: usize) -> Option<Outcome> {
        if self.plies_to_spare() == 0 && !self.is_checkmate() {
            Some(Outcome::FiftyMoves)
        } else if self.is_repetition(earlier_keys, foreseen) {
            Some(Outcome::Repetition)
        } else if self.has_insufficient_material() {
            Some(Outcome::InsufficientMaterial)
        } else {
            None
        }
    }

    #[inline(never)]
    pub(crate) fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_moves() == 0
    }

    #[inline(always)]
    fn is_repetition(&self, earlier_keys: &[Key], foreseen: usize) -> bool {
        let reach = earlier_keys.len().min(usize::from(self.halfmove_clock()));
        let mut seen_before = false;
        let mut distance = 4;
        while distance <= reach {
            if earlier_keys[earlier_keys.len() - distance] == self.key() {
                if seen_before || distance <= foreseen {
                    return true;
                }
                seen_before = true;
            }
            distance += 2;
        }
        false
    }

    /// Whether a reversible move leads to the legal position with these squares occupied and this key.
    #[inline(always)]
    pub(crate) fn is_one_move_from(&self, occupied: Bitboard, key: Key) -> bool {
        let (left, reached) = (self.occupied() & !occupied, occupied & !self.occupied());
        if left.count() != 1 || reached.count() != 1 {
            return false;
        }
        let (from, to) = (left.lowest(), reached.lowest());
        let Some(piece) = self.piece_on(from) else { return false };
        self.key() ^ Key::BLACK_TO_MOVE ^ Key::piece(piece, from) ^ Key::piece(piece, to) == key
            && piece.color() == self.side_to_move()
            && attacks::piece(piece.kind(), from, self.occupied()).contains(to)
    }

    #[inline(always)]
    fn has_insufficient_material(&self) -> bool {
        if (self.all(PieceKind::Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let (knights, bishops) = (self.all(PieceKind::Knight), self.all(PieceKind::Bishop));
        let dark_bishops = bishops & Bitboard::DARK_SQUARES;
        let one_shade = dark_bishops.is_empty() || dark_bishops == bishops;
        !(knights | bishops).has_several() || knights.is_empty() && one_shade
    }
}
