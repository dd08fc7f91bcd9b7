//! The commands, with their words and keys.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Verb {
    Undo, Redo, Hint, Flip, Draw, Resign, Pause,
    Back, Forward, First, Last,
    Eval, Lines, Hanging, Board, Moves,
    New, Menu, Analyse, Play, Edit, Fen,
    Save, Open, Game, Resume,
    Puzzles, Next, Solution,
    Help, Quit,
}

pub struct Entry {
    pub verb: Verb,
    /// The word, and what may follow it.
    pub usage: &'static str,
    /// `^` stands for Ctrl.
    pub key: &'static str,
    pub meaning: &'static str,
}

const fn entry(verb: Verb, usage: &'static str, key: &'static str, meaning: &'static str) -> Entry {
    Entry { verb, usage, key, meaning }
}

pub const VERBS: [Entry; 31] = [
    entry(Verb::Undo, "undo", "^Z", "take a move back"),
    entry(Verb::Redo, "redo", "^Y", "play it again"),
    entry(Verb::Hint, "hint", "^T", "show a good move"),
    entry(Verb::Flip, "flip", "^F", "turn the board"),
    entry(Verb::Draw, "draw", "", "offer or accept"),
    entry(Verb::Resign, "resign", "", "give up"),
    entry(Verb::Pause, "pause", "^P", "stop or go on"),
    entry(Verb::Back, "back", "[", "a move earlier"),
    entry(Verb::Forward, "forward", "]", "a move later"),
    entry(Verb::First, "first", "Home", "to the start"),
    entry(Verb::Last, "last", "End", "to the end"),
    entry(Verb::Eval, "eval", "^E", "bar and graph"),
    entry(Verb::Lines, "lines", "^L", "the engine's lines"),
    entry(Verb::Hanging, "hanging", "^G", "pieces in danger"),
    entry(Verb::Board, "board", "", "list the pieces"),
    entry(Verb::Moves, "moves", "", "list the moves"),
    entry(Verb::New, "new", "^N", "another game"),
    entry(Verb::Menu, "menu", "Esc", "mode, side, clock"),
    entry(Verb::Analyse, "analyse", "^A", "study this game"),
    entry(Verb::Play, "play", "", "play on from here"),
    entry(Verb::Edit, "edit", "", "set up a position"),
    entry(Verb::Fen, "fen [FEN]", "", "show or set it"),
    entry(Verb::Save, "save [FILE]", "^S", "add to a PGN file"),
    entry(Verb::Open, "open FILE", "", "its first game"),
    entry(Verb::Game, "game N", "", "another of its games"),
    entry(Verb::Resume, "resume", "", "the unfinished game"),
    entry(Verb::Puzzles, "puzzles FILE", "", "from a Lichess CSV"),
    entry(Verb::Next, "next", "", "the next puzzle"),
    entry(Verb::Solution, "solution", "", "give the puzzle up"),
    entry(Verb::Help, "help", "?", "this list"),
    entry(Verb::Quit, "quit", "^C", "the game is kept"),
];

const OTHER_WORDS: [(Verb, &str); 7] = [
    (Verb::Undo, "takeback"),
    (Verb::Analyse, "analyze"),
    (Verb::Open, "load"),
    (Verb::Next, "skip"),
    (Verb::Help, "?"),
    (Verb::Quit, "q"),
    (Verb::Quit, "exit"),
];

impl Verb {
    pub fn word(self) -> &'static str {
        VERBS[self as usize].usage.split(' ').next().unwrap_or_default()
    }

    pub fn of_word(word: &str) -> Option<Self> {
        let mut words = VERBS.iter().map(|entry| (entry.verb, entry.verb.word())).chain(OTHER_WORDS);
        words.find(|(_, known)| known.eq_ignore_ascii_case(word)).map(|(verb, _)| verb)
    }

    pub fn of_key(key: &str) -> Option<Self> {
        VERBS.iter().find(|entry| entry.key == key).map(|entry| entry.verb)
    }
}
