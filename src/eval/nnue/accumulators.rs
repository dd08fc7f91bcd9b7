//! Accumulators: the hidden layer along the line being searched.
//!
//! Updates are lazy: a move is only noted, and applied once an evaluation needs it.

use std::{io, sync::Arc};

use arrayvec::ArrayVec;

use super::{InputSet, Network, kernels};
use crate::{
    chess::{Bitboard, Color, Move, MoveKind, Piece, PieceKind, Position, Square},
    eval::{MAX_PLY, Score, architecture::KingBuckets, attack_net::Armies},
    sys::{
        memory::LargeSlice,
        simd::{Block, Simd},
    },
};

/// A row for each side at each ply.
const STACK_ROWS: usize = 2 * (MAX_PLY + 1);

type Placement = (Piece, Square);

/// What a move does besides taking one piece from a square and putting one on another.
#[derive(Clone, Copy)]
enum SideEffect {
    None,
    Capture(Placement),
    RookMove(Placement, Placement),
}

/// One ply: the move that led to it, and for each side whether its row has caught up.
#[derive(Clone, Copy)]
struct Step {
    lifted: Placement,
    dropped: Placement,
    side_effect: SideEffect,
    is_current: [bool; 2],
    /// The side whose king crossed the middle or changed its bucket, which changes all of its features.
    refreshed_side: Option<Color>,
}

pub struct Accumulators {
    network: Arc<Network>,
    /// The stack, then the rows of the refresh cache.
    rows: LargeSlice<Block>,
    /// The refresh (Finny) cache: the pieces that each input set last saw, so that a refresh applies only the difference.
    refresh_cache: Vec<[Bitboard; 12]>,
    steps: [Step; MAX_PLY + 1],
    ply: usize,
}

impl Step {
    const ROOT: Self = Self {
        lifted: (Piece::WhiteKing, Square::A1),
        dropped: (Piece::WhiteKing, Square::A1),
        side_effect: SideEffect::None,
        is_current: [true; 2],
        refreshed_side: None,
    };

    #[inline(always)]
    fn new(buckets: &KingBuckets, position: &Position, mv: Move) -> Self {
        let (us, mover) = (position.side_to_move(), position.mover(mv));
        let (mut landing, mut side_effect) = (mv.to(), SideEffect::None);
        if mv.kind() == MoveKind::Castling {
            let (king_target, rook_target) = mv.castling_targets();
            let rook = Piece::new(us, PieceKind::Rook);
            (landing, side_effect) = (king_target, SideEffect::RookMove((rook, mv.to()), (rook, rook_target)));
        } else {
            let square = position.capture_square(mv);
            if let Some(victim) = position.piece_on(square) {
                side_effect = SideEffect::Capture((victim, square));
            }
        }
        let needs_refresh = mover.kind() == PieceKind::King
            && InputSet::new(buckets, us, mv.from()) != InputSet::new(buckets, us, landing);
        Self {
            lifted: (mover, mv.from()),
            dropped: (mv.promotion().map_or(mover, |kind| Piece::new(us, kind)), landing),
            side_effect,
            is_current: [false; 2],
            refreshed_side: needs_refresh.then_some(us),
        }
    }
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> io::Result<Self> {
        let (blocks, input_sets) = (network.blocks_per_row(), 4 * network.king_buckets().count());
        let mut rows = LargeSlice::zeroed((STACK_ROWS + input_sets) * blocks)?;
        for row in rows.chunks_mut(blocks) {
            row.copy_from_slice(network.biases());
        }
        Ok(Self {
            network,
            rows,
            refresh_cache: vec![Default::default(); input_sets],
            steps: [Step::ROOT; MAX_PLY + 1],
            ply: 0,
        })
    }

    pub fn start_at(&mut self, simd: impl Simd, root: &Position) {
        self.ply = 0;
        for side in Color::BOTH {
            self.refresh(simd, root, side);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, position: &Position, mv: Move) {
        self.ply += 1;
        self.steps[self.ply] = Step::new(self.network.king_buckets(), position, mv);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.ply -= 1;
    }

    pub fn evaluate(&mut self, simd: impl Simd, position: &Position) -> Score {
        simd.enable(
            #[inline(always)]
            || {
                let us = position.side_to_move();
                self.catch_up(simd, position, Color::White);
                self.catch_up(simd, position, Color::Black);
                self.network.evaluate_hidden(simd, [self.hidden(us), self.hidden(!us)], &Armies::of(position))
            },
        )
    }

    #[inline(always)]
    fn row_start(&self, ply: usize, side: Color) -> usize {
        (2 * ply + side as usize) * self.network.blocks_per_row()
    }

    #[inline(always)]
    pub(super) fn hidden(&self, side: Color) -> &[Block] {
        &self.rows[self.row_start(self.ply, side)..][..self.network.blocks_per_row()]
    }

    #[inline(always)]
    fn catch_up(&mut self, simd: impl Simd, position: &Position, side: Color) {
        let mut ply = self.ply;
        while !self.steps[ply].is_current[side] {
            if self.steps[ply].refreshed_side == Some(side) {
                return self.refresh(simd, position, side);
            }
            ply -= 1;
        }
        let inputs = InputSet::new(self.network.king_buckets(), side, position.king(side));
        while ply < self.ply {
            ply += 1;
            self.apply_step(simd, ply, side, inputs);
        }
    }

    #[inline(always)]
    fn apply_step(&mut self, simd: impl Simd, ply: usize, side: Color, inputs: InputSet) {
        let blocks = self.network.blocks_per_row();
        let start = self.row_start(ply - 1, side);
        let (source, later) = self.rows[start..].split_at_mut(blocks);
        let target = &mut later[blocks..][..blocks];
        let step = &mut self.steps[ply];
        let row = |(piece, square): Placement| self.network.row(inputs.row(piece, square));
        let (dropped, lifted) = (row(step.dropped), row(step.lifted));
        match step.side_effect {
            SideEffect::None => kernels::update(simd, target, source, [dropped], [lifted]),
            SideEffect::Capture(victim) => kernels::update(simd, target, source, [dropped], [lifted, row(victim)]),
            SideEffect::RookMove(from, to) => {
                kernels::update(simd, target, source, [dropped, row(to)], [lifted, row(from)]);
            }
        }
        step.is_current[side] = true;
    }

    fn refresh(&mut self, simd: impl Simd, position: &Position, side: Color) {
        simd.enable(
            #[inline(always)]
            || {
                let inputs = InputSet::new(self.network.king_buckets(), side, position.king(side));
                let slot = 2 * inputs.number() + side as usize;
                let (mut added, mut removed) = (ArrayVec::<_, 32>::new(), ArrayVec::<_, 32>::new());
                for color in Color::BOTH {
                    for kind in PieceKind::ALL {
                        let (piece, now) = (Piece::new(color, kind), position.pieces(color, kind));
                        let before = std::mem::replace(&mut self.refresh_cache[slot][piece], now);
                        for square in now & !before {
                            added.push(self.network.row(inputs.row(piece, square)));
                        }
                        for square in before & !now {
                            removed.push(self.network.row(inputs.row(piece, square)));
                        }
                    }
                }
                let (blocks, start) = (self.network.blocks_per_row(), self.row_start(self.ply, side));
                let (stack, cache) = self.rows.split_at_mut(STACK_ROWS * blocks);
                let cached_row = &mut cache[slot * blocks..][..blocks];
                kernels::update_in_place(simd, cached_row, &added, &removed);
                stack[start..][..blocks].copy_from_slice(cached_row);
                self.steps[self.ply].is_current[side] = true;
            },
        );
    }
}
