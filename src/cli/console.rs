//! Results on standard output; progress and warnings on standard error.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::sys::files::FileError;

/// Unlike `println!`, this does not panic on a closed pipe.
pub fn say(text: impl Display) -> Result<()> {
    writeln!(io::stdout().lock(), "{text}").context("cannot write to standard output")
}

/// Writes a user's own bytes. A terminal gets them as text, without the codes that would steer it.
pub fn pass_on(bytes: &[u8]) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return io::stdout().write_all(bytes);
    }
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
    io::stdout().write_all(text.replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), "?").as_bytes())
}

pub fn warn(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

pub fn warn_of_torn(file: &FileError) {
    warn(format_args!("warning: {file}, which is left out"));
}

/// A bar with a time estimate, drawn only on a terminal and erased when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    const STEPS: u64 = 100_000;

    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {elapsed} gone, {eta} left  {wide_msg}");
        let bar = ProgressBar::new(Self::STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    /// `done` is the share of the work, from 0 to 1.
    pub fn show(&self, done: f64, message: impl Display) {
        if !self.0.is_hidden() {
            self.0.set_message(message.to_string());
            self.0.set_position((done.clamp(0.0, 1.0) * Self::STEPS as f64) as u64);
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.0.is_hidden()
    }

    pub fn warn(&self, text: impl Display) {
        self.0.suspend(|| warn(text));
    }

    /// Prints a line of results above the bar. Work goes on if nobody reads it.
    pub fn say(&self, text: impl Display) {
        let _ = self.0.suspend(|| say(text));
    }
}
