//! The words of a graph. An action's name stands by its dot and a probability on its arrow. A reward is always written
//! with "r =" on a lozenge, so that it cannot be taken for a probability.

use qboard_engine::expr::Role;
use qboard_engine::numeral;
use qboard_lab::diagram::Edge;
use qboard_scene::{Ink, Point, Rect, Scene, Shape, clipped, text_width};

use super::arrows::Arrow;
use super::{Action, Graph, MOST_ACTIONS_OF_A_STATE};
use crate::words;

pub(super) struct Label {
    pub choice: Option<usize>,
    pub rect: Rect,
    lines: Vec<Line>,
}

#[derive(Clone)]
enum Line {
    Plain(String, Ink),
    Reward(String),
}

/// The labels so far, and what a new one has to keep clear of.
struct Room<'a> {
    labels: Vec<Label>,
    taken: Vec<Rect>,
    arrows: &'a [Arrow<'a>],
}

impl Graph<'_> {
    /// A label for which there is no free place loses its last lines, or is left out.
    pub(super) fn labels(&self, arrows: &[Arrow]) -> Vec<Label> {
        let side = 2.0 * self.dot_radius();
        let dots = self.actions.iter().filter_map(|action| Some(Rect::around(action.dot?, side, side)));
        let mut room = Room { labels: Vec::new(), taken: self.states.iter().copied().chain(dots).collect(), arrows };
        let space = self.view.space();
        for state in space.live_states().filter(|&state| self.has_too_many_actions(state)) {
            if self.actions.iter().filter(|action| action.state == state).count() == MOST_ACTIONS_OF_A_STATE {
                let (choices, node) = (space.choices(state), self.states[state]);
                let note = Line::Plain(format!("{MOST_ACTIONS_OF_A_STATE} of {} actions", choices.len()), Ink::MUTED);
                self.place(None, vec![note], &mut room, &|width, height| around(node, width, height));
            }
        }
        let mut actions: Vec<&Action> = self.actions.iter().collect();
        actions.sort_by_key(|action| (action.state != self.focus(), !self.view.marks(action.choice)));
        let (of_focus, others) = actions.split_at(actions.partition_point(|action| action.state == self.focus()));
        for group in [of_focus, others] {
            group.iter().for_each(|action| self.label_action(action, &mut room));
            for action in group.iter().filter(|action| self.shows_numbers(action)) {
                let own = arrows
                    .iter()
                    .filter_map(|arrow| Some((arrow, arrow.edge.filter(|edge| edge.choice == action.choice)?)));
                own.for_each(|(arrow, edge)| self.label_edge(action, edge, arrow, &mut room));
            }
        }
        room.labels
    }

    fn shows_numbers(&self, action: &Action) -> bool {
        let leads = self.leading_choice(action.state) == Some(action.choice);
        let has_room = match self.is_crowded() {
            true => leads && action.state == self.focus(),
            false => leads || !self.has_too_many_actions(action.state),
        };
        has_room && !self.view.frame.hides_model()
    }

    /// Whether an action pays the same wherever it leads, so that its reward is written once.
    fn has_one_reward(action: &Action) -> bool {
        action.edges.windows(2).all(|pair| (pair[0].reward, pair[0].variance) == (pair[1].reward, pair[1].variance))
    }

    fn label_action(&self, action: &Action, room: &mut Room) {
        let (view, ink, mut lines) = (self.view, self.ink(action), Vec::new());
        if action.dot.is_some() {
            let name = words::action(view.space().action_name(action.choice));
            lines.push(Line::Plain(clipped(&name, 1.0, if self.is_crowded() { 6.0 } else { 10.0 }), ink));
        }
        if self.shows_numbers(action) && Self::has_one_reward(action) {
            lines.extend(words::reward(action.edges[0]).map(Line::Reward));
        }
        if view.shows_q()
            && view.frame.overlay().is_none()
            && action.dot.is_some()
            && (self.shows_numbers(action) || action.state == self.focus() && !self.has_too_many_actions(action.state))
        {
            let q = numeral::fixed(view.frame.tables.q[action.choice], view.frame.decimals);
            lines.insert(1, Line::Plain(format!("Q = {q}"), ink));
        }
        let side = 2.0 * self.dot_radius();
        let node = action.dot.map_or(self.states[action.state], |dot| Rect::around(dot, side, side));
        self.place(Some(action.choice), lines, room, &|width, height| around(node, width, height));
    }

    fn label_edge(&self, action: &Action, edge: &Edge, arrow: &Arrow, room: &mut Room) {
        let mut lines = Vec::new();
        if action.edges.len() > 1 {
            lines.push(Line::Plain(words::probability(edge.probability), arrow.ink));
        }
        if !Self::has_one_reward(action) {
            lines.extend(words::reward(edge).map(Line::Reward));
        }
        let shares = [0.42, 0.3, 0.55, 0.2, 0.68];
        let on_path = shares.map(|share| arrow.path[(share * arrow.path.len() as f64) as usize]);
        self.place(Some(edge.choice), lines, room, &|width, height| {
            let beside = [(0.0, -0.6), (0.0, 0.6), (0.55, 0.0), (-0.55, 0.0), (0.0, 0.0)];
            let near = on_path
                .iter()
                .flat_map(|at| beside.map(|(across, down)| (at.0 + across * width, at.1 + down * height)));
            // Between two close states there is no room for a reward, which then stands clear of both.
            let (clear, (x, y)) = ((self.states[edge.to].height + height) / 2.0 + 2.0, on_path[2]);
            let level = self.states[edge.to].centre().1;
            let is_level = (y - level).abs() < self.stage.em && !Self::has_one_reward(action);
            near.chain([(x, level - clear), (x, level + clear)].into_iter().filter(|_| is_level)).collect()
        });
    }

    /// Adds a label at an early free place that hides little of the arrows. `places` gives centres for a width and a height.
    fn place(
        &self,
        choice: Option<usize>,
        mut lines: Vec<Line>,
        room: &mut Room,
        places: &dyn Fn(f64, f64) -> Vec<Point>,
    ) {
        let small = self.stage.small();
        while let Some(width) = lines.iter().map(|line| line.width(small)).reduce(f64::max) {
            let height = lines.iter().map(|line| line.height(small)).sum();
            let rects = places(width, height).into_iter().map(|at| self.kept_inside(Rect::around(at, width, height)));
            let free = rects.filter(|rect| room.taken.iter().all(|other| !rect.overlaps(*other)));
            // A label that touches another action's arrow would seem to belong to it.
            let hidden = |rect: Rect, arrow: &Arrow| {
                let is_foreign = arrow.edge.is_some_and(|edge| Some(edge.choice) != choice);
                let rect = rect.inset(if is_foreign { -0.7 * small } else { 0.0 });
                arrow.path.iter().step_by(3).filter(|&&point| rect.contains(point)).count()
            };
            let cost = |&(rank, rect): &(usize, Rect)| {
                rank + 8 * room.arrows.iter().map(|arrow| hidden(rect, arrow)).sum::<usize>()
            };
            if let Some((_, rect)) = free.enumerate().min_by_key(cost) {
                room.taken.push(rect);
                return room.labels.push(Label { choice, rect, lines });
            }
            lines.pop();
        }
    }

    pub(super) fn draw_label(&self, scene: &mut Scene, Label { rect, lines, .. }: &Label) {
        let (small, mut top) = (self.stage.small(), rect.y);
        for line in lines {
            let at = (rect.centre().0, top + line.height(small) / 2.0);
            top += line.height(small);
            match line {
                Line::Reward(text) => scene.pill(text, at, small, Role::Reward),
                Line::Plain(text, ink) => {
                    scene.fill(
                        Shape::Box(Rect::around(at, line.width(small), small), 0.3 * small),
                        Ink::PAPER.faded(0.85),
                    );
                    scene.text(text, at, small).ink(*ink).bold = *ink != Ink::MUTED;
                }
            }
        }
    }
}

impl Line {
    fn width(&self, size: f64) -> f64 {
        match self {
            Self::Plain(text, _) => text_width(text, size) + 0.2 * size,
            Self::Reward(text) => text_width(text, size) + 0.9 * size,
        }
    }

    fn height(&self, size: f64) -> f64 {
        size * if matches!(self, Self::Reward(_)) { 1.6 } else { 1.15 }
    }
}

/// The centres at which a label of this size touches a side or a corner of `node`.
fn around(node: Rect, width: f64, height: f64) -> Vec<Point> {
    let sides = [(0.0, -1.0), (0.0, 1.0), (1.0, 0.0), (-1.0, 0.0), (1.0, -1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    let (reach, (x, y)) = (((node.width + width) / 2.0 + 2.0, (node.height + height) / 2.0 + 2.0), node.centre());
    sides.map(|(across, down): Point| (x + across * reach.0, y + down * reach.1)).into()
}
