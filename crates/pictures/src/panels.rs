//! Several small pictures of one world: one for each method of a comparison, or for each of some sweeps.

mod table;

use std::rc::Rc;

use qboard_engine::expr::Part;
use qboard_engine::numeral::count;
use qboard_lab::frame::{Frame, Phase};
use qboard_lab::outline::PictureKind;
use qboard_scene::{Align, Drawing, Ink, Point, Rect, Scene, Stage, clipped, text_width};

use crate::PictureView;

/// The least room for one small picture and its title, in squares of the font size.
const LEAST_ROOM: f64 = 125.0;
const TITLE_HEIGHT: f64 = 1.6;

pub struct Panels {
    stage: Stage,
    panels: Vec<Panel>,
    /// Small graphs could not be read, so each of those panels is a column of one table.
    is_table: bool,
}

struct Panel {
    view: PictureView,
    title: Title,
    room: Rect,
}

enum Title {
    /// A method's label, in the colour of its curve.
    Method(String, Ink),
    /// A symbol and its subscript, and what follows them.
    Sweep(String, String, &'static str),
}

impl Panels {
    pub fn of_methods(view: &PictureView, frames: &[Rc<Frame>], stage: Stage) -> Self {
        let title = |index: usize| Title::Method(view.outline.variants[index].label.clone(), Ink::series(index));
        Self::new(view, frames.iter().enumerate().map(|(index, frame)| (frame, title(index))).collect(), stage)
    }

    /// Where room is short, the first sweeps and the last frame stay.
    pub fn of_sweeps(view: &PictureView, frames: &[Rc<Frame>], stage: Stage) -> Self {
        let most = match view.outline.picture_kind {
            PictureKind::Graph(_) => stage.width / (table::LEAST_WIDTH * stage.em) - 1.0,
            _ => stage.width * stage.height / (LEAST_ROOM * stage.em * stage.em),
        };
        let most = (most as usize).max(2);
        let kept = frames[..frames.len() - 1].iter().take(most - 1).chain(frames.last());
        let counts_policies =
            frames[0].has_own_policy() && (frames[0].position.round == 1 || frames[0].phase == Phase::Solve);
        let title = |frame: &Frame| {
            let (done, is_midway) = (frame.position.round, frame.plot_x > frame.position.round as f64);
            let (symbol, number) = match counts_policies {
                true => ("π".into(), (done + u64::from(is_midway) - u64::from(frame.finished)) / 2),
                false => (view.outline.value_symbol.clone(), done + u64::from(is_midway)),
            };
            Title::Sweep(
                symbol,
                count(number),
                if frame.finished {
                    "the last"
                } else if is_midway {
                    "so far"
                } else {
                    ""
                },
            )
        };
        Self::new(view, kept.map(|frame| (frame, title(frame))).collect(), stage)
    }

    fn new(view: &PictureView, titled: Vec<(&Rc<Frame>, Title)>, stage: Stage) -> Self {
        let is_table = matches!(view.outline.picture_kind, PictureKind::Graph(_));
        let rooms =
            if is_table { table::columns(view, titled.len(), stage) } else { Self::rooms(view, titled.len(), stage) };
        let panel = |((frame, title), room): ((&Rc<Frame>, Title), Rect)| Panel {
            view: PictureView { frame: frame.clone(), is_thumbnail: true, previous: None, lit: None, ..view.clone() },
            title,
            room,
        };
        Self { stage, panels: titled.into_iter().zip(rooms).map(panel).collect(), is_table }
    }

    /// Divides the stage into the rows and columns that make the pictures largest.
    fn rooms(view: &PictureView, total: usize, stage: Stage) -> Vec<Rect> {
        let em = stage.em;
        let aspect = view.map().map_or(1.3, |map| map.width as f64 / map.height() as f64);
        let size = |columns: usize| (stage.width / columns as f64, stage.height / total.div_ceil(columns) as f64);
        let drawn_width = |columns| (size(columns).0 - 0.6 * em).min((size(columns).1 - TITLE_HEIGHT * em) * aspect);
        let columns = (1..=total).max_by(|&one, &other| drawn_width(one).total_cmp(&drawn_width(other))).unwrap_or(1);
        let (width, height) = size(columns);
        let height = height.min(drawn_width(columns) / aspect + (TITLE_HEIGHT + 1.0) * em);
        let top = (stage.height - height * total.div_ceil(columns) as f64) / 2.0;
        let room = |index: usize| Rect {
            x: (index % columns) as f64 * width + 0.3 * em,
            y: top + (index / columns) as f64 * height + TITLE_HEIGHT * em,
            width: width - 0.6 * em,
            height: height - TITLE_HEIGHT * em,
        };
        (0..total).map(room).collect()
    }

    fn stage_of(&self, room: Rect) -> Stage {
        Stage { width: room.width, height: room.height, ..self.stage }
    }

    pub fn part_at(&self, (x, y): Point) -> Option<Part> {
        let Panel { view, room, .. } = self.panels.iter().find(|panel| panel.room.contains((x, y)))?;
        if self.is_table {
            return self.rows().find(|(_, row)| row.contains((row.x, y))).map(|(state, _)| Part::State(state));
        }
        let part = view.part_at(self.stage_of(*room), (x - room.x, y - room.y))?;
        Some(Part::State(view.space().state_holding(part)))
    }

    pub fn draw(&self) -> Scene {
        let (mut scene, em, small) = (Scene::default(), self.stage.em, self.stage.small());
        if self.is_table {
            self.draw_table(&mut scene);
        }
        for Panel { view, title, room } in &self.panels {
            if !self.is_table {
                scene.place(view.scene(self.stage_of(*room), 1.0), (room.x, room.y));
            }
            let (x, y) = (room.centre().0, room.y - 0.65 * em);
            match title {
                Title::Method(label, ink) => {
                    _ = scene.text(clipped(label, em, room.width), (x, y), em).bold().ink(*ink)
                }
                Title::Sweep(symbol, number, note) => {
                    let needed = text_width(&format!("{symbol} {number} {note}"), em);
                    let note = if needed <= room.width { note } else { "" };
                    let widths =
                        [text_width(symbol, 1.2 * em), text_width(number, small) + 0.4 * em, text_width(note, small)];
                    let left = x - widths.iter().sum::<f64>() / 2.0;
                    scene.text(symbol, (left + widths[0], y - 0.15 * em), 1.2 * em).bold().align(Align::Right);
                    scene.text(number, (left + widths[0] + 0.5, y + 0.2 * em), small).bold().align(Align::Left);
                    if !note.is_empty() {
                        scene.text(note, (left + widths[0] + widths[1], y), small).ink(Ink::MUTED).align(Align::Left);
                    }
                }
            }
        }
        scene
    }
}
