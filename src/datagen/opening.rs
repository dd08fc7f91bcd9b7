//! Where self-play games start.

use std::sync::Arc;

use fastrand::Rng;

use super::DatagenError;
use crate::{
    chess::{Bitboard, Color, Game, Move, PieceKind, Position},
    engine::{Engine, Limits},
    eval::policy::Policy,
    notation::book::Book,
    sys::files::FileError,
};

/// How often each kind of piece is asked to move in a weighted opening.
const PIECE_WEIGHTS: [u32; 6] = [8, 4, 3, 1, 1, 1];
const MAX_DRAWS: u32 = 1000;

pub struct Openings {
    /// The starts to choose from. With none, games begin at the ordinary or a double Chess960 start.
    pub book: Book,
    /// Supplies a third of the starts.
    pub second_book: Book,
    /// After the start. `None` chooses by the start, and lets either side be to move.
    pub random_plies: Option<u32>,
    pub weighted: bool,
    /// The policy that draws the moves, and a temperature. Above 1, its chances are evened out.
    pub by_policy: Option<(Arc<Policy>, f64)>,
    pub chess960_share: f64,
    pub lopsided_share: f64,
    /// For the check that an opening is balanced. Zero accepts all.
    pub verify_nodes: u64,
    /// An opening further from level is drawn again.
    pub max_score: u16,
}

struct Opening {
    position: Position,
    /// One side has lost material on purpose, so balance is not expected.
    is_lopsided: bool,
}

impl Openings {
    pub const USUAL: Self = Self {
        book: Book::EMPTY,
        second_book: Book::EMPTY,
        random_plies: None,
        weighted: false,
        by_policy: None,
        chess960_share: 0.04,
        lopsided_share: 0.04,
        verify_nodes: 0,
        max_score: 500,
    };

    /// An opening, and the nodes spent on finding it.
    pub fn draw_balanced(&self, engine: &mut Engine, random: &mut Rng) -> Result<(Position, u64), DatagenError> {
        let limits = Limits { nodes: Some(self.verify_nodes), ..Limits::default() };
        let mut nodes = 0;
        for _ in 0..MAX_DRAWS {
            let Some(opening) = self.vary(self.draw_start(random)?, random) else { continue };
            if self.verify_nodes == 0 || opening.is_lopsided {
                return Ok((opening.position, nodes));
            }
            let (line, spent) = engine.search_quietly(&Game::new(opening.position.clone()), &limits);
            nodes += spent;
            if line.score.centipawns().abs() <= i32::from(self.max_score) {
                return Ok((opening.position, nodes));
            }
        }
        Err(DatagenError::NoOpening(MAX_DRAWS))
    }

    /// A start, and the random plies that usually follow it.
    fn draw_start(&self, random: &mut Rng) -> Result<(Position, u32), FileError> {
        let book = if !self.second_book.is_empty() && random.u8(..3) == 0 { &self.second_book } else { &self.book };
        Ok(if random.f64() < self.chess960_share {
            (Position::chess960([random.u16(..960), random.u16(..960)]), 6)
        } else if book.is_empty() {
            (Position::default(), 8)
        } else {
            // A book line needs random moves too: the search is deterministic, so its game would repeat.
            (book.get(random.usize(..book.len()))?.end(), 3)
        })
    }

    /// `None` when the dice gave a position that cannot be played.
    fn vary(&self, (mut position, usual_plies): (Position, u32), random: &mut Rng) -> Option<Opening> {
        let is_lopsided = random.f64() < self.lopsided_share;
        if is_lopsided {
            position = with_odds(&position, random)?;
        }
        for _ in 0..self.random_plies.unwrap_or(usual_plies + random.u32(..2)) {
            let mv = match &self.by_policy {
                Some((policy, temperature)) => likely_move(&policy.chances(&position), *temperature, random),
                None => self.random_move(&position, random),
            };
            position.play_unchecked(mv?);
        }
        Game::new(position.clone()).outcome().is_none().then_some(Opening { position, is_lopsided })
    }

    fn random_move(&self, position: &Position, random: &mut Rng) -> Option<Move> {
        let mut moves = position.move_list();
        if self.weighted {
            let can_move = |kind: &PieceKind| moves.iter().any(|&mv| position.mover(mv).kind() == *kind);
            let lots = |kind: PieceKind| std::iter::repeat_n(kind, PIECE_WEIGHTS[kind] as usize);
            let kind = random.choice(PieceKind::ALL.into_iter().filter(can_move).flat_map(lots).collect::<Vec<_>>())?;
            moves.retain(|&mut mv| position.mover(mv).kind() == kind);
        }
        random.choice(moves)
    }
}

/// The Gumbel trick: the highest noisy logarithm is a draw by weight.
fn likely_move(chances: &[(Move, f64)], temperature: f64, random: &mut Rng) -> Option<Move> {
    let noisy =
        |&(mv, chance): &(Move, f64)| (mv, libm::log(chance) / temperature - libm::log(-libm::log(random.f64())));
    chances.iter().map(noisy).max_by(|left, right| left.1.total_cmp(&right.1)).map(|(mv, _)| mv)
}

/// Takes one to three random men from one side, and sometimes one from the other.
fn with_odds(position: &Position, random: &mut Rng) -> Option<Position> {
    let giver = Color::BOTH[random.usize(..2)];
    let mut setup = position.to_setup();
    for (side, count) in [(giver, random.usize(1..=3)), (!giver, random.usize(..2))] {
        let men: Bitboard = position.side(side) & !position.all(PieceKind::King);
        for square in random.choose_multiple(men, count) {
            setup.board[square] = None;
        }
    }
    Position::from_setup(&setup).ok()
}
