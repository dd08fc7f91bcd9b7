//! The outline of the principal variation search. Each phase may settle the node's score and so end it.

use std::{
    ops::ControlFlow::{self, Break, Continue},
    sync::atomic::Ordering::Relaxed,
};

use super::{
    Bound, Depth,
    searcher::Searcher,
    table::{Entry, Slot},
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
    pub depth: Depth,
    pub alpha: Score,
    pub beta: Score,
    /// Whether the node is expected to fail high.
    pub expects_cutoff: bool,
    /// The move that a singular search leaves out.
    pub excluded: Option<Move>,
    /// The table's entry, or an empty one. Its move is legal.
    pub entry: Entry,
    pub slot: Slot<'n>,
    /// On the principal variation, now or in an earlier search.
    pub was_pv: bool,
    /// The evaluator's own score, for the table; `None` in check.
    pub raw_eval: Option<Score>,
    /// The corrected static evaluation. In check it is below every real score.
    pub eval: Score,
    /// The better guess of `eval` and the table's score.
    pub estimate: Score,
    pub correction: i32,
    /// Whether the evaluation has risen since our last move.
    pub improving: bool,
    /// Whether the opponent's last move made their evaluation worse.
    pub opponent_slipped: bool,
    pub best_score: Score,
    pub best_move: Option<Move>,
    pub alpha_raises: i32,
}

impl Node<'_> {
    #[inline(always)]
    pub fn window(&self) -> Window {
        Window { alpha: self.alpha, beta: self.beta }
    }

    #[inline(always)]
    pub fn store(&self, ply: usize, depth: Depth, score: Score, bound: Bound, best_move: Option<Move>) {
        let entry = Entry { best_move, score, bound: Some(bound), depth, raw_eval: self.raw_eval, was_pv: self.was_pv };
        self.slot.store(entry, ply);
    }

    /// Near the fifty-move limit, a score from the table may rest on moves that are no longer available.
    #[inline(always)]
    pub fn trusts_table(&self) -> bool {
        self.position.plies_to_spare() > 10
    }

    #[inline(always)]
    pub fn table_settles_window(&self) -> bool {
        self.entry.settles(self.beta) && self.trusts_table()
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
        expects_cutoff: bool,
        excluded: Option<Move>,
    ) -> Score {
        self.simd.enable(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) =
                    self.node::<K>(position, depth, window, expects_cutoff, excluded);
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
        expects_cutoff: bool,
        excluded: Option<Move>,
    ) -> Phase<Score> {
        let window = self.exit_early::<K>(position, window)?;
        let depth = depth.min(MAX_PLY as Depth - 1);
        let mut node = Node { depth, expects_cutoff, excluded, ..self.probe::<K>(position, window) };
        self.cut_by_table::<K>(&mut node)?;
        if !K::ROOT && excluded.is_none() {
            self.cut_by_tablebase(&node)?;
        }
        self.evaluate(&mut node);
        self.compare_with_earlier_plies::<K>(&mut node);
        if !K::PV && excluded.is_none() {
            self.prune_node(&mut node)?;
        }
        node.depth -= Depth::from(node.lacks_guidance::<K>());
        self.search_moves::<K>(&mut node)?;
        Continue(self.conclude::<K>(&mut node))
    }

    /// Ends the node if the search or the game is over. Mates that are too far, and a draw in hand, narrow the window.
    #[inline(always)]
    pub fn exit_early<K: NodeKind>(&mut self, position: &Position, mut window: Window) -> Phase<Window> {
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
        if window.alpha < Score::DRAW && self.can_repeat(position) {
            window.alpha = Score::DRAW;
            if window.alpha >= window.beta {
                return Break(Score::DRAW);
            }
        }
        let (worst, best) = (Score::mated_at(self.ply), Score::mate_at(self.ply + 1));
        if worst >= window.beta || best <= window.alpha {
            return Break(worst.max(window.alpha));
        }
        Continue(window)
    }

    /// Opens a node of depth zero with what the table knows.
    #[inline(always)]
    pub fn probe<'n, K: NodeKind>(&mut self, position: &'n Position, window: Window) -> Node<'n>
    where
        'a: 'n,
    {
        let (entry, slot) = self.table.probe(position.key(), self.ply);
        let mut entry = entry.unwrap_or(Entry::EMPTY);
        // The fifty-move rule may now come before a mate that was found with more moves to spare.
        if entry.score.plies_to_mate().is_some_and(|plies| plies > self.ply + usize::from(position.plies_to_spare())) {
            entry.bound = None;
        }
        Node {
            position,
            depth: 0,
            alpha: window.alpha,
            beta: window.beta,
            expects_cutoff: false,
            excluded: None,
            entry,
            slot,
            was_pv: K::PV || entry.was_pv,
            raw_eval: None,
            eval: -Score::INFINITE,
            estimate: -Score::INFINITE,
            correction: 0,
            improving: false,
            opponent_slipped: false,
            best_score: -Score::INFINITE,
            best_move: None,
            alpha_raises: 0,
        }
    }

    #[inline(always)]
    fn cut_by_table<K: NodeKind>(&mut self, node: &mut Node<'_>) -> Phase {
        let Entry { score, depth, best_move, .. } = node.entry;
        let fails_high = score >= node.beta;
        if !K::PV
            && node.excluded.is_none()
            && depth >= node.depth + Depth::from(fails_high && !node.expects_cutoff)
            && node.table_settles_window()
        {
            if fails_high {
                self.learn_from_table_cutoff(node.depth);
            }
            return Break(score);
        }
        node.entry.best_move = match best_move {
            _ if K::ROOT => self.root.favourite(),
            Some(mv) if node.position.is_legal(mv) => Some(mv),
            _ => None,
        };
        Continue(())
    }

    #[inline(always)]
    fn cut_by_tablebase(&mut self, node: &Node<'_>) -> Phase {
        let Some(score) = self.job.probing.probe(node.position, node.depth, self.ply) else { return Continue(()) };
        self.job.table_hits.fetch_add(1, Relaxed);
        node.store(self.ply, node.depth + TABLEBASE_DEPTH_BONUS, score, Bound::Exact, None);
        Break(score)
    }

    #[inline(always)]
    fn conclude<K: NodeKind>(&mut self, node: &mut Node<'_>) -> Score {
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
            node.store(self.ply, node.depth, node.best_score, bound, node.best_move);
            self.learn_correction(node, bound);
        }
        node.best_score
    }
}
