//! The optimal value of the start as a parameter varies, in bands that each have one optimal policy.

use std::rc::Rc;

use plotters::element::Rectangle;
use qboard_engine::expr::Role;
use qboard_engine::numeral::short;
use qboard_lab::sensitivity::Sensitivity;
use qboard_scene::{Drawing, Ink, Scene, Stage};

use crate::axes::Plan;
use crate::axis::Axis;
use crate::plotters_backend::{filled, solid};

#[derive(Clone, PartialEq)]
pub struct SensitivityView {
    pub found: Rc<Sensitivity>,
    pub symbol: String,
    /// The ends of the parameter's slider, and its present value.
    pub span: (f64, f64),
    pub now: f64,
}

impl SensitivityView {
    /// The borders in words, for a figure. A board has a button for each.
    pub fn borders(&self) -> String {
        const MOST: usize = 12;
        let changes = &self.found.changes;
        let listed: Vec<String> = changes.iter().take(MOST).map(|change| short(change.at)).collect();
        let more = if changes.len() > MOST { format!(", and {} more", changes.len() - MOST) } else { String::new() };
        match changes.len() {
            0 => "One policy is best throughout.".into(),
            _ => format!("The policy changes at {} = {}{more}.", self.symbol, listed.join(", ")),
        }
    }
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

        let borders: Vec<f64> =
            [from].into_iter().chain(self.found.changes.iter().map(|change| change.at)).chain([to]).collect();
        let (y, shade) = (axes.y_range(), filled(Ink::FAINT.faded(0.25)));
        let every_other_band = borders.windows(2).skip(1).step_by(2);
        axes.draw(
            &mut scene,
            every_other_band.map(|band| Rectangle::new([(band[0], y.end), (band[1], y.start)], shade)),
        );
        for change in &self.found.changes {
            axes.upright(&mut scene, change.at, solid(Ink::MUTED, 1.0));
        }
        let curve = self.found.values.iter().copied().filter(|(_, value)| shown.contains(value));
        axes.line(&mut scene, curve, solid(Ink::SERIES[0], 0.15 * em));
        if (from..=to).contains(&self.now) {
            axes.upright(&mut scene, self.now, solid(Ink::of_role(Role::Subject).0, 0.15 * em));
        }
        scene
    }
}
