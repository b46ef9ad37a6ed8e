//! Where things stand: a card for each agent, then the arena beside the table of ranks, then two rows of Q.

use qboard_applications::fair_arena::Objective;
use qboard_applications::fair_arena::report::Snapshot;
use qboard_engine::expr::Part;
use qboard_scene::{Rect, Stage};

pub struct Layout {
    /// The stage's em, or more if there is room to spare.
    pub em: f64,
    pub small: f64,
    pub is_roomy: bool,
    pub cards: [Rect; 2],
    pub arena: Rect,
    /// The table with its headings and key, and its sixteen entries alone.
    pub table: Rect,
    pub entries: Rect,
    pub rows: [Rect; 2],
}

/// One of the equal parts of `rect`, which are numbered row by row.
pub fn tile(rect: Rect, (columns, rows): (usize, usize), index: usize) -> Rect {
    let (width, height) = (rect.width / columns as f64, rect.height / rows as f64);
    Rect { x: rect.x + (index % columns) as f64 * width, y: rect.y + (index / columns) as f64 * height, width, height }
}

impl Layout {
    pub fn new(stage: Stage) -> Self {
        let em = (stage.width / 36.0).min(stage.height / 29.0).max(stage.em).min(stage.width / 26.0);
        let (width, is_roomy) = (stage.width - 2.0, stage.width >= 35.0 * em && stage.height >= 25.0 * em);
        let (gap, card, row) = if is_roomy { (0.6 * em, 3.7 * em, 1.75 * em) } else { (0.4 * em, 3.0 * em, 1.5 * em) };
        let room = (stage.height - 2.0 - card - 2.0 * (gap + row)).max(em);
        let side = room.min(width - gap - if is_roomy { 16.5 } else { 13.4 } * em);
        let top = 1.0 + (room - side) / 2.0;

        let half = (width - gap) / 2.0;
        let arena = Rect { x: 1.0, y: top + card + gap, width: side, height: side };
        let table = Rect { x: arena.x + side + gap, width: width - side - gap, ..arena };
        let (left, above, below) =
            if is_roomy { (2.7 * em, 3.6 * em, 1.9 * em) } else { (1.1 * em, 2.5 * em, 1.3 * em) };
        Self {
            em,
            small: 0.85 * em,
            is_roomy,
            cards: [1.0, 1.0 + half + gap].map(|x| Rect { x, y: top, width: half, height: card }),
            arena,
            table,
            entries: Rect {
                x: table.x + left,
                y: table.y + above,
                width: table.width - left,
                height: side - above - below,
            },
            rows: [0.0, row].map(|down| Rect { x: 1.0, y: arena.y + side + gap + down, width, height: row }),
        }
    }

    pub fn entry(&self, joint: usize) -> Rect {
        tile(self.entries, (4, 4), joint).inset(0.1 * self.em)
    }

    /// The width of a row of Q that goes to saying what the agent sees.
    pub fn observation_width(&self) -> f64 {
        if self.is_roomy { self.arena.width.max(17.0 * self.em) } else { 11.6 * self.em }
    }

    pub fn q(&self, row: usize, way: usize) -> Rect {
        let (row, left) = (self.rows[row], self.observation_width());
        tile(Rect { x: row.x + left, width: row.width - left, ..row }, (4, 1), way).inset(0.08 * self.em)
    }

    /// The places that the update's terms point at. The reward comes from the table or from the agent's own card.
    pub fn parts(&self, snapshot: &Snapshot) -> Vec<(Part, Rect)> {
        let states = snapshot.rows.map(|(observation, _)| observation.state());
        let payer = match snapshot.objective {
            Objective::Selfish => self.cards[snapshot.explained],
            _ => self.entry(snapshot.turn.joint()),
        };
        let choice = |index: usize| (Part::Choice(4 * states[index / 4] + index % 4), self.q(index / 4, index % 4));
        (0..8).map(choice).chain([(Part::State(states[0]), payer)]).collect()
    }
}
