//! A self-contained web page of analysed games. It is written as the games arrive.

use encoding_rs::Encoding;
use serde_json::{Value, json};

use super::{Annotated, Season, judgement::chances, verdict::Verdict};
use crate::{
    chess::{Color, Move},
    engine::Score,
    notation::{
        CastlingStyle,
        pgn::{Detail, PgnGame, PgnReader, Tree, comments},
    },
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
const TAIL: &str = concat!(
    "<script>\n",
    include_str!("drawing.js"),
    include_str!("season.js"),
    include_str!("page.js"),
    "</script>\n"
);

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
        let Annotated { game, line, verdicts, .. } = annotated;
        let mut tree = Tree::new(game, line);
        let authors_nodes = tree.0.len();
        let mut add_line = |ply: usize, moves: &[Move]| {
            let first = tree.0.len();
            moves.iter().fold(ply, |parent, &mv| tree.add(parent, Some(mv), parent >= first));
            (!moves.is_empty()).then_some(first)
        };
        let judgements = Vec::from_iter(verdicts.iter().enumerate().map(|(ply, verdict)| {
            let [better, refutation] = verdict.lines().unwrap_or_default();
            judgement(verdict, add_line(ply, &better), add_line(ply + 1, refutation.get(1..).unwrap_or_default()))
        }));
        let start = verdicts.first().map(|first| evaluation(first.best.score.flipped_for(line.start.side_to_move())));

        let mut data = self.heading(game);
        data["summaries"] = json!(Color::BOTH.map(|side| annotated.summary(side)));
        data["opening"] = json!(annotated.describe_opening());
        data["judgements"] = start.into_iter().chain(judgements).collect();
        data["authorsNodes"] = authors_nodes.into();
        data["nodes"] = (0..tree.0.len()).map(|node| self.node(game, &tree, node)).collect();
        self.write("game", &data)
    }

    /// It keeps its place among the games, with the reason.
    pub fn add_broken(&mut self, text: &[u8], problem: &str) -> Result<(), FileError> {
        let game = PgnReader::with_detail(text, Detail::Tags).next_chunk().ok().flatten().unwrap_or_default();
        let mut data = self.heading(&game);
        data["problem"] = problem.into();
        self.write("game", &data)
    }

    pub fn finish(mut self, season: Option<&Season<'_>>) -> Result<Output, FileError> {
        season.map_or(Ok(()), |season| self.write("season", &season.to_json()))?;
        self.file.write(TAIL.as_bytes())?;
        Ok(self.file)
    }

    fn write(&mut self, class: &str, data: &Value) -> Result<(), FileError> {
        // Inside a script element, only `<` can end the data or change how it is read.
        let data = data.to_string().replace('<', "\\u003c");
        self.file.write(format!("<script type=\"application/json\" class=\"{class}\">{data}</script>\n").as_bytes())
    }

    fn decode(&mut self, game: &PgnGame, bytes: &[u8]) -> String {
        let (text, is_garbled) = self.encoding.decode_without_bom_handling(bytes);
        self.first_garbled = self.first_garbled.or(is_garbled.then_some(game.line));
        text.trim().to_owned()
    }

    fn heading(&mut self, game: &PgnGame) -> Value {
        let [white, black, event, chapter, date] = ["White", "Black", "Event", "ChapterName", "Date"]
            .map(|name| self.decode(game, game.tag_bytes(name).unwrap_or_default()));
        json!({
            "players": [white, black],
            "event": event,
            "chapter": chapter,
            "date": date,
            "result": game.result(),
            "engine": self.engine,
        })
    }

    fn node(&mut self, game: &PgnGame, tree: &Tree, index: usize) -> Value {
        let (node, before) = (&tree.0[index], &tree.0[tree.0[index].parent].position);
        json!({
            "parent": node.parent,
            "next": node.next,
            "number": before.fullmove_number(),
            "side": before.side_to_move() as u8,
            "san": node.mv.map_or("--".to_owned(), |mv| before.to_san(mv)),
            "squares": node.mv.map(|mv| mv.to_uci(CastlingStyle::Standard)),
            "fen": node.position.to_string(),
            "marks": node.marks,
            "comment": comments::paragraphs(&self.decode(game, &node.comments)),
        })
    }
}

fn evaluation(white_score: Score) -> Value {
    json!({ "score": white_score.to_signed_eval(), "chances": chances(white_score).round() })
}

/// The lines are given by their first nodes.
fn judgement(verdict: &Verdict, better: Option<usize>, refutation: Option<usize>) -> Value {
    let mut data = evaluation(verdict.white_score());
    if let Some(glyph) = verdict.glyph() {
        data["glyph"] = glyph.into();
        data["slip"] = json!(verdict.slip.map(|slip| slip.name()));
        data["words"] = verdict.sentences().join(" ").into();
        (data["better"], data["refutation"]) = (json!(better), json!(refutation));
    }
    data
}
