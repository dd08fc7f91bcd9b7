//! Any bytes as games, puzzles and tests.

use super::{
    Annotated, games::without_notes, look::Look, notes, puzzle_file::PuzzleParser, rows::Splitter, suite_file,
};
use crate::{
    engine::Score,
    notation::pgn::{PgnReader, Tree},
    player::PvLine,
};

/// The chunks must add up to the input, and notes must neither change a game nor leave a trace when they are removed.
pub fn pgn(bytes: &[u8]) {
    let (mut reader, mut joined) = (PgnReader::new(std::io::BufReader::with_capacity(7, bytes)), Vec::<u8>::new());
    while let Some(chunk) = reader.next_chunk().unwrap() {
        joined.extend(&chunk.text);
        let Some(Ok((game, line))) = (!chunk.is_stray_text()).then(|| without_notes(chunk)) else { continue };
        let (mut position, moves) = (line.start.clone(), line.plies.iter().map(|ply| ply.mv).collect::<Vec<_>>());
        let mut looks = Vec::new();
        for mv in moves.iter().copied().chain([None]) {
            let score = Score(i32::from(position.key().0 as u8));
            let best = PvLine { score, depth: 1, moves: position.legal_moves().into_iter().take(1).collect() };
            looks.push(Look { best, runner_up: None });
            position = mv.map_or_else(|| position.clone(), |mv| position.after(mv));
            if mv.is_none() && !position.in_check() {
                position.pass_turn();
            }
        }
        let (bare, has_marks) = (game.text.clone(), String::from_utf8_lossy(&game.text).contains("aquita"));
        Tree::new(&game, &line);
        let text = notes::add(&Annotated::new(game, line, looks), "fuzz");
        let (again, line) = without_notes(PgnReader::new(&text[..]).next_chunk().unwrap().unwrap()).unwrap();
        assert!(line.plies.iter().map(|ply| ply.mv).eq(moves), "{}", text.escape_ascii());
        assert!(has_marks || again.text == bare, "{}", text.escape_ascii());
    }
    assert_eq!(joined, bytes);
}

/// A row of a table must never cause a panic.
pub fn rows(bytes: &[u8]) {
    let (mut parser, mut splitter) = (PuzzleParser::new(), Splitter::new(b','));
    for row in bytes.split(|byte| b"\r\n".contains(byte)) {
        parser.parse(row);
        let _ = suite_file::parse(row, &mut splitter);
        splitter.as_text(row).unwrap();
    }
}
