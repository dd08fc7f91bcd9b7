//! Moving a piece by pointing at squares.

use super::{App, Tone, refusal};
use crate::chess::{Bitboard, Move, MoveKind, PieceKind, Position, Square};

#[derive(Clone, Copy, Default)]
pub struct Hand {
    /// Shown from the first arrow key to the next click.
    pub cursor: Option<Square>,
    pub held: Option<Square>,
    /// Where a mouse button went down, and where it is now.
    pub pressed: Option<Square>,
    pub dragged_to: Option<Square>,
    /// The same with the right button.
    pub sketched_to: Option<Square>,
    pub promotion: Option<Promotion>,
}

/// A pawn's move that waits for the choice of a piece.
#[derive(Clone, Copy)]
pub struct Promotion {
    pub from: Square,
    to: Square,
}

impl Promotion {
    /// Laid out along the pawn's file, from the edge.
    pub fn choices(self) -> [(Square, PieceKind); 4] {
        let inward = if self.to.rank() == 0 { 8 } else { -8 };
        let kinds = [PieceKind::Queen, PieceKind::Knight, PieceKind::Rook, PieceKind::Bishop];
        std::array::from_fn(|place| (self.to.offset(inward * place as i8), kinds[place]))
    }
}

/// Castling is the king onto its rook, or onto its own target where no plain move could be meant.
fn leads_to(mv: Move, to: Square) -> bool {
    mv.to() == to || mv.kind() == MoveKind::Castling && mv.castling_targets().0 == to && mv.from().distance(to) > 1
}

/// Where the piece on `from` can be put down.
pub fn targets(position: &Position, from: Square) -> Bitboard {
    let moves = position.move_list();
    let is_target = |&to: &Square| moves.iter().any(|&mv| mv.from() == from && leads_to(mv, to));
    Bitboard::FULL.into_iter().filter(is_target).collect()
}

impl App {
    /// A click, or Enter on the cursor.
    pub(super) fn touch(&mut self, square: Square) -> Result<(), String> {
        if let Some(promotion) = self.hand.promotion {
            let choice = promotion.choices().into_iter().find(|&(place, _)| place == square);
            return self.promote(choice.map(|(_, kind)| kind));
        }
        let position = self.play.position();
        let is_own = position.side(position.side_to_move()).contains(square);
        match self.hand.held.take() {
            Some(from) if from == square => Ok(()),
            Some(from) if !is_own || targets(position, from).contains(square) => self.move_between(from, square),
            _ if position.piece_on(square).is_none() => Ok(()),
            _ => self.pick_up(square),
        }
    }

    pub(super) fn pick_up(&mut self, square: Square) -> Result<(), String> {
        self.play.check_turn()?;
        let us = self.play.position().side_to_move();
        self.hand.held = Some(square).filter(|&square| self.play.position().side(us).contains(square));
        self.hand.held.map(drop).ok_or_else(|| format!("It is {us}'s turn."))
    }

    pub(super) fn move_between(&mut self, from: Square, to: Square) -> Result<(), String> {
        self.play.check_turn()?;
        let position = self.play.position();
        let found = position.move_list().into_iter().find(|&mv| mv.from() == from && leads_to(mv, to));
        let mv = found.ok_or_else(|| refusal::of_route(position, from, to))?;
        if mv.promotion().is_none() {
            return self.make_move(mv);
        }
        self.hand = Hand { cursor: Some(to), promotion: Some(Promotion { from, to }), ..Hand::default() };
        self.tell(Tone::Plain, "Choose a piece: click it, or press Q, N, R or B. Esc puts the pawn back.");
        Ok(())
    }

    /// `None` puts the pawn back.
    pub(super) fn promote(&mut self, kind: Option<PieceKind>) -> Result<(), String> {
        let (Some(Promotion { from, to }), Some(kind)) = (self.hand.promotion.take(), kind) else { return Ok(()) };
        self.play.check_turn()?;
        self.make_move(Move::promoting(from, to, kind))
    }
}
