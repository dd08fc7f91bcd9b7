//! Lazy SMP: every thread searches the same root, and they help each other through the table.

use std::{sync::atomic::Ordering::Relaxed, thread};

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
        for other in helpers.into_iter().filter_map(|helper| helper.join().ok()) {
            // Several lines must be of one depth, so they all come from the leader.
            if let [best] = &mut lines[..]
                && is_better(&other, best)
            {
                *best = other;
            }
        }
        job.control.wait_for_release(job.limits.infinite);
        lines
    })
}

/// A helper overrules the leader with a faster mate, or with a search that is deeper or as deep and more hopeful.
fn is_better(other: &Line, best: &Line) -> bool {
    if other.bound == Bound::Upper || other.depth == 0 {
        false
    } else if other.score.is_win() || best.score.is_win() {
        other.score > best.score
    } else {
        other.bound == Bound::Exact && (other.depth, other.score) > (best.depth, best.score)
    }
}
