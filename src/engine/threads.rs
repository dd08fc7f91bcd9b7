//! Lazy SMP: every thread searches the same root, and they help each other through the table.

use std::{collections::HashMap, sync::atomic::Ordering::Relaxed, thread};

use crate::{
    search::{Bound, Event, Job, Line, Worker},
    sys::STACK_BYTES,
};

/// Returns the wanted lines, best first.
pub fn search(workers: &mut [Worker], job: &Job<'_>, observe: &mut dyn FnMut(Event<'_>)) -> Vec<Line> {
    let (leader, helpers) = workers.split_at_mut(1);
    thread::scope(|scope| {
        // A helper that the system will not start is only a little strength lost.
        let helpers: Vec<_> = helpers
            .iter_mut()
            .map_while(|helper| {
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || helper.help(job)).ok()
            })
            .collect();
        let mut lines = leader[0].lead(job, observe);
        job.finished.store(true, Relaxed);
        let others: Vec<Line> = helpers.into_iter().filter_map(|helper| helper.join().ok()).collect();
        // Several lines must be of one depth, so they all come from the leader.
        if let ([best], [_, ..]) = (&mut lines[..], &others[..]) {
            *best = elect(best, &others).clone();
        }
        job.control.wait_for_release(job.limits.infinite);
        lines
    })
}

/// The fastest mate wins. Otherwise each thread gives its move a vote for every ply of its depth, and a tie goes to the
/// deeper line, then to the more hopeful, then to the leader's.
fn elect<'l>(leader: &'l Line, helpers: &'l [Line]) -> &'l Line {
    let is_reliable = |line: &&Line| match line.bound {
        Bound::Exact => line.depth > 0,
        Bound::Lower => line.score.is_win(),
        Bound::Upper => false,
    };
    let voters = || helpers.iter().filter(is_reliable).chain([leader]);
    let mut votes = HashMap::<_, u32>::new();
    for voter in voters() {
        *votes.entry(voter.moves.first()).or_default() += voter.depth;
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
        assert_eq!(winner(&[exact(0, 12, 30), exact(1, 10, 20), exact(1, 11, 10)]), 2);
        assert_eq!(winner(&[exact(0, 12, 30), exact(1, 13, 20)]), 1);
        assert_eq!(winner(&[exact(0, 12, 30), exact(1, 12, 31)]), 1);
        assert_eq!(winner(&[exact(0, 12, 30), exact(1, 12, 30)]), 0);
    }

    #[test]
    fn a_mate_beats_every_vote_and_a_mere_bound_has_none() {
        let level = (0, 20, Score::DRAW, Bound::Exact);
        let mate = |mv, plies, bound| (mv, 5, Score::mate_at(plies), bound);
        assert_eq!(winner(&[level, level, mate(1, 9, Bound::Exact), mate(2, 7, Bound::Lower)]), 3);
        assert_eq!(winner(&[level, mate(1, 9, Bound::Upper), (1, 30, Score(50), Bound::Lower)]), 0);
    }
}
