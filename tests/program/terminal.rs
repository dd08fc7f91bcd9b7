//! `play` in a real pseudo-terminal.

use std::{
    fs::File,
    io::{Read, Write},
    os::{
        fd::{AsRawFd, FromRawFd},
        unix::process::CommandExt,
    },
    process::Command,
    ptr,
    sync::{Arc, Mutex},
    thread,
};

use crate::support::{Running, Scratch, succeeded, wait_until};

struct Terminal {
    program: Running,
    keyboard: File,
    device: File,
    screen: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    fn start(scratch: &Scratch, arguments: &str) -> Self {
        let (mut master, mut slave) = (0, 0);
        let size = libc::winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the pointers are valid or null, and each new descriptor gets one owner.
        let (keyboard, device) = unsafe {
            assert_eq!(libc::openpty(&mut master, &mut slave, ptr::null_mut(), ptr::null(), &size), 0);
            (File::from_raw_fd(master), File::from_raw_fd(slave))
        };
        let (mut command, stream) = (scratch.command(arguments), || device.try_clone().unwrap());
        command.env("TERM", "xterm-256color").env_remove("NO_COLOR").stdin(stream()).stdout(stream()).stderr(stream());
        // SAFETY: both calls are safe between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY, 0);
                Ok(())
            })
        };
        let screen = Arc::new(Mutex::new(vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0)));
        let (mut output, parser) = (keyboard.try_clone().unwrap(), Arc::clone(&screen));
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                parser.lock().unwrap().process(&bytes[..count]);
            }
        });
        Self { program: Running(command.spawn().unwrap()), keyboard, device, screen }
    }

    fn text(&self) -> String {
        self.screen.lock().unwrap().screen().contents()
    }

    #[track_caller]
    fn expect(&self, text: &str) {
        wait_until(|| self.text().contains(text));
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Finds the squares by the letters and digits at the board's edge. Button 0 is the left and 2 the right.
    fn drag(&mut self, button: u8, from: &str, to: &str) {
        let rows: Vec<String> = self.screen.lock().unwrap().screen().rows(0, 80).collect();
        let files = rows.iter().find(|row| row.trim_start().starts_with("a   ")).unwrap();
        let [from, to] = [from, to].map(|name| {
            let rank = rows.iter().position(|row| row.chars().nth(3) == name.chars().nth(1)).unwrap();
            format!("{};{}", files.find(&name[..1]).unwrap() + 1, rank + 1)
        });
        let motion = if from == to { String::new() } else { format!("\x1b[<{};{to}M", button + 32) };
        self.press(&format!("\x1b[<{button};{from}M{motion}\x1b[<{button};{to}m"));
    }

    fn resize(&self, columns: u16, rows: u16) {
        self.screen.lock().unwrap().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        let size = libc::winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the request reads one `winsize`.
        assert_eq!(unsafe { libc::ioctl(self.keyboard.as_raw_fd(), libc::TIOCSWINSZ, &size) }, 0);
    }

    fn signal(&self, signal: i32) {
        // SAFETY: the child has not been waited for, so the id is still its own.
        assert_eq!(unsafe { libc::kill(self.program.0.id() as i32, signal) }, 0);
    }

    /// The exit code, once the program has ended and left the terminal as it found it.
    fn restored(mut self) -> Option<i32> {
        wait_until(|| self.program.0.try_wait().unwrap().is_some());
        wait_until(|| {
            let parser = self.screen.lock().unwrap();
            let screen = parser.screen();
            let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
            !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || has_mouse)
        });
        let modes = succeeded(Command::new("stty").arg("-a").stdin(self.device.try_clone().unwrap()).output().unwrap());
        assert!(modes.contains(" icanon") && modes.contains(" echo "), "{modes}");
        self.program.0.wait().unwrap().code()
    }
}

/// Leaves `games.pgn` with a game that was there before, one saved half way, and the same played to mate.
fn play_save_kill_and_resume() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("games.pgn", "[White \"Earlier\"]\n\n1. d4 *");
    let mut terminal = Terminal::start(&scratch, "play --mode humans --tc 60:00");
    terminal.expect("Quit");
    terminal.drag(0, "e2", "e2");
    terminal.drag(0, "e4", "e4");
    terminal.drag(0, "e7", "e5");
    terminal.press("\x1b[A\x1b[B\x1b[C\r\x1b[A\x1b[A\x1b[A\x1b[D\x1b[D\x1b[D\r");
    terminal.drag(2, "c4", "f7");
    terminal.press("\x13");
    terminal.expect("Saved to games.pgn");
    terminal.press("Nc6\r");
    terminal.expect("Black plays Nc6");
    terminal.signal(libc::SIGKILL);

    let mut terminal = Terminal::start(&scratch, "play");
    terminal.expect("Resume the unfinished game");
    terminal.press("\r");
    terminal.expect("After 2... Nc6, White to move");
    terminal.press("d1h5\rnf6\r");
    terminal.drag(0, "h5", "f7");
    terminal.expect("1-0 White mates");
    terminal.press("save\r");
    terminal.expect("Saved to games.pgn");
    terminal.press("\x03");
    assert_eq!(terminal.restored(), Some(0));
    scratch
}

#[test]
fn a_game_by_mouse_and_keys_survives_a_kill() {
    let scratch = play_save_kill_and_resume();
    let saved = scratch.text("games.pgn");
    assert!(saved.starts_with("[White \"Earlier\"]\n\n1. d4 *\n") && saved.contains("Qxf7#"), "{saved}");
    scratch.fails("play --resume", "no unfinished game");
}

#[test]
#[ignore = "needs python-chess"]
fn python_chess_reads_the_saved_games() {
    let script = "import chess.pgn
source = open('games.pgn')
while game := chess.pgn.read_game(source):
    arrows = [arrow.pgn() for node in game.mainline() for arrow in node.arrows()]
    print(game.errors, game.end().ply(), game.end().board().is_checkmate(), game.headers['Result'], arrows, game.end().clock() is None)";
    let scratch = play_save_kill_and_resume();
    let read = succeeded(Command::new("python3").args(["-c", script]).current_dir(scratch.path("")).output().unwrap());
    assert_eq!(read, "[] 1 False * [] True\n[] 3 False * ['Gc4f7'] False\n[] 7 True 1-0 ['Gc4f7'] False\n");
}

#[test]
fn the_screen_answers_while_the_engine_thinks_and_signals_restore_it() {
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        let scratch = Scratch::new();
        let mut terminal = Terminal::start(&scratch, "play --side black --movetime 1e9");
        terminal.expect("The engine is thinking");
        terminal.resize(40, 10);
        terminal.expect("too small");
        terminal.resize(130, 50);
        terminal.press("fen\r");
        terminal.expect("RNBQKBNR w KQkq - 0 1");
        terminal.signal(signal);
        assert_eq!(terminal.restored(), Some(130));
    }
}

#[test]
fn keys_that_arrive_in_one_long_burst_are_all_read() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::start(&scratch, "play --mode humans");
    terminal.expect("Quit");
    terminal.signal(libc::SIGSTOP);
    terminal.resize(130, 50);
    terminal.press(&format!("{}e4\r", "\x7f".repeat(3000)));
    // The keys need a moment to reach the other end of the terminal.
    thread::sleep(std::time::Duration::from_millis(100));
    terminal.signal(libc::SIGCONT);
    terminal.expect("White plays e4");
}

#[test]
fn a_games_escape_codes_do_not_reach_the_terminal() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", "1. e4 {\x1b[?1049h\x1b[2J} *\n");
    let terminal = Terminal::start(&scratch, "analyse in.pgn --depth 1");
    terminal.expect("{?[?1049h?[2J}");
    assert_eq!(terminal.restored(), Some(0));
}
