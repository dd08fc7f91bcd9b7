//! Training records: self-play games with a score for every move.

mod appender;
mod convert;
mod record;
mod stats;
mod stream;
mod viriformat;
mod wdl_fit;

pub use appender::{kept_positions_in, open_for_append};
#[cfg(fuzzing)]
pub use convert::fuzz;
pub use convert::{Conversion, Format};
pub use record::{FIRST_KEPT_MOVE, GameRecord, Sample};
pub use stats::Stats;
pub use stream::Games;
pub use viriformat::{PackedPosition, RawGame, ReadError, Reader};
pub use wdl_fit::WdlCounts;
