//! A small model as a graph, as the textbooks draw it. Each state has a node and each of its actions a dot, from which
//! arrows lead to the next states. A reward process has no dots.

mod arrows;
mod labels;
mod placement;

use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral;
use qboard_lab::diagram::{Diagram, Edge};
use qboard_scene::{Ink, Point, Rect, Scene, Shape, Stage, clipped, distance, text_width};

use crate::PictureView;
use crate::picture::ValueScale;

/// With more edges than this, only the state in focus shows all its actions, and the others show their policy.
const FEW_EDGES: usize = 24;
/// With more edges than this in the policy, only the state in focus shows any.
const MOST_POLICY_EDGES: usize = 60;
const MOST_ACTIONS_OF_A_STATE: usize = 5;

pub struct Graph<'a> {
    view: &'a PictureView,
    diagram: &'a Diagram,
    stage: Stage,
    states: Vec<Rect>,
    actions: Vec<Action<'a>>,
}

/// An action that is on show.
struct Action<'a> {
    choice: usize,
    state: usize,
    edges: Vec<&'a Edge>,
    /// The place of its dot. In a reward process, the arrows start from the state itself.
    dot: Option<Point>,
}

impl<'a> Graph<'a> {
    pub fn new(view: &'a PictureView, diagram: &'a Diagram, stage: Stage) -> Self {
        let mut graph = Self { view, diagram, stage, states: Vec::new(), actions: Vec::new() };
        graph.states = graph.place_states();
        for choice in graph.shown_choices() {
            let edges = graph.edges_of(choice).collect();
            let mut action = Action { choice, state: view.space().state_of(choice), edges, dot: None };
            action.dot = graph.has_decisions().then(|| graph.place_dot(&action));
            graph.actions.push(action);
        }
        graph
    }

    fn has_decisions(&self) -> bool {
        let space = self.view.space();
        space.live_states().any(|state| space.choices(state).len() > 1)
    }

    fn is_crowded(&self) -> bool {
        // A phone has room for about half as much as a slide.
        let (space, room) = (self.view.space(), self.stage.width * self.stage.height / (self.stage.em * self.stage.em));
        let is_early = |edge: &&Edge| edge.choice - space.choices(edge.from).start < MOST_ACTIONS_OF_A_STATE;
        self.diagram.edges.iter().filter(is_early).count() > FEW_EDGES.min((room / 38.0) as usize)
    }

    fn has_too_many_actions(&self, state: usize) -> bool {
        self.view.space().choices(state).len() > MOST_ACTIONS_OF_A_STATE
    }

    /// The action of `state` that matters most: the one in use, or else the policy's first.
    fn leading_choice(&self, state: usize) -> Option<usize> {
        let mut choices = self.view.space().choices(state);
        let in_use = self.diagram.edges.iter().find(|edge| edge.from == state && self.is_in_use(edge));
        in_use
            .map(|edge| edge.choice)
            .or_else(|| choices.find(|&choice| self.view.marks(choice) || !self.has_decisions()))
    }

    fn focus(&self) -> usize {
        self.view.frame.truth().1
    }

    /// The edges of `choice` that the reader may see.
    fn edges_of(&self, choice: usize) -> impl Iterator<Item = &'a Edge> {
        let own = self.diagram.edges.iter().filter(move |edge| edge.choice == choice);
        own.filter(|edge| !self.view.frame.hides_model() || self.is_in_use(edge))
    }

    fn shown_choices(&self) -> Vec<usize> {
        let (space, is_crowded) = (self.view.space(), self.is_crowded());
        let policy = space.live_states().filter_map(|state| self.leading_choice(state));
        let shows_policy = policy.map(|choice| self.edges_of(choice).count()).sum::<usize>() <= MOST_POLICY_EDGES;
        let mut shown = Vec::new();
        for state in space.live_states() {
            let leading = self.leading_choice(state);
            let all = leading.into_iter().chain(space.choices(state).filter(|&choice| Some(choice) != leading));
            match !is_crowded || state == self.focus() {
                true => shown.extend(all.take(MOST_ACTIONS_OF_A_STATE)),
                false if shows_policy => shown.extend(leading),
                false => {}
            }
        }
        shown.sort_unstable();
        shown.retain(|&choice| self.edges_of(choice).next().is_some());
        shown
    }

    /// Whether the step on show takes this edge, or the term that the reader points at comes from it.
    fn is_in_use(&self, edge: &Edge) -> bool {
        match (self.view.frame.agent(), &self.view.lit) {
            (Some(picture), _) => {
                let step = picture.next_move.or(picture.last_move);
                step.is_some_and(|step| (step.choice, step.next) == (edge.choice, edge.to))
            }
            (_, Some(lit)) if lit.role == Role::Evidence => {
                let weighs = (Part::State(edge.to), Some(edge.probability));
                edge.from == self.focus() && lit.sources.iter().any(|source| (source.part, source.weight) == weighs)
            }
            _ => edge.from == self.focus() && self.view.marks(edge.choice),
        }
    }

    /// The colour of an action's dot, line and name.
    fn ink(&self, action: &Action) -> Ink {
        if action.edges.iter().any(|edge| self.is_in_use(edge)) {
            Ink::of_role(Role::Evidence).0
        } else if self.view.marks(action.choice) {
            Ink::TEXT
        } else {
            Ink::MUTED
        }
    }

    fn dot_radius(&self) -> f64 {
        0.36 * self.stage.em
    }

    /// The state or the action whose node is at `point`, with the centre of that node.
    pub fn node_at(&self, point: Point) -> Option<(Part, Point)> {
        let reach = |action: &Action| Some((distance(action.dot?, point), Part::Choice(action.choice), action.dot?));
        let dots = self.actions.iter().filter_map(reach).filter(|&(gap, ..)| gap < self.stage.em.max(14.0));
        let dot = dots.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, part, at)| (part, at));
        let state = self.states.iter().position(|node| node.inset(-6.0).contains(point));
        state.map(|state| (Part::State(state), self.states[state].centre())).or(dot)
    }

    pub fn centre_of(&self, state: usize) -> Point {
        self.states[state].centre()
    }

    pub fn part_at(&self, point: Point) -> Option<Part> {
        let on_label = || self.labels(&self.arrows()).into_iter().find(|label| label.rect.contains(point));
        self.node_at(point).map(|(part, _)| part).or_else(|| on_label()?.choice.map(Part::Choice))
    }

    pub fn draw(&self) -> Scene {
        let (mut scene, arrows) = (Scene::default(), self.arrows());
        arrows.iter().rev().for_each(|arrow| self.draw_arrow(&mut scene, arrow));
        for action in &self.actions {
            if let Some(dot) = action.dot {
                scene.fill(Shape::Circle(dot, self.dot_radius()), self.ink(action));
            }
        }
        (0..self.states.len()).for_each(|state| self.draw_state(&mut scene, state));
        self.labels(&arrows).iter().for_each(|label| self.draw_label(&mut scene, label));
        scene
    }

    fn draw_state(&self, scene: &mut Scene, state: usize) {
        let (frame, node, em, small) = (&self.view.frame, self.states[state], self.stage.em, self.stage.small());
        let (value, shape) =
            (frame.shown_values()[state], |rect: Rect| Shape::Box(rect, 0.3 * rect.height.min(rect.width)));
        if frame.hides(state) {
            scene.fill(shape(node), Ink::RULE);
            scene.text("?", node.centre(), small).ink(Ink::MUTED);
            return;
        }
        scene.fill(shape(node), Ink::CARD);
        let lit = self
            .view
            .lit
            .as_ref()
            .filter(|lit| lit.sources.iter().any(|source| self.view.space().state_holding(source.part) == state));
        scene.fill(shape(node), lit.map_or(ValueScale::of(frame).paint(value), |lit| Ink::of_role(lit.role).1.into()));
        match if state == self.focus() { Some(Role::Subject) } else { self.view.role_of(state) } {
            Some(role) => scene.stroke(shape(node), Ink::of_role(role).0, 0.18 * em),
            None => scene.stroke(shape(node), Ink::MUTED, 1.0),
        }
        if self.view.space().is_terminal(state) {
            scene.stroke(shape(node.inset(0.22 * em)), Ink::TEXT, 1.0);
        }
        let fit = |decimals| {
            let text = numeral::fixed(value, decimals);
            let size = (0.86 * node.width / text_width(&text, 1.0)).min(1.45 * em).min(0.42 * node.height);
            (size >= small).then_some((text, size))
        };
        let number = (frame.shown_decimals().saturating_sub(1)..=frame.shown_decimals()).rev().find_map(fit);
        let is_blank = !frame.has_values() || self.view.space().is_terminal(state) && value == 0.0;
        let number = if is_blank { None } else { number };
        let name = clipped(&self.view.space().states[state], small, node.width - 2.0);
        match number {
            Some((text, size)) => {
                scene.text(name, node.at(0.5, 0.27), small);
                scene.text(text, node.at(0.5, 0.68), size).bold();
            }
            None => _ = scene.text(name, node.centre(), small).bold(),
        }
    }
}
