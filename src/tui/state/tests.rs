//! The state, driven by events alone.

use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::{
    analysis::{Filter, read_puzzles},
    chess::{Color, Piece, Square},
    engine::{Control, Engine, Limits},
    notation::pgn::PgnReader,
};

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
pub const PUZZLES: &str = "PuzzleId,FEN,Moves,Rating,Themes
a,1r5k/1p4pp/8/8/8/8/4R1PP/4R2K b - - 0 1,b7b6 e2e8 b8e8 e1e8,900,backRankMate mateIn2
broken,8/8/8/8/8/8/8/8 w - - 0 1,a1a2 a2a3,1,short
c,7k/p7/6K1/8/8/8/8/1RR5 b - - 0 1,a7a6 b1b8,600,mateIn1";

/// Stands in for the driver: it keeps the time, and notes the effects.
pub struct Rig {
    pub app: App,
    now: Duration,
    pub search: Option<Box<Search>>,
    told: Vec<String>,
    kept: Option<String>,
}

pub fn square(name: &str) -> Square {
    Square::from_name(name.as_bytes()).unwrap()
}

pub fn read_pgn(text: &str) -> Record {
    Record::from_pgn(&PgnReader::new(text.as_bytes()).next_game().unwrap().unwrap()).unwrap()
}

impl Rig {
    pub fn idle() -> Self {
        let app = App::new(Options { is_plain: false, limits: Limits::default(), date: "2000.01.02".into(), seed: 1 });
        Self { app, now: Duration::ZERO, search: None, told: Vec::new(), kept: None }
    }

    pub fn new(mode: Mode, fen: &str, clock: &str) -> Self {
        let mut rig = Self::idle();
        let settings = Settings { mode, clock: clock.parse().ok(), ..Settings::ANALYSIS };
        rig.app.start(settings, Record::new(fen.parse().unwrap()));
        rig.send(Event::Tick);
        rig
    }

    pub fn send(&mut self, event: Event) {
        for effect in self.app.update(self.now, event) {
            match effect {
                Effect::Search(search) => self.search = search,
                Effect::Tell(text) => self.told.push(text),
                Effect::Keep(_, _, pgn) => self.kept = Some(pgn),
                _ => {}
            }
        }
    }

    /// Returns what was told in answer.
    pub fn input(&mut self, inputs: impl IntoIterator<Item = Input>) -> String {
        self.told.clear();
        inputs.into_iter().for_each(|input| self.send(Event::Input(input)));
        self.told.join(" ")
    }

    /// Commas separate the lines.
    pub fn enter(&mut self, lines: &str) -> String {
        self.input(lines.split(',').flat_map(|line| line.chars().map(Input::Letter).chain([Input::Enter])))
    }

    pub fn click(&mut self, squares: &str) -> String {
        self.input(squares.split(' ').map(square).flat_map(|at| [Input::Press(at), Input::Release(Some(at))]))
    }

    pub fn sketch(&mut self, from: &str, to: &str, ink: Ink) {
        self.input([Input::RightPress(square(from)), Input::RightRelease(Some(square(to)), ink)]);
    }

    pub fn wait(&mut self, seconds: u64) {
        self.now += Duration::from_secs(seconds);
        self.send(Event::Tick);
    }

    /// Answers each search, shallowly, until none is wanted.
    fn think(&mut self) -> String {
        self.told.clear();
        let mut engine = Engine::with(None, 1).unwrap();
        while let Some(search) = self.search.take() {
            let limits = Limits { depth: Some(3), ..Limits::default() };
            let report = engine.search(&search.game, &limits, &Control::default(), |_| {});
            self.send(Event::Found(search.number, report));
        }
        self.told.join(" ")
    }

    pub fn bring_puzzle(&mut self, row: usize) {
        let any = Filter { ratings: None, themes: Vec::new(), max_puzzles: u64::MAX, solved: Default::default() };
        self.send(Event::Puzzle(read_puzzles(PUZZLES.as_bytes(), "".as_ref(), &any).nth(row)));
    }

    fn moves(&self) -> String {
        let record = &self.app.play.record;
        (1..=record.plies()).map(|ply| record.san(ply)).collect::<Vec<_>>().join(" ")
    }

    fn result(&self) -> &str {
        self.app.play.record.ending().map_or("*", |ending| ending.result())
    }
}

#[test]
fn every_verb_has_its_own_entry_word_and_key() {
    for (place, entry) in VERBS.iter().enumerate() {
        assert_eq!((entry.verb as usize, Verb::of_word(entry.verb.word())), (place, Some(entry.verb)));
        assert!(entry.key.is_empty() || Verb::of_key(entry.key) == Some(entry.verb));
    }
}

#[test]
fn clicks_drags_arrow_keys_and_typing_all_move() {
    let mut rig = Rig::new(Mode::Humans, START, "");
    rig.click("d2 f2 f3");
    rig.input([Input::Press(square("e7")), Input::Drag(square("e6")), Input::Release(Some(square("e5")))]);
    let [up, right] = [Direction::Up, Direction::Right].map(Input::Arrow);
    rig.input([up.clone(), right.clone(), right, Input::Enter, up.clone(), up, Input::Letter(' ')]);
    assert_eq!(rig.enter("2... d8 h4"), "Black plays Qh4# Black mates. 0-1");
    assert_eq!(rig.moves(), "f3 e5 g4 Qh4#");
    assert!(rig.enter("a3").contains("Black mates"));
}

#[test]
fn a_refused_move_is_explained_and_changes_nothing() {
    let middlegame = "r3k2r/1P6/8/b7/8/1N3N1b/3B4/R3K2R w KQ - 0 1";
    for (fen, text, reason) in [
        (START, "e5", "the pawn on e2 cannot move that way"),
        (START, "Ra3", "no rook of White's can go to a3"),
        (START, "a1a3", "the rook on a1 is blocked"),
        (START, "g1e2", "own piece stands on e2"),
        (START, "e7e5", "it is White's turn"),
        (START, "e4e5", "there is no piece on e4"),
        (START, "Qg1f3", "there is no queen on g1"),
        (START, "O-O", "a piece stands in the way"),
        (START, "e4=Q", "only a pawn that reaches the last rank"),
        (START, "1. d4 d5", "one move a line"),
        (START, "hello", "no legal move and no command"),
        (middlegame, "Nd4", "ambiguous: it could be Nbd4 or Nfd4"),
        (middlegame, "Be3", "the bishop on d2 is pinned"),
        (middlegame, "e1g1", "through or into check"),
        (middlegame, "Kf1", "the king would be in check on f1"),
        (middlegame, "Qd1", "White has no queen"),
        ("4k3/8/8/8/8/8/4r2P/R3K3 w Q - 0 1", "h3", "still be in check"),
        ("4k3/8/8/8/8/8/4r2P/R3K3 w Q - 0 1", "0-0-0", "out of check"),
        ("4k3/8/8/8/8/8/4r2P/R3K3 w Q - 0 1", "O-O", "lost the right"),
    ] {
        let mut rig = Rig::new(Mode::Humans, fen, "");
        let told = rig.enter(text);
        assert!(told.contains(reason) && rig.moves().is_empty(), "{text}: {told}");
    }
}

#[test]
fn a_promotion_is_chosen_by_click_or_key_or_given_up() {
    let mut rig = Rig::new(Mode::Analysis, "8/P6k/8/8/8/8/8/K7 w - - 0 1", "");
    rig.click("a7 a8 h1");
    assert_eq!(rig.moves(), "");
    assert!(rig.click("a7 a8 a6").contains("a8=R"));
    rig.enter("undo,a8");
    assert!(rig.input([Input::Letter('n')]).contains("a8=N"));
}

#[test]
fn the_king_castles_onto_its_rook_or_its_target() {
    for (fen, clicks) in [("4k3/8/8/8/8/8/8/4K2R w K -", "e1 g1"), ("4k3/8/8/8/8/8/8/5KR1 w G -", "f1 g1")] {
        assert_eq!(Rig::new(Mode::Humans, fen, "").click(clicks), "White plays O-O");
    }
}

#[test]
fn the_engine_replies_and_goes_back_with_the_users_move() {
    let mut rig = Rig::new(Mode::Engine, START, "");
    assert!(rig.enter("e4,d4").contains("engine's turn"));
    assert!(rig.think().starts_with("Black plays"));
    let played = rig.moves();
    rig.enter("undo");
    assert_eq!((rig.think(), rig.moves()), (String::new(), String::new()));
    rig.enter("redo,hint");
    assert!(rig.think().contains("Hint: ") && rig.app.hint.is_some());
    assert!(rig.moves() == played && !rig.app.is_busy());
}

#[test]
fn an_answer_to_an_abandoned_search_is_ignored() {
    let mut rig = Rig::new(Mode::Engine, START, "");
    rig.enter("e4");
    let abandoned = rig.search.take();
    rig.enter("undo,d4");
    rig.search = abandoned;
    rig.think();
    assert_eq!(rig.moves(), "d4");
}

#[test]
fn the_engine_plays_itself_to_the_end() {
    let mut rig = Rig::new(Mode::Watch, "7k/8/5K2/8/8/8/8/R7 w - - 0 1", "");
    assert!(rig.think().ends_with("White mates. 1-0"));
}

#[test]
fn analysis_returns_to_the_line_that_it_left() {
    let mut rig = Rig::idle();
    rig.send(Event::Opened(read_pgn("1. e4 e5 2. Nf3 1-0")));
    rig.enter("first,e4,c5,Nc3");
    assert_eq!((rig.moves().as_str(), rig.result()), ("e4 c5 Nc3", "*"));
    rig.enter("first,d4,undo,last,undo,undo");
    assert_eq!((rig.moves().as_str(), rig.result(), rig.app.play.viewed), ("e4 e5 Nf3", "1-0", 1));
    rig.enter("last,undo,undo,redo");
    assert_eq!((rig.moves().as_str(), rig.result(), rig.app.play.viewed), ("e4 e5 Nf3", "1-0", 2));
}

#[test]
fn a_game_that_was_left_can_be_resumed_and_one_that_is_played_on_has_fresh_clocks() {
    let mut rig = Rig::new(Mode::Humans, START, "60");
    rig.enter("e4,new,resume");
    assert_eq!(rig.moves(), "e4");
    rig.send(Event::Opened(read_pgn("1. e4 {[%clk 0:00:00]} e5 {[%clk 1:00:00]} *")));
    rig.enter("play");
    assert_eq!(Color::BOTH.map(|side| rig.app.play.clock(side).unwrap().remaining.as_secs()), [60; 2]);
}

#[test]
fn clocks_run_from_the_first_move_and_rest_in_the_menu() {
    let mut rig = Rig::new(Mode::Humans, START, "60+2");
    for (seconds, lines) in [(100, "e4"), (10, "e5"), (5, "menu"), (100, "Nf3")] {
        rig.wait(seconds);
        rig.enter(lines);
    }
    assert_eq!(Color::BOTH.map(|side| rig.app.play.clock(side).unwrap().remaining.as_secs()), [59, 52]);
    rig.wait(52);
    assert!(rig.kept.as_ref().unwrap().ends_with("{Black loses on time} 1-0\n\n"));

    let mut rig = Rig::new(Mode::Humans, "7k/8/8/8/8/8/8/KQ6 b - - 0 1", "1");
    rig.enter("Kg8");
    rig.wait(1);
    assert_eq!(rig.result(), "1/2-1/2");
}

#[test]
fn games_end_by_resignation_agreement_and_repetition() {
    for (mode, fen, lines, result) in [
        (Mode::Engine, START, "e4,resign", "0-1"),
        (Mode::Engine, START, "draw", "*"),
        (Mode::Engine, "7k/8/8/8/8/8/8/K2Q4 w - - 0 1", "draw", "1/2-1/2"),
        (Mode::Humans, START, "e4,resign", "1-0"),
        (Mode::Humans, START, "e4,resign,undo", "*"),
        (Mode::Humans, START, "draw,e4,draw", "*"),
        (Mode::Humans, START, "draw,draw", "1/2-1/2"),
        (Mode::Humans, START, "Nf3,Nf6,Ng1,Ng8,Nf3,Nf6,Ng1,Ng8", "1/2-1/2"),
    ] {
        let mut rig = Rig::new(mode, fen, "");
        rig.enter(lines);
        rig.think();
        assert_eq!(rig.result(), result, "{lines}");
    }
}

#[test]
fn a_kept_game_resumes_with_its_players_clocks_and_drawings() {
    let mut rig = Rig::idle();
    let settings = Settings { mode: Mode::Engine, side: Color::Black, elo: Some(1200), clock: "40/90+1".parse().ok() };
    rig.app.start(settings, Record::new("nrbbkqrn/pppppppp/8/8/8/8/PPPPPPPP/NRBBKQRN w GBgb - 0 1".parse().unwrap()));
    rig.sketch("a1", "b3", Ink::Blue);
    rig.think();
    rig.wait(7);
    rig.enter("e5");
    [("d4", "d4", Ink::Red), ("e2", "e4", Ink::Green), ("h1", "h1", Ink::Red), ("h1", "h1", Ink::Red)]
        .into_iter()
        .for_each(|(from, to, ink)| rig.sketch(from, to, ink));
    let kept = rig.kept.unwrap();
    assert!(kept.contains("{[%cal Ba1b3]}") && kept.contains("{[%clk 0:01:24.0] [%csl Rd4] [%cal Ge2e4]}"), "{kept}");

    let mut rig = Rig::idle();
    rig.app.unfinished = Some(read_pgn(&kept));
    rig.app.greet(Settings::ANALYSIS);
    rig.input([Input::Enter]);
    assert_eq!((rig.app.play.settings, rig.app.play.record.to_pgn()), (settings, kept));
}

#[test]
fn an_opened_game_keeps_its_tags_and_comments() {
    let record =
        read_pgn("[ECO \"C20\"]\n[White \"A \\\"b\\\"\"]\n\n{First} 1. e4 {a [%eval 0.2] [%cal bad] [%csl gA1] b} *");
    let text = record.to_pgn();
    assert!(text.contains("[White \"A \\\"b\\\"\"]") && text.contains("[ECO \"C20\"]"), "{text}");
    assert!(text.contains("{First} 1. e4 {[%csl Ga1] a [%eval 0.2] [%cal bad] b} *"), "{text}");

    let mut record = read_pgn("[Termination \"Time forfeit\"]\n\n1. e4 1-0");
    assert!(record.to_pgn().contains("[Date \"????.??.??\"]") && record.to_pgn().contains("Time forfeit"));
    record.push(record.last().position.parse_san("e5").unwrap());
    assert!(!record.to_pgn().contains("Termination"));
}

#[test]
fn an_analysed_game_shows_its_glyphs_and_lines_and_no_commands() {
    let record =
        read_pgn("1. f3 $2 {[%eval -0.50] Mistake. e4 was best. [%vaquita $2]} (1. e4 e5 {[%vaquita line]}) *");
    assert_eq!([&record.steps[1].marks, &record.steps[1].note()], ["?", "Mistake. e4 was best. (1. e4 e5)"]);
}

#[test]
fn against_the_engine_the_score_is_hidden_until_the_end() {
    let mut rig = Rig::new(Mode::Engine, START, "");
    assert!(!rig.app.shows.eval && rig.search.is_none());
    rig.enter("resign");
    assert!(rig.app.shows.eval);
}

#[test]
fn puzzles_score_only_without_a_mistake_or_a_hint() {
    let mut rig = Rig::idle();
    rig.send(Event::PuzzlesOpened);
    rig.bring_puzzle(0);
    assert!(rig.enter("Re7").contains("not the solution"));
    assert_eq!(rig.enter("hint,hint"), "Hint: move the rook on e2 Hint: Re8+");
    assert!(rig.enter("Re8,Rxe8").contains("Solved 0 of 1") && rig.search.is_none());
    rig.input([Input::Enter]);
    rig.bring_puzzle(1);
    assert!(rig.told[0].starts_with("line 3: ") && rig.app.solver.is_waiting);
    rig.bring_puzzle(2);
    assert!(rig.enter("Rc8").contains("Solved 1 of 2, streak 1"), "another mate counts");
    rig.enter("next");
    rig.bring_puzzle(0);
    assert!(rig.enter("solution").contains("2. Re8+ Rxe8 3. Rxe8#. Solved 1 of 3, streak 0"));
    assert_eq!(rig.kept, None);
}

#[test]
fn the_editor_says_why_a_position_cannot_be_played() {
    let mut rig = Rig::new(Mode::Humans, START, "");
    rig.enter("edit");
    assert!(rig.enter("c").contains("White has no king"));
    for (letter, squares) in [('K', "e1"), ('k', "e8"), ('R', "h1 e4")] {
        rig.input([Input::Brush(Piece::from_letter(letter))]);
        rig.click(squares);
    }
    assert!(rig.enter("1").contains("Black is in check but is not to move"));
    assert!(rig.input([Input::Letter('2'), Input::Letter('t')]).contains("needs its king, and a rook"));
    assert!(rig.enter("done").contains("no command"));
    rig.input([Input::Enter, Input::Enter]);
    assert_eq!(rig.enter("fen"), "4k3/8/8/8/4R3/8/8/4K2R b K - 0 1");
}

#[test]
fn the_menu_sets_side_strength_clock_and_chess960() {
    let mut rig = Rig::idle();
    rig.app.greet(Settings { mode: Mode::Engine, ..Settings::ANALYSIS });
    rig.input(
        [Row::Side, Row::Strength, Row::Clock, Row::From, Row::Start].map(|row| Input::Choose(row, Direction::Right)),
    );
    let expected = Settings { mode: Mode::Engine, side: Color::Black, elo: Some(1100), clock: "60".parse().ok() };
    assert!(rig.app.play.settings == expected && rig.app.play.position().needs_chess960());
    assert!(rig.search.unwrap().handicap.is_some());
}

#[test]
fn hanging_pieces_are_those_that_a_capture_would_win() {
    assert_eq!(
        Rig::new(Mode::Humans, START, "").enter("e4,d5,Nf3,Nc6,Ne5,hanging").rsplit(": ").next(),
        Some("e4 e5.")
    );
}

pub fn any_input() -> impl Strategy<Value = Input> {
    let square = || (0..64_u8).prop_map(Square::from_index);
    let direction = || prop::sample::select(vec![Direction::Up, Direction::Down, Direction::Left, Direction::Right]);
    prop_oneof![
        4 => (0..VERBS.len()).prop_map(|place| Input::Verb(VERBS[place].verb)),
        6 => "[NBRQK]?[a-h][1-8]".prop_map(Input::Line),
        1 => any::<String>().prop_map(Input::Line),
        1 => any::<String>().prop_map(Input::Paste),
        1 => prop::sample::select("Kkpq1tcs []".chars().collect::<Vec<_>>()).prop_map(Input::Letter),
        2 => prop::sample::select(vec![Input::Enter, Input::Escape, Input::Erase]),
        2 => direction().prop_map(Input::Arrow),
        1 => (0..9_usize).prop_map(Input::View),
        4 => square().prop_map(Input::Press),
        1 => square().prop_map(Input::Drag),
        2 => prop::option::of(square()).prop_map(Input::Release),
        1 => square().prop_map(Input::RightPress),
        1 => square().prop_map(Input::RightDrag),
        1 => prop::option::of(square()).prop_map(|at| Input::RightRelease(at, Ink::Red)),
    ]
}

proptest! {
    #[test]
    fn any_inputs_leave_a_legal_game_and_the_same_one_each_time(
        mode in prop::sample::select(vec![Mode::Engine, Mode::Humans, Mode::Analysis, Mode::Puzzles]),
        inputs in prop::collection::vec(any_input(), 0..150),
    ) {
        let outcomes = [(); 2].map(|()| {
            let mut rig = Rig::new(mode, "r3k2r/pP4p1/8/3pP3/8/8/P5pP/R3K2R w KQkq d6 0 1", "20");
            if mode == Mode::Puzzles {
                rig.bring_puzzle(0);
            }
            for (input, count) in inputs.iter().cloned().zip(1..) {
                rig.input([input]);
                rig.wait(1);
                if count % 50 == 0 && rig.app.play.settings.mode != Mode::Watch {
                    rig.think();
                }
            }
            rig.app.play.record.to_pgn()
        });
        prop_assert_eq!(&outcomes[0], &outcomes[1]);
        prop_assert!(PgnReader::new(outcomes[0].as_bytes()).next_game().unwrap().unwrap().main_line().is_ok());
    }
}
