//! What a typed line does.

use std::path::PathBuf;

use super::{
    App, Editor, Effect, Menu, Mode, Record, Screen, Settings, Tone, VERBS, Verb,
    ending::Ending,
    facts::{hanging_pieces, list_pieces, list_squares},
    menu::random_chess960,
    refusal,
    thinking::Question,
};
use crate::{
    chess::{Color, Game, Position, Setup},
    notation::{epd, excerpt},
};

impl App {
    /// A command, a FEN or a move.
    pub(super) fn read_line(&mut self, line: &str) -> Result<(), String> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match Verb::of_word(word) {
            Some(verb) => self.obey(verb, rest.trim()),
            None if line.is_empty() => Ok(()),
            None if epd::looks_like_fen(line) => self.set_up(line),
            None => self.read_move(line),
        }
    }

    fn read_move(&mut self, line: &str) -> Result<(), String> {
        // People also type `1. e4` and `e2 e4`.
        let after_number = line.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix('.');
        let words: Vec<&str> = after_number.unwrap_or(line).trim_start_matches('.').split_whitespace().collect();
        let text = words.concat();
        match &self.screen {
            Screen::Board => {}
            Screen::Menu(menu) if menu.preview(self).parse_san(&text).is_ok() => self.return_to_board(),
            _ => return Err(format!("`{}` is no command. `help` lists them.", excerpt(line))),
        }
        self.play.check_turn()?;
        let position = self.play.position();
        match (position.parse_san(&text), position.parse_san(&format!("{text}Q"))) {
            (Ok(mv), _) => self.make_move(mv),
            (_, Ok(promotion)) if !self.options.is_plain => self.move_between(promotion.from(), promotion.to()),
            _ if words.len() > 1 && position.parse_san(words[0]).is_ok() => Err("Type one move a line.".to_owned()),
            _ => Err(refusal::of_text(position, &text)),
        }
    }

    pub(super) fn obey(&mut self, verb: Verb, argument: &str) -> Result<(), String> {
        let usage = VERBS[verb as usize].usage;
        if !argument.is_empty() && usage == verb.word() {
            return Err(format!("Nothing may follow `{usage}`."));
        }
        let path = Some(argument.trim_matches(['"', '\''])).filter(|path| !path.is_empty()).map(PathBuf::from);
        let misuse = || format!("Type `{usage}`.");
        let (settings, is_plain) = (self.play.settings, self.options.is_plain);
        match verb {
            Verb::Undo | Verb::Redo if settings.mode == Mode::Puzzles => {
                return Err("A puzzle has no take-backs.".into());
            }
            Verb::Undo => self.play.take_back().map(|()| self.tell_place())?,
            Verb::Redo => self.play.redo().map(|()| self.tell_place())?,
            Verb::Hint => self.ask_for_hint()?,
            Verb::Flip => self.bottom = !self.bottom,
            Verb::Draw => self.offer_draw()?,
            Verb::Resign => self.user_at_stake().map(|side| self.play.declare(Ending::Resigned(side)))?,
            Verb::Pause => self.pause(),
            Verb::Back => self.view(self.play.viewed.saturating_sub(1)),
            Verb::Forward => self.view(self.play.viewed + 1),
            Verb::First => self.view(0),
            Verb::Last => self.view(usize::MAX),
            Verb::Eval | Verb::Lines if is_plain => self.question = Some(Question::Lines),
            Verb::Eval => self.shows.eval ^= true,
            Verb::Lines => self.shows.lines ^= true,
            Verb::Hanging => self.toggle_hanging(),
            Verb::Board => self.tell_pieces(),
            Verb::Moves => self.tell_moves(),
            Verb::New => self.start_again(),
            Verb::Menu | Verb::Edit if is_plain => return Err("That needs the screen. Try `new` or `fen FEN`.".into()),
            Verb::Menu => self.screen = Screen::Menu(Menu::new(self)),
            Verb::Edit => self.screen = Screen::Editor(Editor::new(self.shown_setup())),
            Verb::Analyse => self.analyse(),
            Verb::Play if self.play.step().outcome.is_some() => return Err("The game ends in this position.".into()),
            Verb::Play => self.play_on(Mode::Engine, self.play.record.up_to(self.play.viewed)),
            Verb::Fen if argument.is_empty() => self.tell_fen()?,
            Verb::Fen => self.set_up(argument)?,
            Verb::Save => self.effects.push(Effect::Save(path, self.play.record.to_pgn())),
            Verb::Open => self.effects.push(Effect::Open(Some(path.ok_or_else(misuse)?), 1)),
            Verb::Game => self.effects.push(Effect::Open(None, argument.parse().map_err(|_| misuse())?)),
            Verb::Resume => self.resume()?,
            Verb::Puzzles => self.effects.push(Effect::OpenPuzzles(path.ok_or_else(misuse)?)),
            Verb::Next => self.solver.go_on()?,
            Verb::Solution => self.show_solution()?,
            Verb::Help if is_plain => self.tell_verbs(),
            Verb::Help => self.shows.help = true,
            Verb::Quit => self.effects.push(Effect::Quit),
        }
        Ok(())
    }

    pub(super) fn view(&mut self, ply: usize) {
        self.play.view(ply);
        if self.options.is_plain {
            self.tell_place();
        }
    }

    fn ask_for_hint(&mut self) -> Result<(), String> {
        self.play.check_turn()?;
        if self.play.settings.mode == Mode::Puzzles {
            return self.hint_at_solution();
        }
        self.question = Some(Question::Hint);
        Ok(())
    }

    /// The side that the user would resign for.
    fn user_at_stake(&self) -> Result<Color, String> {
        match self.play.settings.mode {
            _ if self.play.record.ending().is_some() => Err("The game is over already.".to_owned()),
            Mode::Engine => Ok(self.play.settings.side),
            Mode::Humans => Ok(self.play.mover()),
            _ => Err("You are not playing a game.".to_owned()),
        }
    }

    fn offer_draw(&mut self) -> Result<(), String> {
        let side = self.user_at_stake()?;
        self.play.check_turn()?;
        if self.play.settings.mode == Mode::Engine {
            self.question = Some(Question::Draw);
        } else if std::mem::replace(&mut self.is_draw_offered, true) {
            self.play.declare(Ending::Agreed);
        } else {
            self.tell(Tone::Plain, format!("{side} offers a draw. `draw` accepts it, and a move plays on."));
        }
        Ok(())
    }

    fn pause(&mut self) {
        self.play.is_paused ^= true;
        self.tell(Tone::Plain, if self.play.is_paused { "Paused. `pause` goes on." } else { "The game goes on." });
    }

    fn toggle_hanging(&mut self) {
        self.shows.hanging ^= true;
        let squares = hanging_pieces(self.play.position());
        if self.shows.hanging || self.options.is_plain {
            let list = if squares.any() { list_squares(squares) } else { "nothing".to_owned() };
            self.tell(Tone::Plain, format!("Hanging: {list}."));
        }
    }

    fn start_again(&mut self) {
        let last_start = self.play.record.steps[0].position.to_setup();
        let number = (0..960).find(|&number| Setup::chess960([number; 2]) == last_start);
        let is_chess960 = number.is_some_and(|number| number != Setup::STANDARD_ARRANGEMENT);
        let start = if is_chess960 { random_chess960(&mut self.random) } else { Position::default() };
        self.start(Settings { mode: self.mode_without_puzzles(), ..self.play.settings }, Record::new(start));
    }

    pub(super) fn mode_without_puzzles(&self) -> Mode {
        Some(self.play.settings.mode).filter(|&mode| mode != Mode::Puzzles).unwrap_or(Mode::Engine)
    }

    fn analyse(&mut self) {
        let viewed = self.play.viewed;
        self.start(Settings { mode: Mode::Analysis, ..self.play.settings }, self.play.record.clone());
        self.play.view(viewed);
    }

    /// The user takes the side to move.
    fn play_on(&mut self, mode: Mode, record: Record) {
        let side = record.last().position.side_to_move();
        self.start(Settings { mode, side, ..self.play.settings }, record);
    }

    fn set_up(&mut self, fen: &str) -> Result<(), String> {
        let game = Game::parse(fen, epd::parse_position).map_err(|error| format!("`{}`: {error}.", excerpt(fen)))?;
        let record = Record::of_game(&game);
        let position = record.last().position.clone();
        match &mut self.screen {
            Screen::Board => self.play_on(self.mode_without_puzzles(), record),
            Screen::Menu(menu) => menu.start_from(position),
            Screen::Editor(editor) => editor.setup = position.to_setup(),
        }
        Ok(())
    }

    pub fn resume(&mut self) -> Result<(), String> {
        let record = self.unfinished.take().ok_or("There is no unfinished game to resume.")?;
        self.start(Settings::from_tags(&record), record);
        self.tell_place();
        Ok(())
    }

    fn tell_place(&mut self) {
        let (record, viewed) = (&self.play.record, self.play.viewed);
        let place = self.play.step().mv.map(|mv| record.steps[viewed - 1].position.to_numbered_san(&[mv]));
        let place = place.map_or("At the start".to_owned(), |last| format!("After {last}{}", self.play.step().marks));
        self.tell(Tone::Plain, format!("{place}, {} to move.", self.play.position().side_to_move()));
        let note = self.play.step().note();
        if self.options.is_plain && !note.is_empty() {
            self.tell(Tone::Plain, note);
        }
    }

    pub(super) fn tell_pieces(&mut self) {
        self.tell(Tone::Plain, Color::BOTH.map(|side| list_pieces(self.play.position(), side)).join("\n"));
    }

    fn tell_moves(&mut self) {
        let moves: Vec<_> = self.play.record.moves().collect();
        let text = self.play.record.steps[0].position.to_numbered_san(&moves);
        self.tell(Tone::Plain, if moves.is_empty() { "No move has been played." } else { &text });
    }

    fn tell_fen(&mut self) -> Result<(), String> {
        let position = Editor::new(self.shown_setup()).position()?;
        self.tell(Tone::Plain, position.to_string());
        Ok(())
    }

    fn tell_verbs(&mut self) {
        let needs_screen = |verb| matches!(verb, Verb::Flip | Verb::Menu | Verb::Edit | Verb::Eval);
        let entries = VERBS.iter().filter(|entry| !needs_screen(entry.verb));
        let lines: Vec<String> = entries.map(|entry| format!("{}: {}", entry.usage, entry.meaning)).collect();
        self.tell(Tone::Plain, format!("Type a move such as e4, Nf3 or g1f3, or a command.\n{}", lines.join("\n")));
    }
}
