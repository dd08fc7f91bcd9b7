//! The input thread, which never waits for the engine.

use std::{
    io::BufRead,
    sync::{Arc, Mutex, Weak},
};

use crossbeam_channel::Sender;

use super::{
    go::Go,
    info,
    input::{self, Input, MAX_LINE_BYTES},
    log,
};
use crate::{engine::Control, notation::words::first_word};

/// Work for the thread that owns the engine.
pub enum Task {
    /// The search holds the only strong reference to its control, and drops it just before `bestmove`.
    Search(Box<Go>, Arc<Control>, Arc<OwedReplies>),
    /// The next `stop` stops the control, which ends a long command.
    Line(String, Arc<Control>),
    OverlongLine,
}

/// The `readyok`s that wait for the commands before a search, but must not wait for the search itself.
pub struct OwedReplies(Mutex<Option<u64>>);

impl OwedReplies {
    fn add(&self) {
        match self.0.lock().as_deref_mut() {
            Ok(Some(owed)) => *owed += 1,
            _ => info::send("readyok"),
        }
    }

    /// The search has started: sends those owed, and lets later ones go out at once.
    pub fn settle(&self) {
        let owed = self.0.lock().ok().and_then(|mut owed| owed.take());
        (0..owed.unwrap_or(0)).for_each(|_| info::send("readyok"));
    }
}

/// A search that is queued or running.
struct Pending {
    control: Weak<Control>,
    has_limit: bool,
    replies: Arc<OwedReplies>,
}

/// Returns at `quit` or the end of input. The tasks still queued then run to their end.
pub fn read_commands(mut source: impl BufRead, tasks: Sender<Task>) {
    let mut pending: Vec<Pending> = Vec::new();
    let mut until_next_stop = Arc::new(Control::default());
    loop {
        let line = match input::read_line(&mut source) {
            Ok(Input::Line(line)) => line,
            Ok(Input::TooLong) => {
                info::error(format_args!("a line is longer than {MAX_LINE_BYTES} bytes"));
                let _ = tasks.send(Task::OverlongLine);
                continue;
            }
            Ok(Input::End) | Err(_) => return stop_endless(&mut pending),
        };
        log::record(">>", &line);
        // Searches end in order, so the finished ones are at the front.
        pending.drain(..pending.partition_point(|search| search.control.strong_count() == 0));
        let (command, arguments) = first_word(&line);
        let task = match command.to_ascii_lowercase().as_str() {
            "quit" => return controls(&pending).for_each(|control| control.stop()),
            "stop" => {
                std::mem::take(&mut until_next_stop).stop();
                controls(&pending).for_each(|control| control.stop());
                // What is stopped ends at once, so `isready` can wait its turn behind it.
                pending.clear();
                continue;
            }
            "ponderhit" => {
                controls(&pending).for_each(|control| control.ponder_hit());
                continue;
            }
            "isready" if !pending.is_empty() => {
                pending[0].replies.add();
                continue;
            }
            "go" if !first_word(arguments).0.eq_ignore_ascii_case("perft") => {
                stop_endless(&mut pending);
                let go = Go::parse(arguments);
                let control = Arc::new(if go.ponder { Control::pondering() } else { Control::default() });
                let replies = Arc::new(OwedReplies(Mutex::new(Some(0))));
                pending.push(Pending {
                    control: Arc::downgrade(&control),
                    has_limit: go.has_limit(),
                    replies: Arc::clone(&replies),
                });
                Task::Search(Box::new(go), control, replies)
            }
            _ => Task::Line(line, Arc::clone(&until_next_stop)),
        };
        if tasks.send(task).is_err() {
            return;
        }
    }
}

fn controls(pending: &[Pending]) -> impl Iterator<Item = Arc<Control>> {
    pending.iter().filter_map(|search| search.control.upgrade())
}

/// Stops a search that only `stop` could end, since whatever follows it would wait for ever.
/// Only the last can be such a one, because each `go` comes through here.
fn stop_endless(pending: &mut [Pending]) {
    if let Some(search) = pending.last()
        && let Some(control) = search.control.upgrade()
        && (!search.has_limit || control.is_pondering())
    {
        control.stop();
    }
}
