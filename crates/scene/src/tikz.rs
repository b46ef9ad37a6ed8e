//! A [`Scene`] as a `tikzpicture`.

use crate::{DASHES, Ink, Mark, Palette, Point, Rect, Scene, Shape, Stage, masks, rounded, tex};

/// The largest width and height of a picture in TeX points, which fit the text area of a 4:3 Beamer frame.
const WIDEST: f64 = 307.0;
const TALLEST: f64 = 190.0;
/// The most boxes to a side of a mask. TeX runs out of memory with many more.
const MOST_PIXELS_ACROSS: usize = 70;

/// A formula for LaTeX to set at the left of `room`. It is shrunk if it is wider than that.
pub struct Formula {
    pub latex: String,
    pub room: Rect,
    pub size: f64,
}

pub fn write(scene: &Scene, stage: Stage, formulas: &[Formula], palette: Palette) -> String {
    let unit = ((WIDEST / stage.width).min(TALLEST / stage.height) * 1e4).floor() / 1e4;
    let (points, scale) = (|pixels: f64| rounded(pixels * unit), |size: f64| (size * unit * 100.0).round() / 1e3);
    let mut tikz = format!(
        "% Needs \\usepackage{{tikz}}. To resize it, put it in a \\resizebox.\n\
         \\begin{{tikzpicture}}[x={unit}pt, y=-{unit}pt, line join=round, inner sep=0pt, font=\\sffamily\\fontsize{{10}}{{12}}\\selectfont]\n\
         \\useasboundingbox (0,0) rectangle ({},{});\n",
        stage.width, stage.height
    );
    for ink in Ink::all() {
        let [red, green, blue] = palette(ink);
        tikz += &format!("\\definecolor{{q{}}}{{RGB}}{{{red},{green},{blue}}}\n", name(ink));
    }
    for mark in scene.marks.iter().flat_map(|mark| masks::expand(mark, MOST_PIXELS_ACROSS)) {
        let opacity = rounded(mark.paint().opacity);
        let fading = if opacity < 1.0 { format!(", opacity={opacity}") } else { String::new() };
        let colour = format!("q{}{fading}", name(mark.paint().ink));
        tikz += &match mark {
            _ if opacity <= 0.0 => continue,
            Mark::Fill(shape, _) => format!("\\fill[{colour}] {};\n", path(&shape, unit)),
            Mark::Stroke { shape, width, dashed, .. } => {
                let [on, off] = DASHES.map(|length| points(length * width));
                let dashes = if dashed { format!(", dash pattern=on {on}pt off {off}pt") } else { String::new() };
                format!("\\draw[{colour}, line width={}pt{dashes}] {};\n", points(width), path(&shape, unit))
            }
            Mark::Text(text) => {
                let (anchor, at) =
                    (["base west", "base", "base east"][text.align as usize], (text.at.0, text.baseline()));
                let (weight, words) = (if text.bold { "\\bfseries " } else { "" }, tex::text(&text.text));
                format!(
                    "\\node[{colour}, anchor={anchor}, scale={}] at {} {{{weight}{words}}};\n",
                    scale(text.size),
                    place(at)
                )
            }
            Mark::Mask { .. } => continue,
        };
    }
    for Formula { latex, room, size } in formulas {
        let (at, widest) = (place(room.at(0.0, 0.5)), rounded(10.0 * room.width / size));
        tikz += &format!(
            "\\node[qtext, anchor=west, scale={}] at {at} {{\\fboxsep=1.5pt\\sbox0{{${latex}$}}\\ifdim\\wd0>{widest}pt\\resizebox{{{widest}pt}}{{!}}{{\\usebox0}}\\else\\usebox0\\fi}};\n",
            scale(*size)
        );
    }
    tikz + "\\end{tikzpicture}%\n"
}

/// The name of an ink's colour in the picture, without its prefix "q".
pub fn name(ink: Ink) -> String {
    ink.0.replace('-', "")
}

fn place((x, y): Point) -> String {
    format!("({},{})", rounded(x), rounded(y))
}

fn path(shape: &Shape, unit: f64) -> String {
    match shape {
        &Shape::Box(rect, radius) => {
            let radius = rounded(unit * radius.min(rect.width / 2.0).min(rect.height / 2.0));
            let corners = if radius > 0.0 { format!("[rounded corners={radius}pt] ") } else { String::new() };
            format!("{corners}{} rectangle {}", place(rect.at(0.0, 0.0)), place(rect.at(1.0, 1.0)))
        }
        &Shape::Circle(centre, radius) => format!("{} circle[radius={}pt]", place(centre), rounded(unit * radius)),
        Shape::Polygon(points) | Shape::Line(points) => {
            let closing = matches!(shape, Shape::Polygon(_)).then(|| "cycle".to_owned());
            let steps: Vec<_> = points.iter().copied().map(place).chain(closing).collect();
            // TeX reads a line at a time, into a buffer of limited size.
            steps.chunks(8).map(|line| line.join("--")).collect::<Vec<_>>().join("--\n  ")
        }
    }
}
