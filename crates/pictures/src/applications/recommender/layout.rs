//! Where things stand: the chosen card and the scores of all cards above, the learned and the true preferences below.

use qboard_applications::recommender::world::{
    CARDS, CONTEXTS, EXPLANATIONS, PLAYLISTS, TIMES, Visit, explanation, kind, playlist,
};
use qboard_engine::expr::Part;
use qboard_scene::{Point, Rect, Stage};

/// A table of preferences has a column for each playlist, and then one for each explanation.
pub const COLUMNS: usize = PLAYLISTS.len() + EXPLANATIONS.len();

pub struct Layout {
    /// The size of the smallest text.
    pub small: f64,
    /// The height of a line of labels.
    pub line: f64,
    pub card: Rect,
    /// The cells of the scores. Their labels start at `scores_left`.
    pub scores: Rect,
    pub scores_left: f64,
    /// The cells of the learned and of the true table.
    pub tables: [Rect; 2],
}

impl Layout {
    pub fn new(stage: Stage) -> Self {
        let Stage { width, height, em } = stage;
        let small = stage.small() * (width / (40.0 * em)).min(height / (28.0 * em)).clamp(1.0, 1.2);
        let (line, right) = ((height / 20.0).clamp(1.3 * small, 1.8 * small), width - 2.0);
        let split = (0.42 * height).min(0.33 * width + 2.0 * small);
        let card = Rect { x: 2.0, y: 1.2 * line, width: 0.43 * width, height: split - 2.4 * line };
        let scores_left = card.x + card.width + 0.03 * width;
        let (x, y) = (scores_left + 5.6 * small, 3.0 * line);
        let scores = Rect { x, y, width: right - x, height: split - y };

        let (labels, gap, y) = ((0.15 * width).max(6.4 * small), 0.025 * width, split + 2.7 * line);
        let table = Rect { x: labels, y, width: (right - labels - gap) / 2.0, height: height - y - 2.0 };
        Self {
            small,
            line,
            card,
            scores,
            scores_left,
            tables: [table, Rect { x: labels + table.width + gap, ..table }],
        }
    }

    pub fn score(&self, card: usize) -> Rect {
        let (width, height) =
            (self.scores.width / PLAYLISTS.len() as f64, self.scores.height / EXPLANATIONS.len() as f64);
        let (x, y) = (self.scores.x + playlist(card) as f64 * width, self.scores.y + explanation(card) as f64 * height);
        Rect { x, y, width, height }
    }

    /// One cell of a table. Gaps separate the playlists from the explanations, and the listeners from each other.
    pub fn cell(&self, table: usize, context: usize, column: usize) -> Rect {
        let (table, gap) = (self.tables[table], 0.35 * self.small);
        let row_gaps = (CONTEXTS / TIMES.len() - 1) as f64 * gap;
        let (width, height) = ((table.width - gap) / COLUMNS as f64, (table.height - row_gaps) / CONTEXTS as f64);
        let x = table.x + column as f64 * width + if column < PLAYLISTS.len() { 0.0 } else { gap };
        Rect { x, y: table.y + context as f64 * height + kind(context) as f64 * gap, width, height }
    }

    pub fn part_at(&self, visit: Visit, point: Point) -> Option<Part> {
        let scored = (0..CARDS).find(|&card| self.score(card).contains(point));
        scored.or(self.card.contains(point).then_some(visit.card)).map(Part::Choice)
    }
}
