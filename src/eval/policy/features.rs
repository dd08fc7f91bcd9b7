//! The policy's inputs, and the rows that make up each move's output. The engine and the trainer share them.

use crate::{
    chess::{Bitboard, Move, PieceKind, Position, Square, Threats},
    eval::{
        Perspective, Prospects,
        architecture::{Head, PLACEMENTS},
        compact::Inputs,
    },
};

/// A piece on a square, by whether each side attacks that square.
const INPUTS: usize = 4 * PLACEMENTS;
const FIRST_ORIGIN: usize = INPUTS + 1;
const FIRST_TARGET: usize = FIRST_ORIGIN + PLACEMENTS / 2;
/// The mover, the peril of each square, and whether it checks and threatens.
const FIRST_QUIET: usize = FIRST_TARGET + PLACEMENTS / 2;
/// The victim, the mover, and whether it checks and holds its material.
const FIRST_CAPTURE: usize = FIRST_QUIET + 6 * 3 * 3 * 4;
/// The new piece, and whether it holds its material.
const FIRST_PROMOTION: usize = FIRST_CAPTURE + 5 * 6 * 4;
const ROWS: usize = FIRST_PROMOTION + 4 * 2;

const _: () = assert!(Head::Policy.shape().inputs as usize == INPUTS);
const _: () = assert!(Head::Policy.shape().outputs as usize == ROWS - FIRST_ORIGIN);

/// A position as the side to move sees it.
pub struct PolicyFeatures<'p> {
    position: &'p Position,
    perspective: Perspective,
    prospects: Prospects,
}

impl<'p> PolicyFeatures<'p> {
    #[inline(always)]
    pub fn new(position: &'p Position, threats: Threats) -> Self {
        let us = position.side_to_move();
        Self {
            position,
            perspective: Perspective::new(us, position.king(us)),
            prospects: Prospects::new(position, threats),
        }
    }

    #[inline(always)]
    pub fn inputs(&self) -> Inputs {
        let (Prospects { attacked, defended, .. }, mut inputs) = (&self.prospects, Inputs::new());
        inputs.push(INPUTS as u16);
        for (piece, square) in self.position.placements() {
            let control = 2 * usize::from(attacked.contains(square)) + usize::from(defended.contains(square));
            inputs.push((control * PLACEMENTS + self.perspective.feature(piece, square)) as u16);
        }
        inputs
    }

    /// The rows of a legal move: where it starts, where it ends, and what it does.
    #[inline(always)]
    pub fn outputs(&self, mv: Move) -> [u16; 3] {
        let (position, mover) = (self.position, self.position.mover(mv).kind());
        let holds = || usize::from(position.see_reaches(mv, 0));
        let nature = match (mv.promotion(), position.victim(mv)) {
            (Some(piece), _) => FIRST_PROMOTION + 2 * (piece as usize - PieceKind::Knight as usize) + holds(),
            (None, Some(victim)) => {
                let checks = usize::from(self.prospects.checks[mover].contains(mv.to()));
                FIRST_CAPTURE + 4 * (6 * victim as usize + mover as usize) + 2 * checks + holds()
            }
            (None, None) => return self.quiet_outputs(mv),
        };
        self.with_squares(mv, nature)
    }

    /// The same for a move that is known to be quiet.
    #[inline(always)]
    pub fn quiet_outputs(&self, mv: Move) -> [u16; 3] {
        let mover = self.position.mover(mv).kind();
        let Prospects { attacked, lost_standing, lost_arriving, checks, threatens, .. } = &self.prospects;
        let peril = |lost: Bitboard, square: Square| {
            usize::from(attacked.contains(square)) + usize::from(lost.contains(square))
        };
        let perils =
            9 * mover as usize + 3 * peril(lost_standing[mover], mv.from()) + peril(lost_arriving[mover], mv.to());
        let (checks, threatens) = (checks[mover].contains(mv.to()), threatens[mover].contains(mv.to()));
        self.with_squares(mv, FIRST_QUIET + 4 * perils + 2 * usize::from(checks) + usize::from(threatens))
    }

    #[inline(always)]
    fn with_squares(&self, mv: Move, nature: usize) -> [u16; 3] {
        let mover = self.position.mover(mv).kind();
        let place =
            |first: usize, square: Square| (first + 64 * mover as usize + self.perspective.square(square)) as u16;
        [place(FIRST_ORIGIN, mv.from()), place(FIRST_TARGET, mv.to()), nature as u16]
    }
}
