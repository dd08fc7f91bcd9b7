//! The board line by line, for pipes and screen readers.

use std::{
    io::{self, Write},
    thread,
};

use crossbeam_channel::{Receiver, never};

use super::{
    Driver, clock_face,
    driver::Wake,
    state::{Event, Input},
};
use crate::{notation::lines::Lines, sys::files};

/// Reads the next line only when the engine has answered the last, and ends with the input.
pub fn run(mut driver: Driver) -> io::Result<()> {
    let (lines, no_lines) = (read_lines()?, never());
    let mut was_busy = false;
    driver.handle(Event::Tick);
    loop {
        let (app, is_busy) = (&driver.app, driver.app.is_busy());
        if let Some(left) = app.ticking().filter(|_| was_busy && !is_busy) {
            driver.told.push(format!("{} has {} left.", app.play.mover(), clock_face::show(left)));
        }
        driver.told.drain(..).try_for_each(|text| writeln!(io::stdout(), "{text}"))?;
        if driver.has_quit {
            return Ok(());
        }
        was_busy = is_busy;
        match driver.wait(if is_busy { &no_lines } else { &lines }) {
            Wake::Event(event) => driver.handle(event),
            Wake::Input(Some(line)) => {
                was_busy = true;
                driver.handle(line?);
            }
            Wake::Input(None) => return Ok(()),
        }
    }
}

fn read_lines() -> io::Result<Receiver<io::Result<Event>>> {
    let (sender, events) = crossbeam_channel::bounded(0);
    thread::Builder::new().spawn(move || {
        let mut lines = Lines::new(files::decode_text(io::stdin()));
        std::iter::from_fn(|| lines.next_line().transpose()).try_for_each(|read| {
            let event = read.map(|line| match line {
                Ok(line) => Event::Input(Input::Line(String::from_utf8_lossy(&line.bytes).into_owned())),
                Err(long) => Event::Done(Err(long.to_string())),
            });
            sender.send(event).ok()
        })
    })?;
    Ok(events)
}
