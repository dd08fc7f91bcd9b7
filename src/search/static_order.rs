//! The order of moves without the policy, and before any search has taught the histories.

use super::{history::Histories, picker::Picker, ranking::QuietContext, statistic::PieceTo};
use crate::{
    chess::{Move, Position},
    sys::simd::dispatch,
};

pub struct StaticOrder(Box<Histories>);

impl StaticOrder {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    pub fn first_move(&self, position: &Position) -> Option<Move> {
        let context =
            QuietContext { killer: None, recent: [PieceTo::NONE; 3], threats: position.threats(), policy: None };
        dispatch!(|simd| Picker::all(None, context).next(simd, position, &self.0))
    }
}
