//! Reads a file of puzzles one ahead, on a thread, since a filter may pass over millions of rows.

use std::{path::Path, thread};

use crossbeam_channel::Receiver;

use crate::{
    analysis::{self, Filter, Puzzle},
    sys::{
        files::{FileError, InFile},
        input,
    },
};

/// It closes at the end of the file.
pub type PuzzleFeed = Receiver<Result<Box<Puzzle>, String>>;

pub fn open(path: &Path, filter: Filter) -> Result<PuzzleFeed, FileError> {
    let (text, _) = input::open_file(path)?;
    let (sender, feed) = crossbeam_channel::bounded(0);
    let source = path.to_owned();
    let read = move || analysis::read_puzzles(text, &source, &filter).try_for_each(|puzzle| sender.send(puzzle).ok());
    thread::Builder::new().spawn(read).in_file(path)?;
    Ok(feed)
}
