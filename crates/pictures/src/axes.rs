//! A pair of axes in a part of the stage, drawn and scaled by plotters.

use plotters::coord::CoordTranslate;
use plotters::coord::cartesian::Cartesian2d;
use plotters::prelude::*;
use qboard_scene::{Align, Ink, Point, Rect, Scene, Stage, text_width};

use crate::axis::Axis;
use crate::plotters_backend::{SceneBackend, colour, pixels, units};

pub struct Axes {
    scale: Cartesian2d<Axis, Axis>,
    /// Where the data goes.
    pub inside: Rect,
}

/// What to lay out. The x axis is made once it is known how many ticks there is room for.
pub struct Plan<'a> {
    pub room: Rect,
    pub x_axis: &'a dyn Fn(usize) -> Axis,
    pub x_name: &'a str,
    pub y_axis: Axis,
    /// The least room to leave on the left and on the right.
    pub margins: (f64, f64),
}

impl Plan<'_> {
    pub fn x_label_width(&self, stage: Stage) -> f64 {
        (self.x_axis)(6).label_width(stage.small())
    }

    /// `None` if there is no room.
    pub fn draw(self, scene: &mut Scene, stage: Stage) -> Option<Axes> {
        let (em, small, room, label) = (stage.em, stage.small(), self.room, self.x_label_width(stage));
        let left = (self.y_axis.label_width(small) + 0.6 * em).max(self.margins.0).max(label / 2.0);
        let right = (label / 2.0 + text_width(self.x_name, small) + 0.5 * em).max(self.margins.1);
        let inside =
            Rect { x: left, y: room.y + 0.6 * em, width: room.width - left - right, height: room.height - 2.1 * em };
        if inside.width < 2.0 * em || inside.height < em {
            return None;
        }
        let x_axis = (self.x_axis)(((inside.width / (label + 1.5 * em)) as usize).min(5) + 1);
        let scale = {
            let area = SceneBackend { scene, stage }.into_drawing_area();
            let mut chart = ChartBuilder::on(&area)
                .margin_top(units(inside.y))
                .margin_bottom(units(stage.height - room.y - room.height))
                .margin_right(units(right))
                .x_label_area_size(units(1.5 * em))
                .y_label_area_size(units(left))
                .build_cartesian_2d(x_axis, self.y_axis)
                .ok()?;
            chart
                .configure_mesh()
                .disable_x_mesh()
                .bold_line_style(colour(Ink::RULE).stroke_width(units(1.0)))
                .axis_style(TRANSPARENT)
                .set_all_tick_mark_size(units(0.22 * em))
                .label_style(("", f64::from(units(small))).into_font().color(&colour(Ink::MUTED)))
                .draw()
                .ok()?;
            chart.as_coord_spec().clone()
        };
        let (x, y) = inside.at(1.0, 1.0);
        scene
            .text(self.x_name, (x + label / 2.0 + 0.35 * em, y + 0.44 * em + small / 2.0), small)
            .ink(Ink::MUTED)
            .align(Align::Left);
        Some(Axes { scale, inside })
    }
}

impl Axes {
    /// What lies beyond an axis goes on its edge.
    pub fn place(&self, point: Point) -> Point {
        pixels(self.scale.translate(&point))
    }

    pub fn place_all(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&point| self.place(point)).collect()
    }
}
