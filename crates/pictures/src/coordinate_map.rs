//! A model whose states have coordinates, drawn as one or more maps: their layout here, and their contents in the
//! submodules.

mod blackjack;
mod cells;
mod legend;
mod regions;
mod selector;
mod taxi;

use qboard_lab::coordinates::{Coordinates, Scenery};
use qboard_scene::{Point, Rect, Scene, Stage, text_width};

use crate::PictureView;

/// The most maps that stand side by side. With more, a selector chooses one.
const MOST_PANELS: usize = 4;
/// The side of the smallest cell that has a number in it, in font sizes.
const ROOMY: f64 = 2.6;

pub struct CoordinateMap<'a> {
    view: &'a PictureView,
    coordinates: &'a Coordinates,
    stage: Stage,
    panels: Vec<Panel>,
    /// The side of a cell.
    size: f64,
    /// The room above the maps: for the selector, and for the hand in blackjack.
    header: Rect,
    has_selector: bool,
}

/// One map.
struct Panel {
    /// The values of the coordinates after the first two.
    further: Vec<u16>,
    content: Content,
    rect: Rect,
    /// The state in each cell, row by row from the bottom left.
    states: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Policy,
    Values,
    Both,
}

impl<'a> CoordinateMap<'a> {
    pub fn new(view: &'a PictureView, coordinates: &'a Coordinates, stage: Stage) -> Self {
        let (em, further) = (stage.em, &coordinates.axes[2..]);
        let header = Rect { height: 0.0, ..stage.rect() };
        let mut map = Self { view, coordinates, stage, panels: Vec::new(), size: 0.0, header, has_selector: false };
        let count: usize = further.iter().map(|axis| axis.labels.len()).product();
        map.has_selector = count > if stage.width < 30.0 * em { 2 } else { MOST_PANELS };
        map.header.height = match coordinates.scenery {
            _ if view.is_thumbnail => 0.0,
            Scenery::Blackjack => (0.22 * stage.height).clamp(3.2 * em, 5.6 * em),
            _ if map.has_selector => selector::ROW_HEIGHT * em * further.len() as f64,
            _ => 0.0,
        };
        let mut wanted: Vec<_> = match map.has_selector {
            true => vec![(map.focus_place()[2..].to_vec(), Content::Both)],
            false => (0..count).map(|index| (map.further_values(index), Content::Both)).collect(),
        };
        // Small cells cannot show a value and an action together, unless the action is an arrow.
        if wanted.len() == 1 && map.arrangement(1).1 < ROOMY * em && map.has_decisions() && !map.has_arrows() {
            let contents: &[_] = match view.is_thumbnail {
                true if view.frame.has_own_policy() => &[Content::Policy],
                true => &[Content::Values],
                false => &[Content::Policy, Content::Values],
            };
            wanted = contents.iter().map(|&content| (wanted[0].0.clone(), content)).collect();
        }
        map.lay_out(wanted);
        map
    }

    /// The further coordinates of the panel with this number.
    fn further_values(&self, mut index: usize) -> Vec<u16> {
        let digit = |count: usize| {
            let value = index % count;
            index /= count;
            value as u16
        };
        self.coordinates.axes[2..].iter().map(|axis| axis.labels.len()).map(digit).collect()
    }

    /// The place of the state in focus. If that is off the map, the place from which the agent got there.
    fn focus_place(&self) -> &'a [u16] {
        let (frame, places) = (&self.view.frame, &self.coordinates.places);
        let last = frame.agent().and_then(|picture| picture.last_move).map(|step| step.state);
        let states = self.view.picked.into_iter().chain([frame.truth().1]).chain(last).chain(0..places.len());
        states.map(|state| &places[state][..]).find(|place| !place.is_empty()).expect("some state is on the map")
    }

    fn has_decisions(&self) -> bool {
        self.view.space().actions.len() > 1
    }

    fn has_arrows(&self) -> bool {
        self.coordinates.directions.iter().flatten().count() >= 2
    }

    /// The numbers of columns and of rows.
    fn shape(&self) -> (usize, usize) {
        (self.coordinates.axes[0].labels.len(), self.coordinates.axes[1].labels.len())
    }

    /// The room that each map needs on its left, above and below, and that all of them need once, above.
    fn margins(&self) -> [f64; 4] {
        let (em, rows) = (self.stage.em, &self.coordinates.axes[1].labels);
        let left =
            rows.iter().map(|label| text_width(label, self.stage.small())).fold(0.0, f64::max).min(4.0 * em) + 0.7 * em;
        match self.coordinates.scenery {
            _ if self.view.is_thumbnail => [0.2 * em, 0.0, 0.2 * em, 0.0],
            Scenery::Taxi => [left, 0.3 * em, 1.3 * em, 0.0],
            _ => [left, 1.4 * em, 2.4 * em, 1.3 * em],
        }
    }

    /// How many of `count` maps should stand in a row, and the side of a cell then.
    fn arrangement(&self, count: usize) -> (usize, f64) {
        let ([left, above, below, once], (columns, rows)) = (self.margins(), self.shape());
        let size = |across: usize| {
            let width = (self.stage.width - 0.5 * self.stage.em) / across as f64 - left;
            let height =
                (self.stage.height - self.header.height - once) / count.div_ceil(across) as f64 - above - below;
            (across, (width / columns as f64).min(height / rows as f64).max(1e-6))
        };
        (1..=count).map(size).max_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or_default()
    }

    fn lay_out(&mut self, wanted: Vec<(Vec<u16>, Content)>) {
        let ([left, above, below, once], (columns, rows)) = (self.margins(), self.shape());
        let (across, size) = self.arrangement(wanted.len());
        let (width, height) = (size * columns as f64, size * rows as f64);
        let (pitch, down) = ((left + width, above + height + below), wanted.len().div_ceil(across));
        let spare = self.stage.height - self.header.height - once - pitch.1 * down as f64;
        self.header.y = spare / 2.0;
        let x = (self.stage.width - 0.5 * self.stage.em - pitch.0 * across as f64) / 2.0 + left;
        let y = self.header.y + self.header.height + once + above;
        for (index, (further, content)) in wanted.into_iter().enumerate() {
            let mut states = vec![None; columns * rows];
            for (state, place) in self.coordinates.places.iter().enumerate() {
                if let [column, row, ref own @ ..] = place[..]
                    && own == further
                {
                    states[usize::from(row) * columns + usize::from(column)] = Some(state);
                }
            }
            let rect = Rect {
                x: x + pitch.0 * (index % across) as f64,
                y: y + pitch.1 * (index / across) as f64,
                width,
                height,
            };
            self.panels.push(Panel { further, content, rect, states });
        }
        self.size = size;
    }

    fn is_roomy(&self) -> bool {
        self.size >= ROOMY * self.stage.em
    }

    fn square(&self, panel: &Panel, cell: usize) -> Rect {
        let (columns, size) = (self.shape().0, self.size);
        let (column, row) = ((cell % columns) as f64, (cell / columns) as f64);
        Rect {
            x: panel.rect.x + column * size,
            y: panel.rect.y + panel.rect.height - (row + 1.0) * size,
            width: size,
            height: size,
        }
    }

    /// The cell of `state` in each map that has it.
    fn squares_of(&self, state: usize) -> impl Iterator<Item = Rect> {
        let place = &self.coordinates.places[state];
        let panels = self.panels.iter().filter(move |panel| place.get(2..) == Some(&panel.further));
        panels.map(move |panel| self.square(panel, usize::from(place[1]) * self.shape().0 + usize::from(place[0])))
    }

    /// The state under `point`. A button of the selector stands for a state in the map that it leads to.
    pub fn state_at(&self, (x, y): Point) -> Option<usize> {
        let Some(panel) = self.panels.iter().find(|panel| panel.rect.contains((x, y))) else {
            return self.selected_at((x, y));
        };
        let ((columns, rows), rect) = (self.shape(), panel.rect);
        let [column, down] = [x - rect.x, y - rect.y].map(|offset| (offset / self.size) as usize);
        panel.states[(rows - 1).saturating_sub(down) * columns + column.min(columns - 1)]
    }

    pub fn draw(&self, time: f64) -> Scene {
        let (mut scene, colours) = (Scene::default(), self.colours());
        for panel in &self.panels {
            self.paint_cells(&mut scene, panel, colours);
            if self.coordinates.scenery == Scenery::Taxi {
                self.draw_town(&mut scene, panel);
            }
            if self.is_roomy() || self.has_arrows() {
                self.label_cells(&mut scene, panel);
            } else if panel.content != Content::Values && self.has_decisions() {
                self.draw_regions(&mut scene, panel);
            }
        }
        if self.view.is_thumbnail {
            return scene;
        }
        self.mark_step(&mut scene);
        self.draw_legend(&mut scene, colours);
        self.draw_selector(&mut scene);
        match self.coordinates.scenery {
            Scenery::Blackjack => self.draw_hand(&mut scene),
            Scenery::Taxi => self.draw_taxi(&mut scene, time),
            Scenery::Plain => {}
        }
        scene
    }
}
