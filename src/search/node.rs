//! The outline of the principal variation search (PVS, a form of alpha-beta).
//!
//! Each phase may settle the node's score and so end it.

use std::{
    ops::ControlFlow::{self, Break, Continue},
    sync::atomic::Ordering::Relaxed,
};

use super::{
    Bound, Depth,
    searcher::{Frame, Searcher},
    tt::{Entry, Slot},
    tunables::*,
};
use crate::{
    chess::{Move, Position},
    eval::{MAX_PLY, Score},
    sys::simd::Simd,
};

/// A result from the endgame tables is worth keeping, since a probe may have to wait for the disk.
const TABLEBASE_DEPTH_BONUS: Depth = 6;

/// `Break` carries the node's score.
pub type Phase<T = ()> = ControlFlow<Score, T>;

pub trait NodeKind {
    /// On the principal variation, where the window is open and the line is collected.
    const PV: bool;
    const ROOT: bool;
}

pub struct RootNode;
pub struct PvNode;
pub struct ZeroWindowNode;

impl NodeKind for RootNode {
    const PV: bool = true;
    const ROOT: bool = true;
}

impl NodeKind for PvNode {
    const PV: bool = true;
    const ROOT: bool = false;
}

impl NodeKind for ZeroWindowNode {
    const PV: bool = false;
    const ROOT: bool = false;
}

#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// Asks only whether the score reaches `beta`.
    #[inline(always)]
    pub fn below(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The same window as the opponent sees it.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    pub fn clamped(self) -> Self {
        Self { alpha: self.alpha.max(Self::FULL.alpha), beta: self.beta.min(Self::FULL.beta) }
    }
}

/// What the phases of one node share.
pub struct Node<'n> {
    pub position: &'n Position,
    /// The distance from the root.
    pub ply: usize,
    pub depth: Depth,
    pub alpha: Score,
    pub beta: Score,
    /// Whether the node is expected to fail high.
    pub cut_node: bool,
    /// The move that a singular search leaves out.
    pub excluded: Option<Move>,
    /// The TT's entry, or an empty one. Its move is legal.
    pub tt_entry: Entry,
    pub slot: Slot<'n>,
    /// On the principal variation, now or in an earlier search.
    pub tt_pv: bool,
    /// The evaluator's own score, for the TT; `None` in check.
    pub raw_eval: Option<Score>,
    /// The corrected static evaluation. In check it is below every real score.
    pub eval: Score,
    /// The better guess of `eval` and the TT's score.
    pub estimate: Score,
    pub correction: i32,
    /// Whether the evaluation has risen since our last move.
    pub improving: bool,
    /// Whether the opponent's last move made their evaluation worse.
    pub opponent_worsening: bool,
    /// The place of that move in their order, from 1. A late one is more often refuted.
    pub opponents_move_number: i32,
    pub best_score: Score,
    pub best_move: Option<Move>,
    pub alpha_raises: i32,
}

impl Node<'_> {
    #[inline(always)]
    pub fn window(&self) -> Window {
        Window { alpha: self.alpha, beta: self.beta }
    }

    /// How surely the node stands above alpha, from -256 to 256. The first centipawns say the most.
    #[inline(always)]
    pub fn lead(&self) -> i32 {
        let squashed = |lead: i32| 128 * lead / (lead.abs() + lead_half_way());
        if self.position.in_check() {
            0
        } else {
            squashed(self.eval - self.alpha) + squashed(self.estimate - self.alpha)
        }
    }

    #[inline(always)]
    pub fn store(&self, depth: Depth, score: Score, bound: Bound, best_move: Option<Move>) {
        let entry = Entry { best_move, score, bound: Some(bound), depth, raw_eval: self.raw_eval, tt_pv: self.tt_pv };
        self.slot.store(entry, self.ply);
    }
}

impl<'a, S: Simd> Searcher<'a, S> {
    #[inline(always)]
    pub fn search<K: NodeKind>(&mut self, position: &Position, depth: Depth, window: Window, cut: bool) -> Score {
        if depth <= 0 {
            self.quiesce::<K>(position, window)
        } else {
            self.search_without::<K>(position, depth, window, cut, None)
        }
    }

    pub fn search_without<K: NodeKind>(
        &mut self,
        position: &Position,
        depth: Depth,
        window: Window,
        cut_node: bool,
        excluded: Option<Move>,
    ) -> Score {
        self.simd.enable(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) = self.node::<K>(position, depth, window, cut_node, excluded);
                score
            },
        )
    }

    #[inline(always)]
    fn node<K: NodeKind>(
        &mut self,
        position: &Position,
        depth: Depth,
        window: Window,
        cut_node: bool,
        excluded: Option<Move>,
    ) -> Phase<Score> {
        debug_assert!(depth > 0 && !(K::PV && cut_node));
        let window = self.exit_early::<K>(position, window)?;
        let depth = depth.min(MAX_PLY as Depth - 1);
        let mut node = Node { depth, cut_node, excluded, ..self.probe::<K>(position, window) };
        self.tt_cutoff::<K>(&mut node)?;
        if !K::ROOT && excluded.is_none() {
            self.tablebase_cutoff(&node)?;
        }
        self.evaluate(&mut node);
        self.open_frame(&node);
        node.opponents_move_number = self.parent(&node).move_number;
        node.improving = self.is_improving(&node);
        if let Some(gain) = self.opponent_gain(&node) {
            node.opponent_worsening = gain < 0;
            self.update_by_eval_swing(&node, gain);
            node.depth += self.hindsight::<K>(&node, gain);
        }
        if !K::PV && excluded.is_none() {
            self.prune_node(&mut node)?;
        }
        node.depth -= node.internal_iterative_reduction::<K>();
        self.search_moves::<K>(&mut node)?;
        Continue(self.conclude::<K>(&mut node))
    }

    /// Ends the node if the search or the game is over. Mates that are too far, and a draw in hand, narrow the window.
    #[inline(always)]
    pub fn exit_early<K: NodeKind>(&mut self, position: &Position, mut window: Window) -> Phase<Window> {
        debug_assert!(-Score::INFINITE <= window.alpha && window.alpha < window.beta && window.beta <= Score::INFINITE);
        debug_assert!(K::PV || window.beta - window.alpha == 1);
        debug_assert_eq!(K::ROOT, self.ply == 0);
        if K::PV {
            self.variations.clear(self.ply);
            self.selective_depth = self.selective_depth.max(self.ply);
        }
        if K::ROOT {
            return Continue(window);
        }
        if self.must_abort() || self.is_draw(position) {
            return Break(Score::DRAW);
        }
        if self.ply >= MAX_PLY - 1 {
            return Break(self.evaluator.evaluate(self.simd, position));
        }
        if window.alpha < Score::DRAW && self.has_upcoming_repetition(position) {
            window.alpha = Score::DRAW;
            if window.alpha >= window.beta {
                return Break(Score::DRAW);
            }
        }
        // Mate distance pruning.
        let (worst, best) = (Score::mated_at(self.ply), Score::mate_at(self.ply + 1));
        if worst >= window.beta || best <= window.alpha {
            return Break(worst.max(window.alpha));
        }
        Continue(window)
    }

    /// Records the evaluation for later plies, and clears what the node's children and grandchildren share.
    #[inline(always)]
    fn open_frame(&mut self, node: &Node<'_>) {
        self.frame(node).eval = node.raw_eval.map(|_| node.eval);
        // A null move and ProbCut's captures count as first moves.
        self.frame(node).move_number = 1;
        self.child(node).killer = None;
        self.grandchild(node).cutoffs = 0;
    }

    #[inline(always)]
    pub fn frame(&mut self, node: &Node<'_>) -> &mut Frame {
        self.frame_near(node.ply, 0)
    }

    #[inline(always)]
    pub fn parent(&mut self, node: &Node<'_>) -> &mut Frame {
        self.ancestor(node, 1)
    }

    #[inline(always)]
    pub fn ancestor(&mut self, node: &Node<'_>, plies_ago: isize) -> &mut Frame {
        self.frame_near(node.ply, -plies_ago)
    }

    #[inline(always)]
    pub fn child(&mut self, node: &Node<'_>) -> &mut Frame {
        self.frame_near(node.ply, 1)
    }

    #[inline(always)]
    fn grandchild(&mut self, node: &Node<'_>) -> &mut Frame {
        self.frame_near(node.ply, 2)
    }

    /// Opens a node of depth zero with what the TT knows.
    #[inline(always)]
    pub fn probe<'n, K: NodeKind>(&mut self, position: &'n Position, window: Window) -> Node<'n>
    where
        'a: 'n,
    {
        let (entry, slot) = self.tt.probe(position.tt_key(), self.ply);
        let mut entry = entry.unwrap_or(Entry::EMPTY);
        // The fifty-move rule may now come before a mate that was found with more moves to spare.
        if entry.score.plies_to_mate().is_some_and(|plies| plies > self.ply + usize::from(position.plies_to_spare())) {
            entry.bound = None;
        }
        Node {
            position,
            ply: self.ply,
            depth: 0,
            alpha: window.alpha,
            beta: window.beta,
            cut_node: false,
            excluded: None,
            tt_entry: entry,
            slot,
            tt_pv: K::PV || entry.tt_pv,
            raw_eval: None,
            eval: -Score::INFINITE,
            estimate: -Score::INFINITE,
            correction: 0,
            improving: false,
            opponent_worsening: false,
            opponents_move_number: 1,
            best_score: -Score::INFINITE,
            best_move: None,
            alpha_raises: 0,
        }
    }

    #[inline(always)]
    fn tt_cutoff<K: NodeKind>(&mut self, node: &mut Node<'_>) -> Phase {
        let Entry { score, depth, best_move, .. } = node.tt_entry;
        let fails_high = score >= node.beta;
        if !K::PV
            && node.excluded.is_none()
            && depth >= node.depth + Depth::from(fails_high && !node.cut_node)
            && node.tt_entry.settles(node.beta)
        {
            if fails_high {
                self.update_after_tt_cutoff(node);
            }
            return Break(score);
        }
        node.tt_entry.best_move = match best_move {
            _ if K::ROOT => self.root.favourite(),
            Some(mv) if node.position.is_legal(mv) => Some(mv),
            _ => None,
        };
        // That move comes first, and its entry can load while the node is evaluated.
        if let Some(mv) = node.tt_entry.best_move {
            self.tt.prefetch(node.position.likely_tt_key_after(mv));
        }
        Continue(())
    }

    #[inline(always)]
    fn tablebase_cutoff(&mut self, node: &Node<'_>) -> Phase {
        let Some(score) = self.job.probing.probe(node.position, node.depth, self.ply) else { return Continue(()) };
        self.job.tb_hits.fetch_add(1, Relaxed);
        node.store(node.depth + TABLEBASE_DEPTH_BONUS, score, Bound::Exact, None);
        Break(score)
    }

    #[inline(always)]
    fn conclude<K: NodeKind>(&mut self, node: &mut Node<'_>) -> Score {
        debug_assert!(node.best_score.0.abs() < Score::INFINITE.0);
        let bound = match node.best_move {
            _ if node.best_score >= node.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        };
        if bound == Bound::Lower && !K::ROOT {
            // A shallow search overstates by how much it fails high.
            node.best_score = node.best_score.pulled_toward(node.beta, 100 / (node.depth + 1));
        }
        let has_left_moves_out = node.excluded.is_some() || K::ROOT && self.root.lines_left_out() > 0;
        if !has_left_moves_out {
            node.store(node.depth, node.best_score, bound, node.best_move);
            self.update_corrections(node, bound);
        }
        node.best_score
    }
}
