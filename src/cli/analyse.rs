//! `analyse`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow};
use clap::{Args, value_parser};
use encoding_rs::Encoding;

use super::{
    arguments,
    batch::{BatchOptions, USUAL_NODES},
    console::{self, say, warn},
    stop::StopRequest,
};
use crate::{
    analysis::{self, ANALYSED_GAMES, Analyst, Annotated, PAGE, Page},
    chess::Color,
    notation::excerpt,
    sys::{
        files::InFile,
        output::{self, Kind, Output},
        packing,
    },
    uci::Context,
};

/// The one input that an output may replace, since all of it is kept.
const OWN_INPUT: Kind =
    Kind::new("plain PGN", |start| packing::format_of(start).is_none() || start.starts_with(b"\xff\xfe"));

/// Annotate the games of a PGN file, or show the best lines of one position
#[derive(Args)]
#[command(after_help = "Your tags, comments and variations stay as they are. Ctrl+C keeps the finished games.\n\n\
    Example:\n  vaquita analyse games.pgn --out annotated.pgn --html games.html --nodes 1M\n  \
    vaquita analyse --fen 'r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq -' --lines 4")]
pub struct Analyse {
    #[command(flatten)]
    batch: BatchOptions,
    /// The PGN file to write, which may be the input [default: standard output, unless --html is given]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a web page to step through the games [default: beside --out, or else beside the input]
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    html: Option<Option<PathBuf>>,
    /// How the page reads names and comments, such as latin1 or windows-1251. The PGN keeps their bytes
    #[arg(long, default_value = "utf-8", value_parser = encoding)]
    encoding: &'static Encoding,
    /// Analyse this position instead, with all threads and by default 2M nodes: a FEN or `startpos`, and perhaps `moves ...`
    #[arg(long, num_args = 1.., conflicts_with_all = ["input", "out", "html"])]
    fen: Vec<String>,
    /// The lines to show for it
    #[arg(long, visible_alias = "multipv", default_value_t = 3, value_parser = value_parser!(u16).range(1..=256), requires = "fen")]
    lines: u16,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label(label.as_bytes()).ok_or("expected an encoding such as utf-8, latin1 or windows-1251")
}

impl Analyse {
    pub fn run(self, context: &Context) -> Result<()> {
        if self.fen.is_empty() { self.annotate(context) } else { self.show_lines(context) }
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

    fn page_path(&self, input: &Path) -> Result<Option<PathBuf>> {
        let Some(given) = self.html.clone() else { return Ok(None) };
        let games = self.out.as_deref().into_iter().chain([input]).find(|&path| path != "-");
        let path = given.or(games.map(|path| {
            path.with_file_name(packing::unpacked_name(path).file_name().unwrap_or_default()).with_extension("html")
        }));
        let path = path.ok_or_else(|| anyhow!("--html needs the name of the page, since no other file is named"))?;
        Ok(Some(path))
    }

    fn annotate(&self, context: &Context) -> Result<()> {
        let input = self.batch.input_path(context)?;
        let (page_path, out) = (self.page_path(input)?, self.out.as_deref().filter(|&path| path != "-"));
        let prints_games = out.is_none() && (self.out.is_some() || page_path.is_none());
        let is_in_place = out.is_some_and(|path| output::is_same_file(path, input));
        let mut file = out
            .map(|path| Output::claim(path, if is_in_place { OWN_INPUT } else { ANALYSED_GAMES }, &[]))
            .transpose()?;
        let others = Vec::from_iter(out.into_iter().chain([input]));
        let page = page_path.map(|path| Output::claim(&path, PAGE, &others)).transpose()?;
        let mut games = 0;
        let (page, mut ending) = self.batch.run(context, |batch, text, progress| {
            let mut page = page.map(|file| Page::begin(file, batch.describe_engine(), self.encoding)).transpose()?;
            analysis::annotate(batch, text, |bytes, annotated| {
                file.iter_mut().try_for_each(|file| file.write(bytes))?;
                if prints_games {
                    console::pass_on(bytes).in_file(Path::new("standard output"))?;
                }
                let Some(annotated) = annotated else { return Ok(()) };
                games += 1;
                if !prints_games {
                    progress.say(describe(annotated, self.encoding));
                }
                page.iter_mut().try_for_each(|page| page.add(annotated))
            })?;
            Ok(page)
        })?;
        io::stdout().flush()?;
        ending.require_some(games, "game that can be analysed")?;

        if let Some(file) = file {
            let path = file.commit_if(ending.is_finished() && !(is_in_place && ending.broken > 0))?;
            say(format_args!("Wrote {games} analysed games to {}", path.display()))?;
        }
        if let Some(page) = page {
            if let Some(line) = page.first_garbled {
                warn(format_args!(
                    "note: the game at line {line} has text that is not {}; for the page, name its encoding, as in --encoding latin1",
                    self.encoding.name()
                ));
            }
            let path = page.finish()?.commit_if(ending.is_finished())?;
            warn(format_args!("note: wrote {}", path.display()));
        }
        ending.finish("games")
    }
}

fn describe(annotated: &Annotated, encoding: &'static Encoding) -> String {
    let [white, black] = Color::BOTH.map(|side| {
        let name = encoding.decode_without_bom_handling(annotated.game.tag_bytes(&side.to_string()).unwrap_or(b"?")).0;
        format!("{side} {}: {}", excerpt(&name), annotated.summary(side).unwrap_or("no move".to_owned()))
    });
    format!("{white}\n{black}\nResult {}\n", annotated.game.result())
}
