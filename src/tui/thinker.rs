//! The engine, on a thread of its own.

use std::{io, sync::Arc, thread};

use crossbeam_channel::{Receiver, Sender};

use super::state::{Event, Search};
use crate::{
    engine::{Control, Engine},
    sys::STACK_BYTES,
};

pub struct Thinker {
    searches: Sender<(Box<Search>, Arc<Control>)>,
    running: Arc<Control>,
    pub events: Receiver<Event>,
}

impl Thinker {
    /// The weak player has an engine of its own, so that it learns nothing from hints and analysis.
    pub fn start(mut strong: Engine, mut weak: Engine) -> io::Result<Self> {
        let (searches, requests) = crossbeam_channel::unbounded::<(Box<Search>, Arc<Control>)>();
        let (reports, events) = crossbeam_channel::unbounded();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            for (search, control) in requests.into_iter().filter(|(_, control)| !control.is_stopped()) {
                let engine = if search.handicap.is_some() { &mut weak } else { &mut strong };
                engine.set_handicap(search.handicap);
                let best = engine.search(&search.game, &search.limits, &control, |report| {
                    let _ = reports.send(Event::Progress(search.number, report.clone()));
                });
                if !control.is_stopped() {
                    thread::sleep(search.least_time.saturating_sub(control.elapsed()));
                    let _ = reports.send(Event::Found(search.number, best));
                }
            }
        })?;
        Ok(Self { searches, running: Arc::default(), events })
    }

    /// Ends the running search without waiting for it.
    pub fn switch_to(&mut self, search: Option<Box<Search>>) {
        std::mem::take(&mut self.running).stop();
        if let Some(search) = search {
            let _ = self.searches.send((search, Arc::clone(&self.running)));
        }
    }
}
