//! What the grid editor's tools do to a map.

use qboard_engine::worlds::{Cell, Direction, MAX_CELLS, Map};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Wall,
    ThinWall,
    Exit,
    Reward,
    Cliff,
    Start,
    Wind,
    Erase,
}

/// One press and drag. If it begins on what its tool would paint, it rubs that out instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    tool: Tool,
    /// The reward or the wind to paint.
    amount: f64,
    rubs_out: bool,
}

impl Stroke {
    pub fn begin(map: &Map, tool: Tool, amount: f64, cell: usize, side: Direction) -> Self {
        let stroke = Self { tool, amount, rubs_out: false };
        let rubs_out = match tool {
            Tool::ThinWall => map.has_thin_wall(cell, side),
            Tool::Wind => f64::from(map.wind[cell % map.width]) == amount.round(),
            _ => stroke.cell() == Some(map.cells[cell]),
        };
        Self { rubs_out, ..stroke }
    }

    fn cell(self) -> Option<Cell> {
        match self.tool {
            Tool::Wall => Some(Cell::Wall),
            Tool::Exit => Some(Cell::Exit(Some(self.amount))),
            Tool::Reward => Some(Cell::Reward(self.amount)),
            Tool::Cliff => Some(Cell::Cliff(self.amount)),
            Tool::Erase => Some(Cell::Open),
            Tool::ThinWall | Tool::Start | Tool::Wind => None,
        }
    }
}

/// `side` is the edge of the cell that the pointer is nearest.
pub fn paint(map: &mut Map, stroke: Stroke, cell: usize, side: Direction) {
    match (stroke.tool, stroke.cell()) {
        (Tool::Erase, _) => {
            map.cells[cell] = Cell::Open;
            Direction::CLOCKWISE.into_iter().for_each(|side| map.set_thin_wall(cell, side, false));
        }
        (_, Some(kind)) if stroke.rubs_out => {
            map.cells[cell] = if map.cells[cell] == kind { Cell::Open } else { map.cells[cell] }
        }
        (_, Some(kind)) => map.cells[cell] = kind,
        (Tool::ThinWall, _) => map.set_thin_wall(cell, side, !stroke.rubs_out),
        (Tool::Wind, _) => {
            map.wind[cell % map.width] =
                if stroke.rubs_out { 0 } else { stroke.amount.round().clamp(-99.0, 99.0) as i8 }
        }
        _ if map.cells[cell].is_live() => map.start = cell,
        _ => {}
    }
    keep_start_live(map);
}

/// A start that has been painted over moves to the nearest cell that is left.
fn keep_start_live(map: &mut Map) {
    let (column, row) = map.position(map.start);
    let distance = |&cell: &usize| map.position(cell).0.abs_diff(column) + map.position(cell).1.abs_diff(row);
    if !map.cells[map.start].is_live() {
        map.start =
            (0..map.cells.len()).filter(|&cell| map.cells[cell].is_live()).min_by_key(distance).unwrap_or(map.start);
    }
}

/// Grows or crops at the top and the right, so that cells keep their names. `None` if the size is not allowed.
pub fn resize(old: &Map, width: usize, height: usize) -> Option<Map> {
    let count = width.checked_mul(height).filter(|count| (1..=MAX_CELLS).contains(count))?;
    let mut map = Map::new(width, vec![Cell::Open; count], None);
    for (was, &cell) in old.cells.iter().enumerate() {
        let Some(now) = map.cell_at(old.coordinates(was)) else { continue };
        map.cells[now] = match cell {
            Cell::Jump { to, reward } => {
                map.cell_at(old.coordinates(to as usize)).map_or(Cell::Open, |to| Cell::Jump { to: to as u32, reward })
            }
            other => other,
        };
        [Direction::Right, Direction::Up]
            .into_iter()
            .for_each(|side| map.set_thin_wall(now, side, old.has_thin_wall(was, side)));
    }
    map.wind.iter_mut().zip(&old.wind).for_each(|(wind, &old)| *wind = old);
    let (x, y) = old.coordinates(old.start);
    map.start = map.cell_at((x.min(width), y.min(height)))?;
    keep_start_live(&mut map);
    Some(map)
}
