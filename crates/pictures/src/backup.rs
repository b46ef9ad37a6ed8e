//! A backup diagram: the state at the top, a dot for each of its actions, and under those the states that may follow.

use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral::fixed;
use qboard_lab::backup::{BackupDiagram, Branch};
use qboard_scene::{Align, Ink, Point, Rect, Scene, Shape, Stage, between, clipped, text_width};

use crate::picture::ValueScale;
use crate::{PictureView, words};

/// The heights of the three levels, as fractions of the room for the tree.
const LEVELS: [f64; 3] = [0.0, 0.4, 1.0];

pub struct Backup<'a> {
    view: &'a PictureView,
    stage: Stage,
    /// The room between the centre of the state and the centres of the next states.
    tree: Rect,
    /// The width that each next state gets.
    column: f64,
    /// The reward, if it is the same on every branch. It is then written once.
    only_reward: Option<String>,
    actions: Vec<Action<'a>>,
}

struct Action<'a> {
    branch: &'a Branch,
    at: Point,
    /// The places of its likeliest next states. Where room is short, only the action in use has any.
    leaves: Vec<Point>,
    is_used: bool,
}

impl<'a> Backup<'a> {
    pub fn new(view: &'a PictureView, diagram: &'a BackupDiagram, stage: Stage) -> Self {
        let (em, frame, branches) = (stage.em, &view.frame, &diagram.branches);
        let tree = Rect { x: 0.0, y: 1.3 * em, width: stage.width, height: stage.height - 6.6 * em };
        let row_of = |branch: &Branch| frame.explanation.rows.iter().find(|row| row.choice == branch.choice);
        let is_used = |branch: &Branch| row_of(branch).map_or(view.marks(branch.choice), |row| row.best);
        let lit =
            branches.iter().position(|branch| row_of(branch).is_some_and(|row| Some(&row.link) == view.lit.as_ref()));
        let opened = lit.or(branches.iter().position(is_used)).unwrap_or(0);

        let mut rewards = branches.iter().flat_map(|branch| &branch.outcomes).map(|(edge, _)| words::reward(edge));
        let only_reward = rewards.next().flatten().filter(|first| rewards.all(|other| other.as_ref() == Some(first)));
        let texts = branches.iter().flat_map(|branch| &branch.outcomes).flat_map(|(edge, value)| {
            let reward =
                words::reward(edge).filter(|_| only_reward.is_none()).map_or(0.0, |text| text_width(&text, 1.0) + 0.9);
            [
                text_width(&view.space().states[edge.to], 1.0).min(6.0),
                text_width(&fixed(*value, frame.decimals), 1.0),
                reward,
            ]
        });
        let narrowest = (texts.fold(2.6, f64::max) + 0.25) * stage.small();
        let columns = ((stage.width / narrowest) as usize).max(1);
        let all: usize = branches.iter().map(|branch| branch.outcome_count).sum();
        let fits = all <= columns && branches.iter().all(|branch| branch.outcome_count == branch.outcomes.len());
        let shown = if fits { all } else { branches[opened].outcomes.len().min(columns) };
        let column = (stage.width / shown as f64).min(2.0 * narrowest);
        let leaf = |index: usize, middle: f64| {
            (middle + column * (index as f64 + 0.5 - shown as f64 / 2.0), tree.at(0.0, LEVELS[2]).1)
        };

        let (mut actions, mut first) = (Vec::new(), 0);
        for (index, branch) in branches.iter().enumerate() {
            let mut at = tree.at((index as f64 + 0.5) / branches.len() as f64, LEVELS[1]);
            let mut leaves = Vec::new();
            if fits {
                leaves.extend((first..first + branch.outcome_count).map(|index| leaf(index, stage.width / 2.0)));
                (at.0, first) = (between(leaves[0], leaves[leaves.len() - 1], 0.5).0, first + leaves.len());
            } else if index == opened {
                let half = column * shown as f64 / 2.0;
                leaves.extend((0..shown).map(|index| leaf(index, at.0.min(stage.width - half).max(half))));
            }
            actions.push(Action { branch, at, leaves, is_used: lit.map_or(is_used(branch), |lit| lit == index) });
        }
        Self { view, stage, tree, column, only_reward, actions }
    }

    pub fn part_at(&self, point: Point) -> Option<Part> {
        let is_near = |at: Point| Rect::around(at, self.column, 4.0 * self.stage.em).contains(point);
        self.actions.iter().find_map(|action| {
            let leaf = action.leaves.iter().position(|&leaf| is_near(leaf));
            let state = leaf.map(|leaf| Part::State(action.branch.outcomes[leaf].0.to));
            state.or(is_near(action.at).then_some(Part::Choice(action.branch.choice)))
        })
    }

    pub fn draw(&self) -> Scene {
        let (mut scene, view, em) = (Scene::default(), self.view, self.stage.em);
        let (root, state) = (self.tree.at(0.5, LEVELS[0]), view.frame.truth().1);
        for action in &self.actions {
            let (ink, width) =
                if action.is_used { (Ink::of_role(Role::Evidence).0, 0.16 * em) } else { (Ink::FAINT, 0.09 * em) };
            for &end in action.leaves.iter().chain([&root]) {
                scene.stroke(Shape::Line(vec![action.at, end]), ink, width);
            }
        }
        for (index, action) in self.actions.iter().enumerate() {
            let neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|other| self.actions.get(other));
            let room = neighbours
                .map(|other| (other.at.0 - action.at.0).abs())
                .fold(2.0 * action.at.0.min(self.stage.width - action.at.0), f64::min);
            self.draw_action(&mut scene, action, room);
        }
        let (strong, wash) = Ink::of_role(Role::Subject);
        scene.fill(Shape::Circle(root, 0.95 * em), wash);
        scene.stroke(Shape::Circle(root, 0.95 * em), strong, 0.18 * em);
        let name = clipped(&view.space().states[state], 1.1 * em, self.stage.width / 2.0 - 1.6 * em);
        scene.text(name, (root.0 + 1.5 * em, root.1 - 0.3 * em), 1.1 * em).bold().ink(strong).align(Align::Left);
        if let Some(reward) = &self.only_reward {
            let small = self.stage.small();
            scene.pill(
                reward,
                (root.0 - 2.0 * em - text_width(reward, small) / 2.0, root.1 - 0.3 * em),
                small,
                Role::Reward,
            );
        }
        let note = clipped(&self.note(state), self.stage.small(), self.stage.width);
        scene.text(note, (root.0, self.stage.height - 0.6 * em), self.stage.small()).ink(Ink::MUTED);
        scene
    }

    /// Says what is left out, or else how to read the diagram.
    fn note(&self, state: usize) -> String {
        let actions = self.view.space().choices(state).len();
        let cut = self.actions.iter().find(|action| (1..action.branch.outcome_count).contains(&action.leaves.len()));
        match cut {
            Some(action) => {
                format!("The {} likeliest of {} next states", action.leaves.len(), action.branch.outcome_count)
            }
            None if actions > self.actions.len() => format!("The {} best of {actions} actions", self.actions.len()),
            None => format!("Each next state has its value {} under it", self.view.outline.value_symbol),
        }
    }

    fn draw_action(&self, scene: &mut Scene, Action { branch, at, leaves, is_used }: &Action, room: f64) {
        let (view, em, small) = (self.view, self.stage.em, self.stage.small());
        let ink = if *is_used { Ink::of_role(Role::Evidence).0 } else { Ink::MUTED };
        let q = fixed(branch.q, view.frame.decimals);
        let q = [format!("Q = {q}"), q].into_iter().find(|text| text_width(text, small) < room - 2.0);
        let name = clipped(&words::action(view.space().action_name(branch.choice)), small, room - 2.0);
        scene.fill(Shape::Circle(*at, 0.42 * em), ink);
        for (text, rise) in [(Some(name), 2.15), (q, 1.1)] {
            let Some(text) = text else { continue };
            let centre = (at.0, at.1 - rise * em);
            scene.fill(
                Shape::Box(Rect::around(centre, text_width(&text, small), 1.05 * em), 0.3 * em),
                Ink::PAPER.faded(0.9),
            );
            scene.text(text, centre, small).ink(ink).bold = *is_used;
        }
        for (&leaf, (edge, value)) in leaves.iter().zip(&branch.outcomes) {
            scene.fill(Shape::Circle(leaf, 0.7 * em), Ink::CARD);
            scene.fill(Shape::Circle(leaf, 0.7 * em), ValueScale::of(&view.frame).paint(*value));
            scene.stroke(Shape::Circle(leaf, 0.7 * em), ink, 0.1 * em);
            scene.text(
                clipped(&view.space().states[edge.to], small, self.column - 2.0),
                (leaf.0, leaf.1 + 1.5 * em),
                small,
            );
            scene.text(fixed(*value, view.frame.decimals), (leaf.0, leaf.1 + 2.65 * em), small).bold();
            let reward = words::reward(edge).filter(|_| self.only_reward.is_none());
            let probability = words::probability(edge.probability);
            let centre = (leaf.0, leaf.1 - if reward.is_some() { 3.0 } else { 1.5 } * em);
            scene.fill(
                Shape::Box(Rect::around(centre, text_width(&probability, small), em), 0.3 * em),
                Ink::PAPER.faded(0.9),
            );
            scene.text(probability, centre, small).ink(ink).bold = *is_used;
            if let Some(reward) = reward {
                scene.pill(&reward, (leaf.0, leaf.1 - 1.65 * em), small, Role::Reward);
            }
        }
    }
}
