//! Writes [`Math`] for figures: as LaTeX, and as marks in a [`Scene`].

use qboard_engine::expr::Role;
use qboard_lab::explanation::{Explanation, Math};
use qboard_scene::{Align, Ink, Rect, Scene, Shape, Text, tex, tikz};

/// Gives the width of a text as its painter will set it.
pub type Measure<'a> = &'a dyn Fn(&Text) -> f64;

const BINARY: [&str; 7] = ["+", "−", "×", "=", "≈", "←", "→"];

/// Writes each equation of an explanation as a LaTeX display of its own.
pub fn displays(explanation: &Explanation) -> String {
    explanation.lines().iter().map(|(line, _)| format!("\\[ {} \\]\n", latex(line, false).trim())).collect()
}

/// Writes `math` as LaTeX. `in_colour` uses the colours that a TikZ figure defines.
pub(crate) fn latex(math: &Math, in_colour: bool) -> String {
    let inner = |math| latex(math, in_colour);
    match math {
        Math::Row(items) => items.iter().map(inner).collect(),
        Math::Gap => r"\,".into(),
        Math::Subscript(base, index) => format!("{{{}}}_{{{}}}", inner(base), inner(index)),
        Math::Fraction(top, bottom) => format!(r"\frac{{{}}}{{{}}}", inner(top), inner(bottom)),
        Math::Root(root) => format!(r"\sqrt{{{}}}", inner(root)),
        Math::Linked(link, term) if in_colour && is_coloured(link.role) => {
            let [strong, wash] = <[_; 2]>::from(Ink::of_role(link.role)).map(tikz::name);
            format!(r"\colorbox{{q{wash}}}{{\color{{q{strong}}}${}$}}", inner(term))
        }
        Math::Linked(_, term) => inner(term),
        Math::Name(word) if word.len() > 1 && word.bytes().all(|letter| letter.is_ascii_alphabetic()) => {
            format!(r"\mathrm{{{word}}}")
        }
        Math::Number(words) if !words.chars().all(|digit| "0123456789.,()−".contains(digit)) => {
            format!(r"\mbox{{{}}}", tex::text(words))
        }
        Math::Number(digits) => format!("{{{}}}", digits.replace('−', "-").replace(',', "{,}")),
        Math::Name(signs) | Math::Operator(signs) => {
            let spell = |sign: char| match tex::symbol(sign) {
                Some(command) => command.to_owned(),
                None if sign.is_ascii_alphanumeric() || "+=()[]|,.<>/*".contains(sign) => sign.into(),
                None => format!(r"\mbox{{{}}}", tex::text(&sign.to_string())),
            };
            signs.chars().map(spell).collect()
        }
    }
}

fn is_coloured(role: Role) -> bool {
    matches!(role, Role::Subject | Role::Reward | Role::Evidence)
}

/// A line of mathematics laid out from x = 0 to `width`, centred on y = 0.
#[derive(Default)]
pub(crate) struct Typeset {
    pub scene: Scene,
    pub width: f64,
}

impl Typeset {
    pub fn new(math: &Math, size: f64, measure: Measure) -> Self {
        let mut set = Self::default();
        set.add(math, size, Ink::TEXT, measure);
        set
    }

    fn add(&mut self, math: &Math, size: f64, ink: Ink, measure: Measure) {
        let apart = |math, size, ink| {
            let mut set = Self::default();
            set.add(math, size, ink, measure);
            set
        };
        let left = self.width;
        match math {
            Math::Row(items) => items.iter().for_each(|item| self.add(item, size, ink, measure)),
            Math::Gap => self.width += 0.2 * size,
            Math::Name(text) | Math::Number(text) | Math::Operator(text) => {
                let padding = if BINARY.contains(&text.as_str()) { 0.22 * size } else { 0.0 };
                let shown = if let Math::Name(name) = math { italic(name) } else { text.clone() };
                let written = self.scene.text(shown, (left + padding, 0.0), size).align(Align::Left).ink(ink);
                written.is_maths = true;
                self.width += measure(written) + 2.0 * padding + if text == "," { 0.17 * size } else { 0.0 };
            }
            Math::Subscript(base, index) => {
                self.add(base, size, ink, measure);
                self.append(apart(index, 0.7 * size, ink), 0.3 * size);
            }
            Math::Fraction(top, bottom) => {
                let parts = [top, bottom].map(|part| apart(part, 0.85 * size, ink));
                let width = parts[0].width.max(parts[1].width) + 0.2 * size;
                for (part, y) in parts.into_iter().zip([-0.55 * size, 0.68 * size]) {
                    self.scene.place(part.scene, (left + (width - part.width) / 2.0, y));
                }
                self.width += width;
                self.scene.stroke(Shape::Line(vec![(left, 0.08 * size), (self.width, 0.08 * size)]), ink, 0.05 * size);
            }
            Math::Root(inner) => {
                let half = size * (height(inner) / 2.0 - 0.2);
                self.width += 0.6 * size;
                self.add(inner, size, ink, measure);
                let tick =
                    [(0.0, 0.15), (0.12, 0.05), (0.3, 1.0), (0.55, -1.0)].map(|(x, y)| (left + x * size, y * half));
                self.scene.stroke(Shape::Line([&tick[..], &[(self.width, -half)]].concat()), ink, 0.05 * size);
            }
            Math::Linked(link, term) if is_coloured(link.role) => {
                let (strong, wash) = Ink::of_role(link.role);
                let term = apart(term, size, strong);
                let patch = Rect { x: left, y: -0.6 * size, width: term.width + 0.4 * size, height: 1.3 * size };
                self.scene.fill(Shape::Box(patch, 0.25 * size), wash);
                self.width += 0.2 * size;
                self.append(term, 0.0);
                self.width += 0.2 * size;
            }
            Math::Linked(_, term) => self.add(term, size, ink, measure),
        }
    }

    fn append(&mut self, other: Self, y: f64) {
        self.scene.place(other.scene, (self.width, y));
        self.width += other.width;
    }
}

/// The height of the line that `math` needs, at a font size of 1.
pub(crate) fn height(math: &Math) -> f64 {
    match math {
        Math::Row(items) => items.iter().map(height).fold(1.6, f64::max),
        Math::Fraction(..) => 2.7,
        Math::Root(inner) => height(inner) + 0.1,
        _ => 1.6,
    }
}

/// Sets a single letter in Unicode's mathematical italic, as MathML would have it.
fn italic(name: &str) -> String {
    let slant = |letter: char| match letter {
        'h' => Some('ℎ'),
        'A'..='Z' => char::from_u32(0x1d434 + u32::from(letter) - 0x41),
        'a'..='z' => char::from_u32(0x1d44e + u32::from(letter) - 0x61),
        'α'..='ω' => char::from_u32(0x1d6fc + u32::from(letter) - 0x3b1),
        _ => None,
    };
    name.parse().ok().and_then(slant).map_or(name.into(), String::from)
}
