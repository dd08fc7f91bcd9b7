//! Annotating the games of a PGN file. Each position is a job of its own, so that one game can use every thread.

use std::{io::BufRead, iter};

use super::{Analyst, Annotated, Batch, Event, look::Look, notes};
use crate::{
    chess::Game,
    notation::pgn::{GameError, MainLine, PgnGame, PgnReader},
    player::RunError,
    remote::Fault,
    sys::files::{FileError, InFile},
};

/// What a chunk of the output is.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    TextBetweenGames,
    Analysed(&'a Annotated),
    /// A game that is passed on as it is, and why.
    Broken(&'a str),
}

/// A chunk of the file, as it was read.
struct Chunk {
    original: Vec<u8>,
    /// `None` for text between games.
    game: Option<Result<(PgnGame, MainLine), GameError>>,
}

/// The positions of a chunk come first, and then the chunk.
enum Step<T> {
    Position(T),
    End(Box<Chunk>),
}

/// The game as it was before any earlier analysis.
pub(super) fn without_notes(game: PgnGame) -> Result<(PgnGame, MainLine), GameError> {
    let (line, text) = (game.playable_line()?, notes::remove(&game));
    let bare = (text != game.text).then(|| PgnReader::new(&text[..]).next_chunk().ok().flatten()).flatten();
    let whole = bare.filter(|bare| bare.text == text).and_then(|bare| Some((bare.playable_line().ok()?, bare)));
    let Some((bare_line, mut bare)) = whole else { return Ok((game, line)) };
    bare.line = game.line;
    Ok((bare, MainLine { illegal_end: line.illegal_end, ..bare_line }))
}

/// The steps of a chunk that ends at the offset `end`.
fn steps(chunk: PgnGame, end: u64) -> impl Iterator<Item = (Step<Game>, u64)> + Send {
    let (length, original) = (chunk.text.len() as u64, chunk.text.clone());
    let game = (!chunk.is_stray_text()).then(|| without_notes(chunk));
    let line = game.iter().flatten().map(|(_, line)| line).find(|line| !line.plies.is_empty());
    let moves: Vec<_> = line.iter().flat_map(|line| &line.plies).map(|ply| ply.mv).collect();
    let (count, mut moves) = (moves.len() as u64 + 1, moves.into_iter());
    let positions = iter::successors(line.map(|line| Game::new(line.start.clone())), move |game| {
        let mut next = game.clone();
        next.play_or_pass(moves.next()?);
        Some(next)
    });
    let positions =
        positions.zip(0..).map(move |(game, ply)| (Step::Position(game), end - length + length * ply / count));
    positions.chain([(Step::End(Box::new(Chunk { original, game })), end)])
}

/// Gives `receive` all of the output in chunks.
pub fn annotate(
    batch: &mut Batch<'_>,
    source: impl BufRead + Send,
    mut receive: impl FnMut(&[u8], Part<'_>) -> Result<(), FileError>,
) -> Result<(), RunError> {
    let (mut reader, path, engine) = (PgnReader::new(source), batch.path, batch.describe_engine());
    let chunks = iter::from_fn(|| reader.next_chunk().in_file(path).transpose().map(|chunk| (chunk, reader.offset())));
    let jobs = chunks.flat_map(|(chunk, end)| {
        let (steps, error) = chunk.map_or_else(|error| (None, Some(error)), |chunk| (Some(steps(chunk, end)), None));
        steps.into_iter().flatten().map(Ok).chain(error.map(Err))
    });
    let work = |analyst: &mut Analyst<'_>, step| match step {
        Step::Position(game) => analyst.reset().map(|()| Step::Position(analyst.look(&game))),
        Step::End(chunk) => Ok(Step::End(chunk)),
    };
    let mut looks: Vec<Result<Look, Fault>> = Vec::new();
    let watch = batch.watch;
    batch.run(jobs, work, |step| {
        let Chunk { original, game } = match step {
            Step::End(chunk) => *chunk,
            Step::Position(look) => {
                looks.push(look);
                return Ok(None);
            }
        };
        let problem = match (game, looks.drain(..).collect::<Result<Vec<_>, _>>()) {
            (Some(Ok((game, line))), Ok(looks)) => {
                if let Some(error) = &line.illegal_end {
                    watch(Event::Warning(&format!("{error}, so the game is analysed up to there")));
                }
                let annotated = Annotated::new(game, line, looks);
                return receive(&notes::add(&annotated, &engine), Part::Analysed(&annotated)).map(|()| None);
            }
            (Some(Ok((game, _))), Err(fault)) => Some(format!("line {}: the engine {fault}", game.line)),
            (Some(Err(error)), _) => Some(error.to_string()),
            (None, _) => None,
        };
        receive(&original, problem.as_deref().map_or(Part::TextBetweenGames, Part::Broken)).map(|()| problem)
    })
}
