//! The optimal value of the start as a parameter varies, in bands that each have one optimal policy.

use std::rc::Rc;

use qboard_engine::expr::Role;
use qboard_lab::sensitivity::Sensitivity;
use qboard_scene::{Drawing, Ink, Rect, Scene, Shape, Stage};

use crate::axes::Plan;
use crate::axis::Axis;

#[derive(Clone, PartialEq)]
pub struct SensitivityView {
    pub found: Rc<Sensitivity>,
    pub symbol: String,
    /// The ends of the parameter's slider, and its present value.
    pub span: (f64, f64),
    pub now: f64,
}

impl Drawing for SensitivityView {
    fn scene(&self, stage: Stage, _time: f64) -> Scene {
        let (mut scene, em, (from, to)) = (Scene::default(), stage.em, self.span);
        // Values may grow without bound at the very end, as γ nears 1.
        let values = &self.found.values[..self.found.values.len().saturating_sub(2)];
        let (low, high) =
            values.iter().fold((f64::MAX, f64::MIN), |(low, high), &(_, value)| (value.min(low), value.max(high)));
        let y_axis = if low <= high {
            Axis::around(low, high, (stage.height / (2.4 * em)).clamp(2.0, 5.0) as usize)
        } else {
            return scene;
        };
        let shown = y_axis.low..=y_axis.high;
        let x_axis = |most_ticks| Axis::linear(from, to, most_ticks);
        let plan = Plan { room: stage.rect(), x_axis: &x_axis, x_name: &self.symbol, y_axis, margins: (0.0, 0.0) };
        let Some(axes) = plan.draw(&mut scene, stage) else { return scene };

        let x = |at: f64| axes.place((at, 0.0)).0;
        let upright = |at: f64| Shape::Line(vec![(x(at), axes.inside.y), (x(at), axes.inside.at(0.0, 1.0).1)]);
        let borders: Vec<f64> =
            [from].into_iter().chain(self.found.changes.iter().map(|change| change.at)).chain([to]).collect();
        for band in borders.windows(2).skip(1).step_by(2) {
            scene.fill(
                Shape::Box(Rect { x: x(band[0]), width: x(band[1]) - x(band[0]), ..axes.inside }, 0.0),
                Ink::FAINT.faded(0.25),
            );
        }
        self.found.changes.iter().for_each(|change| scene.stroke(upright(change.at), Ink::MUTED, 1.0));
        let curve = self.found.values.iter().filter(|(_, value)| shown.contains(value)).map(|&point| axes.place(point));
        scene.stroke(Shape::Line(curve.collect()), Ink::SERIES[0], 0.15 * em);
        if (from..=to).contains(&self.now) {
            scene.stroke(upright(self.now), Ink::of_role(Role::Subject).0, 0.15 * em);
        }
        scene
    }
}
