//! A model with its states in a row: their values above, and the policy below.

use crate::axes::Plan;
use crate::axis::Axis;
use crate::plotters_backend::{filled, solid, units};
use plotters::element::Circle;
use qboard_engine::expr::Role;
use qboard_lab::scenario::Lens;
use qboard_scene::{Align, Ink, Point, Rect, Scene, Stage, clipped, text_width};

use crate::PictureView;

/// The most states that are drawn. A larger model is sampled evenly.
const MOST_POINTS: usize = 1200;

pub fn state_at(view: &PictureView, inside: Rect, (x, _): Point) -> Option<usize> {
    let (share, last) = ((x - inside.x) / inside.width, view.space().state_count() - 1);
    (-0.02..1.02).contains(&share).then(|| ((share * last as f64).round() as usize).min(last))
}

/// Draws the two charts, given the words for a state and an action. Also tells where the upper one's data lies.
pub fn draw(view: &PictureView, stage: Stage, [state_name, action_name]: [&str; 2]) -> (Scene, Option<Rect>) {
    let (mut scene, frame, space, em, small) = (Scene::default(), &view.frame, view.space(), stage.em, stage.small());
    let ((exact, focus), count) = (frame.truth(), space.state_count());
    let states: Vec<usize> = space.live_states().step_by(count.div_ceil(MOST_POINTS)).collect();
    let curve = |values: &[f64]| -> Vec<Point> { states.iter().map(|&state| (state as f64, values[state])).collect() };
    let has_target = frame.overlay().is_none() && frame.shows_truth() && frame.has_values();
    let (now, target) = (curve(frame.shown_values()), curve(if has_target { exact } else { frame.shown_values() }));
    let (low, high) =
        now.iter().chain(&target).fold((f64::MAX, f64::MIN), |(low, high), &(_, y)| (y.min(low), y.max(high)));

    let shows_policy = !view.is_thumbnail && space.actions.len() > 1;
    let (upper, title_height) = (if shows_policy { 0.58 } else { 1.0 }, if view.is_thumbnail { 0.0 } else { 1.2 * em });
    let rooms = [(0.0, upper), (upper, 1.0 - upper)].map(|(top, share)| Rect {
        y: top * stage.height + title_height,
        height: share * stage.height - title_height,
        ..stage.rect()
    });
    let most_ticks = rooms.map(|room| (room.height / (2.4 * em)).clamp(2.0, 5.0) as usize);
    let y_axes = [Axis::around(low, high, most_ticks[0]), action_axis(view, most_ticks[1], small)];
    let margins = (y_axes.iter().map(|axis| axis.label_width(small)).fold(0.0, f64::max) + 0.6 * em, 0.0);
    let x_axis = |most_ticks| {
        let mut axis = Axis::counting((count - 1) as f64, most_ticks);
        axis.ticks
            .iter_mut()
            .for_each(|(tick, label)| *label = clipped(&space.states[(*tick as usize).min(count - 1)], 1.0, 5.0));
        axis
    };
    let titles = [
        match frame.overlay() {
            Some(layer) => format!("{} by {state_name}", Lens::TITLES[layer.lens as usize]),
            None if has_target => format!("{} by {state_name}; grey is where it is heading", view.outline.value_symbol),
            None => format!("{} by {state_name}", view.outline.value_symbol),
        },
        format!("Chosen {action_name}, ties included"),
    ];
    let mut drawn = rooms.into_iter().zip(y_axes).zip(titles).map(|((room, y_axis), title)| {
        if !view.is_thumbnail {
            let title = clipped(&title, small, stage.width);
            scene.text(title, (0.0, room.y - 0.6 * em), small).bold().ink(Ink::MUTED).align(Align::Left);
        }
        Plan { room, x_axis: &x_axis, x_name: state_name, y_axis, margins }.draw(&mut scene, stage)
    });
    let (above, below) = (drawn.next().flatten(), if shows_policy { drawn.next().flatten() } else { None });
    let Some(above) = above else { return (scene, None) };

    // Only where neighbouring states are alike does a line between them mean anything.
    let roughness: f64 = target.windows(2).map(|pair| (pair[1].1 - pair[0].1).abs()).sum();
    let radius = (above.inside.width / states.len() as f64 / 2.0).clamp(0.08 * em, 0.2 * em);
    for (points, ink) in [(target, Ink::FAINT), (now, Ink::SERIES[0])] {
        match roughness <= 4.0 * (high - low) {
            _ if !frame.has_values() => {}
            true => above.line(&mut scene, points, solid(ink, 0.15 * em)),
            false => above.dots(&mut scene, points, radius, ink),
        }
    }
    let Some(below) = below else { return (scene, Some(above.inside)) };
    let actions_of = |&state: &usize| {
        let chosen = space.choices(state).filter(|&choice| view.marks(choice));
        let tied = chosen.clone().count();
        let style = filled(Ink::SERIES[0].faded(if tied > 3 { 0.3 } else { 1.0 }));
        let dot = move |choice: usize| {
            Circle::new((state as f64, f64::from(space.choice_action[choice])), units(radius), style)
        };
        chosen.step_by(tied.div_ceil(50).max(1)).map(dot)
    };
    below.draw(&mut scene, states.iter().flat_map(actions_of));
    for axes in [&above, &below] {
        axes.upright(&mut scene, focus as f64, solid(Ink::of_role(Role::Subject).0, 0.1 * em));
    }
    for link in view.links().filter(|link| link.role != Role::Reward) {
        for state in link.sources.iter().take(30).map(|source| space.state_holding(source.part)) {
            above.marker(&mut scene, (state as f64, frame.shown_values()[state]), 0.32 * em, Ink::of_role(link.role).0);
        }
    }
    (scene, Some(above.inside))
}

/// An axis with the actions in their order, labelled by name.
fn action_axis(view: &PictureView, most_ticks: usize, size: f64) -> Axis {
    let actions = &view.space().actions;
    let mut axis = Axis::linear(-0.5, actions.len() as f64 - 0.5, most_ticks);
    let every = [1, 2, 5, 10, 25, 50, 100, 250]
        .into_iter()
        .find(|every| actions.len() / every <= most_ticks)
        .unwrap_or(actions.len() / 2);
    let first = if &actions[0] == "1" { every - 1 } else { 0 };
    let room = text_width("0000000", size);
    axis.ticks = (first..actions.len())
        .step_by(every)
        .map(|action| (action as f64, clipped(&actions[action], size, room)))
        .collect();
    axis
}
