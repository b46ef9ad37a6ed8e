//! A policy on small cells, as the textbooks draw it: a line around each region of one action, and that action's name.

use qboard_scene::{Ink, Rect, Scene, Shape, clipped, distance, text_width};

use super::{CoordinateMap, Panel};

/// On smaller cells, the lines would hide the colours.
const SMALLEST_CELL: f64 = 4.0;

impl CoordinateMap<'_> {
    pub(super) fn draw_regions(&self, scene: &mut Scene, panel: &Panel) {
        let actions: Vec<Option<usize>> = panel.states.iter().map(|state| self.action_in((*state)?)).collect();
        if self.size >= SMALLEST_CELL {
            self.draw_borders(scene, panel, &actions);
        }
        let mut regions = self.regions(&actions);
        regions.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
        let mut taken = Vec::new();
        for cells in regions.iter().take(100) {
            self.name_region(scene, panel, &actions, cells, &mut taken);
        }
    }

    fn draw_borders(&self, scene: &mut Scene, panel: &Panel, actions: &[Option<usize>]) {
        let (columns, width) = (self.shape().0, (0.09 * self.size).clamp(1.0, 2.6));
        for cell in 0..actions.len() {
            let square = self.square(panel, cell);
            let right = ((cell + 1) % columns > 0).then(|| (cell + 1, square.at(1.0, 1.0)));
            for (other, corner) in right.into_iter().chain([(cell + columns, square.at(0.0, 0.0))]) {
                if actions.get(other).is_some_and(|action| *action != actions[cell]) {
                    scene.stroke(Shape::Line(vec![corner, square.at(1.0, 0.0)]), Ink::TEXT, width);
                }
            }
        }
    }

    /// The groups of cells that have the same action and touch, also at a corner.
    fn regions(&self, actions: &[Option<usize>]) -> Vec<Vec<usize>> {
        let ((columns, rows), mut left, mut regions) = (self.shape(), actions.to_vec(), Vec::new());
        for first in 0..left.len() {
            let Some(action) = left[first].take() else { continue };
            let (mut cells, mut done) = (vec![first], 0);
            while let Some(&cell) = cells.get(done) {
                let around = |at: usize, count: usize| at.saturating_sub(1)..count.min(at + 2);
                for row in around(cell / columns, rows) {
                    let near = around(cell % columns, columns).map(|column| row * columns + column);
                    cells.extend(near.filter(|&other| left[other].take_if(|own| *own == action).is_some()));
                }
                done += 1;
            }
            regions.push(cells);
        }
        regions
    }

    /// Writes the name once, near the middle of the region. If it does not fit, each cell gets its first letter.
    fn name_region(
        &self,
        scene: &mut Scene,
        panel: &Panel,
        actions: &[Option<usize>],
        cells: &[usize],
        taken: &mut Vec<Rect>,
    ) {
        let (small, action, columns) = (self.stage.small(), actions[cells[0]], self.shape().0);
        let name = &self.view.space().actions[action.expect("a region has an action")];
        let name = match name.strip_prefix('-') {
            Some(digits) => format!("−{digits}"),
            None => clipped(name, 1.0, 8.0),
        };
        let middle = cells.iter().fold((0.0, 0.0), |(x, y), &cell| {
            let centre = self.square(panel, cell).centre();
            (x + centre.0 / cells.len() as f64, y + centre.1 / cells.len() as f64)
        });
        let mut nearest: Vec<(f64, usize)> =
            cells.iter().map(|&cell| (distance(self.square(panel, cell).centre(), middle), cell)).collect();
        nearest.sort_by(|one, other| one.0.total_cmp(&other.0));
        for size in [(0.8 * self.size).clamp(small, 1.3 * self.stage.em), small] {
            let width = text_width(&name, size);
            // The cells on each side that the name covers. A short name may reach a little over its borders.
            let reach = ((width - 1.4 * small) / self.size / 2.0).ceil().max(0.0) as usize;
            let place = nearest.iter().find_map(|&(_, cell)| {
                let fits = (reach..columns.saturating_sub(reach)).contains(&(cell % columns))
                    && actions[cell - reach..=cell + reach].iter().all(|other| *other == action);
                let rect = Rect::around(self.square(panel, cell).centre(), width, size);
                let is_inside =
                    [0.0, 1.0].iter().all(|&corner| panel.rect.inset(-1.0).contains(rect.at(corner, corner)));
                (fits && is_inside && taken.iter().all(|other| !rect.overlaps(*other))).then_some(rect)
            });
            if let Some(rect) = place {
                if reach == 0 && width > self.size || size > self.size {
                    scene.fill(Shape::Box(rect, 0.3 * size), Ink::CARD.faded(0.8));
                }
                scene.text(name, rect.centre(), size).bold();
                return taken.push(Rect::around(rect.centre(), rect.width + size, rect.height));
            }
        }
        // The first digit of a number would read as another number.
        if !name.starts_with(char::is_alphabetic) || self.size < 1.1 * small {
            return;
        }
        let initial = &name[..name.ceil_char_boundary(1)];
        for square in cells.iter().map(|&cell| self.square(panel, cell).inset(0.5)) {
            if taken.iter().all(|other| !square.overlaps(*other)) {
                scene.text(initial, square.centre(), small);
                taken.push(square);
            }
        }
    }
}
