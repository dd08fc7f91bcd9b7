//! Putting our notes into a game's text, and taking them out again. Nothing else in the text changes.
//!
//! Each note carries a mark, so that it is known again even after another program has saved the game in its own way.

use std::ops::Range;

use super::{Annotated, verdict::Verdict, words::own_words_at_end};
use crate::{
    chess::Color,
    notation::pgn::{Detail, GAMES, NO_BREAK_SPACE, PgnGame, PgnReader, Ply, Token, TokenKind, tag_pair},
    sys::{files, output::Kind},
};

const TAGS: [&str; 4] = ["VaquitaAnalysis", "VaquitaWhite", "VaquitaBlack", "VaquitaOpening"];
/// Its operand is `note`, `line`, or the glyph that came with the note.
const MARK: &str = "[%vaquita";
const LINE_WIDTH: usize = 80;

/// A game without our tags is the user's own, unless it is one that an analysis passes on as it is.
pub const ANALYSED_GAMES: Kind = Kind {
    recognises_whole: |file| {
        let mut reader = PgnReader::with_detail(files::decode_text(file), Detail::MainLine);
        let (mut has_ours, mut has_others) = (false, false);
        while let Ok(Some(game)) = reader.next_chunk() {
            let is_ours = game.tag(TAGS[0]).is_some();
            if !is_ours && !game.is_stray_text() && game.playable_line().is_ok_and(|line| !line.plies.is_empty()) {
                return false;
            }
            let is_bare = game.tokens.is_empty() && game.playable_line().is_ok();
            (has_ours, has_others) = (has_ours || is_ours, has_others || !is_bare);
        }
        has_ours || !has_others
    },
    ..Kind::new("analysed games", |start| files::contains(start, TAGS[0]) || (GAMES.recognises)(start))
};

/// The text of a game with notes added. It must have none yet.
pub fn add(annotated: &Annotated, engine: &str) -> Vec<u8> {
    let Annotated { game, line, verdicts, .. } = annotated;
    // A game of comments alone gets our tag too, or the next run would take its output for the user's work.
    if verdicts.is_empty() && (game.tokens.is_empty() || game.tags.is_empty()) {
        return game.text.clone();
    }
    let line_end = line_end_of(&game.text);
    let summaries = Color::BOTH.map(|side| annotated.summary(side));
    let values = [Some(engine.to_owned())].into_iter().chain(summaries).chain([annotated.describe_opening()]);
    let tags: Vec<String> =
        TAGS.into_iter().zip(values).filter_map(|(name, value)| Some(tag_pair(name, value?))).collect();
    let (mut copied, tags) = match game.tags.last() {
        Some(last) => (last.span.end, format!("{line_end}{}", tags.join(line_end))),
        None => {
            let (first, start) = (&game.tokens[0], game.text.len() - game.text.trim_ascii_start().len());
            // At the start of a line, it would hide that line.
            let is_stray_percent = game.text[start] == b'%' && first.kind != TokenKind::LineComment;
            (start, tags.join(line_end) + if is_stray_percent { " " } else { line_end })
        }
    };
    let mut text = [&game.text[..copied], tags.as_bytes()].concat();

    for (place, note) in line.plies.iter().zip(verdicts).flat_map(|(ply, verdict)| notes_on(game, ply, verdict)) {
        text.extend(&game.text[std::mem::replace(&mut copied, place)..place]);
        let column = text.iter().rev().take(LINE_WIDTH).take_while(|&&byte| !b"\r\n".contains(&byte)).count();
        text.extend(if column + note.len() < LINE_WIDTH || note.starts_with('$') { " " } else { line_end }.bytes());
        text.extend(note.bytes());
    }
    [&text, &game.text[copied..]].concat()
}

fn line_end_of(text: &[u8]) -> &'static str {
    match text.iter().position(|byte| b"\r\n".contains(byte)).map(|end| &text[end..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// Each with its place in the text. The evaluation comes before the user's comments, and the lines after their variations.
fn notes_on(game: &PgnGame, ply: &Ply, verdict: &Verdict) -> Vec<(usize, String)> {
    let tokens = &game.tokens[ply.tokens.clone()];
    let glyphs = tokens[1..].iter().take_while(|token| token.kind == TokenKind::Glyph).count();
    let after_move = tokens[glyphs].span.end;
    let is_judged = game.outer_tokens(ply.tokens.clone()).any(|(_, token)| judges_move(game, token));
    let glyph = verdict.glyph().filter(|_| !is_judged);
    let has_eval = files::contains(&game.comments_in(ply.tokens.clone()), "[%eval");
    let eval = (!has_eval).then(|| format!("[%eval {}]", verdict.white_score().to_eval()));
    let words = Vec::from_iter(eval.into_iter().chain(verdict.sentences())).join(" ");

    let mut notes = Vec::from_iter(glyph.map(|glyph| (after_move, glyph.to_owned())));
    notes.extend((!words.is_empty()).then(|| (after_move, format!("{{{words} {MARK} {}]}}", glyph.unwrap_or("note")))));
    let last = tokens.iter().rfind(|token| !matches!(token.kind, TokenKind::MoveNumber | TokenKind::LineComment));
    // A refutation without a reply would only repeat the move.
    let lines = verdict.lines().into_iter().flatten().filter(|line| line != verdict.played.as_slice());
    let variations = lines.map(|line| format!("({} {{{MARK} line]}})", verdict.before.to_numbered_san(&line)));
    notes.extend(variations.map(|variation| (last.map_or(after_move, |last| last.span.end), variation)));
    notes
}

/// `!`, `?` and their pairs, which are also written `$1` to `$6`.
fn judges_move(game: &PgnGame, token: &Token) -> bool {
    let word = String::from_utf8_lossy(game.bytes_of(token));
    let has_number = word.split('$').skip(1).any(|number| matches!(number.parse(), Ok(1..=6)));
    matches!(token.kind, TokenKind::Move(..) | TokenKind::Glyph) && (word.contains(['!', '?']) || has_number)
}

/// The text of a game without our notes. What the user has added inside them stays.
pub fn remove(game: &PgnGame) -> Vec<u8> {
    let is_tagless = game.tags.iter().all(|tag| TAGS.contains(&tag.name.as_str()));
    let own_tags = game.tags.iter().filter(|tag| TAGS.contains(&tag.name.as_str())).map(|tag| match is_tagless {
        true => tag.span.start..tag.span.end + separator_length(game.text[tag.span.end..].iter(), *b"\r\n"),
        false => with_separator(game, tag.span.clone()),
    });
    let mut cuts: Vec<Range<usize>> =
        own_tags.chain((0..game.tokens.len()).flat_map(|index| cuts_at(game, index))).collect();
    cuts.sort_by_key(|cut| cut.start);
    let (mut text, mut copied) = (Vec::new(), 0);
    for cut in cuts {
        text.extend(&game.text[copied..cut.start.max(copied)]);
        copied = copied.max(cut.end);
        // Two words must not run together.
        let is_word =
            |byte: Option<&u8>| byte.is_some_and(|byte| !byte.is_ascii_whitespace() && !b"{}()[];".contains(byte));
        let is_apart = game.text[copied..].starts_with(NO_BREAK_SPACE);
        text.extend((is_word(text.last()) && is_word(game.text.get(copied)) && !is_apart).then_some(b' '));
    }
    [&text, &game.text[copied..]].concat()
}

/// What to cut if this token is a comment with our mark.
fn cuts_at(game: &PgnGame, index: usize) -> Vec<Range<usize>> {
    let token = &game.tokens[index];
    let Some((own, operand)) = own_part(game, token) else { return Vec::new() };
    let (before, after) = (&game.text[token.span.start + 1..own.start], &game.text[own.end..token.span.end - 1]);
    let is_alone = before.trim_ascii().is_empty() && after.trim_ascii().is_empty();
    let earlier = &game.tokens[..index];
    if operand == b"line" {
        let opening = earlier.iter().rfind(|token| !matches!(token.kind, TokenKind::Move(..) | TokenKind::MoveNumber));
        return match (opening, game.tokens.get(index + 1)) {
            (
                Some(Token { kind: TokenKind::VariationStart, span: first }),
                Some(Token { kind: TokenKind::VariationEnd, span: last }),
            ) if is_alone => vec![with_separator(game, first.start..last.end)],
            _ => Vec::new(),
        };
    }
    let mut glyphs = earlier.iter().rev().take_while(|token| token.kind == TokenKind::Glyph);
    let glyph =
        glyphs.find(|glyph| game.bytes_of(glyph) == operand).map(|glyph| with_separator(game, glyph.span.clone()));
    glyph.into_iter().chain([if is_alone { with_separator(game, token.span.clone()) } else { own }]).collect()
}

/// Where our words lie in a comment, which may have been joined with the user's, and the mark's operand.
fn own_part<'a>(game: &'a PgnGame, token: &Token) -> Option<(Range<usize>, &'a [u8])> {
    let inside = (token.kind == TokenKind::Comment).then(|| &game.text[token.span.start + 1..token.span.end - 1])?;
    let mut offset = token.span.start + 1;
    let words = inside.split(u8::is_ascii_whitespace).map(|word| {
        offset += word.len() + 1;
        (offset - word.len() - 1, word)
    });
    let words: Vec<(usize, &[u8])> = words.filter(|(_, word)| !word.is_empty()).collect();
    let mark = words.iter().position(|(_, word)| *word == MARK.as_bytes())?;
    let (operand_start, operand) = *words.get(mark + 1)?;
    let first = mark - own_words_at_end(&Vec::from_iter(words[..mark].iter().map(|&(_, word)| word)));
    let start = if let [.., (start, b"[%eval"), _] = words[..first] { start } else { words[first].0 };
    Some((start..operand_start + operand.len(), operand.strip_suffix(b"]")?))
}

/// Widens a span by the space or line end that we put before it, unless a `;` comment needs that line end.
fn with_separator(game: &PgnGame, span: Range<usize>) -> Range<usize> {
    let start = span.start - separator_length(game.text[..span.start].iter().rev(), *b"\n\r");
    let previous = game.tokens[..game.tokens.partition_point(|token| token.span.end <= start)].last();
    if previous.is_some_and(|token| token.kind == TokenKind::LineComment && token.span.end == start) {
        span
    } else {
        start..span.end
    }
}

fn separator_length<'a>(bytes: impl Iterator<Item = &'a u8>, line_end: [u8; 2]) -> usize {
    match bytes.take(2).copied().collect::<Vec<_>>()[..] {
        [first, second] if [first, second] == line_end => 2,
        [first, ..] => usize::from(first.is_ascii_whitespace()),
        [] => 0,
    }
}
