//! A backend that lets plotters draw into a [`Scene`].

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;

use plotters::coord::Shift;
use plotters::drawing::{DrawingArea, DrawingAreaErrorKind, IntoDrawingArea};
use plotters::style::{Color, RGBAColor, ShapeStyle};
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};
use qboard_scene::{Align, Ink, Mark, Paint, Point, Rect, Scene, Shape, Stage, text_width};

/// Plotters places things on whole units, so it gets many to a pixel.
const UNITS_PER_PIXEL: f64 = 16.0;

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

pub struct SceneBackend {
    scene: Rc<RefCell<Scene>>,
    stage: Stage,
}

/// Adds what `draw` makes with plotters to `scene`, and gives its result. If plotters fails, the scene says why.
pub fn with_plotters<T>(
    scene: &mut Scene,
    stage: Stage,
    draw: impl FnOnce(&DrawingArea<SceneBackend, Shift>) -> Result<T, DrawingAreaErrorKind<Infallible>>,
) -> Option<T> {
    let shared = Rc::new(RefCell::new(std::mem::take(scene)));
    let drawn = draw(&SceneBackend { scene: shared.clone(), stage }.into_drawing_area());
    *scene = shared.take();
    if let Err(error) = &drawn {
        scene.text(format!("The plot could not be drawn: {error}"), stage.rect().centre(), stage.small());
    }
    drawn.ok()
}

pub fn units(pixels: f64) -> u32 {
    (pixels * UNITS_PER_PIXEL).round() as u32
}

pub fn pixels((x, y): BackendCoord) -> Point {
    (f64::from(x) / UNITS_PER_PIXEL, f64::from(y) / UNITS_PER_PIXEL)
}

/// An ink as a colour for plotters. Plotters knows only RGB, and a theme resolves inks later, so the red channel carries
/// the ink's number.
pub fn colour(paint: impl Into<Paint>) -> RGBAColor {
    let Paint { ink, opacity } = paint.into();
    let number = Ink::all().position(|known| known == ink).expect("every ink is listed");
    RGBAColor(number as u8, 0, 0, opacity)
}

pub fn solid(paint: impl Into<Paint>, width: f64) -> ShapeStyle {
    ShapeStyle::from(colour(paint)).stroke_width(units(width))
}

/// The style of a dashed line, which the green channel marks. Plotters' own dashes would cut the line into hundreds of
/// pieces, each a path of its own in SVG and TikZ.
pub fn dashed(paint: impl Into<Paint>, width: f64) -> ShapeStyle {
    let RGBAColor(ink, _, _, opacity) = colour(paint);
    ShapeStyle::from(RGBAColor(ink, 1, 0, opacity)).stroke_width(units(width))
}

pub fn filled(paint: impl Into<Paint>) -> ShapeStyle {
    colour(paint).filled()
}

fn paint(colour: BackendColor) -> Paint {
    Ink::all().nth(colour.rgb.0.into()).unwrap_or(Ink::TEXT).faded(colour.alpha)
}

impl SceneBackend {
    fn add(&mut self, shape: Shape, style: &impl BackendStyle, is_filled: bool) -> Drawn {
        let (paint, width) = (paint(style.color()), f64::from(style.stroke_width()) / UNITS_PER_PIXEL);
        let dashed = style.color().rgb.1 == 1;
        if paint.opacity > 0.0 {
            let mark = if is_filled { Mark::Fill(shape, paint) } else { Mark::Stroke { shape, paint, width, dashed } };
            self.scene.borrow_mut().marks.push(mark);
        }
        Ok(())
    }
}

impl DrawingBackend for SceneBackend {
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
        self.add(Shape::Circle(pixels(point), 0.5), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.add(Shape::Line(path.into_iter().map(pixels).collect()), style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, corners: I, style: &S) -> Drawn {
        self.add(Shape::Polygon(corners.into_iter().map(pixels).collect()), style, true)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, fill: bool) -> Drawn {
        let ((x, y), (right, bottom)) = (pixels(from), pixels(to));
        self.add(Shape::Box(Rect { x, y, width: right - x, height: bottom - y }, 0.0), style, fill)
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, fill: bool) -> Drawn {
        self.add(Shape::Circle(pixels(centre), f64::from(radius) / UNITS_PER_PIXEL), style, fill)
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
        self.scene.borrow_mut().text(text, (x, y + drop * size), size).align(align).ink(paint(style.color()));
        Ok(())
    }

    /// Measures text as the scene does. In a browser, plotters' own estimate would add an element to the document.
    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Drawn<(u32, u32)> {
        Ok((text_width(text, style.size()) as u32, style.size() as u32))
    }
}
