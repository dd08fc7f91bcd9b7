//! Move pruning: leaving out single moves that are unlikely to change the result.

use super::{
    Depth,
    candidate::Candidate,
    node::Node,
    picker::Picker,
    reductions::{self, PLY},
    tunables::*,
};

const MAX_FUTILITY_DEPTH: Depth = 8;
const MAX_HISTORY_PRUNING_DEPTH: Depth = 5;

/// Whether to leave a move out, once another has avoided mate. It may also end the picker's quiet moves.
#[inline(always)]
pub fn prunes_move(node: &Node<'_>, candidate: &Candidate, picker: &mut Picker<'_>) -> bool {
    if is_late(node, candidate) {
        picker.skip_quiets_but_checks();
    }
    if !candidate.is_quiet() {
        let threshold = -noisy_exchange_per_depth() * node.depth - candidate.history / 64;
        return !picker.is_in_good_noisy()
            && (is_futile_capture(node, candidate) || fails_see(node, candidate, threshold));
    }
    let depth = lmr_depth(node, candidate);
    // Neither the evaluation nor the history can tell that a check mates.
    let is_check = node.position.checks_directly(candidate.mv);
    if !is_check && is_futile_quiet(node, candidate, depth) {
        picker.skip_quiets_but_checks();
        return true;
    }
    !is_check && has_bad_history(node, candidate, depth)
        || fails_see(node, candidate, -quiet_exchange_quadratic() * depth * depth)
}

/// About the depth at which a quiet move would be searched.
#[inline(always)]
fn lmr_depth(node: &Node<'_>, candidate: &Candidate) -> Depth {
    let reduction = reductions::base(node.depth, candidate) - pruning_depth_history() * candidate.history / PLY;
    (node.depth - reduction / PLY).max(0)
}

/// Late move pruning (LMP): so many moves have failed that the remaining quiet ones will too.
#[inline(always)]
fn is_late(node: &Node<'_>, candidate: &Candidate) -> bool {
    let hundredths = late_move_base() + late_move_quadratic() * node.depth * node.depth;
    candidate.number >= hundredths / if node.improving { 100 } else { 200 }
}

/// Futility pruning: a quiet move cannot be expected to lift the evaluation above alpha.
#[inline(always)]
fn is_futile_quiet(node: &Node<'_>, candidate: &Candidate, depth: Depth) -> bool {
    let margin = futility_base() + futility_per_depth() * depth + candidate.history / futility_history_divisor();
    depth <= MAX_FUTILITY_DEPTH && node.eval + margin <= node.alpha && !node.position.in_check()
}

/// Capture futility pruning: a losing capture would leave the node short of alpha even if it kept what it takes.
#[inline(always)]
fn is_futile_capture(node: &Node<'_>, &Candidate { mv, .. }: &Candidate) -> bool {
    let hope = node.eval + node.position.material_gain(mv) + noisy_futility_per_depth() * node.depth;
    node.depth <= MAX_FUTILITY_DEPTH
        && hope <= node.alpha
        && !node.position.in_check()
        && !node.position.checks_directly(mv)
}

/// History pruning: the move has kept failing elsewhere.
#[inline(always)]
fn has_bad_history(node: &Node<'_>, candidate: &Candidate, depth: Depth) -> bool {
    depth <= MAX_HISTORY_PRUNING_DEPTH && candidate.history < -history_pruning_per_depth() * node.depth
}

/// SEE pruning: the move loses more material than this depth could win back.
#[inline(always)]
fn fails_see(node: &Node<'_>, candidate: &Candidate, threshold: i32) -> bool {
    candidate.may_lose_material() && !node.position.see_reaches(candidate.mv, threshold)
}
