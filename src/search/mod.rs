//! One thread's search.
//!
//! [`Worker`] holds what a thread remembers between searches. `deepening` runs the iterations, and `node` is the outline
//! of the alpha-beta search whose phases lie in the files beside it.

mod candidate;
mod control;
mod correction;
mod deepening;
mod extensions;
mod history;
mod history_updates;
mod limits;
mod line;
mod mate;
mod move_loop;
mod move_pruning;
mod node;
mod picker;
mod policy_cache;
mod pruning;
mod quiescence;
mod ranking;
mod reductions;
mod root;
mod searcher;
mod static_eval;
mod static_order;
mod statistic;
mod time;
mod tt;
pub mod tunables;
mod worker;

pub use control::Control;
pub use limits::{Clock, Limits};
pub use line::{Bound, Line};
pub use searcher::Event;
pub use static_eval::{Noise, material_scale};
pub use static_order::StaticOrder;
pub use tt::TranspositionTable;
pub use worker::{Job, Purpose, Worker};

/// Remaining plies of full-width search.
type Depth = i32;
