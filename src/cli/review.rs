//! `analyse` for a file of games, and all that it writes.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use encoding_rs::Encoding;

use super::{
    arguments::{self, Switch},
    batch::{BatchOptions, Ending},
    console::{self, say, warn},
};
use crate::{
    analysis::{self, ANALYSED_GAMES, Annotated, MISTAKES, Mistakes, PAGE, Page, Part, Players, Season},
    chess::Color,
    sys::{
        files::{FileError, InFile, STANDARD_INPUT},
        input,
        output::{self, Kind, Output},
        packing,
    },
    uci::Context,
};

/// The one input that an output may replace, since all of it is kept.
const OWN_INPUT: Kind = Kind::new("plain PGN", |start| {
    packing::format_of(start).is_none_or(|format| !packing::EXTENSIONS.contains(&format))
});

#[derive(Args)]
pub struct Review {
    /// The PGN file to write, which may be the input [default: standard output, unless --html or --json is given]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a web page to step through the games [default: beside --out, or else beside the input]
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    html: Option<Option<PathBuf>>,
    /// Sum up this player's games. A part of the name will do, and other spellings may be added by repeating it
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// Print the summary as one JSON object, and nothing else. Without --player, it is of all players
    #[arg(long, value_name = "0|1", default_value = "0", num_args = 0..=1, default_missing_value = "1", require_equals = true)]
    json: Switch,
    /// Write the slips that have one clearly best answer to this CSV file, for `play --puzzles`
    #[arg(long, value_name = "FILE")]
    mistakes: Option<PathBuf>,
    /// How names and comments are read, such as latin1 or windows-1251. The PGN keeps their bytes
    #[arg(long, default_value = "utf-8", value_parser = arguments::encoding)]
    encoding: &'static Encoding,
}

/// Where each game goes.
struct Writers<'a> {
    pgn: Option<Output>,
    prints_pgn: bool,
    page: Option<Page>,
    mistakes: Option<Mistakes<'a>>,
    season: Season<'a>,
    /// With the broken ones, and without.
    games_read: u64,
    games_analysed: u64,
}

impl Writers<'_> {
    fn add(&mut self, bytes: &[u8], part: Part<'_>) -> Result<(), FileError> {
        self.pgn.iter_mut().try_for_each(|file| file.write(bytes))?;
        if self.prints_pgn {
            console::pass_on(bytes).in_file(Path::new("standard output"))?;
        }
        self.games_read += u64::from(!matches!(part, Part::TextBetweenGames));
        match part {
            Part::TextBetweenGames => Ok(()),
            Part::Broken(problem) => self.page.iter_mut().try_for_each(|page| page.add_broken(bytes, problem)),
            Part::Analysed(game) => {
                self.games_analysed += 1;
                self.season.add(self.games_read, game);
                self.mistakes.iter_mut().try_for_each(|file| file.add(self.games_read, game))?;
                self.page.iter_mut().try_for_each(|page| page.add(game))
            }
        }
    }
}

impl Review {
    pub fn run(&self, options: &BatchOptions, context: &Context) -> Result<()> {
        let (input, out) = (options.input_path(context)?, self.out.as_deref().filter(|&path| path != "-"));
        let prints_pgn = out.is_none() && (self.out.is_some() || self.html.is_none() && !self.json.0);
        ensure!(!(prints_pgn && self.json.0), "--json and --out - cannot share standard output");
        let is_in_place = out.is_some_and(|path| output::is_same_file(path, input));
        let mut taken = Vec::from_iter((!is_in_place).then_some(input));
        let page_path = self.page_path(input)?;
        let mut claim = |path, kind| {
            let output = Option::map(path, |path| Output::claim(path, kind, &taken)).transpose();
            taken.extend(path);
            output
        };
        let pgn = claim(out, if is_in_place { OWN_INPUT } else { ANALYSED_GAMES })?;
        let (page, mistakes) = (claim(page_path.as_deref(), PAGE)?, claim(self.mistakes.as_deref(), MISTAKES)?);

        let players = self.players(input)?;
        let (writers, mut ending) = options.run(context, |batch, text, progress| {
            let page = page.map(|file| Page::begin(file, batch.describe_engine(), self.encoding)).transpose()?;
            let (mistakes, season) =
                (mistakes.map(|file| Mistakes::begin(file, &players)).transpose()?, Season::new(&players));
            let mut writers = Writers { pgn, prints_pgn, page, mistakes, season, games_read: 0, games_analysed: 0 };
            analysis::annotate(batch, text, |bytes, part| {
                if let (Part::Analysed(game), false) = (part, prints_pgn || self.json.0) {
                    progress.say(self.describe(game));
                }
                writers.add(bytes, part)
            })?;
            Ok(writers)
        })?;
        io::stdout().flush()?;
        ending.require_some(writers.games_analysed, "game that can be analysed")?;
        self.finish(writers, &ending, is_in_place)?;
        ending.finish("games")
    }

    fn page_path(&self, input: &Path) -> Result<Option<PathBuf>> {
        let Some(given) = self.html.clone() else { return Ok(None) };
        let games = self.out.as_deref().into_iter().chain([input]).find(|&path| path != "-");
        let beside =
            |path: &Path| Some(path.with_file_name(packing::unpacked_name(path).file_name()?).with_extension("html"));
        given
            .or(games.and_then(beside))
            .map(Some)
            .context("--html needs the name of the page, since no other file is named")
    }

    /// A name that fits nobody must show now, and not after hours. A pipe cannot be read ahead.
    fn players(&self, input: &Path) -> Result<Players> {
        let mut players = Players { names: self.player.clone(), encoding: self.encoding };
        if !players.names.is_empty() && input != STANDARD_INPUT && input.is_file() {
            players.complete_from(input::open(input)?.0).in_file(input)?;
        }
        Ok(players)
    }

    fn describe(&self, game: &Annotated) -> String {
        let [white, black] = Color::BOTH.map(|side| {
            let name = game.tag(&side.to_string(), self.encoding);
            format!("{side} {name}: {}", game.summary(side).unwrap_or("no move".to_owned()))
        });
        let opening = game.describe_opening().map_or(String::new(), |opening| format!("Opening {opening}\n"));
        format!("{white}\n{black}\nResult {}\n{opening}", game.game.result())
    }

    fn finish(&self, writers: Writers<'_>, ending: &Ending, is_in_place: bool) -> Result<()> {
        let Writers { pgn, prints_pgn, page, mistakes, season, games_analysed, .. } = writers;
        let pgn =
            pgn.map(|file| file.commit_if(ending.is_finished() && !(is_in_place && ending.broken > 0))).transpose()?;
        if let Some(line) = page.as_ref().and_then(|page| page.first_garbled) {
            warn(format_args!(
                "note: the game at line {line} has text that is not {}; for the page, name its encoding, as in --encoding latin1",
                self.encoding.name()
            ));
        }
        let is_whole = ending.is_finished() && season.games > 0;
        let summary = Some(&season).filter(|_| !self.player.is_empty());
        let page = page.map(|page| page.finish(summary)?.commit_if(is_whole)).transpose()?;
        let page = page.map(|path| path.display().to_string()).inspect(|path| warn(format_args!("note: wrote {path}")));
        if let Some(Mistakes { file, count, .. }) = mistakes {
            warn(format_args!("note: wrote {count} puzzles to {}", file.commit_if(is_whole)?.display()));
        }
        // Standard output holds nothing but the PGN or the JSON, if it holds either.
        let tell =
            |text: String| if prints_pgn || self.json.0 { Ok(writeln!(io::stderr(), "{text}")?) } else { say(text) };
        match summary {
            _ if self.json.0 => say(season.to_json())?,
            Some(season) => tell(season.describe(page.as_deref()).to_string())?,
            None => {}
        }
        pgn.map_or(Ok(()), |path| tell(format!("Wrote {games_analysed} analysed games to {}", path.display())))?;
        ensure!(is_whole || !ending.is_finished(), "no analysed game has a player of exactly that name");
        Ok(())
    }
}
