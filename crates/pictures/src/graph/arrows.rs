//! The lines of a graph: from each state to its dots, and from there to the next states.

use qboard_engine::expr::Role;
use qboard_lab::diagram::Edge;
use qboard_scene::{Ink, Point, Scene, Shape, between, distance};

use super::placement::gap_to_line;
use super::{Action, Graph};

pub(super) struct Arrow<'a> {
    /// The line from a state to its dot has no edge, and no head.
    pub edge: Option<&'a Edge>,
    pub ink: Ink,
    pub path: Vec<Point>,
}

impl<'a> Graph<'a> {
    /// All lines, with those that matter most to the step on show first.
    pub(super) fn arrows(&self) -> Vec<Arrow<'a>> {
        let (mut arrows, in_use) = (Vec::new(), Ink::of_role(Role::Evidence).0);
        for action in &self.actions {
            if let Some(dot) = action.dot {
                let path = self.curve(self.states[action.state].centre(), [], dot, action.state);
                arrows.push(Arrow { edge: None, ink: self.ink(action), path });
            }
            for &edge in &action.edges {
                let ink = if self.view.marks(edge.choice) { Ink::TEXT } else { Ink::MUTED };
                let ink = if self.is_in_use(edge) { in_use } else { ink };
                arrows.push(Arrow { edge: Some(edge), ink, path: self.path(action, edge) });
            }
        }
        arrows.retain(|arrow| arrow.path.len() > 3);
        arrows.sort_by_key(|arrow| (arrow.ink != in_use, arrow.ink != Ink::TEXT));
        arrows
    }

    pub(super) fn is_two_way(&self, edge: &Edge) -> bool {
        edge.from != edge.to && self.diagram.edges.iter().any(|other| (other.from, other.to) == (edge.to, edge.from))
    }

    fn path(&self, action: &Action, edge: &Edge) -> Vec<Point> {
        let (em, node, end) = (self.stage.em, self.states[edge.from], self.states[edge.to].centre());
        let start = action.dot.unwrap_or(node.centre());
        let length = distance(start, end).max(1e-9);
        // The control points of a curve that bends to its left by `bend` pixels.
        let bent = |bend: f64| {
            let left = (bend / length * (end.1 - start.1), -bend / length * (end.0 - start.0));
            [0.25, 0.7].map(|share| between(start, end, share)).map(|(x, y)| (x + left.0, y + left.1))
        };
        let controls = match action.dot {
            None if edge.from == edge.to => {
                let (x, y) = self.outwards(edge.from);
                let (reach, spread) = ((0.7 * node.width + 2.6 * em, 0.7 * node.height + 2.6 * em), 0.9 * node.height);
                [-spread, spread].map(|aside| (start.0 + x * reach.0 + y * aside, start.1 + y * reach.1 + x * aside))
            }
            Some(_) if edge.from == edge.to => bent(self.clearest(&bent, (start, end), edge, &[2.4 * em, -2.4 * em])),
            None if self.is_two_way(edge) => bent(self.clearest(&bent, (start, end), edge, &[1.5 * em, 4.5 * em])),
            _ => bent(self.clearest(&bent, (start, end), edge, &[0.0, 2.0, -2.0, 4.5, -4.5].map(|bend| bend * em))),
        };
        self.curve(start, controls, end, edge.to)
            .into_iter()
            .filter(|&point| action.dot.is_some() || !node.inset(-3.0).contains(point))
            .collect()
    }

    /// The first of the `bends` with which a curve passes through the fewest other nodes and lines to dots.
    fn clearest(
        &self,
        bent: &dyn Fn(f64) -> [Point; 2],
        (start, end): (Point, Point),
        edge: &Edge,
        bends: &[f64],
    ) -> f64 {
        let em = self.stage.em;
        let is_blocked = |&point: &Point| {
            let mut states =
                self.states.iter().enumerate().filter(|&(state, _)| state != edge.to && state != edge.from);
            let mut dots = self.actions.iter().filter(|other| other.choice != edge.choice);
            let is_on_its_line = |other: &Action| {
                let centre = self.states[other.state].centre();
                other.dot.is_some_and(|dot| {
                    distance(point, dot) < em || edge.from == edge.to && gap_to_line(point, centre, dot) < 0.6 * em
                })
            };
            !self.stage.rect().contains(point)
                || states.any(|(_, node)| node.inset(-0.3 * em).contains(point))
                || dots.any(is_on_its_line)
        };
        let blocked = |&bend: &f64| {
            let [first, second] = bent(bend);
            (1..16).map(|step| bezier(&[start, first, second, end], f64::from(step) / 16.0)).filter(is_blocked).count()
        };
        bends.iter().copied().min_by_key(blocked).unwrap_or_default()
    }

    /// The points of a curve that lie outside the node of `state`.
    fn curve<const N: usize>(&self, start: Point, controls: [Point; N], end: Point, state: usize) -> Vec<Point> {
        let (all, node) =
            ([&[start][..], &controls, &[end]].concat(), self.states[state].inset(if N == 0 { 2.0 } else { -2.0 }));
        (0..=96).map(|step| bezier(&all, f64::from(step) / 96.0)).filter(|&point| !node.contains(point)).collect()
    }

    pub(super) fn draw_arrow(&self, scene: &mut Scene, Arrow { edge, ink, path }: &Arrow) {
        let (em, ink) = (self.stage.em, if *ink == Ink::MUTED { Ink::FAINT } else { *ink });
        let (width, tip) = (em * (0.05 + 0.08 * edge.map_or(1.0, |edge| edge.probability)), path[path.len() - 1]);
        if edge.is_none() {
            return scene.stroke(Shape::Line(vec![path[0], tip]), ink, width);
        }
        let head = 0.42 * em + 1.6 * width;
        let shaft = path.iter().rposition(|&point| distance(point, tip) > 0.8 * head).unwrap_or(0);
        scene.stroke(Shape::Line(path[..=shaft].to_vec()), ink, width);
        scene.fill(Shape::arrowhead(path[shaft], tip, head), ink);
    }
}

/// The point at `t` on the Bézier curve with up to four `controls`.
fn bezier(controls: &[Point], t: f64) -> Point {
    let mut points = [(0.0, 0.0); 4];
    points[..controls.len()].copy_from_slice(controls);
    for count in (1..controls.len()).rev() {
        for index in 0..count {
            points[index] = between(points[index], points[index + 1], t);
        }
    }
    points[0]
}
