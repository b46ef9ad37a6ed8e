//! A small model as a graph: a node for each state, and an arrow for each pair that an action connects.

use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral;
use qboard_lab::diagram::{Diagram, Edge};
use qboard_scene::{Ink, Point, Rect, Scene, Shape, Stage, between, clipped, text_width};

use crate::PictureView;
use crate::picture::ValueScale;

/// The most edges that all get a label. With more, only those in use and the policy's likeliest do, and a label
/// leaves out a reward that most edges share.
const FEW_EDGES: usize = 16;

pub struct Graph<'a> {
    view: &'a PictureView,
    diagram: &'a Diagram,
    stage: Stage,
    nodes: Vec<Rect>,
}

/// How much an edge matters to the step on show, the most important first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Priority {
    InUse,
    OfFocus,
    OfPolicy,
    Other,
}

struct Arrow<'a> {
    edges: Vec<&'a Edge>,
    priority: Priority,
    path: Vec<Point>,
}

/// The place of an arrow's label, which has a line for each of these edges.
struct Label<'a> {
    edges: Vec<&'a Edge>,
    rect: Rect,
}

impl<'a> Graph<'a> {
    pub fn new(view: &'a PictureView, diagram: &'a Diagram, stage: Stage) -> Self {
        let (em, count) = (stage.em, diagram.positions.len());
        let has_loops = diagram.edges.iter().any(|edge| edge.from == edge.to);
        let (across, down) = if count <= 5 {
            (0.17, 0.26)
        } else if has_loops {
            (0.1, 0.16)
        } else {
            (0.06, 0.1)
        };
        let widest = view.space().states.iter().map(|name| text_width(name, stage.small())).fold(0.0, f64::max);
        // A chain of long names zigzags, to give each more room.
        let zigzags = diagram.positions.iter().all(|&(_, y)| y == 0.5)
            && (widest + em) * count as f64 > 0.8 * stage.width
            && count > 2;
        let place = |&(x, y): &Point| {
            let y = if zigzags { (diagram.positions.iter().filter(|other| other.0 < x).count() % 2) as f64 } else { y };
            stage.rect().at(across + x * (1.0 - 2.0 * across), down + y * (1.0 - 2.0 * down))
        };
        let centres: Vec<Point> = diagram.positions.iter().map(place).collect();
        let gaps = (0..count).flat_map(|one| (0..one).map(move |other| (one, other)));
        let nearest = gaps.map(|(one, other)| distance(centres[one], centres[other])).fold(f64::MAX, f64::min);
        let width = (5.4 * em)
            .max(widest + em)
            .min(if count > 7 { 0.55 } else { 0.62 } * nearest)
            .min(2.0 * across * stage.width - 8.0);
        let height = (3.7 * em).min(if count > 7 { 0.42 } else { 0.55 } * nearest).min(0.18 * stage.height);
        Self {
            view,
            diagram,
            stage,
            nodes: centres.into_iter().map(|centre| Rect::around(centre, width, height)).collect(),
        }
    }

    pub fn state_at(&self, point: Point) -> Option<usize> {
        self.nodes.iter().position(|node| node.inset(-6.0).contains(point))
    }

    pub fn draw(&self) -> Scene {
        let (mut scene, arrows) = (Scene::default(), self.arrows());
        arrows.iter().rev().for_each(|arrow| self.draw_arrow(&mut scene, arrow));
        (0..self.nodes.len()).for_each(|state| self.draw_node(&mut scene, state));
        self.labels(&arrows).iter().for_each(|label| self.draw_label(&mut scene, label));
        scene
    }

    /// The action whose label is at `point`.
    pub fn choice_at(&self, point: Point) -> Option<usize> {
        let label = self.labels(&self.arrows()).into_iter().find(|label| label.rect.contains(point))?;
        let line = (point.1 - label.rect.y) / label.rect.height * label.edges.len() as f64;
        label.edges.get(line as usize).map(|edge| edge.choice)
    }

    fn labels(&self, arrows: &[Arrow<'a>]) -> Vec<Label<'a>> {
        let (mut taken, mut labels) = (self.nodes.clone(), Vec::new());
        for arrow in arrows {
            if let Some(label) = self.place_label(arrow, &taken) {
                taken.push(label.rect);
                labels.push(label);
            }
        }
        labels
    }

    fn priority(&self, edge: &Edge) -> Priority {
        let (frame, weighs) = (&self.view.frame, |part| part == Part::State(edge.to));
        let is_taken = self.view.marks(edge.choice);
        let is_in_use = match (&frame.picture, &self.view.lit) {
            (qboard_lab::frame::Picture::Agent(picture), _) => {
                let step = picture.next_move.or(picture.last_move);
                if step.is_some_and(|step| (step.choice, step.next) == (edge.choice, edge.to)) {
                    return Priority::InUse;
                }
                false
            }
            (_, Some(lit)) if lit.role == Role::Evidence => {
                lit.sources.iter().any(|source| weighs(source.part) && source.weight == Some(edge.probability))
            }
            _ => is_taken,
        };
        match (edge.from == frame.truth().1, is_in_use, is_taken) {
            (true, true, _) => Priority::InUse,
            (true, ..) => Priority::OfFocus,
            (.., true) => Priority::OfPolicy,
            _ => Priority::Other,
        }
    }

    /// One arrow for each connected pair of states, the most important first.
    fn arrows(&self) -> Vec<Arrow<'a>> {
        let mut arrows: Vec<Arrow> = Vec::new();
        let is_crowded = self.diagram.edges.len() > 4 * FEW_EDGES;
        for priority in [Priority::InUse, Priority::OfFocus, Priority::OfPolicy, Priority::Other] {
            for edge in self.diagram.edges.iter().filter(|edge| self.priority(edge) == priority) {
                match arrows.iter_mut().find(|arrow| (arrow.edges[0].from, arrow.edges[0].to) == (edge.from, edge.to)) {
                    _ if self.view.frame.hides_model() && priority != Priority::InUse => {}
                    Some(arrow) => arrow.edges.push(edge),
                    None if is_crowded && priority == Priority::Other => {}
                    None => arrows.push(Arrow { edges: vec![edge], priority, path: self.path(edge.from, edge.to) }),
                }
            }
        }
        arrows.retain(|arrow| arrow.path.len() > 3);
        arrows
    }

    /// An arrow's curve. It bends to its left, so that arrows both ways stay apart; a loop points away from other nodes.
    fn path(&self, from: usize, to: usize) -> Vec<Point> {
        let (start, end) = (self.nodes[from].centre(), self.nodes[to].centre());
        let controls = if from == to {
            let above = self.nodes.iter().filter(|node| node.centre().1 < start.1 - 1.0).count();
            let below = self.nodes.iter().filter(|node| node.centre().1 > start.1 + 1.0).count();
            let (reach, spread) =
                (self.nodes[from].height * if above > below { 1.45 } else { -1.45 }, 0.7 * self.nodes[from].height);
            [(start.0 - spread, start.1 + reach), (start.0 + spread, start.1 + reach)]
        } else {
            let bend = (2.6 * self.stage.em / distance(start, end)).clamp(0.13, 0.5);
            [0.3, 0.7]
                .map(|share| between(start, end, share))
                .map(|(x, y)| (x + bend * (end.1 - start.1), y - bend * (end.0 - start.0)))
        };
        let at = |t: f64| {
            let [a, b, c] =
                [between(start, controls[0], t), between(controls[0], controls[1], t), between(controls[1], end, t)];
            between(between(a, b, t), between(b, c, t), t)
        };
        let is_outside =
            |&point: &Point| [from, to].iter().all(|&state| !self.nodes[state].inset(-3.0).contains(point));
        (0..=96).map(|step| at(f64::from(step) / 96.0)).filter(is_outside).collect()
    }

    fn ink(&self, priority: Priority, edge: &Edge) -> Ink {
        match priority {
            Priority::InUse => Ink::of_role(Role::Evidence).0,
            _ if self.view.marks(edge.choice) => Ink::TEXT,
            _ => Ink::MUTED,
        }
    }

    fn draw_arrow(&self, scene: &mut Scene, Arrow { edges, priority, path }: &Arrow) {
        let ink = Some(self.ink(*priority, edges[0])).filter(|&ink| ink != Ink::MUTED).unwrap_or(Ink::FAINT);
        let (width, tip) = (self.stage.em * (0.05 + 0.13 * edges[0].probability), path[path.len() - 1]);
        let head = 0.42 * self.stage.em + 1.6 * width;
        let shaft = path.iter().rposition(|&point| distance(point, tip) > 0.8 * head).unwrap_or(0);
        scene.stroke(Shape::Line(path[..=shaft].to_vec()), ink, width);
        scene.fill(Shape::arrowhead(path[shaft], tip, head), ink);
    }

    /// Whether most edges share some other reward, so that this edge's is worth printing.
    fn has_rare_reward(&self, edge: &Edge) -> bool {
        let edges = &self.diagram.edges;
        let middle = edges[edges.len() / 2].reward;
        let is_usual = |reward: f64| 2 * edges.iter().filter(|other| other.reward == reward).count() > edges.len();
        [edges[0].reward, middle].into_iter().any(|usual| is_usual(usual) && edge.reward != usual)
    }

    /// An edge's label, such as "wait: 0.9, +4".
    fn describe(&self, edge: &Edge) -> String {
        let (space, chance) = (
            self.view.space(),
            numeral::short(if edge.probability < 0.01 {
                edge.probability
            } else {
                (edge.probability * 100.0).round() / 100.0
            }),
        );
        let action = match space.action_name(edge.choice) {
            _ if space.actions.len() == 1 => String::new(),
            number if number.starts_with(|first: char| first.is_ascii_digit()) => format!("a{number}: "),
            name => format!("{}: ", clipped(name, 1.0, if self.diagram.edges.len() > FEW_EDGES { 6.0 } else { 11.0 })),
        };
        let reward = if edge.reward == 0.0 || self.diagram.edges.len() > FEW_EDGES && !self.has_rare_reward(edge) {
            String::new()
        } else {
            format!(", {}", numeral::signed((edge.reward * 100.0).round() / 100.0))
        };
        let noise = if edge.variance > 0.0 {
            format!(" ± {}", numeral::short((edge.variance.sqrt() * 100.0).round() / 100.0))
        } else {
            String::new()
        };
        format!("{action}{chance}{reward}{noise}")
    }

    /// A label with no free place is left out.
    fn place_label(&self, arrow: &Arrow<'a>, taken: &[Rect]) -> Option<Label<'a>> {
        if self.view.frame.hides_model() {
            return None;
        }
        let (small, is_sparse) = (self.stage.small(), self.diagram.edges.len() <= FEW_EDGES);
        let is_likeliest = |edge: &Edge| {
            self.diagram.edges.iter().all(|other| other.choice != edge.choice || other.probability <= edge.probability)
        };
        let is_told = |edge: &Edge| {
            arrow.priority == Priority::InUse
                || arrow.priority == Priority::OfPolicy && (is_likeliest(edge) || self.has_rare_reward(edge))
        };
        let edges =
            arrow.edges.iter().filter(|edge| is_sparse || self.priority(edge) == arrow.priority && is_told(edge));
        let edges: Vec<&Edge> = edges.copied().take(if is_sparse { 3 } else { 1 }).collect();
        let width = edges.iter().map(|edge| text_width(&self.describe(edge), small)).reduce(f64::max)? + 0.3 * small;
        let height = 1.2 * small * edges.len() as f64;
        let middle = between(arrow.path[0], arrow.path[arrow.path.len() - 1], 0.5);
        let place = |(share, clear): (f64, f64)| {
            let (x, y) = arrow.path[(share * arrow.path.len() as f64) as usize];
            let outwards = distance(middle, (x, y)).max(1e-9);
            let (x, y) = (
                x + clear * (x - middle.0) / outwards * width / 2.0,
                y + clear * (y - middle.1) / outwards * (height / 2.0 + 3.0),
            );
            Rect::around(
                (
                    x.min(self.stage.width - width / 2.0).max(width / 2.0),
                    y.min(self.stage.height - height / 2.0).max(height / 2.0),
                ),
                width,
                height,
            )
        };
        // A long arrow can carry its label; a short one would be hidden by it.
        let clearances = if distance(arrow.path[0], middle) > 0.8 * width { [0.0, 1.0, 1.3] } else { [1.0, 1.3, 0.0] };
        let candidates =
            clearances.into_iter().flat_map(|clear| [0.5, 0.38, 0.62, 0.26, 0.74].map(|share| (share, clear)));
        let rect = candidates.map(place).find(|rect| taken.iter().all(|other| !rect.overlaps(*other)))?;
        Some(Label { edges, rect })
    }

    fn draw_label(&self, scene: &mut Scene, Label { edges, rect }: &Label) {
        let small = self.stage.small();
        scene.fill(Shape::Box(*rect, 0.3 * small), Ink::PAPER.faded(0.92));
        for (index, edge) in edges.iter().enumerate() {
            let (ink, at) =
                (self.ink(self.priority(edge), edge), rect.at(0.5, (index as f64 + 0.5) / edges.len() as f64));
            scene.text(self.describe(edge), at, small).ink(ink).bold = ink != Ink::MUTED;
        }
    }

    fn draw_node(&self, scene: &mut Scene, state: usize) {
        let (frame, node, em, small) = (&self.view.frame, self.nodes[state], self.stage.em, self.stage.small());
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
        match if state == frame.truth().1 { Some(Role::Subject) } else { self.view.role_of(state) } {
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
        let name = clipped(&self.view.space().states[state], small, node.width - 4.0);
        scene.text(name, node.at(0.5, if number.is_some() { 0.27 } else { 0.5 }), small).bold = number.is_none();
        if let Some((text, size)) = number {
            scene.text(text, node.at(0.5, 0.66), size).bold();
        }
    }
}

fn distance(from: Point, to: Point) -> f64 {
    (to.0 - from.0).hypot(to.1 - from.1)
}
