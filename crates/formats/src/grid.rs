//! Maps typed as rows of characters, read and written.

use qboard_engine::parameter::ANY_REWARD;
use qboard_engine::worlds::{Cell, Direction, MAX_CELLS, Map};
use qboard_engine::{Error, Result, fail, numeral, quoted};
use serde_json::{Value, json};

use crate::Fields;
use crate::json::{self, At, Object};

pub const KEYS: [&str; 5] = ["grid", "legend", "thin_walls", "wind", "start"];

const START: char = 'S';
const STANDARD: [(char, Cell); 8] = [
    ('.', Cell::Open),
    ('#', Cell::Wall),
    ('G', Cell::Exit(None)),
    ('+', Cell::Exit(Some(1.0))),
    ('-', Cell::Exit(Some(-1.0))),
    ('H', Cell::Exit(Some(0.0))),
    ('C', Cell::Cliff(-100.0)),
    ('F', Cell::Open),
];

pub fn read(keys: &Fields) -> Result<Map> {
    let rows = read_rows(&keys.value("grid")?.unwrap_or_default()).at("grid")?;
    let mut map = Map::new(rows[0].len(), vec![Cell::Open; rows[0].len() * rows.len()], None);
    let mut legend = keys.optional("legend", |legend| read_legend(legend, &map))?.unwrap_or_default();
    legend.extend(STANDARD.into_iter().chain([(START, Cell::Open), ('−', Cell::Exit(Some(-1.0)))]));

    let mut start = None;
    for (cell, &character) in rows.iter().flatten().enumerate() {
        let place = || format!("grid: row {}, column {}", cell / map.width + 1, cell % map.width + 1);
        let entry = |wanted: char| legend.iter().find(|&&(known, _)| known == wanted);
        let Some(&(known, kind)) = entry(character).or_else(|| entry(character.to_ascii_uppercase())) else {
            fail!(
                "{}: {} is not one of . # S G + - H C, and \"legend\" does not explain it",
                place(),
                quoted(&character.to_string())
            );
        };
        if known == START && start.replace(cell).is_some() {
            fail!("{}: there is already a start", place());
        }
        map.cells[cell] = kind;
    }
    let start = keys.optional("start", |place| read_place(place, &map))?.or(start);
    let mut map = Map::new(map.width, map.cells, start);

    for (index, wall) in
        keys.value("thin_walls")?.as_ref().map_or(Ok(&[][..]), json::list).at("thin_walls")?.iter().enumerate()
    {
        let (cell, side) = read_thin_wall(wall, &map).at(format_args!("thin_walls[{index}]"))?;
        map.set_thin_wall(cell, side, true);
    }
    let wind = keys.optional("wind", |wind| read_wind(wind, map.width))?;
    map.wind = wind.unwrap_or(map.wind);
    Ok(map)
}

/// The keys of a grid that is the whole of a text, if it is one. A spreadsheet's cells may have separators.
pub fn from_text(text: &str) -> Option<Fields> {
    const SEPARATORS: [char; 3] = [',', ';', '\t'];
    let is_cell = |character: &char| !character.is_whitespace() && !SEPARATORS.contains(character);
    let first: Vec<char> = text.chars().take(10_000).filter(is_cell).collect();
    let known = first.iter().filter(|character| ".#SG+-−HCF".contains(character.to_ascii_uppercase())).count();
    if 3 * known <= 2 * first.len()
        || first.iter().any(|&character| character.is_ascii_digit() || "[{".contains(character))
    {
        return None;
    }
    let row = |line: &str| -> String {
        line.split(SEPARATORS).map(|cell| if cell.trim().is_empty() { "." } else { cell.trim() }).collect()
    };
    let mut keys = Fields::default();
    keys.insert(
        "grid",
        text.split(['\n', '\r'])
            .filter(|line| line.chars().any(|character| is_cell(&character)))
            .map(row)
            .collect::<Value>(),
    );
    Some(keys)
}

/// The keys of a maze in which 0 is open and 1 is a wall.
pub fn from_maze(text: &str) -> Result<Fields> {
    let rows = text.replace('0', ".").replace('1', "#").replace(['[', ']'], "\n");
    from_text(&rows).ok_or_else(|| Error::new("a maze has only the numbers 0 and 1"))
}

/// A map in FrozenLake's letters, with no rewards of its own, pays 1 at G as FrozenLake does.
pub fn pay_for_lake_goal(keys: &mut Fields) {
    let is_lake = keys
        .text("grid")
        .is_some_and(|grid| grid.contains('F') && grid.contains('G') && !grid.contains(['+', '-', '−', 'C']));
    if is_lake && !["legend", "step_reward", "bump_reward"].iter().any(|key| keys.has(key)) {
        keys.insert("legend", json!({"G": {"exit": 1}}));
    }
}

/// Spaces only set cells apart, and empty rows do not count.
fn read_rows(grid: &Value) -> Result<Vec<Vec<char>>> {
    let lines: Vec<&str> = match grid {
        Value::String(text) => text.lines().collect(),
        _ => json::list(grid)?.iter().map(json::text).collect::<Result<_>>()?,
    };
    let cells = |line: &str| line.chars().filter(|character| !character.is_whitespace()).collect::<Vec<_>>();
    let rows: Vec<_> = lines.into_iter().map(cells).filter(|row| !row.is_empty()).collect();
    let width = rows.first().ok_or_else(|| Error::new("the map is empty"))?.len();
    if let Some(index) = rows.iter().position(|row| row.len() != width) {
        fail!("row {} has {} cells, but row 1 has {width}. Write an open cell as \".\"", index + 1, rows[index].len());
    }
    if width * rows.len() > MAX_CELLS {
        fail!("{width} × {} is more than the {} cells allowed", rows.len(), numeral::count(MAX_CELLS as u64));
    }
    Ok(rows)
}

fn read_legend(legend: &Value, map: &Map) -> Result<Vec<(char, Cell)>> {
    let entry = |(key, meaning): (&String, &Value)| {
        let Ok(character) = key.parse() else { fail!("{} is not a single character", quoted(key)) };
        Ok((character, read_cell(meaning, map).map_err(|error| error.at(quoted(key)))?))
    };
    json::object(legend)?.iter().map(entry).collect()
}

fn read_cell(meaning: &Value, map: &Map) -> Result<Cell> {
    let reward = |value| json::number(value, ANY_REWARD);
    if meaning.is_string() {
        return Ok([Cell::Open, Cell::Wall, Cell::Exit(None)]
            [json::option(meaning, "cell", ["open", "wall", "goal"].into_iter())?]);
    }
    if let Some(to) = meaning.get("jump") {
        let keys = json::object(meaning)?;
        json::only_keys(keys, &["jump", "reward"])?;
        return Ok(Cell::Jump {
            to: read_place(to, map).at("jump")? as u32,
            reward: json::optional(keys, "reward", reward)?.unwrap_or(0.0),
        });
    }
    let (kind, amount) = json::tagged(meaning, &["exit", "reward", "cliff"])?;
    reward(amount).map(|amount| [Cell::Exit(Some(amount)), Cell::Reward(amount), Cell::Cliff(amount)][kind])
}

fn read_place(place: &Value, map: &Map) -> Result<usize> {
    let [x, y] = json::list(place)? else { return Err(json::expected("[x, y]", place)) };
    let (x, y) = (json::count(x, (1, map.width as u64)).at("x")?, json::count(y, (1, map.height() as u64)).at("y")?);
    Ok(map.cell_at((x as usize, y as usize)).unwrap_or_default())
}

fn read_thin_wall(wall: &Value, map: &Map) -> Result<(usize, Direction)> {
    let [x, y, side] = json::list(wall)? else { return Err(json::expected("[x, y, side]", wall)) };
    Ok((
        read_place(&json!([x, y]), map)?,
        Direction::CLOCKWISE[json::option(side, "side", Direction::NAMES.into_iter())?],
    ))
}

fn read_wind(wind: &Value, width: usize) -> Result<Vec<i8>> {
    let strength = |value: &Value| match json::number(value, (-99.0, 99.0))? {
        strength if strength.fract() == 0.0 => Ok(strength as i8),
        _ => Err(json::expected("a whole number of cells", value)),
    };
    match json::list(wind)? {
        columns if columns.len() == width => columns.iter().map(strength).collect(),
        _ => Err(json::expected(&format!("one number for each of the {width} columns"), wind)),
    }
}

/// Those of [`KEYS`] that this map needs.
pub fn write(map: &Map) -> Object {
    let place = |cell: usize| <[usize; 2]>::from(map.coordinates(cell));
    let mut legend = STANDARD.to_vec();
    let mut spare = ('a'..='z').chain('0'..='9').chain('\u{4e00}'..);
    let mut character = |(index, &cell): (usize, &Cell)| match legend.iter().find(|&&(_, known)| known == cell) {
        _ if index == map.start && cell == Cell::Open => START,
        Some(&(character, _)) => character,
        None => {
            legend.push((spare.next().unwrap_or('?'), cell));
            legend[legend.len() - 1].0
        }
    };
    let characters: Vec<char> = map.cells.iter().enumerate().map(&mut character).collect();
    let meaning = |cell| match cell {
        Cell::Reward(reward) => json!({"reward": json::from_number(reward)}),
        Cell::Cliff(reward) => json!({"cliff": json::from_number(reward)}),
        Cell::Jump { to, reward } => json!({"jump": place(to as usize), "reward": json::from_number(reward)}),
        Cell::Exit(reward) => json!({"exit": json::from_number(reward.unwrap_or(0.0))}),
        Cell::Open | Cell::Wall => unreachable!("these are standard"),
    };
    let legend: Object =
        legend[STANDARD.len()..].iter().map(|&(character, cell)| (character.to_string(), meaning(cell))).collect();
    let walls: Vec<_> = map
        .thin_walls()
        .map(|(cell, side)| json!([place(cell)[0], place(cell)[1], Direction::NAMES[side as usize]]))
        .collect();
    let values = [
        Some(characters.chunks(map.width).map(String::from_iter).collect()),
        (!legend.is_empty()).then(|| legend.into()),
        (!walls.is_empty()).then(|| walls.into()),
        map.wind
            .iter()
            .any(|&strength| strength != 0)
            .then(|| map.wind.iter().map(|&strength| i64::from(strength)).collect()),
        (map.cells[map.start] != Cell::Open).then(|| json!(place(map.start))),
    ];
    KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}
