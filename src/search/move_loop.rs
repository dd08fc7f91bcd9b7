//! Searching the moves of a node, one after another.

use std::ops::ControlFlow::{Break, Continue};

use super::{
    Depth, Purpose,
    candidate::Candidate,
    history_updates::Tried,
    move_pruning::{prune_hopeless_quiets, prunes_move},
    node::{Node, NodeKind, Phase, PvNode, Window, ZeroWindowNode},
    picker::Picker,
    ranking::QuietContext,
    searcher::Searcher,
    tunables::*,
};
use crate::{
    chess::{Move, Position},
    eval::Score,
    sys::simd::Simd,
};

/// Nearer the horizon, ordering by the policy takes more time than it saves.
const MIN_POLICY_DEPTH: Depth = 4;

impl<'a, S: Simd> Searcher<'a, S> {
    /// Leaves the best score and move in the node.
    #[inline(always)]
    pub fn search_moves<K: NodeKind>(&mut self, node: &mut Node<'_>) -> Phase {
        let position = node.position;
        let asks_policy = node.depth >= MIN_POLICY_DEPTH || self.job.purpose == Purpose::QuickLabels;
        let context = QuietContext {
            policy: asks_policy.then_some(&*self.job.auxiliary_nets.policy),
            ..self.quiet_context(node)
        };
        let mut picker = Picker::all(node.tt_entry.best_move, context);
        let mut tried = Tried::default();
        let mut number = 0;

        while let Some(mv) = self.next_move(&mut picker, position) {
            if Some(mv) == node.excluded || K::ROOT && !self.root.allows(mv) {
                continue;
            }
            number += 1;
            let candidate = Candidate::new(position, self.histories, &context, mv, number, picker.merit);
            if !K::ROOT && !node.best_score.is_loss() && prunes_move(node, &candidate, &mut picker) {
                continue;
            }
            if K::ROOT {
                self.announce_root_move(mv, number);
            }
            let extension = self.extension::<K>(node, &candidate)?;
            let nodes_before = self.nodes;
            let score = self.search_move::<K>(node, &candidate, node.depth - 1 + extension);
            if self.aborted {
                return Break(Score::DRAW);
            }
            if K::ROOT {
                self.record_root_move(node, mv, score, self.nodes - nodes_before);
            }
            if self.accept_score::<K>(node, mv, score) {
                self.frame(node).cutoffs = self.frame(node).cutoffs.saturating_add(1);
                break;
            }
            tried.add(mv, candidate.is_quiet());
            if !K::ROOT && !node.best_score.is_loss() {
                prune_hopeless_quiets(node, number + 1, &mut picker);
            }
        }

        if number == 0 {
            return Break(match (node.excluded, position.in_check()) {
                (Some(_), _) => node.alpha,
                (None, true) => Score::mated_at(self.ply),
                (None, false) => Score::DRAW,
            });
        }
        self.update_histories(node, &context, &tried);
        Continue(())
    }

    #[inline(always)]
    pub fn quiet_context(&mut self, node: &Node<'_>) -> QuietContext<'a> {
        let (killer, recent) = (self.frame(node).killer, self.recent_moves(node.ply));
        QuietContext { killer, recent, threats: node.position.threats(), policy: None }
    }

    /// Keeps the score if it is the best so far, and returns whether it cuts the node off.
    #[inline(always)]
    pub fn accept_score<K: NodeKind>(&mut self, node: &mut Node<'_>, mv: Move, score: Score) -> bool {
        node.best_score = node.best_score.max(score);
        if score <= node.alpha {
            return false;
        }
        node.best_move = Some(mv);
        if K::PV {
            self.variations.extend(self.ply, mv);
        }
        if score < node.beta {
            node.alpha = score;
            node.alpha_raises += 1;
        }
        score >= node.beta
    }

    /// PVS: only the first move gets the full window at once. The others must first beat alpha in a cheaper search.
    #[inline(always)]
    fn search_move<K: NodeKind>(&mut self, node: &Node<'_>, candidate: &Candidate, mut depth: Depth) -> Score {
        self.frame(node).move_number = candidate.number;
        let mut child = node.position.clone();
        self.enter(&mut child, candidate.mv, candidate.butterfly);
        let is_first = candidate.number == 1;
        let mut score = Score::INFINITE;
        if K::PV {
            self.variations.clear(self.ply);
        }
        if !is_first && node.depth >= 2 {
            score = self.search_reduced::<K>(node, candidate, &child, &mut depth);
        } else if !is_first || !K::PV {
            score = -self.search::<ZeroWindowNode>(&child, depth, Window::below(-node.alpha), !node.cut_node);
        }
        if K::PV && score > node.alpha {
            score = -self.search::<PvNode>(&child, depth, node.window().flipped(), false);
        }
        self.leave();
        score
    }

    /// LMR: a move that beats alpha although reduced is searched again, at a depth that depends on by how much.
    #[inline(always)]
    fn search_reduced<K: NodeKind>(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Position,
        depth: &mut Depth,
    ) -> Score {
        let window = Window::below(-node.alpha);
        let reduced = (*depth - self.late_move_reduction::<K>(node, candidate, child)).clamp(1, *depth + 1);
        self.frame(node).reduction = *depth - reduced;
        let score = -self.search::<ZeroWindowNode>(child, reduced, window, true);
        self.frame(node).reduction = 0;
        if score <= node.alpha || reduced >= *depth {
            return score;
        }
        let lead = score - node.best_score;
        *depth += Depth::from(!K::ROOT && lead > deeper_margin() + 2 * *depth)
            - Depth::from(!K::ROOT && lead < shallower_margin());
        if reduced >= *depth {
            return score;
        }
        let score = -self.search::<ZeroWindowNode>(child, *depth, window, !node.cut_node);
        if score > node.alpha && candidate.is_quiet() {
            self.give_post_lmr_bonus(node, *depth);
        }
        score
    }
}
