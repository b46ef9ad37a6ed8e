//! A pair of axes in a part of the stage. Plotters draws them, and the series on them.

use plotters::chart::ChartState;
use plotters::coord::CoordTranslate;
use plotters::coord::cartesian::Cartesian2d;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::*;
use qboard_scene::{Align, Ink, Paint, Point, Rect, Scene, Stage, text_width};

use crate::axis::Axis;
use crate::plotters_backend::{SceneBackend, colour, filled, pixels, solid, units, with_plotters};

pub struct Axes {
    chart: ChartState<Cartesian2d<Axis, Axis>>,
    scale: Cartesian2d<Axis, Axis>,
    stage: Stage,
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

    /// Draws the grid and the labels. It gives `None` if there is no room for them.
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
        let (scale, chart) = with_plotters(scene, stage, |area| {
            let mut chart = ChartBuilder::on(area)
                .margin_top(units(inside.y))
                .margin_bottom(units(stage.height - room.y - room.height))
                .margin_right(units(right))
                .x_label_area_size(units(1.5 * em))
                .y_label_area_size(units(left))
                .build_cartesian_2d(x_axis, self.y_axis)?;
            chart
                .configure_mesh()
                .disable_x_mesh()
                .bold_line_style(solid(Ink::RULE, 1.0))
                .axis_style(TRANSPARENT)
                .set_all_tick_mark_size(units(0.22 * em))
                .label_style(("", f64::from(units(small))).into_font().color(&colour(Ink::MUTED)))
                .draw()?;
            Ok((chart.as_coord_spec().clone(), chart.into_chart_state()))
        })?;
        let (x, y) = inside.at(1.0, 1.0);
        scene
            .text(self.x_name, (x + label / 2.0 + 0.35 * em, y + 0.44 * em + small / 2.0), small)
            .ink(Ink::MUTED)
            .align(Align::Left);
        Some(Axes { chart, scale, stage, inside })
    }
}

impl Axes {
    /// Draws a series of plotters' elements, given in the units of the data. What lies beyond an axis goes on its edge.
    pub fn draw<E>(&self, scene: &mut Scene, series: impl IntoIterator<Item = E>)
    where
        E: Drawable<SceneBackend>,
        for<'a> &'a E: PointCollection<'a, Point>,
    {
        with_plotters(scene, self.stage, |area| {
            self.chart.clone().restore(area).draw_series::<_, E, E, _>(series)?;
            Ok(())
        });
    }

    pub fn line(&self, scene: &mut Scene, points: impl IntoIterator<Item = Point>, style: ShapeStyle) {
        self.draw(scene, LineSeries::new(points, style));
    }

    /// A vertical line at `x`, from the bottom of the plot to its top.
    pub fn upright(&self, scene: &mut Scene, x: f64, style: ShapeStyle) {
        let y = self.y_range();
        self.line(scene, [(x, y.end), (x, y.start)], style);
    }

    /// A horizontal line at `y`, across the whole plot.
    pub fn level(&self, scene: &mut Scene, y: f64, style: ShapeStyle) {
        let x = self.scale.get_x_range();
        self.line(scene, [(x.start, y), (x.end, y)], style);
    }

    pub fn dots(
        &self,
        scene: &mut Scene,
        points: impl IntoIterator<Item = Point>,
        radius: f64,
        paint: impl Into<Paint>,
    ) {
        let style = filled(paint);
        self.draw(scene, points.into_iter().map(|point| Circle::new(point, units(radius), style)));
    }

    /// A dot with a rim in the colour of the paper, so that it stands out from the curve under it.
    pub fn marker(&self, scene: &mut Scene, point: Point, radius: f64, paint: impl Into<Paint>) {
        self.dots(scene, [point], radius + 0.1 * self.stage.em, Ink::PAPER);
        self.dots(scene, [point], radius, paint);
    }

    pub fn y_range(&self) -> std::ops::Range<f64> {
        self.scale.get_y_range()
    }

    /// Where on the stage a point of the data lies.
    pub fn place(&self, point: Point) -> Point {
        pixels(self.scale.translate(&point))
    }
}
