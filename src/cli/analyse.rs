//! `analyse`.

use anyhow::{Result, anyhow};
use clap::{Args, value_parser};

use super::{
    arguments,
    batch::{BatchOptions, USUAL_NODES},
    console::say,
    review::Review,
    stop::StopRequest,
};
use crate::{analysis::Analyst, uci::Context};

/// Annotate the games of a PGN file, or show the best lines of one position
#[derive(Args)]
#[command(after_help = "Your tags, comments and variations stay as they are. Ctrl+C keeps the finished games.\n\n\
    Example:\n  vaquita analyse games.pgn --out annotated.pgn --html games.html --nodes 1M\n  \
    vaquita analyse season.pgn --player Anna --html --mistakes drills.csv\n  \
    vaquita analyse --fen 'r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq -' --lines 4")]
pub struct Analyse {
    #[command(flatten)]
    batch: BatchOptions,
    #[command(flatten)]
    review: Review,
    /// Analyse this position instead, with all threads and by default 2M nodes: a FEN or `startpos`, and perhaps `moves ...`
    #[arg(long, num_args = 1.., conflicts_with_all = ["input", "Review"])]
    fen: Vec<String>,
    /// The lines to show for it
    #[arg(long, visible_alias = "multipv", default_value_t = 3, value_parser = value_parser!(u16).range(1..=256), requires = "fen")]
    lines: u16,
}

impl Analyse {
    pub fn run(self, context: &Context) -> Result<()> {
        if self.fen.is_empty() { self.review.run(&self.batch, context) } else { self.show_lines(context) }
    }

    fn show_lines(&self, context: &Context) -> Result<()> {
        let game = arguments::game(&self.fen.join(" "))?;
        let mut settings = self.batch.settings(context, 10 * USUAL_NODES)?;
        (settings.limits.lines, settings.threads) = (self.lines.into(), self.batch.threads.unwrap_or(1));
        let stop = StopRequest::listen(context);
        let lines = Analyst::start(&settings, &|| stop.flow().is_break())?.lines(&game);
        let position = game.position();
        say(format_args!("{position}\n{} to move; scores are White's", position.side_to_move()))?;
        lines.map_err(|fault| anyhow!("the engine {fault}"))?.iter().try_for_each(|line| {
            let moves = match &line.moves[..] {
                [] if position.in_check() => "checkmate".to_owned(),
                [] => "stalemate".to_owned(),
                moves => position.to_numbered_san(moves),
            };
            say(format_args!(
                "{:>7}  depth {:<3} {moves}",
                line.score.flipped_for(position.side_to_move()).to_eval(),
                line.depth
            ))
        })
    }
}
