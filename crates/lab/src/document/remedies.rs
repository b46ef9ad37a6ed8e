//! The edits that a board offers when its run fails.

use qboard_engine::Error;
use qboard_engine::parameter::GAMMA;
use qboard_engine::planning::{FiniteHorizon, Planner};

use super::Edit;
use crate::controls::{Control, Widget};
use crate::scenario::Key;

const LOWER_GAMMA: f64 = 0.9;

/// An edit that removes the cause of an error, with the label of its button.
#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    pub label: String,
    pub edit: Edit,
}

/// A sum of rewards that is unbounded at γ = 1 becomes finite if it has a last step, or if it is discounted. Each
/// remedy sets one of the `controls`, as the reader could have.
pub fn remedies(error: &Error, controls: &[Control]) -> Vec<Remedy> {
    if !error.is_unbounded() {
        return Vec::new();
    }
    let finite = FiniteHorizon::ABOUT.name;
    let remedy = |control: &Control| {
        let (label, widget) = match (&control.key, control.widget.clone()) {
            (Key::Top(key), Widget::Menu { chosen, options }) if key == "algorithm" && chosen != finite => {
                ("Use a finite horizon".into(), Widget::Menu { chosen: finite.into(), options })
            }
            (Key::Top(key), Widget::Number { value: 1.0, slider }) if key == GAMMA.key => {
                (format!("Lower γ to {LOWER_GAMMA}"), Widget::Number { value: LOWER_GAMMA, slider })
            }
            _ => return None,
        };
        Some(Remedy { label, edit: Edit::Control(control.key.clone(), widget) })
    };
    controls.iter().filter_map(remedy).collect()
}
