//! What the attack net is told about a position. The engine and the trainer share it.

use super::{Armies, attacker::Attacker, cover::Cover, inputs::of_nnue_score};
use crate::chess::Color;

/// Visits each active input, given what the NNUE alone makes of the position.
#[inline(always)]
pub fn for_each_input(armies: &Armies, nnue_centipawns: i32, mut visit: impl FnMut(usize)) {
    let (white, black) = (Cover::new(armies, Color::White), Cover::new(armies, Color::Black));
    Attacker { armies, us: Color::White, ours: &white, theirs: &black, visit: &mut visit }.visit_all();
    Attacker { armies, us: Color::Black, ours: &black, theirs: &white, visit: &mut visit }.visit_all();
    visit(of_nnue_score(nnue_centipawns));
}

impl<V: FnMut(usize)> Attacker<'_, V> {
    #[inline(always)]
    fn visit_all(mut self) {
        self.visit_tactics();
        self.visit_freedom();
    }
}
