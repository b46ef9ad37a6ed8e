//! Lets plotters draw into a [`Scene`].

use std::convert::Infallible;

use plotters::style::RGBAColor;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};
use qboard_scene::{Align, Ink, Paint, Point, Scene, Shape, Stage, text_width};

/// Plotters places things on whole units, so it gets many to a pixel.
const UNITS_PER_PIXEL: f64 = 16.0;
const INKS: [Ink; 3] = [Ink::TEXT, Ink::MUTED, Ink::RULE];

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

pub struct SceneBackend<'a> {
    pub scene: &'a mut Scene,
    pub stage: Stage,
}

pub fn units(pixels: f64) -> u32 {
    (pixels * UNITS_PER_PIXEL).round() as u32
}

pub fn pixels((x, y): BackendCoord) -> Point {
    (f64::from(x) / UNITS_PER_PIXEL, f64::from(y) / UNITS_PER_PIXEL)
}

/// Plotters knows only RGB, so an ink passes through it as a number in the red channel.
pub fn colour(paint: impl Into<Paint>) -> RGBAColor {
    let Paint { ink, opacity } = paint.into();
    RGBAColor(INKS.iter().position(|&known| known == ink).unwrap_or(0) as u8, 0, 0, opacity)
}

fn paint(colour: BackendColor) -> Paint {
    INKS.get(usize::from(colour.rgb.0)).unwrap_or(&Ink::TEXT).faded(colour.alpha)
}

impl DrawingBackend for SceneBackend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (units(self.stage.width), units(self.stage.height))
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, colour: BackendColor) -> Drawn {
        self.scene.fill(Shape::Circle(pixels(point), 0.5), paint(colour));
        Ok(())
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        if style.color().alpha > 0.0 {
            let width = f64::from(style.stroke_width()) / UNITS_PER_PIXEL;
            self.scene.stroke(Shape::Line(path.into_iter().map(pixels).collect()), paint(style.color()), width);
        }
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let (size, (x, y)) = (style.size() / UNITS_PER_PIXEL, pixels(at));
        let align = match style.anchor().h_pos {
            HPos::Left => Align::Left,
            HPos::Center => Align::Centre,
            HPos::Right => Align::Right,
        };
        let drop = match style.anchor().v_pos {
            VPos::Top => 0.5,
            VPos::Center => 0.0,
            VPos::Bottom => -0.5,
        };
        self.scene.text(text, (x, y + drop * size), size).align(align).ink(paint(style.color()));
        Ok(())
    }

    /// Plotters' own estimate would add an element to the document.
    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Drawn<(u32, u32)> {
        Ok((text_width(text, style.size()) as u32, style.size() as u32))
    }
}
