//! What a learner's picture shows, through each lens.

use qboard_engine::planning::action_values;

use super::{GroundTruth, Learning};
use crate::explanation::decimals_for;
use crate::frame::{Layer, Tables};
use crate::scenario::Lens;

/// The lenses that have something to show.
pub fn lenses(learning: &Learning, shows_truth: bool) -> Vec<Lens> {
    let is_active = !learning.shared.capabilities.is_passive;
    let applies = |lens: &Lens| match lens {
        Lens::Q => is_active,
        Lens::Values | Lens::Visits => true,
        Lens::Traces => learning.training.memory().traces.is_some(),
        Lens::Error => shows_truth,
        Lens::Wrong => is_active && shows_truth,
    };
    Lens::ALL.into_iter().filter(applies).collect()
}

pub fn layer(learning: &Learning, tables: &Tables, lens: Lens, decimals: usize) -> Layer {
    let (GroundTruth { mdp, gamma, values, is_best, .. }, training) = (learning.truth(), &learning.training);
    let (space, is_active) = (mdp.space(), !learning.shared.capabilities.is_passive);
    let exact_q = || action_values(mdp, *gamma, values);
    let by_state = |number: &dyn Fn(usize) -> f64| (0..space.state_count()).map(number).collect::<Vec<_>>();
    let summed = |by_choice: &[f64]| by_state(&|state| by_choice[space.choices(state)].iter().sum());
    let mut layer = Layer { lens, decimals, has_wedges: is_active, ..Layer::default() };
    match lens {
        Lens::Q => return layer,
        Lens::Values => return Layer { has_wedges: false, ..layer },
        Lens::Visits => {
            layer.by_choice = training.history().map(|history| history.visits.clone()).unwrap_or_default();
            (layer.by_state, layer.decimals) = (summed(&layer.by_choice), 0);
        }
        Lens::Traces => {
            layer.has_wedges = learning.shared.capabilities.keeps_q;
            (layer.by_state, layer.by_choice) = (by_state(&|_| 0.0), vec![0.0; space.choice_count()]);
            for (state, entry, eligibility) in training.memory().traces.into_iter().flat_map(|traces| traces.iter()) {
                layer.by_state[state] += eligibility;
                if let Some(trace) = layer.by_choice.get_mut(entry) {
                    *trace = eligibility;
                }
            }
            layer.decimals = 2;
        }
        Lens::Error => {
            layer.by_state = by_state(&|state| tables.values[state] - values[state]);
            layer.by_choice = tables.q.iter().zip(exact_q()).map(|(learned, exact)| learned - exact).collect();
        }
        Lens::Wrong => {
            let exact_q = exact_q();
            let mistakes = |state| space.choices(state).filter(|&choice| tables.best[choice] && !is_best[choice]);
            let cost = |state| mistakes(state).map(|choice| exact_q[choice] - values[state]).fold(0.0, f64::min);
            (layer.by_state, layer.has_wedges) = (by_state(&cost), false);
            layer.decimals = decimals.max(decimals_for(&mut layer.by_state.iter().copied()).min(3));
            let is_correction = |choice: usize| is_best[choice] && layer.by_state[space.state_of(choice)] < 0.0;
            layer.right = (0..space.choice_count()).map(is_correction).collect();
        }
    }
    layer
}
