//! Move pruning: leaving out single moves that are unlikely to change the result.

use super::{
    Depth,
    candidate::Candidate,
    node::Node,
    picker::Picker,
    reductions::{self, PLY, logarithm},
    tunables::*,
};

const MAX_CAPTURE_FUTILITY_DEPTH: Depth = 8;

/// Whether to leave a move out, once another has avoided mate. It may also end the picker's quiet moves.
#[inline(always)]
pub fn prunes_move(node: &Node<'_>, candidate: &Candidate, picker: &mut Picker<'_>) -> bool {
    if !candidate.is_quiet() {
        let threshold = -noisy_exchange_per_depth() * node.depth - candidate.merit / 64;
        return !picker.is_in_good_noisy()
            && (is_futile_capture(node, candidate) || fails_see(node, candidate, threshold));
    }
    // Neither the evaluation nor the history can tell that a check mates.
    if is_futile_quiet(node, candidate.number, candidate.merit) && !node.position.checks_directly(candidate.mv) {
        picker.skip_quiets_but_checks();
        return true;
    }
    let depth = lmr_depth(node, candidate);
    fails_see(node, candidate, -quiet_exchange_quadratic() * depth * depth)
}

/// Spares the picker from ranking the quiet moves, if even a fine one would be pruned as move `number`.
#[inline(always)]
pub fn prune_hopeless_quiets(node: &Node<'_>, number: i32, picker: &mut Picker<'_>) {
    if picker.has_quiets_to_rank() && is_futile_quiet(node, number, futility_best_merit()) {
        picker.skip_quiets_but_checks();
    }
}

/// About the depth at which a quiet move would be searched.
#[inline(always)]
fn lmr_depth(node: &Node<'_>, candidate: &Candidate) -> Depth {
    let reduction = reductions::base(node.depth, candidate) - pruning_depth_history() * candidate.merit / PLY;
    (node.depth - reduction / PLY).max(0)
}

/// Futility pruning, late move pruning (LMP) and history pruning as one sum, so that a move which is a little poor by
/// all three goes too. Its terms come from a logistic regression of which moves beat alpha when none are pruned.
#[inline(always)]
fn is_futile_quiet(node: &Node<'_>, number: i32, merit: i32) -> bool {
    let promise = futility_lead() * node.lead() / 256 + merit / futility_history_divisor()
        - late_move_weight() * logarithm(number) / 32
        + late_move_of_opponent() * logarithm(node.opponents_move_number) / 32;
    promise + futility_base() + futility_per_depth() * node.depth < 0
}

/// Capture futility pruning: a losing capture would leave the node short of alpha even if it kept what it takes.
#[inline(always)]
fn is_futile_capture(node: &Node<'_>, &Candidate { mv, .. }: &Candidate) -> bool {
    let hope = node.eval + node.position.material_gain(mv) + noisy_futility_per_depth() * node.depth;
    node.depth <= MAX_CAPTURE_FUTILITY_DEPTH
        && hope <= node.alpha
        && !node.position.in_check()
        && !node.position.checks_directly(mv)
}

/// SEE pruning: the move loses more material than this depth could win back.
#[inline(always)]
fn fails_see(node: &Node<'_>, candidate: &Candidate, threshold: i32) -> bool {
    candidate.may_lose_material() && !node.position.see_reaches(candidate.mv, threshold)
}
