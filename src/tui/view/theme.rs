//! Colours and symbols, for what the terminal can show.

use ratatui::style::{Color as Paint, Style};

use crate::{
    chess::{Color, Piece},
    tui::state::{Ink, Tone},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colors {
    None,
    Sixteen,
    Many,
}

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    pub colors: Colors,
    pub is_ascii: bool,
}

/// What a square stands out for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Light {
    Plain,
    LastMove,
    Held,
    Target,
    Check,
    Hanging,
    Mark(Ink),
}

impl Light {
    /// What shows it without colour.
    pub fn brackets(self) -> Option<[char; 2]> {
        match self {
            Self::Plain => None,
            Self::LastMove => Some(['\'', '\'']),
            Self::Held => Some(['<', '>']),
            Self::Target => Some(['(', ')']),
            Self::Check => Some(['!', '!']),
            Self::Hanging => Some(['?', '?']),
            Self::Mark(_) => Some(['{', '}']),
        }
    }
}

impl Theme {
    /// Whether half blocks can be coloured like pixels.
    pub fn has_pixels(self) -> bool {
        self.colors != Colors::None && !self.is_ascii
    }

    pub fn symbol<T>(self, unicode: T, ascii: T) -> T {
        if self.is_ascii { ascii } else { unicode }
    }

    fn paint(self, index: u8, basic: Paint) -> Paint {
        match self.colors {
            Colors::None => Paint::Reset,
            Colors::Sixteen => basic,
            Colors::Many => Paint::Indexed(index),
        }
    }

    /// Middle tones, on which both white and black pieces stand out.
    pub fn square(self, light: Light, is_dark: bool) -> Paint {
        let (indices, basic) = match light {
            Light::Plain => ([109, 66], if is_dark { Paint::Green } else { Paint::Cyan }),
            Light::LastMove => ([143, 101], Paint::Yellow),
            Light::Held | Light::Target => ([71, 28], Paint::Magenta),
            Light::Check => ([160, 160], Paint::Red),
            Light::Hanging => ([202, 166], Paint::Red),
            Light::Mark(Ink::Green) => ([35, 29], Paint::Magenta),
            Light::Mark(Ink::Red) => ([167, 167], Paint::Red),
            Light::Mark(Ink::Blue) => ([68, 32], Paint::LightBlue),
            Light::Mark(Ink::Yellow) => ([178, 172], Paint::Yellow),
        };
        self.paint(indices[usize::from(is_dark)], basic)
    }

    pub fn ink(self, ink: Ink) -> Paint {
        match ink {
            Ink::Green => self.paint(118, Paint::Blue),
            Ink::Red => self.paint(196, Paint::Red),
            Ink::Blue => self.paint(21, Paint::Blue),
            Ink::Yellow => self.paint(226, Paint::LightYellow),
        }
    }

    pub fn side(self, side: Color) -> Paint {
        [self.paint(231, Paint::White), self.paint(16, Paint::Black)][side]
    }

    /// For the evaluation bar and graph, where Black must also show on a black screen.
    pub fn gauge(self, side: Color) -> Paint {
        [self.paint(252, Paint::Gray), self.paint(238, Paint::DarkGray)][side]
    }

    pub fn target_dot(self) -> Paint {
        self.paint(22, Paint::Magenta)
    }

    pub fn accent(self) -> Paint {
        self.paint(172, Paint::Yellow)
    }

    /// Without colour, hollow and solid pieces would swap sides on a dark screen, so letters take their place.
    pub fn piece(self, piece: Piece) -> char {
        if self.has_pixels() { ['♟', '♞', '♝', '♜', '♛', '♚'][piece.kind()] } else { piece.letter() }
    }

    /// A piece as it looks on a light square.
    pub fn on_square(self, side: Color) -> Style {
        Style::new().fg(self.side(side)).bg(self.square(Light::Plain, false))
    }

    pub fn tone(self, tone: Tone) -> Style {
        match tone {
            Tone::Plain => Style::new(),
            Tone::Good => Style::new().fg(self.paint(35, Paint::Green)).bold(),
            Tone::Bad => Style::new().fg(self.paint(167, Paint::Red)).bold(),
        }
    }
}
