//! A board in the terminal. `state` decides, `view` draws, and `driver` does what the state asks for.

mod clock_face;
mod driver;
mod input;
pub mod plain;
mod puzzle_feed;
pub mod screen;
mod state;
mod store;
mod thinker;
mod view;

pub use driver::{Driver, Files};
pub use state::{App, Mode, Options, Record, Settings, random_chess960};
pub use store::{Store, read_game};
pub use view::{Colors, Theme};
