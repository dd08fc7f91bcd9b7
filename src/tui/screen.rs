//! The full-screen board: it takes over the terminal, and gives it back on every way out.

use std::{
    io::{self, BufWriter, Write},
    panic, process, thread,
    time::{Duration, Instant},
};

use crossbeam_channel::Receiver;
use ratatui::{
    Terminal,
    backend::CrosstermBackend,
    crossterm::{
        cursor,
        event::{self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture},
        execute, style,
        terminal::{self, EnterAlternateScreen, LeaveAlternateScreen},
    },
};

use super::{
    Colors, Driver, Theme,
    driver::Wake,
    input,
    state::Event,
    view::{self, Hits},
};
use crate::sys::interrupt;

/// A burst of events is drawn once, but no later than this.
const LONGEST_FRAME_GAP: Duration = Duration::from_millis(30);

/// What the environment says that the terminal can show.
pub fn usual_colors() -> Colors {
    match style::available_color_count() {
        _ if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) => Colors::None,
        ..256 => Colors::Sixteen,
        _ => Colors::Many,
    }
}

pub fn run(mut driver: Driver, theme: Theme) -> io::Result<()> {
    guard_sudden_exits();
    style::force_color_output(theme.colors != Colors::None);
    let outcome = take_over().and_then(|()| show(&mut driver, theme));
    restore();
    outcome?;

    // The screen is gone, and with it the chance to copy these.
    let mut out = io::stdout();
    if let Some(file) = driver.store.as_ref().and_then(|store| store.current_file()) {
        writeln!(out, "The game is kept in {}", file.display())?;
    }
    writeln!(out, "Fen: {}", driver.app.play.position())
}

/// The game is kept after every move, so a signal or a panic need only restore the terminal.
fn guard_sudden_exits() {
    interrupt::before_exit(restore_for_good);
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        restore_for_good();
        report_panic(panic);
        process::exit(101);
    }));
}

fn take_over() -> io::Result<()> {
    let mut out = io::stdout().lock();
    terminal::enable_raw_mode()?;
    execute!(out, EnterAlternateScreen, EnableMouseCapture)?;
    // Older Windows consoles cannot, and then a paste arrives as keys.
    let _ = execute!(out, EnableBracketedPaste);
    Ok(())
}

fn restore() {
    let mut out = io::stdout().lock();
    let _ = execute!(out, DisableBracketedPaste);
    let _ = execute!(out, DisableMouseCapture, style::ResetColor, LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}

/// From any thread. Standard output stays locked, so that no further frame is drawn.
fn restore_for_good() {
    std::mem::forget(io::stdout().lock());
    restore();
}

fn show(driver: &mut Driver, theme: Theme) -> io::Result<()> {
    let events = read_events()?;
    let mut terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?;
    let (mut hits, mut drawn_at) = (Hits::default(), None::<Instant>);
    driver.handle(Event::Tick);
    while !driver.has_quit {
        let is_calm = events.is_empty() && !driver.has_backlog();
        if is_calm || drawn_at.is_none_or(|time| time.elapsed() > LONGEST_FRAME_GAP) {
            let _whole_frame = io::stdout().lock();
            terminal.draw(|frame| hits = view::draw(frame, &driver.app, theme))?;
            drawn_at = Some(Instant::now());
        }
        match driver.wait(&events) {
            Wake::Event(event) => driver.handle(event),
            Wake::Input(Some(event)) => {
                driver.handle(input::translate(event?, &hits).map_or(Event::Tick, Event::Input))
            }
            Wake::Input(None) => break,
        }
        driver.told.clear();
    }
    Ok(())
}

fn read_events() -> io::Result<Receiver<io::Result<event::Event>>> {
    let (sender, events) = crossbeam_channel::bounded(256);
    let is_hover = |event: &event::Event| event.as_mouse_event().is_some_and(|mouse| mouse.kind.is_moved());
    let read = move || {
        let mut events = std::iter::repeat_with(event::read).filter(|read| !read.as_ref().is_ok_and(is_hover));
        events.try_for_each(|event| sender.send(event).ok())
    };
    thread::Builder::new().spawn(read)?;
    Ok(events)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// It runs itself again as a child, since the hook ends the process.
    #[test]
    fn a_panic_on_any_thread_leaves_the_screen() {
        if std::env::var_os("VAQUITA_TEST_PANIC").is_some() {
            guard_sudden_exits();
            let _ = thread::spawn(|| panic!("on purpose")).join();
            return;
        }
        let mut child = process::Command::new(std::env::current_exe().unwrap());
        let child =
            child.args(["a_panic_on_any_thread", "--nocapture"]).env("VAQUITA_TEST_PANIC", "1").output().unwrap();
        let [shown, message] = [&child.stdout, &child.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(child.status.code() == Some(101) && shown.contains("\x1b[?1049l") && message.contains("on purpose"));
    }
}
