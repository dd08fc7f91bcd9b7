//! Snapshots of the screens. After a wanted change, `INSTA_UPDATE=always cargo test` rewrites them.

use proptest::prelude::*;
use ratatui::{Terminal, backend::TestBackend, style::Color as Paint};

use super::*;
use crate::{
    engine::{Bound, Report, Score},
    tui::state::{
        Event, Ink, Mode, Settings,
        tests::{Rig, START, any_input, read_pgn, square},
    },
};

const RICH: Theme = Theme { colors: Colors::Many, is_ascii: false };
const BARE: Theme = Theme { colors: Colors::None, is_ascii: true };

fn render(app: &App, theme: Theme, (width, height): (u16, u16)) -> (Buffer, Hits) {
    let (mut terminal, mut hits) = (Terminal::new(TestBackend::new(width, height)).unwrap(), Hits::default());
    terminal.draw(|frame| hits = draw(frame, app, theme)).unwrap();
    (terminal.backend().buffer().clone(), hits)
}

/// A cell that is filled with a piece's colour shows as a block.
fn text(app: &App, theme: Theme, size: (u16, u16)) -> String {
    let buffer = render(app, theme, size).0;
    let rows = buffer.content.chunks(usize::from(size.0)).map(|cells| {
        let symbols = cells.iter().map(|cell| match (cell.bg, cell.symbol()) {
            (Paint::Indexed(16 | 231), " ") => "█",
            (_, symbol) => symbol,
        });
        symbols.collect::<String>().trim_end().replace(env!("CARGO_PKG_VERSION"), "X.Y.Z")
    });
    rows.collect::<Vec<_>>().join("\n")
}

/// With invented scores, so that a new net does not change the picture.
fn game() -> Rig {
    let mut rig = Rig::new(Mode::Humans, START, "5:00+3");
    rig.enter("e4,d5,exd5,Nf6,Bb5+,Bd7,hanging,lines");
    rig.wait(12);
    rig.sketch("b1", "c3", Ink::Green);
    rig.click("b5");
    while let Some(search) = rig.search.take() {
        let position = search.game.position();
        let report = Report {
            has_no_mate: false,
            failed_helpers: 0,
            moves_left: 40,
            rank: 1,
            depth: 9,
            selective_depth: 9,
            score: Score(60 * i32::from(position.fullmove_number())).flipped_for(position.side_to_move()),
            win_draw_loss: [0; 3],
            bound: Bound::Exact,
            line: position.parse_san("Bxd7").into_iter().collect(),
            nodes: 0,
            elapsed: Default::default(),
            hash_permille: 0,
            table_hits: 0,
        };
        rig.send(Event::Found(search.number, report));
    }
    rig
}

#[test]
fn a_game_at_each_size_and_without_colour() {
    let app = game().app;
    insta::assert_snapshot!("game", text(&app, RICH, (80, 24)));
    insta::assert_snapshot!("game_bare", text(&app, BARE, (80, 24)));
    insta::assert_snapshot!("game_large", text(&app, RICH, (130, 45)));
    insta::assert_snapshot!("game_small", text(&app, RICH, (62, 19)));
    insta::assert_snapshot!("game_too_small", text(&app, RICH, (40, 8)));
}

#[test]
fn the_other_screens() {
    let mut rig = Rig::idle();
    rig.app.unfinished = Some(read_pgn("1. d4 *"));
    rig.app.greet(Settings { mode: Mode::Engine, elo: Some(1500), ..Settings::ANALYSIS });
    insta::assert_snapshot!("menu", text(&rig.app, RICH, (80, 24)));
    rig.enter("edit");
    rig.input([Input::RightPress(square("e8"))]);
    insta::assert_snapshot!("editor", text(&rig.app, BARE, (80, 24)));
    rig.bring_puzzle(0);
    rig.enter("Re8,Rxe8");
    insta::assert_snapshot!("puzzle", text(&rig.app, BARE, (80, 24)));
    rig.send(Event::Opened(read_pgn(
        "[White \"A\x1b[2Jb\"]\n[FEN \"8/P7/7k/8/8/8/8/K7 b - - 0 9\"]\n\n9... Kh7 {Late.} 1-0",
    )));
    rig.click("a7 a8");
    insta::assert_snapshot!("promotion", text(&rig.app, BARE, (80, 24)));
    rig.enter("help");
    insta::assert_snapshot!("help", text(&rig.app, RICH, (80, 24)));
}

#[test]
fn a_click_on_a_piece_finds_its_square_from_either_side() {
    let mut rig = Rig::new(Mode::Humans, "8/8/8/8/8/1k6/8/6K1 w - - 0 1", "");
    for _ in 0..2 {
        let (buffer, hits) = render(&rig.app, BARE, (80, 24));
        let king = buffer.area.positions().find(|&point| buffer[point].symbol() == "K").unwrap();
        assert_eq!(hits.square_at(king), Some(square("g1")));
        rig.enter("flip");
    }
}

#[test]
fn a_theme_uses_only_what_its_terminal_has() {
    let app = game().app;
    for size in [(80, 24), (200, 60)] {
        let cells = |colors, is_ascii| render(&app, Theme { colors, is_ascii }, size).0.content;
        assert!(cells(Colors::Many, true).iter().all(|cell| cell.symbol().is_ascii()));
        assert!(cells(Colors::None, false).iter().all(|cell| [cell.fg, cell.bg] == [Paint::Reset; 2]));
        let is_basic = |paint| !matches!(paint, Paint::Indexed(_) | Paint::Rgb(..));
        assert!(cells(Colors::Sixteen, false).iter().all(|cell| is_basic(cell.fg) && is_basic(cell.bg)));
    }
}

#[test]
fn wrapped_text_with_wide_characters_stays_in_its_area() {
    for width in 2..90 {
        for words in ["'並'".to_owned(), format!("a {}", "並".repeat(60)), format!("a b{}", "並c".repeat(40))] {
            let (area, mut buffer) = (Rect::new(0, 0, width, 4), Buffer::empty(Rect::new(0, 0, 100, 4)));
            Canvas { buffer: &mut buffer, theme: RICH, hits: Hits::default() }.wrap(area, words.as_str(), Style::new());
            let written: Vec<_> = buffer.area.positions().filter(|&point| buffer[point].symbol() != " ").collect();
            assert!(!written.is_empty() && written.iter().all(|&point| area.contains(point)), "{words} in {width}");
        }
    }
    let mut rig = game();
    rig.enter("並");
    assert!(text(&rig.app, RICH, (3, 4)).contains('>'));
}

proptest! {
    #[test]
    fn any_state_fits_any_window(
        inputs in prop::collection::vec(any_input(), 0..40),
        size in (0..140_u16, 0..50_u16),
        theme in prop::sample::select(vec![RICH, BARE]),
    ) {
        let mut rig = game();
        for input in inputs {
            rig.input([input]);
            let (buffer, _) = render(&rig.app, theme, size);
            prop_assert!(buffer.content.iter().all(|cell| !cell.symbol().contains(char::is_control)));
        }
    }
}
