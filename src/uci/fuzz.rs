//! Any bytes as the input of a session.

use std::{cell::LazyCell, sync::Arc};

use super::{
    go::Go,
    input::{self, Input},
    reader::Task,
    session::Session,
};
use crate::{chess::Game, engine::Control, notation::words::first_word};

/// Settings that would have the fuzzer take all memory, or touch files of its own naming.
const COSTLY_OPTIONS: [&str; 4] = ["hash", "threads", "file", "path"];

/// Performs every line. Each search is stopped before it starts, so it takes only its first nodes.
pub fn uci(mut bytes: &[u8]) {
    let mut session = LazyCell::new(|| Session::new().unwrap());
    while let Input::Line(line) = input::read_line(&mut bytes).unwrap() {
        let control = Arc::new(Control::default());
        control.stop();
        let (command, arguments) = first_word(&line);
        let squeezed = line.replace(char::is_whitespace, "").to_ascii_lowercase();
        if command.eq_ignore_ascii_case("go") {
            session.search(Go::parse(arguments), control);
        } else if command.eq_ignore_ascii_case("position") && Game::parse(arguments, str::parse).is_ok()
            || command.eq_ignore_ascii_case("setoption") && !COSTLY_OPTIONS.iter().any(|name| squeezed.contains(name))
        {
            session.perform(Task::Line(line, control), &mut |_, _| None);
        }
    }
}
