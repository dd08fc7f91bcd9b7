//! Lazy SMP: every thread searches the same root, and they help each other through the TT.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Mutex, PoisonError, atomic::Ordering::Relaxed},
};

use rayon::{ThreadPool, ThreadPoolBuildError};

use crate::{
    search::{Bound, Event, Job, Line, Worker},
    sys,
};

/// A thread's vote is its depth times its lead over the lowest score, plus this.
const BASE_VOTE: i32 = 14;

/// The thread pool that helps the calling thread. It sleeps between searches.
#[derive(Default)]
pub struct Helpers(Option<ThreadPool>);

impl Helpers {
    pub fn start(count: usize) -> Result<Self, ThreadPoolBuildError> {
        (count > 0).then(|| sys::thread_pool(count)).transpose().map(Self)
    }

    /// Runs `lead` on this thread, and each job on a helper of its own. A job that panics has no result.
    pub fn run<Led, Done: Send>(
        &self,
        jobs: impl Iterator<Item = impl FnOnce() -> Done + Send>,
        lead: impl FnOnce() -> Led,
    ) -> (Led, Vec<Option<Done>>) {
        let slots: Vec<_> = jobs.map(|job| Mutex::new((Some(job), None))).collect();
        let Some(pool) = self.0.as_ref().filter(|_| !slots.is_empty()) else { return (lead(), Vec::new()) };
        let led = pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| {
                if let Some(Ok(mut slot)) = slots.get(helper.index()).map(Mutex::lock) {
                    slot.1 = slot.0.take().and_then(|job| catch_unwind(AssertUnwindSafe(job)).ok());
                }
            });
            lead()
        });
        (led, slots.into_iter().map(|slot| slot.into_inner().unwrap_or_else(PoisonError::into_inner).1).collect())
    }

    /// Runs the first job on this thread, and the others on the helpers.
    pub fn share(&self, mut jobs: impl Iterator<Item = impl FnOnce() + Send>) {
        let first = jobs.next();
        self.run(jobs, || first.map(|job| job()));
    }

    /// Returns the wanted lines, best first, and the number of helpers that panicked.
    pub fn search(
        &self,
        workers: &mut [Worker],
        job: &Job<'_>,
        observe: &mut dyn FnMut(Event<'_>),
    ) -> (Vec<Line>, usize) {
        let (leader, helpers) = workers.split_at_mut(1);
        let (mut lines, others) = self.run(helpers.iter_mut().map(|helper| || helper.help(job)), || {
            // The helpers must end even if the leader panics, or the panic would turn into a hang.
            let lines = catch_unwind(AssertUnwindSafe(|| leader[0].lead(job, observe)));
            job.finished.store(true, Relaxed);
            lines.unwrap_or_else(|panic| resume_unwind(panic))
        });
        let others: Vec<Line> = others.into_iter().flatten().collect();
        // Several lines must be of one depth, so they all come from the leader.
        if let ([best], [_, ..]) = (&mut lines[..], &others[..]) {
            *best = elect(best, &others).clone();
        }
        job.control.wait_for_release(job.limits.infinite);
        (lines, helpers.len() - others.len())
    }
}

/// Thread voting. The fastest mate wins. Otherwise each thread votes for its move, by its depth and its score, and a
/// tie goes to the deeper line, then to the more hopeful, then to the leader's.
fn elect<'l>(leader: &'l Line, helpers: &'l [Line]) -> &'l Line {
    let voters = || helpers.iter().filter(|line| line.depth > 0 && line.bound != Bound::Upper).chain([leader]);
    // A proven loss is no reason to trust the threads that have not seen it yet.
    if leader.score.is_loss() {
        return leader;
    }
    let lowest = voters().map(|line| line.score).min().unwrap_or(leader.score);
    let mut votes = HashMap::<_, i64>::new();
    for voter in voters() {
        *votes.entry(voter.moves.first()).or_default() +=
            i64::from(voter.depth) * i64::from(voter.score - lowest + BASE_VOTE);
    }
    let standing =
        |line: &&Line| (line.score.is_win().then_some(line.score), votes[&line.moves.first()], line.depth, line.score);
    voters().max_by_key(standing).unwrap_or(leader)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{chess::Position, eval::Score};

    /// Each thread has the number of its move, a depth, a score and a bound. The first leads.
    fn winner(threads: &[(usize, u32, Score, Bound)]) -> usize {
        let moves = Position::default().legal_moves();
        let line = |&(mv, depth, score, bound): &(usize, _, _, _)| Line {
            depth,
            selective_depth: depth,
            score,
            bound,
            moves: [moves[mv]].into_iter().collect(),
        };
        let lines: Vec<Line> = threads.iter().map(line).collect();
        lines.iter().position(|line| std::ptr::eq(line, elect(&lines[0], &lines[1..]))).unwrap()
    }

    #[test]
    fn threads_that_agree_outvote_a_deeper_one() {
        let exact = |mv, depth, score| (mv, depth, Score(score), Bound::Exact);
        assert_eq!(winner(&[exact(0, 12, 30), exact(1, 10, 28), exact(1, 11, 26)]), 2);
        assert_eq!(winner(&[exact(0, 12, 30), exact(1, 13, 30)]), 1);
        assert_eq!(winner(&[exact(0, 12, 30), exact(1, 13, 10)]), 0);
        assert_eq!(winner(&[exact(0, 12, 30), exact(1, 12, 31)]), 1);
        assert_eq!(winner(&[exact(0, 12, 30), exact(1, 12, 30)]), 0);
    }

    #[test]
    fn a_mate_beats_every_vote_and_a_fail_low_has_none() {
        let level = (0, 20, Score::DRAW, Bound::Exact);
        let mate = |mv, plies, bound| (mv, 5, Score::mate_at(plies), bound);
        assert_eq!(winner(&[level, level, mate(1, 9, Bound::Exact), mate(2, 7, Bound::Lower)]), 3);
        assert_eq!(winner(&[level, mate(1, 9, Bound::Upper)]), 0);
        assert_eq!(winner(&[level, (1, 20, Score(50), Bound::Lower)]), 1);
    }

    #[test]
    fn the_same_threads_serve_every_search_and_outlive_a_panic() {
        let helpers = Helpers::start(3).unwrap();
        let run = |failing: usize| {
            let job = |index| move || (index != failing).then(|| std::thread::current().id()).expect("a planted fault");
            helpers.run((0..3).map(job), || ()).1
        };
        let (first, second) = (run(1), run(9));
        assert_eq!(first, [second[0], None, second[2]]);
        assert_eq!(second.iter().flatten().collect::<std::collections::HashSet<_>>().len(), 3);
    }
}
