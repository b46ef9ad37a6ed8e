//! A row of buttons for each coordinate after the first two. A click on one picks a state, and the map follows it.

use qboard_scene::{Align, Ink, Point, Rect, Scene, Shape, clipped, text_width};

use super::CoordinateMap;

/// The height of a row, in font sizes.
pub const ROW_HEIGHT: f64 = 1.9;

struct Button {
    axis: usize,
    index: u16,
    label: String,
    rect: Rect,
}

impl CoordinateMap<'_> {
    fn name_width(&self) -> f64 {
        let widths = self.coordinates.axes[2..].iter().map(|axis| text_width(&axis.name, self.stage.small()));
        widths.fold(0.0, f64::max) + 0.4 * self.stage.em
    }

    /// The buttons. A row that is too long shows those around the chosen one.
    fn buttons(&self) -> Vec<Button> {
        let (em, small, mut buttons) = (self.stage.em, self.stage.small(), Vec::new());
        let (room, mut longest) = (self.stage.width - self.name_width(), 0.0_f64);
        for (axis, own) in self.coordinates.axes.iter().enumerate().skip(2).filter(|_| self.has_selector) {
            let labels: Vec<_> = own
                .labels
                .iter()
                .map(|label| clipped(if label.is_empty() { "none" } else { label }, 1.0, 6.0))
                .collect();
            let widths: Vec<f64> =
                labels.iter().map(|label| (text_width(label, small) + 0.8 * em).max(2.0 * em)).collect();
            let chosen = usize::from(self.focus_place()[axis]);
            let mut shown = chosen..chosen + 1;
            for turn in 0..2 * labels.len() {
                let wider = if turn % 2 == 0 {
                    shown.start..labels.len().min(shown.end + 1)
                } else {
                    shown.start.saturating_sub(1)..shown.end
                };
                if widths[wider.clone()].iter().sum::<f64>() <= room {
                    shown = wider;
                }
            }
            let (mut x, y) = (0.0, self.header.y + (axis - 2) as f64 * ROW_HEIGHT * em);
            for index in shown {
                let rect = Rect { x, y, width: widths[index], height: ROW_HEIGHT * em };
                buttons.push(Button { axis, index: index as u16, label: labels[index].clone(), rect });
                x += rect.width;
            }
            longest = longest.max(x);
        }
        buttons.iter_mut().for_each(|button| button.rect.x += self.name_width() + (room - longest) / 2.0);
        buttons
    }

    /// The state that the button at `point` leads to: the live one that is most like the state in focus.
    pub(super) fn selected_at(&self, point: Point) -> Option<usize> {
        let Button { axis, index, .. } = self.buttons().into_iter().find(|button| button.rect.contains(point))?;
        let (places, focus) = (&self.coordinates.places, self.focus_place());
        let candidates = self.view.space().live_states().filter(|&state| places[state][axis] == index);
        candidates.min_by_key(|&state| {
            places[state].iter().zip(focus).map(|(own, other)| u32::from(own.abs_diff(*other))).sum::<u32>()
        })
    }

    pub(super) fn draw_selector(&self, scene: &mut Scene) {
        let (em, small, buttons) = (self.stage.em, self.stage.small(), self.buttons());
        for row in buttons.chunk_by(|one, other| one.axis == other.axis) {
            let (x, y) = row[0].rect.at(0.0, 0.5);
            scene
                .text(&self.coordinates.axes[row[0].axis].name, (x - 0.3 * em, y), small)
                .ink(Ink::MUTED)
                .align(Align::Right);
        }
        for Button { axis, index, label, rect } in buttons {
            let (shape, is_chosen) = (Shape::Box(rect.inset(0.14 * em), 0.4 * em), self.focus_place()[axis] == index);
            scene.fill(shape.clone(), if is_chosen { Ink::TEXT } else { Ink::CARD });
            scene.stroke(shape, Ink::RULE, 1.0);
            scene.text(label, rect.centre(), small).ink(if is_chosen { Ink::PAPER } else { Ink::TEXT }).bold =
                is_chosen;
        }
    }
}
