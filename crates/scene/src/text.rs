//! A line of text, and how much room it takes.

use crate::{Paint, Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// A line of text, centred vertically on its point.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub text: String,
    pub at: Point,
    pub size: f64,
    pub bold: bool,
    /// Whether it is set in the font for mathematics.
    pub is_maths: bool,
    pub align: Align,
    pub paint: Paint,
}

impl Text {
    /// The y of the baseline, half the height of a digit below the point. Browsers disagree on where a "middle" baseline is.
    pub fn baseline(&self) -> f64 {
        self.at.1 + 0.36 * self.size
    }

    pub fn bold(&mut self) -> &mut Self {
        self.bold = true;
        self
    }

    pub fn ink(&mut self, paint: impl Into<Paint>) -> &mut Self {
        self.paint = paint.into();
        self
    }

    pub fn align(&mut self, align: Align) -> &mut Self {
        self.align = align;
        self
    }

    pub fn bounds(&self) -> Rect {
        let width = text_width(&self.text, self.size);
        let shift = width * (0.5 - self.align as u8 as f64 / 2.0);
        Rect::around((self.at.0 + shift, self.at.1), width, 0.8 * self.size)
    }
}

/// The width of semibold text in the board's font, closely enough to lay it out without asking a browser.
pub fn text_width(text: &str, size: f64) -> f64 {
    let width = |character| match character {
        '⁻' | '⁰'..='⁹' | '¹' | '²' | '³' => 0.44,
        ' ' | 'i' | 'j' | 'l' | 'I' | '′' => 0.26,
        '.' | ',' | ':' => 0.32,
        '(' | ')' | '/' | 'f' | 'r' | 't' | '-' => 0.4,
        'm' | 'w' | 'M' | 'W' | '%' | '\u{2026}' | '\u{2e80}'.. => 0.98,
        'a'..='z' => 0.6,
        'A'..='Z' => 0.72,
        _ => 0.66,
    };
    size * text.chars().map(width).sum::<f64>()
}

/// `text`, cut short with an ellipsis if it is wider than `room`.
pub fn clipped(text: &str, size: f64, room: f64) -> String {
    if text_width(text, size) <= room {
        return text.to_owned();
    }
    let mut left = room - size;
    let fits = |character: &char| {
        left -= text_width(character.encode_utf8(&mut [0; 4]), size);
        left >= 0.0
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
