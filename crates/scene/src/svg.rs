//! A [`Scene`] as an SVG file.

use html_escape::encode_text;

use crate::{DASHES, Mark, Palette, Scene, Shape, Stage, masks, rounded};

const MOST_PIXELS_ACROSS: usize = 300;

/// `fonts` is CSS that declares the board's fonts; without it, the viewer's own stand in.
pub fn write(scene: &Scene, stage: Stage, title: &str, palette: Palette, fonts: &str) -> String {
    let (width, height, title) = (stage.width, stage.height, escaped(title));
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         role=\"img\" font-family=\"'Qboard Text', Inter, Arial, sans-serif\" stroke-linejoin=\"round\">\n\
         <title>{title}</title>\n<style>{fonts}</style>\n"
    );
    for mark in scene.marks.iter().flat_map(|mark| masks::expand(mark, MOST_PIXELS_ACROSS)) {
        let ([red, green, blue], opacity) = (palette(mark.paint().ink), rounded(mark.paint().opacity));
        let fading = if opacity < 1.0 { format!(" opacity=\"{opacity}\"") } else { String::new() };
        let colour = format!("\"#{red:02x}{green:02x}{blue:02x}\"{fading}");
        svg += &match mark {
            Mark::Fill(shape, _) => format!("<{} fill={colour}/>\n", element(&shape)),
            Mark::Stroke { shape, width, dashed, .. } => {
                let [dash, gap] = DASHES.map(|length| rounded(length * width));
                let dashes = if dashed { format!(" stroke-dasharray=\"{dash} {gap}\"") } else { String::new() };
                let (element, width) = (element(&shape), rounded(width));
                format!("<{element} fill=\"none\" stroke={colour} stroke-width=\"{width}\"{dashes}/>\n")
            }
            Mark::Text(text) => {
                let [x, y, size] = [text.at.0, text.baseline(), text.size].map(rounded);
                let anchor = ["start", "middle", "end"][text.align as usize];
                let face = match (text.is_maths, text.bold) {
                    (true, _) => " font-family=\"'Qboard Maths', 'STIX Two Math', 'Cambria Math', serif\"",
                    (_, true) => " font-weight=\"600\"",
                    _ => "",
                };
                let words = escaped(&text.text);
                format!(
                    "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" text-anchor=\"{anchor}\"{face} fill={colour}>{words}</text>\n"
                )
            }
            Mark::Mask { .. } => String::new(),
        };
    }
    svg + "</svg>\n"
}

/// XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    encode_text(text).replace(|character: char| character < ' ' || matches!(character, '\u{fffe}' | '\u{ffff}'), " ")
}

fn element(shape: &Shape) -> String {
    match shape {
        &Shape::Box(rect, radius) => {
            let radius = radius.min(rect.width / 2.0).min(rect.height / 2.0);
            let [x, y, width, height, radius] = [rect.x, rect.y, rect.width, rect.height, radius].map(rounded);
            format!("rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\"")
        }
        &Shape::Circle((x, y), radius) => {
            format!("circle cx=\"{}\" cy=\"{}\" r=\"{}\"", rounded(x), rounded(y), rounded(radius))
        }
        Shape::Polygon(points) | Shape::Line(points) => {
            let points: Vec<_> = points.iter().map(|&(x, y)| format!("{},{}", rounded(x), rounded(y))).collect();
            let name = if matches!(shape, Shape::Line(_)) { "polyline" } else { "polygon" };
            format!("{name} points=\"{}\"", points.join(" "))
        }
    }
}
