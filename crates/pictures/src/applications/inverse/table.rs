//! The table under the maps, with a column for each kind of ground, and the two scores beside it.

use qboard_applications::inverse::park::Ground;
use qboard_applications::inverse::report::Snapshot;
use qboard_engine::expr::Role;
use qboard_engine::numeral::{fixed, signed};
use qboard_scene::{Align, Ink, Point, Rect, Scene, Shape, text_width};

use super::draw_sign;
use crate::applications::DrawOptions;

/// The shares of the width that go to the labels, to each column, and to the scores.
const LABELS: f64 = 0.2;
const COLUMN: f64 = 0.147;
const SCORES: f64 = 0.195;
/// The middles of the heading and of each row, as shares of the height.
const HEADING: f64 = 0.11;
const ROWS: [f64; 4] = [0.31, 0.52, 0.725, 0.895];

fn column(room: Rect, ground: Ground) -> Rect {
    Rect { x: room.at(LABELS + COLUMN * ground as usize as f64, 0.0).0, width: COLUMN * room.width, ..room }
}

pub fn ground_at(room: Rect, point: Point) -> Option<Ground> {
    Ground::ALL.into_iter().find(|&ground| column(room, ground).contains(point))
}

pub fn draw(scene: &mut Scene, room: Rect, snapshot: &Snapshot, options: DrawOptions) {
    let (em, small) = (options.stage.em, options.stage.small());
    let is_wide = room.width > 33.0 * em;
    let (plain, large) = if is_wide { (em, 1.4 * em) } else { (small, em) };
    let labels = match is_wide {
        true => [
            "True reward",
            if snapshot.is_by_cell { "Mean recovered" } else { "Recovered" },
            "Visits seen",
            "Visits expected",
        ],
        false => ["True", if snapshot.is_by_cell { "Mean found" } else { "Recovered" }, "Seen", "Expected"],
    };
    for (label, row) in labels.into_iter().zip(ROWS) {
        scene.text(label, (room.x + 2.0, room.at(0.0, row).1), small).ink(Ink::MUTED).align(Align::Left);
    }
    for level in [0.21, 0.63] {
        scene.stroke(Shape::Line(vec![room.at(0.0, level), room.at(LABELS + 4.0 * COLUMN, level)]), Ink::RULE, 1.0);
    }

    for ground in Ground::ALL {
        let (column, name) = (column(room, ground), ground.name());
        let (x, y) = column.at(0.5, HEADING);
        let left = x - (text_width(name, plain) + 1.2 * plain) / 2.0;
        draw_sign(scene, (left + 0.45 * plain, y), 0.9 * plain, ground, Ink::TEXT.into());
        scene.text(name, (left + 1.2 * plain, y), plain).bold().align(Align::Left);

        let [truth, reward, seen, expected] = snapshot.summary(ground);
        let is_subject =
            !snapshot.is_by_cell && snapshot.tiles.iter().any(|tile| tile.is_subject && tile.ground == ground);
        scene.text(signed((truth * 10.0).round() / 10.0), column.at(0.5, ROWS[0]), large);
        let sign = if reward >= 0.05 { "+" } else { "" };
        let entries = [
            (format!("{sign}{}", fixed(reward, usize::from(reward.abs() < 99.95))), large, Role::Subject),
            (fixed(seen, 2), plain, Role::Reward),
            (fixed(expected, 2), plain, Role::Evidence),
        ];
        for ((text, size, role), &row) in entries.into_iter().zip(&ROWS[1..]) {
            let (at, (strong, wash)) = (column.at(0.5, row), Ink::of_role(role));
            if !snapshot.has_reward {
                scene.text("–", at, plain).ink(Ink::MUTED);
                continue;
            }
            if is_subject {
                let plate = Shape::Box(Rect::around(at, text_width(&text, size) + 0.6 * size, 1.25 * size), 0.3 * size);
                scene.fill(plate.clone(), wash);
                if options
                    .lit
                    .is_some_and(|lit| lit.role == role || (lit.role, role) == (Role::Estimate, Role::Subject))
                {
                    scene.stroke(plate, strong, 2.0);
                }
            }
            scene.text(text, at, size).ink(if is_subject { strong } else { Ink::TEXT }).bold = role == Role::Subject;
        }
    }

    let scores =
        [("Value lost", fixed(snapshot.value_lost, 2)), ("Fit", format!("{}%", fixed(100.0 * snapshot.fit, 0)))];
    for ((name, number), top) in scores.into_iter().zip([0.02, 0.53]) {
        let (x, y) = room.at(1.0 - SCORES, top);
        let card = Rect { x, y, width: SCORES * room.width - 1.0, height: 0.46 * room.height };
        scene.fill(Shape::Box(card, 0.4 * em), Ink::CARD);
        scene.stroke(Shape::Box(card, 0.4 * em), Ink::RULE, 1.0);
        scene.text(name, card.at(0.5, 0.26), small).ink(Ink::MUTED);
        scene.text(number, card.at(0.5, 0.66), 1.2 * large).bold();
    }
}
