//! The state of the board, as a pure function of events. Nothing here touches a terminal, a file, a clock or a thread.

mod app;
mod commands;
mod drawing;
mod editor;
mod ending;
mod facts;
mod gestures;
mod hand;
mod menu;
mod pgn;
mod play;
mod record;
mod refusal;
mod settings;
mod solving;
#[cfg(test)]
pub mod tests;
mod thinking;
mod verbs;

pub use app::{App, Effect, Event, Options, Screen, Tone};
pub use drawing::{Drawing, Ink};
pub use editor::Editor;
pub use facts::{hanging_pieces, surplus};
pub use gestures::{Direction, Input};
pub use hand::targets;
pub use menu::{Menu, Row, random_chess960};
pub use record::Record;
pub use settings::{Mode, Settings};
pub use thinking::Search;
pub use verbs::{VERBS, Verb};
