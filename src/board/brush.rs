//! Painting on the picture, by pointer or by keyboard.

use qboard_engine::worlds::{Direction, Map};
use qboard_lab::document::Edit;
use qboard_lab::editing::{EditedWorld, Stroke, Tool, paint};
use qboard_pictures::Spot;

use crate::driver::Driver;

/// For a tool that paints a number, what that is called and what it starts as.
type Amount = Option<(&'static str, f64)>;

pub const TOOLS: [(Tool, &str, Amount); 8] = [
    (Tool::Wall, "Wall", None),
    (Tool::ThinWall, "Thin wall", None),
    (Tool::Start, "Start", None),
    (Tool::Exit, "Exit", Some(("Reward at the exit", 1.0))),
    (Tool::Reward, "Reward", Some(("Reward in the cell", 0.5))),
    (Tool::Cliff, "Cliff", Some(("Reward for a fall", -100.0))),
    (Tool::Wind, "Wind", Some(("Cells blown upwards", 1.0))),
    (Tool::Erase, "Erase", None),
];

#[derive(Clone, Copy, PartialEq)]
pub struct Brush {
    /// An index into [`TOOLS`].
    pub chosen: usize,
    pub amounts: [f64; TOOLS.len()],
}

impl Default for Brush {
    fn default() -> Self {
        Self { chosen: 0, amounts: TOOLS.map(|(.., amount)| amount.map_or(0.0, |(_, amount)| amount)) }
    }
}

/// A stroke under way.
#[derive(Clone, Copy)]
pub struct Drag {
    stroke: Stroke,
    last: Spot,
}

impl Brush {
    pub fn paints_edges(self) -> bool {
        TOOLS[self.chosen].0 == Tool::ThinWall
    }

    pub fn press(self, driver: &Driver, spot: Spot) -> Option<Drag> {
        let map = current_map(driver).filter(|map| spot.cell < map.cells.len())?;
        driver.editor().end_gesture();
        let stroke = Stroke::begin(&map, TOOLS[self.chosen].0, self.amounts[self.chosen], spot.cell, spot.side);
        Some(self.drag(driver, Drag { stroke, last: spot }, spot))
    }

    /// A quick pointer skips cells, so all those on the line from the last one are painted.
    pub fn drag(self, driver: &Driver, drag: Drag, to: Spot) -> Drag {
        let Some(before) = current_map(driver).filter(|map| to.cell.max(drag.last.cell) < map.cells.len()) else {
            return drag;
        };
        // A thin wall keeps to the kind of edge that it began on.
        let is_upright = |side: Direction| side.offset().0 != 0;
        if self.paints_edges() && is_upright(to.side) != is_upright(drag.last.side) {
            return drag;
        }
        let ((x0, y0), (x1, y1)) = (before.position(drag.last.cell), before.position(to.cell));
        let length = x0.abs_diff(x1).max(y0.abs_diff(y1)).max(1);
        let along = |from: usize, to: usize, step: usize| (from * (length - step) + to * step + length / 2) / length;
        let mut map = Map::clone(&before);
        (1..=length).for_each(|step| {
            paint(&mut map, drag.stroke, along(y0, y1, step) * before.width + along(x0, x1, step), to.side)
        });
        if map != *before {
            driver.editor().edit_continuously(Edit::World(EditedWorld::Map(map.into())));
        }
        Drag { last: to, ..drag }
    }
}

fn current_map(driver: &Driver) -> Option<std::rc::Rc<Map>> {
    if let Some(Ok(EditedWorld::Map(map))) = &driver.state().edited { Some(map.clone()) } else { None }
}
