//! The cells of a map: their colours, their numbers and arrows, and the marks of the step on show.

use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral;
use qboard_engine::worlds::taxi;
use qboard_lab::coordinates::Scenery;
use qboard_scene::{Ink, Mark, Paint, Rect, Scene, Shape, between, clipped, text_width};

use super::{Content, CoordinateMap, Panel};
use crate::picture::ValueScale;

/// The range of the values on a map, and their colours.
#[derive(Clone, Copy)]
pub(super) struct Colours {
    pub low: f64,
    pub high: f64,
    scale: ValueScale,
    /// The value that has the colour of the paper.
    zero: f64,
}

impl Colours {
    pub fn paint(self, value: f64) -> Paint {
        self.scale.paint(value - self.zero)
    }
}

impl CoordinateMap<'_> {
    /// Values that are all far from 0 would have nearly one colour, so the scale then starts from the nearest of them.
    pub(super) fn colours(&self) -> Colours {
        let frame = &self.view.frame;
        let values = self.view.space().live_states().map(|state| frame.shown_values()[state]);
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (value.min(low), value.max(high)));
        let zero = 0.0_f64.clamp(low, high);
        match zero.abs() > high - low && high > low {
            true => Colours { low, high, scale: ValueScale::up_to(high - low), zero },
            false => Colours { low, high, scale: ValueScale::of(frame), zero: 0.0 },
        }
    }

    /// The action that the policy takes in `state`, or the first of several. There is none while all actions tie.
    pub(super) fn action_in(&self, state: usize) -> Option<usize> {
        let (space, frame) = (self.view.space(), &self.view.frame);
        let is_undecided = space.choices(state).len() > 1 && space.choices(state).all(|choice| self.view.marks(choice));
        let choice = space.choices(state).find(|&choice| self.view.marks(choice))?;
        (!is_undecided && !frame.hides(state)).then(|| space.choice_action[choice] as usize)
    }

    /// A colour for each action. Actions that are numbers get the colours of values.
    fn action_paints(&self) -> Vec<Paint> {
        let actions = &self.view.space().actions;
        let numbers: Option<Vec<f64>> = actions.iter().map(|name| name.parse().ok()).collect();
        let Some(numbers) = numbers else {
            return (0..actions.len()).map(|action| Ink::series(action).faded(0.3)).collect();
        };
        let scale = ValueScale::up_to(numbers.iter().fold(0.0, |largest, number| number.abs().max(largest)));
        numbers.into_iter().map(|number| scale.paint(number)).collect()
    }

    pub(super) fn paint_cells(&self, scene: &mut Scene, panel: &Panel, colours: Colours) {
        let (frame, of_action) = (&self.view.frame, self.action_paints());
        let paint = |state: &Option<usize>| match *state {
            None => Ink::WALL.faded(0.85),
            Some(state) if frame.hides(state) => Ink::WALL.faded(0.15),
            Some(state) if panel.content == Content::Policy => {
                self.action_in(state).map_or(Ink::WALL.faded(0.0), |action| of_action[action])
            }
            Some(state) if self.view.space().is_terminal(state) => {
                ValueScale::of(frame).paint(frame.shown_values()[state])
            }
            Some(state) => colours.paint(frame.shown_values()[state]),
        };
        let paints: Vec<Paint> = panel.states.iter().map(paint).collect();
        scene.fill(Shape::Box(panel.rect, 0.0), Ink::CARD);
        if self.size >= 0.9 * self.stage.em {
            let gap = if self.is_roomy() { 1.0 } else { 0.35 };
            for (cell, &paint) in paints.iter().enumerate() {
                scene.fill(Shape::Box(self.square(panel, cell).inset(gap), 3.0 * gap), paint);
                if self.is_roomy() {
                    scene.stroke(Shape::Box(self.square(panel, cell).inset(gap), 3.0 * gap), Ink::RULE, 1.0);
                }
            }
        } else {
            let columns = self.shape().0;
            for ink in Ink::all().filter(|&ink| paints.iter().any(|paint| paint.ink == ink)) {
                let opacity = |paint: &Paint| if paint.ink == ink { (255.0 * paint.opacity) as u8 } else { 0 };
                let opacities = paints.chunks(columns).rev().flatten().map(opacity).collect();
                scene.marks.push(Mark::Mask { rect: panel.rect, columns, opacities, paint: ink.into() });
            }
        }
        scene.stroke(Shape::Box(panel.rect, 0.0), Ink::FAINT, 1.0);
    }

    /// The decimals and the size at which every value fits its cell, if any do.
    fn number_style(&self) -> Option<(usize, f64)> {
        let (Colours { low, high, .. }, most) = (self.colours(), self.view.frame.shown_decimals());
        let fit = |decimals: usize| {
            let widest = [low, high].map(|value| text_width(&numeral::fixed(value, decimals), 1.0));
            let size =
                (0.7 * self.size / widest[0].max(widest[1])).min(0.24 * self.size).clamp(0.0, 1.6 * self.stage.em);
            let size = size.max(self.stage.small());
            (size * widest[0].max(widest[1]) <= 0.74 * self.size).then_some((decimals, size))
        };
        (most.saturating_sub(2)..=most).rev().find_map(fit).filter(|_| self.is_roomy() && self.view.frame.has_values())
    }

    /// Writes each value, and shows each action as an arrow or by its name.
    pub(super) fn label_cells(&self, scene: &mut Scene, panel: &Panel) {
        let (view, space, style, small) = (self.view, self.view.space(), self.number_style(), self.stage.small());
        let states =
            panel.states.iter().enumerate().filter_map(|(cell, state)| Some((self.square(panel, cell), (*state)?)));
        for (square, state) in states.filter(|&(_, state)| !view.frame.hides(state) && self.size >= 7.0) {
            let (value, is_terminal) = (view.frame.shown_values()[state], space.is_terminal(state));
            if is_terminal {
                scene.stroke(Shape::Box(square.inset(0.08 * self.size), 2.0), Ink::TEXT, 1.0);
            }
            // The taxi stands in the upper half of its cell.
            let has_taxi =
                self.coordinates.scenery == Scenery::Taxi && state == view.frame.truth().1 && !view.is_thumbnail;
            if let Some((decimals, size)) = style
                && view.is_worth_printing(value)
                && !(is_terminal && value == 0.0)
            {
                scene
                    .text(numeral::fixed(value, decimals), square.at(0.5, if has_taxi { 0.74 } else { 0.48 }), size)
                    .bold();
            }
            if self.action_in(state).is_none() || !self.has_decisions() {
                continue;
            }
            let (mut names, mut has_arrow) = (Vec::new(), false);
            for choice in space.choices(state).filter(|&choice| view.marks(choice)) {
                match self.coordinates.directions[space.choice_action[choice] as usize] {
                    Some(direction) => {
                        scene.fill(arrow(square, direction.offset(), style.is_some()), Ink::TEXT);
                        has_arrow = true;
                    }
                    None if self.coordinates.scenery == Scenery::Taxi => {
                        names.push(taxi::ACTIONS[space.choice_action[choice] as usize])
                    }
                    None => names.push(space.action_name(choice)),
                }
            }
            match names.first() {
                // The taxi, or an arrow that ties with it, is in the way of the name.
                Some(_) if has_taxi || self.is_roomy() && has_arrow => {}
                Some(name) if self.is_roomy() => {
                    _ = scene.text(clipped(name, small, self.size), square.at(0.5, 0.8), small)
                }
                Some(_) => scene.fill(Shape::Circle(square.centre(), 0.14 * self.size), Ink::TEXT),
                None => {}
            }
        }
    }

    /// Frames the state in focus, and marks the states that its update reads.
    pub(super) fn mark_step(&self, scene: &mut Scene) {
        let (view, width) = (self.view, (0.1 * self.size).clamp(1.5, 0.2 * self.stage.em));
        let (evidence, subject) = (Ink::of_role(Role::Evidence).0, Ink::of_role(Role::Subject).0);
        for link in view.links().filter(|link| link.role == Role::Evidence) {
            let heaviest = link.sources.iter().filter_map(|source| source.weight).fold(0.0, f64::max);
            for source in &link.sources {
                let share = source.weight.map_or(1.0, |weight| weight / heaviest);
                for square in self.squares_of(view.space().state_holding(source.part)) {
                    // Of many next states, each gets a dot whose area shows its probability.
                    match source.part {
                        Part::State(_) if link.sources.len() > 5 && share < 0.05 => {}
                        Part::State(_) if link.sources.len() > 5 => scene.fill(
                            Shape::Circle(square.at(0.5, 0.5), 0.25 * self.size * share.sqrt()),
                            evidence.faded(0.6),
                        ),
                        _ => scene.stroke(Shape::Box(square.inset(width / 2.0), 2.0), evidence, 0.7 * width),
                    }
                }
            }
        }
        let focus = view.frame.truth().1;
        for square in
            view.picked.filter(|&picked| picked != focus).into_iter().flat_map(|picked| self.squares_of(picked))
        {
            scene.dash(Shape::Box(square, 2.0), Ink::TEXT, 0.7 * width);
        }
        // The taxi itself shows where the agent is.
        if self.coordinates.scenery != Scenery::Taxi || view.frame.agent().is_none() {
            let side = self.size.max(6.0);
            for square in self.squares_of(focus) {
                scene.stroke(Shape::Box(Rect::around(square.centre(), side, side), 2.0), subject, width);
            }
        }
    }
}

/// A triangle that points along `offset`: small and at the edge of the cell if that has a number, and otherwise large.
fn arrow(square: Rect, (across, down): (isize, isize), has_number: bool) -> Shape {
    let edge = square.at(0.5 + 0.5 * across as f64, 0.5 + 0.5 * down as f64);
    let (reach, length) = if has_number { (0.94, 0.11) } else { (0.8, 0.26) };
    Shape::arrowhead(square.centre(), between(square.centre(), edge, reach), length * square.width)
}
