//! The policy's inputs, and the rows that make up each move's output. The engine and the trainer share them.

use crate::{
    chess::{Bitboard, Move, PieceKind, Position, Square, Threats, attacks},
    eval::{
        Perspective,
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

/// A position as the side to move sees it. The arrays have a set of squares for each kind of its pieces.
pub struct PolicyFeatures<'p> {
    position: &'p Position,
    perspective: Perspective,
    attacked: Bitboard,
    defended: Bitboard,
    /// Where it would be lost to something cheaper or for nothing: standing there, and after moving there.
    lost_on: [[Bitboard; 6]; 2],
    checks: [Bitboard; 6],
    /// Where it would attack something dearer or undefended.
    threatens: [Bitboard; 6],
}

/// The squares that the side to move attacks at least once, and at least twice.
#[inline(always)]
fn cover(position: &Position) -> (Bitboard, Bitboard) {
    let (us, occupied) = (position.side_to_move(), position.occupied());
    let (pawns, king) = (attacks::pawns(us, position.pieces(us, PieceKind::Pawn)), attacks::king(position.king(us)));
    let (mut once, mut twice) = (pawns | king, pawns & king);
    let mut add = |squares: Bitboard| (once, twice) = (once | squares, twice | once & squares);
    for knight in position.pieces(us, PieceKind::Knight) {
        add(attacks::knight(knight));
    }
    for slider in position.diagonal_sliders() & position.side(us) {
        add(attacks::bishop(slider, occupied));
    }
    for slider in position.straight_sliders() & position.side(us) {
        add(attacks::rook(slider, occupied));
    }
    (once, twice)
}

#[inline(always)]
fn threatening_squares(position: &Position, protected: Bitboard) -> [Bitboard; 6] {
    let (them, occupied) = (!position.side_to_move(), position.occupied());
    let loose = position.side(them) & !protected & !position.all(PieceKind::King);
    let [mut knight, mut bishop, mut rook, mut queen] = [Bitboard::EMPTY; 4];
    for prey in loose | position.straight_sliders() & position.side(them) {
        let (diagonal, straight) = (attacks::bishop(prey, occupied), attacks::rook(prey, occupied));
        knight |= attacks::knight(prey);
        bishop |= diagonal;
        rook |= straight.only_if((loose | position.all(PieceKind::Queen)).contains(prey));
        queen |= (diagonal | straight).only_if(loose.contains(prey));
    }
    let beside = loose | loose.east() | loose.west();
    let king = beside | beside.forward(them) | beside.forward(!them);
    [attacks::pawns(them, loose | position.non_pawn_material(them)), knight, bishop, rook, queen, king]
}

impl<'p> PolicyFeatures<'p> {
    #[inline(always)]
    pub fn new(position: &'p Position, threats: Threats) -> Self {
        let (us, (once, twice)) = (position.side_to_move(), cover(position));
        let mut lost_on = [threats.by_cheaper(); 2];
        for kind in PieceKind::ALL {
            lost_on[0][kind] |= threats.all & !once;
            // Only a pawn does not itself attack the square that it steps to.
            lost_on[1][kind] |= threats.all & !if kind == PieceKind::Pawn { once } else { twice };
        }
        Self {
            position,
            perspective: Perspective::new(us, position.king(us)),
            attacked: threats.all,
            defended: once,
            lost_on,
            checks: position.checking_squares(),
            threatens: threatening_squares(position, threats.all),
        }
    }

    #[inline(always)]
    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::new();
        inputs.push(INPUTS as u16);
        for (piece, square) in self.position.placements() {
            let control = 2 * usize::from(self.attacked.contains(square)) + usize::from(self.defended.contains(square));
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
                let checks = usize::from(self.checks[mover].contains(mv.to()));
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
        let peril = |end: usize, square: Square| {
            usize::from(self.attacked.contains(square)) + usize::from(self.lost_on[end][mover].contains(square))
        };
        let perils = 9 * mover as usize + 3 * peril(0, mv.from()) + peril(1, mv.to());
        let (checks, threatens) = (self.checks[mover].contains(mv.to()), self.threatens[mover].contains(mv.to()));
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
