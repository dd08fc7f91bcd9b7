//! The state of one thread during one search: the line it is on, and its count of nodes.

use std::sync::atomic::Ordering::Relaxed;

use super::{
    Depth, Job, Line, TranspositionTable, Worker,
    history::{Butterfly, Histories},
    line::Variations,
    picker::Picker,
    root::Root,
    statistic::{PieceTo, RecentMoves},
    time::TimeBudget,
};
use crate::{
    chess::{Bitboard, Key, Move, Position},
    eval::{Evaluator, MAX_PLY, Score, endgame},
    sys::simd::Simd,
};

/// Nodes between looks at the clock: about half a millisecond.
const POLL_INTERVAL: u64 = 1024;
/// Blank frames before the root, so that looking back needs no test.
const FRAMES_BEFORE_ROOT: usize = 6;
const FRAMES: usize = 256;
const _: () = assert!(FRAMES_BEFORE_ROOT + MAX_PLY + 2 < FRAMES);

/// Progress of the leading thread.
pub enum Event<'a> {
    /// An iteration has ended, or its score has left the aspiration window.
    Lines(&'a [Line]),
    /// A root move is about to be searched. `number` counts from 1.
    RootMove { depth: u32, mv: Move, number: usize },
}

/// What a ply leaves for the plies around it.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The corrected static evaluation; `None` in check.
    pub eval: Option<Score>,
    pub occupied: Bitboard,
    /// The move being searched from here.
    pub played: PieceTo,
    /// Where that move is filed, if it is quiet.
    pub butterfly: Option<Butterfly>,
    /// Its place in the order of moves, from 1.
    pub move_number: i32,
    /// The plies by which it is being reduced.
    pub reduction: Depth,
    pub killer: Option<Move>,
    /// Cut-offs at this ply since its grandparent was entered.
    pub cutoffs: u16,
}

pub struct Searcher<'a, S> {
    pub simd: S,
    pub job: &'a Job<'a>,
    pub tt: &'a TranspositionTable,
    pub histories: &'a mut Histories,
    pub evaluator: &'a mut Evaluator,
    pub variations: &'a mut Variations,
    /// Only the leading thread has one.
    pub observer: Option<&'a mut dyn FnMut(Event<'_>)>,
    pub budget: TimeBudget,
    pub root: Root,
    /// The root is in a drawish ending. Its evaluations are then not scaled down, since the pruning margins would hide
    /// the small steps that win or hold it. Only the finished scores are.
    pub is_in_drawish_ending: bool,
    pub ply: usize,
    pub selective_depth: usize,
    /// Null moves are off before this ply, while one is being verified.
    pub first_null_move_ply: usize,
    pub nodes: u64,
    /// Once set, every score on the way back to the root is meaningless.
    pub aborted: bool,
    keys: &'a mut Vec<Key>,
    /// Repetitions are not sought before this index of `keys`, where the last null move was made.
    first_repeatable: usize,
    nodes_shared: u64,
    next_poll: u64,
    frames: [Frame; FRAMES],
}

impl<'a, S: Simd> Searcher<'a, S> {
    pub fn new<'o: 'a>(
        simd: S,
        worker: &'a mut Worker,
        job: &'a Job<'a>,
        observer: Option<&'a mut (dyn FnMut(Event<'_>) + 'o)>,
    ) -> Self {
        let Worker { histories, evaluator, variations, keys } = worker;
        histories[0].fade();
        keys.clear();
        keys.extend(job.game.earlier_keys());
        keys.reserve(MAX_PLY + 1);
        evaluator.start_at(simd, job.game.position());
        let root = Root::new(
            job.game.position(),
            job.limits,
            job.root_ranking.as_ref(),
            evaluator.evaluate(simd, job.game.position()),
        );
        let predict_moves = || job.auxiliary_nets.length.moves_left(job.game.position(), root.best.score);
        let blank = Frame {
            eval: None,
            occupied: Bitboard::EMPTY,
            played: PieceTo::NONE,
            butterfly: None,
            move_number: 0,
            reduction: 0,
            killer: None,
            cutoffs: 0,
        };
        Self {
            simd,
            job,
            tt: job.tt,
            histories: &mut histories[0],
            evaluator,
            variations,
            observer: observer.map(|observe| observe as _),
            budget: TimeBudget::new(job.limits, job.move_overhead, predict_moves),
            ply: 0,
            selective_depth: 0,
            first_null_move_ply: 0,
            nodes: 0,
            aborted: false,
            keys,
            first_repeatable: 0,
            nodes_shared: 0,
            // Even with no time at all, these few nodes usually complete depth 1 and so avoid a junk move.
            next_poll: POLL_INTERVAL * root.lines().len() as u64,
            is_in_drawish_ending: endgame::is_drawish(job.game.position(), root.best.score),
            root,
            frames: [blank; FRAMES],
        }
    }

    /// The frame `offset` plies from `ply`.
    #[inline(always)]
    pub fn frame_near(&mut self, ply: usize, offset: isize) -> &mut Frame {
        &mut self.frames[(ply + FRAMES_BEFORE_ROOT).wrapping_add_signed(offset) % FRAMES]
    }

    /// The moves that led to `ply`.
    #[inline(always)]
    pub fn recent_moves(&mut self, ply: usize) -> RecentMoves {
        [self.frame_near(ply, -1).played, self.frame_near(ply, -2).played, self.frame_near(ply, -4).played]
    }

    /// The picker's next move. Its TT entry starts to load now, since that takes longer than making the move.
    #[inline(always)]
    pub fn next_move(&self, picker: &mut Picker<'_>, position: &Position) -> Option<Move> {
        let mv = picker.next(self.simd, position, self.histories)?;
        self.tt.prefetch(position.likely_tt_key_after(mv));
        Some(mv)
    }

    /// Steps into a legal move, and plays it in place: copying a position that was just changed would stall the CPU.
    #[inline(always)]
    pub fn enter(&mut self, position: &mut Position, mv: Move, butterfly: Option<Butterfly>) {
        let frame = self.frame_near(self.ply, 0);
        frame.played = PieceTo::of(position, mv);
        frame.butterfly = butterfly;
        frame.occupied = position.occupied();
        self.evaluator.push(position, mv);
        self.keys.push(position.key());
        self.ply += 1;
        self.nodes += 1;
        position.play_unchecked(mv);
        let recent = self.recent_moves(self.ply);
        self.histories.corrections.prefetch(position, recent);
    }

    #[inline(always)]
    pub fn leave(&mut self) {
        self.ply -= 1;
        self.keys.pop();
        self.evaluator.pop();
    }

    /// Runs `search` on the position with the turn passed.
    #[inline(always)]
    pub fn after_null_move(
        &mut self,
        position: &Position,
        search: impl FnOnce(&mut Self, &Position) -> Score,
    ) -> Score {
        self.tt.prefetch(position.tt_key() ^ Key::BLACK_TO_MOVE);
        let frame = self.frame_near(self.ply, 0);
        (frame.played, frame.butterfly) = (PieceTo::NONE, None);
        let mut child = position.clone();
        child.pass_turn();
        let first_repeatable = std::mem::replace(&mut self.first_repeatable, self.keys.len());
        self.ply += 1;
        self.nodes += 1;
        let score = search(self, &child);
        self.ply -= 1;
        self.first_repeatable = first_repeatable;
        score
    }

    #[inline(always)]
    pub fn is_draw(&self, position: &Position) -> bool {
        position.draw_by_rule(&self.keys[self.first_repeatable..], self.ply - 1).is_some()
    }

    /// Upcoming repetition: whether one move returns to a position that the search has passed through since the root.
    #[inline(always)]
    pub fn has_upcoming_repetition(&mut self, position: &Position) -> bool {
        let reach = (self.keys.len() - self.first_repeatable).min(position.halfmove_clock().into()).min(self.ply - 1);
        let mut distance = 3;
        while distance <= reach {
            let occupied = self.frame_near(self.ply, -(distance as isize)).occupied;
            if position.is_one_move_from(occupied, self.keys[self.keys.len() - distance]) {
                return true;
            }
            distance += 2;
        }
        false
    }

    #[inline(always)]
    pub fn must_abort(&mut self) -> bool {
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.aborted
    }

    /// Adds this thread's latest nodes to the shared count, and returns the total.
    pub fn share_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.job.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    #[cold]
    pub fn poll(&mut self) {
        let Job { control, limits, finished, .. } = self.job;
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.share_nodes());
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        let is_out_of_time = || self.root.has_used_its_time || self.budget.is_exhausted(|| control.elapsed());
        self.aborted |= nodes_left == 0
            || control.is_stopped()
            || finished.load(Relaxed)
            || !control.is_pondering() && is_out_of_time();
    }
}
