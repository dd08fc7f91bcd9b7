//! From the terminal's keys and mouse to the state's inputs.

use ratatui::{
    crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind},
    layout::Position as Point,
};

use super::{
    state::{Direction, Ink, Input, Verb},
    view::Hits,
};

pub fn translate(event: Event, hits: &Hits) -> Option<Input> {
    match event {
        Event::Key(key) if !key.is_release() => of_key(key),
        Event::Mouse(mouse) => of_mouse(mouse, hits),
        Event::Paste(text) => Some(Input::Paste(text)),
        _ => None,
    }
}

fn of_key(key: KeyEvent) -> Option<Input> {
    // Windows reports AltGr, which types brackets on many keyboards, as Ctrl and Alt.
    let is_control = key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
    Some(match key.code {
        KeyCode::Char('j') if is_control => Input::Enter,
        KeyCode::Char('h') if is_control => Input::Erase,
        KeyCode::Char('d' | 'q') if is_control => Input::Verb(Verb::Quit),
        KeyCode::Char(letter) if is_control => Input::Verb(Verb::of_key(&format!("^{}", letter.to_ascii_uppercase()))?),
        KeyCode::Char(letter) => Input::Letter(letter),
        KeyCode::Enter => Input::Enter,
        KeyCode::Esc => Input::Escape,
        KeyCode::Backspace | KeyCode::Delete => Input::Erase,
        KeyCode::Up => Input::Arrow(Direction::Up),
        KeyCode::Down => Input::Arrow(Direction::Down),
        KeyCode::Left => Input::Arrow(Direction::Left),
        KeyCode::Right => Input::Arrow(Direction::Right),
        KeyCode::PageUp => Input::Verb(Verb::Back),
        KeyCode::PageDown => Input::Verb(Verb::Forward),
        KeyCode::Home => Input::Verb(Verb::First),
        KeyCode::End => Input::Verb(Verb::Last),
        KeyCode::F(1) => Input::Verb(Verb::Help),
        _ => return None,
    })
}

fn of_mouse(mouse: MouseEvent, hits: &Hits) -> Option<Input> {
    let point = Point::new(mouse.column, mouse.row);
    let square = hits.square_at(point);
    let ink = match [KeyModifiers::CONTROL, KeyModifiers::ALT].map(|key| mouse.modifiers.contains(key)) {
        [false, false] => Ink::Green,
        [true, false] => Ink::Red,
        [false, true] => Ink::Blue,
        [true, true] => Ink::Yellow,
    };
    match mouse.kind {
        MouseEventKind::Down(MouseButton::Left) => square.map(Input::Press).or_else(|| hits.button_at(point)),
        MouseEventKind::Drag(MouseButton::Left) => square.map(Input::Drag),
        MouseEventKind::Up(MouseButton::Left) => Some(Input::Release(square)),
        MouseEventKind::Down(MouseButton::Right) => square.map(Input::RightPress),
        MouseEventKind::Drag(MouseButton::Right) => square.map(Input::RightDrag),
        MouseEventKind::Up(MouseButton::Right) => Some(Input::RightRelease(square, ink)),
        MouseEventKind::ScrollUp => Some(Input::Verb(Verb::Back)),
        MouseEventKind::ScrollDown => Some(Input::Verb(Verb::Forward)),
        _ => None,
    }
}
