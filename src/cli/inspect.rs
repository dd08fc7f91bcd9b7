//! `d`, `eval` and `nnuecheck`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{
    arguments::{self, NetChoice, PolicyChoice, PositionChoice},
    console::{Progress, say},
    stop,
};
use crate::{
    chess::Position,
    eval::{
        AuxiliaryNets, Score,
        classical::{self, PawnTable},
        endgame::known_score,
        nnue::check,
    },
    notation::Diagram,
    sys::simd::{Tier, dispatch},
    uci::Context,
};

const LIKELIEST_MOVES: usize = 5;

/// Draw the board, with its FEN
#[derive(Args)]
#[command(after_help = "Example:\n  vaquita d '4k3/8/8/8/8/8/8/R3K2R w KQ -'")]
pub struct Draw {
    #[command(flatten)]
    position: PositionChoice,
}

impl Draw {
    pub fn run(self, context: &Context) -> Result<()> {
        say(Diagram(&self.position.get(context)?))
    }
}

/// Print the evaluations, the likeliest moves and the moves left, without searching
#[derive(Args)]
#[command(after_help = "Example:\n  vaquita eval 'r3k3/pp6/8/8/8/8/PPP5/R3K3 w - -'")]
pub struct Eval {
    #[command(flatten)]
    position: PositionChoice,
    #[command(flatten)]
    net: NetChoice,
    #[command(flatten)]
    policy: PolicyChoice,
    /// A game-length net to use instead of the current or embedded one
    #[arg(long, value_name = "FILE")]
    length: Option<PathBuf>,
}

impl Eval {
    pub fn run(self, context: &Context) -> Result<()> {
        let (position, network) = (self.position.get(context)?, self.net.get(context)?);
        let policy = self.policy.get(context)?;
        let length = self
            .length
            .as_deref()
            .map_or_else(|| Ok(context.auxiliary_nets.length.clone()), AuxiliaryNets::load_length)?;
        let for_white = |score: Score| score.flipped_for(position.side_to_move()).centipawns();
        let classical = for_white(dispatch!(|simd| classical::evaluate(simd, &position, &mut PawnTable::default())));
        let neural = check::evaluate_from_scratch(&network, &position);
        say(format_args!("Classical evaluation: {classical:+} cp (White's view)"))?;
        say(format_args!("NNUE evaluation: {:+} cp (White's view)\nNet: {network}", for_white(neural)))?;
        network.learnt().map_or(Ok(()), |positions| say(format_args!("Learnt from: {positions} positions")))?;
        say(format_args!("Attack net: {}", if network.attack_net().is_some() { "yes" } else { "no" }))?;

        let chances = policy.chances(&position).into_iter().take(LIKELIEST_MOVES);
        let moves: Vec<_> =
            chances.map(|(mv, chance)| format!("{} {:.1}%", position.to_san(mv), 100.0 * chance)).collect();
        say(format_args!("Likeliest moves: {}", if moves.is_empty() { "none".to_owned() } else { moves.join(", ") }))?;
        let score = known_score(&position).unwrap_or(neural);
        say(format_args!("Moves left: {}", length.moves_left(&position, score)))
    }
}

/// Check incremental NNUE updates against full recomputation, over random games, on every tier of this CPU
#[derive(Args)]
#[command(after_help = "Example:\n  vaquita nnuecheck games=500 net=my.nnue")]
pub struct NnueCheck {
    /// Half start at the current position, and half at double Chess960 starts
    #[arg(long, default_value_t = 100, value_parser = arguments::count)]
    games: u64,
    /// For the random moves
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    position: PositionChoice,
    #[command(flatten)]
    net: NetChoice,
}

impl NnueCheck {
    pub fn run(self, context: &Context) -> Result<()> {
        let (position, network) = (self.position.get(context)?, self.net.get(context)?);
        let (progress, mut random, mut compared) = (Progress::new(), fastrand::Rng::with_seed(self.seed), 0);
        for game in 0..self.games {
            stop::fail_if_stopped(context)?;
            let shuffled = Position::chess960([random.u16(..960), random.u16(..960)]);
            for tier in Tier::supported() {
                compared +=
                    check::random_game(tier, &network, if game % 2 == 0 { &position } else { &shuffled }, &mut random)?;
            }
            progress.show((game + 1) as f64 / self.games as f64, "");
        }
        drop(progress);
        let tiers: Vec<&str> = Tier::supported().map(Tier::name).collect();
        say(format_args!("OK: incremental equals full recomputation in {compared} positions ({})", tiers.join(", ")))
    }
}
