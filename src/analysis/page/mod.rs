//! A self-contained web page of analysed games. It is written as the games arrive.

use encoding_rs::Encoding;
use serde_json::{Value, json};

use super::{
    Annotated,
    judgement::{Verdict, chances},
    notes::BETTER_LINE_PLIES,
};
use crate::{
    chess::{Color, Move, Position},
    notation::CastlingStyle,
    sys::{
        files::{self, FileError},
        output::{Kind, Output},
    },
};

const HEAD: &str = concat!(
    include_str!("page.html"),
    "<style>\n",
    include_str!("page.css"),
    "</style>\n",
    include_str!("pieces.svg"),
);
const TAIL: &str = concat!("<script>\n", include_str!("page.js"), "</script>\n");

pub const PAGE: Kind = Kind {
    misleading: &["pgn"],
    ..Kind::new("a page of analysed games", |start| files::contains(start, "<title>Game analysis</title>"))
};

pub struct Page {
    file: Output,
    engine: String,
    encoding: &'static Encoding,
    /// The line of the first game with a name or comment that is not in the encoding.
    pub first_garbled: Option<u64>,
}

impl Page {
    pub fn begin(mut file: Output, engine: String, encoding: &'static Encoding) -> Result<Self, FileError> {
        file.write(HEAD.as_bytes()).map(|()| Self { file, engine, encoding, first_garbled: None })
    }

    pub fn add(&mut self, annotated: &Annotated) -> Result<(), FileError> {
        let Annotated { game, line, verdicts } = annotated;
        let mut decode = |bytes: &[u8]| {
            let (text, is_garbled) = self.encoding.decode_without_bom_handling(bytes);
            self.first_garbled = self.first_garbled.or(is_garbled.then_some(game.line));
            text.trim().to_owned()
        };
        let [white, black, event, date] =
            ["White", "Black", "Event", "Date"].map(|name| decode(game.tag_bytes(name).unwrap_or_default()));
        let plies = line
            .plies
            .iter()
            .zip(verdicts)
            .map(|(ply, verdict)| describe(verdict, decode(&game.comments_in(ply.tokens.clone()))));
        let plies: Vec<Value> = plies.collect();
        let start_comment = decode(&game.opening_comments());
        let start_score = verdicts.first().map(|first| first.best.score.flipped_for(line.start.side_to_move()));
        let data = json!({
            "players": [white, black],
            "summaries": Color::BOTH.map(|side| annotated.summary(side)),
            "event": event,
            "date": date,
            "result": game.result(),
            "engine": self.engine,
            "start": {
                "fen": line.start.to_string(),
                "score": start_score.map(|score| score.to_eval()),
                "chances": start_score.map_or(50.0, chances).round(),
                "comment": start_comment,
            },
            "plies": plies,
        });
        // Inside a script element, only `<` can end the data or change how it is read.
        let data = data.to_string().replace('<', "\\u003c");
        self.file.write(format!("<script type=\"application/json\" class=\"game\">{data}</script>\n").as_bytes())
    }

    pub fn finish(mut self) -> Result<Output, FileError> {
        self.file.write(TAIL.as_bytes())?;
        Ok(self.file)
    }
}

fn describe(verdict: &Verdict, comment: String) -> Value {
    let (before, best) = (&verdict.before, &verdict.best.moves);
    let squares = |mv: Move| mv.to_uci(CastlingStyle::Standard);
    let after: Position = before.after_move_or_pass(verdict.played);
    json!({
        "number": before.fullmove_number(),
        "side": before.side_to_move() as u8,
        "san": verdict.played.map_or("--".to_owned(), |mv| before.to_san(mv)),
        "squares": verdict.played.map(squares),
        "fen": after.to_string(),
        "score": verdict.white_score().to_eval(),
        "chances": chances(verdict.white_score()).round(),
        "slip": verdict.slip.map(|slip| slip.name()),
        "better": verdict.slip.and(best.first()).map(|&mv| json!({
            "squares": squares(mv),
            "line": before.to_numbered_san(&best[..best.len().min(BETTER_LINE_PLIES)]),
        })),
        "comment": comment,
    })
}
