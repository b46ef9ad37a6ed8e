//! Where the nodes of a graph go, unless the reader has dragged them.

use qboard_engine::expr::Part;
use qboard_scene::{Point, Rect, between, distance, text_width};

use super::{Action, Graph};

impl Graph<'_> {
    pub(super) fn place_states(&self) -> Vec<Rect> {
        let (stage, em, positions) = (self.stage, self.stage.em, &self.diagram.positions);
        let count = positions.len();
        let has_loops = self.diagram.edges.iter().any(|edge| edge.from == edge.to);
        let (across, down) = match count {
            ..=4 => (0.14, 0.25),
            _ if has_loops => (0.1, 0.16),
            _ => (0.07, 0.1),
        };
        let widest = self.view.space().states.iter().map(|name| text_width(name, stage.small())).fold(0.0, f64::max);
        // A chain that is too long for one row zigzags, to give each state more room.
        let zigzags = positions.iter().all(|&(_, y)| y == 0.5)
            && (widest + em).max(2.6 * em) * count as f64 > 0.8 * stage.width
            && count > 2;
        let place = |&(x, y): &Point| {
            let y =
                if zigzags { 0.3 + 0.4 * (positions.iter().filter(|other| other.0 < x).count() % 2) as f64 } else { y };
            stage.rect().at(across + x * (1.0 - 2.0 * across), down + y * (1.0 - 2.0 * down))
        };
        let centres: Vec<Point> = positions.iter().map(place).collect();
        let pairs = (0..count).flat_map(|one| (0..one).map(move |other| (one, other)));
        let nearest = pairs.map(|(one, other)| distance(centres[one], centres[other])).fold(f64::MAX, f64::min);
        // Dots need room between the states, but a name needs its width even more.
        let share = if self.has_decisions() { 0.45 } else { 0.6 };
        let width = (4.8 * em)
            .min(share * nearest)
            .max((widest.max(2.6 * em) + 0.4 * em).min(0.8 * nearest))
            .min(0.3 * stage.width);
        let height = (3.4 * em).min(0.5 * nearest).min(0.18 * stage.height).max((2.1 * em).min(0.75 * nearest));
        let node = |(state, centre)| {
            let centre = self.dragged_to(Part::State(state)).unwrap_or(centre);
            self.kept_inside(Rect::around(centre, width, height))
        };
        centres.into_iter().enumerate().map(node).collect()
    }

    /// The unit of the gaps between dots. A graph with few states spreads them out, to use its room.
    fn spacing(&self) -> f64 {
        let em = self.stage.em;
        if self.states.len() <= 3 { (0.07 * self.stage.height).clamp(em, 2.0 * em) } else { em }
    }

    fn dragged_to(&self, part: Part) -> Option<Point> {
        let mut placed = self.view.dragged.iter().chain(&self.view.outline.view.nodes);
        placed.find(|(node, _)| *node == part).map(|&(_, (x, y))| self.stage.rect().at(x, y))
    }

    pub(super) fn kept_inside(&self, rect: Rect) -> Rect {
        let within = |at: f64, size: f64, room: f64| at.min(room - size - 2.0).max(2.0);
        Rect {
            x: within(rect.x, rect.width, self.stage.width),
            y: within(rect.y, rect.height, self.stage.height),
            ..rect
        }
    }

    /// The clearest place near the best one, given the dots that have been placed so far.
    pub(super) fn place_dot(&self, action: &Action) -> Point {
        let em = self.stage.em;
        if let Some(place) = self.dragged_to(Part::Choice(action.choice)) {
            return self.kept_inside(Rect::around(place, em, em)).centre();
        }
        let best = self.best_place(action);
        let lines: Vec<_> =
            self.actions.iter().flat_map(|other| self.lines(other, other.dot.unwrap_or(best))).collect();
        let offsets = (-6..=6).flat_map(|x| (-6..=6).map(move |y| (f64::from(x), f64::from(y))));
        let candidates = offsets.map(|(x, y)| (best.0 + 0.8 * em * x, best.1 + 0.8 * self.spacing() * y));
        let cost = |place: Point| distance(place, best) / em + self.crowding(action, place, &lines);
        let costed = candidates.map(|place| (cost(place), place));
        costed.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(best, |(_, place)| place)
    }

    /// On the way to where the action leads; or, if it stays, on the side that faces away from the other states.
    fn best_place(&self, action: &Action) -> Point {
        let (em, from, spacing) = (self.stage.em, self.states[action.state].centre(), self.spacing());
        let onwards = action.edges.iter().filter(|edge| edge.to != action.state);
        let (mut target, mut leaves) = (from, 0.0);
        for edge in onwards {
            leaves += edge.probability;
            target = between(target, self.states[edge.to].centre(), edge.probability / leaves);
        }
        if distance(from, target) < em {
            let (x, y) = self.outwards(action.state);
            let reach = self.states[action.state].height / 2.0 + 1.2 * em + 1.6 * spacing;
            return (from.0 + reach * x, from.1 + reach * y);
        }
        // Where there is a way back too, each way keeps to its left.
        let aside = if action.edges.iter().any(|edge| self.is_two_way(edge)) {
            2.0 * spacing / distance(from, target)
        } else {
            0.0
        };
        let (x, y) = between(from, target, 0.3 + 0.2 * leaves);
        (x + aside * (target.1 - from.1), y - aside * (target.0 - from.0))
    }

    /// The direction, of length 1, in which `state` has the most room: up, down or to one side.
    pub(super) fn outwards(&self, state: usize) -> Point {
        let (node, em) = (self.states[state], self.stage.em);
        let room = |&(x, y): &Point| {
            let (centre, reach) = (node.centre(), (node.width / 2.0 + 2.0 * em, node.height / 2.0 + 2.0 * em));
            let tip = (centre.0 + x * reach.0, centre.1 + y * reach.1);
            let others = self.states.iter().enumerate().filter(|&(other, _)| other != state);
            let clearance = others.map(|(_, other)| distance(tip, other.centre())).fold(12.0 * em, f64::min);
            if self.stage.rect().contains(tip) { clearance + 2.0 * em * y.abs() } else { 0.0 }
        };
        let sides = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)];
        sides.into_iter().max_by(|one, other| room(one).total_cmp(&room(other))).unwrap_or_default()
    }

    /// The straight lines from a dot at `place` to its state and its next states, each with the state at its end.
    fn lines(&self, action: &Action, place: Point) -> Vec<(Point, Point, usize)> {
        let ends = action.edges.iter().take(6).map(|edge| edge.to).chain([action.state]);
        ends.map(|state| (place, self.states[state].centre(), state)).collect()
    }

    /// How much a dot at `place`, with its lines, would be in the way of the states and the earlier dots and `lines`.
    fn crowding(&self, action: &Action, place: Point, lines: &[(Point, Point, usize)]) -> f64 {
        let em = self.stage.em;
        let nearness = |gap: f64, wanted: f64| (wanted - gap / em).max(0.0);
        let mut cost = if self.stage.rect().inset(0.8 * em).contains(place) { 0.0 } else { 1000.0 };
        for node in &self.states {
            cost += 20.0 * nearness(gap_to_rect(place, *node), 1.3);
        }
        let own = self.lines(action, place);
        for dot in self.actions.iter().filter_map(|other| other.dot) {
            cost += 4.0 * nearness(distance(place, dot), 3.2 * self.spacing() / em);
            cost += own.iter().map(|&(from, to, _)| 5.0 * nearness(gap_to_line(dot, from, to), 1.2)).sum::<f64>();
        }
        cost += lines.iter().map(|&(from, to, _)| 3.0 * nearness(gap_to_line(place, from, to), 1.4)).sum::<f64>();
        for (from, to, end) in own {
            let crossed = lines.iter().filter(|line| line.2 != end && cross((from, to), (line.0, line.1)));
            cost += 2.5 * crossed.count() as f64;
            let others = self.states.iter().enumerate().filter(|&(state, _)| state != end);
            let blocks = |node: &Rect| nearness(gap_to_line(node.centre(), from, to) - node.width / 2.0, 0.4);
            cost += others.map(|(_, node)| 4.0 * blocks(node)).sum::<f64>();
        }
        cost
    }
}

fn gap_to_rect((x, y): Point, rect: Rect) -> f64 {
    let (centre_x, centre_y) = rect.centre();
    ((x - centre_x).abs() - rect.width / 2.0).max((y - centre_y).abs() - rect.height / 2.0)
}

pub(super) fn gap_to_line(point: Point, from: Point, to: Point) -> f64 {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let along = ((point.0 - from.0) * across + (point.1 - from.1) * down) / (across * across + down * down).max(1e-9);
    distance(point, between(from, to, along.clamp(0.0, 1.0)))
}

/// Whether two straight lines cross: the ends of each lie on different sides of the other.
fn cross(one: (Point, Point), other: (Point, Point)) -> bool {
    let side =
        |(from, to): (Point, Point), (x, y): Point| (to.0 - from.0) * (y - from.1) - (to.1 - from.1) * (x - from.0);
    side(one, other.0) * side(one, other.1) < 0.0 && side(other, one.0) * side(other, one.1) < 0.0
}
