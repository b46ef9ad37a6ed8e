//! Paints a [`Scene`] on a canvas, at the resolution that the screen really has.

use std::f64::consts::TAU;

use js_sys::Array;
use qboard_scene::{DASHES, Ink, Mark, Paint, Point, Rect, Scene, Shape, Stage, Text};
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

pub struct Painter {
    canvas: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
    stage: Stage,
    font_family: String,
    colours: Vec<(Ink, String)>,
}

impl Painter {
    /// Measures the canvas and reads its theme, or gives `None` if it has no size. Make a new one when either changes.
    pub fn new(canvas: HtmlCanvasElement) -> Option<Self> {
        let em = computed(&canvas, "font-size").trim_end_matches("px").parse().ok()?;
        let size = |side| computed(&canvas, side).trim_end_matches("px").parse().ok().filter(|&size: &f64| size >= 1.0);
        let stage = Stage { width: size("width")?, height: size("height")?, em };
        // The bounding box includes any CSS transform by which a slide is scaled.
        let (on_screen, density) = (canvas.get_bounding_client_rect(), pixel_density());
        Self::with_pixels(canvas, stage, (density * on_screen.width(), density * on_screen.height()))
    }

    /// Gives the canvas this many pixels. It need not be on show, but it must be in a board, whose theme it takes.
    pub fn with_pixels(canvas: HtmlCanvasElement, stage: Stage, (across, down): (f64, f64)) -> Option<Self> {
        let pixels = |length: f64| length.round().clamp(1.0, 8192.0) as u32;
        canvas.set_width(pixels(across));
        canvas.set_height(pixels(down));
        let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        context.scale(f64::from(canvas.width()) / stage.width, f64::from(canvas.height()) / stage.height).ok()?;
        context.set_line_join("round");
        Some(Self { font_family: computed(&canvas, "font-family"), canvas, context, stage, colours: Vec::new() })
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn paint(&mut self, scene: &Scene) -> Result<(), JsValue> {
        self.context.clear_rect(0.0, 0.0, self.stage.width, self.stage.height);
        // Parsing a colour or a font is the dearest part of a mark, so each is set only when it changes.
        let (mut ink, mut font) = (None, None);
        for mark in &scene.marks {
            self.set_paint(mark.paint(), &mut ink)?;
            match mark {
                Mark::Fill(Shape::Box(rect, 0.0), _) => self.context.fill_rect(rect.x, rect.y, rect.width, rect.height),
                Mark::Fill(shape, _) => self.trace(shape)?.fill(),
                &Mark::Stroke { shape: Shape::Line(ref points), paint, width, dashed: false }
                    if paint.opacity >= 1.0 =>
                {
                    self.stroke_in_pieces(points, width);
                }
                &Mark::Stroke { ref shape, width, dashed, .. } => self.stroke(shape, width, dashed)?,
                Mark::Text(text) => self.write(text, &mut font)?,
                Mark::Mask { rect, columns, opacities, .. } => self.paint_mask(*rect, *columns as u32, opacities)?,
            }
        }
        Ok(())
    }

    fn set_paint(&mut self, Paint { ink, opacity }: Paint, current: &mut Option<Ink>) -> Result<(), JsValue> {
        self.context.set_global_alpha(opacity.clamp(0.0, 1.0));
        if current.replace(ink) == Some(ink) {
            return Ok(());
        }
        let index = self.colours.iter().position(|(known, _)| *known == ink).unwrap_or(self.colours.len());
        if index == self.colours.len() {
            // Only a real colour property resolves light-dark().
            self.canvas.style().set_property("color", &format!("var(--{})", ink.0))?;
            self.colours.push((ink, computed(&self.canvas, "color")));
        }
        self.context.set_fill_style_str(&self.colours[index].1);
        self.context.set_stroke_style_str(&self.colours[index].1);
        Ok(())
    }

    fn trace(&self, shape: &Shape) -> Result<&CanvasRenderingContext2d, JsValue> {
        let context = &self.context;
        context.begin_path();
        // On a tiny canvas a radius can come out negative, which the context would refuse.
        match shape {
            Shape::Box(rect, radius) => {
                context.round_rect_with_f64(rect.x, rect.y, rect.width, rect.height, radius.max(0.0))?
            }
            Shape::Circle((x, y), radius) => context.arc(*x, *y, radius.max(0.0), 0.0, TAU)?,
            Shape::Line(points) | Shape::Polygon(points) => points.iter().for_each(|&(x, y)| context.line_to(x, y)),
        }
        if matches!(shape, Shape::Polygon(_)) {
            context.close_path();
        }
        Ok(context)
    }

    fn stroke(&self, shape: &Shape, width: f64, dashed: bool) -> Result<(), JsValue> {
        self.context.set_line_width(width);
        if dashed {
            self.context.set_line_dash(&Array::of2(&(DASHES[0] * width).into(), &(DASHES[1] * width).into()))?;
        }
        self.trace(shape)?.stroke();
        if dashed {
            self.context.set_line_dash(&Array::new())?;
        }
        Ok(())
    }

    /// A long, jagged line is painted several times faster in pieces. They overlap by a segment, so that no join is lost.
    fn stroke_in_pieces(&self, points: &[Point], width: f64) {
        const PIECE: usize = 32;
        self.context.set_line_width(width);
        for first in (0..points.len().saturating_sub(2).max(1)).step_by(PIECE) {
            self.context.begin_path();
            points.iter().skip(first).take(PIECE + 2).for_each(|&(x, y)| self.context.line_to(x, y));
            self.context.stroke();
        }
    }

    /// Paints a mask in the current colour. It is tinted on a canvas of its own, so that the colour never has to be parsed here.
    fn paint_mask(&self, rect: Rect, columns: u32, opacities: &[u8]) -> Result<(), JsValue> {
        let sheet: HtmlCanvasElement = gloo::utils::document().create_element("canvas")?.unchecked_into();
        sheet.set_width(columns);
        sheet.set_height(opacities.len() as u32 / columns);
        let tinter: CanvasRenderingContext2d = sheet.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
        let mut pixels = vec![0; 4 * opacities.len()];
        pixels.iter_mut().skip(3).step_by(4).zip(opacities).for_each(|(alpha, &opacity)| *alpha = opacity);
        tinter.put_image_data(&ImageData::new_with_u8_clamped_array(Clamped(&pixels), columns)?, 0.0, 0.0)?;
        tinter.set_global_composite_operation("source-in")?;
        tinter.set_fill_style_str(
            &js_sys::Reflect::get(&self.context, &"fillStyle".into())?.as_string().unwrap_or_default(),
        );
        tinter.fill_rect(0.0, 0.0, sheet.width().into(), sheet.height().into());
        self.context.set_image_smoothing_enabled(false);
        self.context.draw_image_with_html_canvas_element_and_dw_and_dh(&sheet, rect.x, rect.y, rect.width, rect.height)
    }

    fn write(&self, text: &Text, current: &mut Option<(f64, bool, bool)>) -> Result<(), JsValue> {
        let font = (text.size, text.bold, text.is_maths);
        if current.replace(font) != Some(font) {
            self.set_font(text);
        }
        self.context.set_text_align(["left", "center", "right"][text.align as usize]);
        self.context.fill_text(&text.text, text.at.0, text.baseline())
    }

    fn set_font(&self, text: &Text) {
        let family = if text.is_maths { "\"Qboard Maths\", serif" } else { &self.font_family };
        self.context.set_font(&format!("{} {:.2}px {family}", if text.bold { 600 } else { 400 }, text.size));
    }

    pub fn measure(&self, text: &Text) -> f64 {
        self.set_font(text);
        self.context.measure_text(&text.text).map_or(0.0, |metrics| metrics.width())
    }

    /// Reads back what has been painted, as red, green, blue and opacity.
    pub fn pixels(&self) -> Result<Vec<u8>, JsValue> {
        let image = self.context.get_image_data(0.0, 0.0, self.canvas.width().into(), self.canvas.height().into());
        Ok(image?.data().0)
    }
}

/// The device pixels to allow for each CSS pixel. An iframe cannot see how its parent scales it, so it allows for
/// being enlarged to the width of the screen.
fn pixel_density() -> f64 {
    let window = gloo::utils::window();
    let growth = || {
        window.parent().ok()?.filter(|parent| *parent != window)?;
        Some(f64::from(window.screen().ok()?.width().ok()?) / window.inner_width().ok()?.as_f64()?)
    };
    window.device_pixel_ratio() * growth().unwrap_or(1.0).clamp(1.0, 3.0)
}

fn computed(element: &HtmlCanvasElement, property: &str) -> String {
    let style = gloo::utils::window().get_computed_style(element).ok().flatten();
    style.and_then(|style| style.get_property_value(property).ok()).unwrap_or_default()
}
