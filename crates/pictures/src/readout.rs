//! A picture's numbers in words: the read-out under it, and the table that screen readers get.

use std::cmp::Ordering;

use qboard_engine::bandits::Belief;
use qboard_engine::expr::Part;
use qboard_engine::numeral::{count, fixed, signed};
use qboard_engine::worlds::{Cell, Direction, Map};
use qboard_lab::frame::{ArmPicture, ArmsPicture, Frame, Picture};
use qboard_lab::outline::Outline;
use qboard_lab::scenario::Lens;

use crate::Spot;

/// The most rows of a screen reader's table. The arrow keys read out any of the rest.
const MOST_ROWS: usize = 50;

/// The line under the picture: the numbers of `part`, or else a hint.
pub fn caption(outline: &Outline, frame: &Frame, part: Option<Part>) -> String {
    let space = &outline.watched().space;
    let index = match (&frame.picture, part) {
        (Picture::Application(picture), _) => return picture.annotations.caption.clone(),
        (Picture::Values(_), None) if outline.takes_policy() => {
            let arrows = if outline.layout().is_some() { "an arrow or " } else { "" };
            return format!("Click {arrows}an action’s name to change the policy.");
        }
        (Picture::Values(_), None) if !frame.has_values() => return String::new(),
        (Picture::Values(_), None) => return "Pick any state to see its backup.".into(),
        (Picture::Agent(picture), None) => match picture.layer.lens {
            Lens::Q | Lens::Values => picture.state,
            Lens::Visits => return "How often each has been tried so far.".into(),
            Lens::Traces => return "How much of the next error each estimate will get, before the visit.".into(),
            Lens::Error => return "Each estimate less the exact one.".into(),
            Lens::Wrong => return "What a wrong greedy action costs; outlined arrows are the right ones.".into(),
        },
        (Picture::Arms(picture), None) if picture.arms.len() > 60 => {
            return "A row for each arm: its pulls, its estimate, and in grey its true mean.".into();
        }
        (Picture::Arms(picture), None) => return legend(picture.arms[picture.chosen.unwrap_or(0)].belief).into(),
        (Picture::Arms(_), Some(Part::Choice(arm))) => arm,
        (_, Some(part)) => space.state_holding(part),
    };
    let (name, facts) = facts(outline, frame, index);
    // A learner's numbers need the whole line, and the picture shows where its state is.
    let name = if frame.agent().is_some() { space.states[index].to_owned() } else { name };
    format!(
        "{name}: {}",
        facts.iter().map(|(label, value)| format!("{label}\u{a0}{value}")).collect::<Vec<_>>().join(", ")
    )
}

/// Says what the editor's cursor is on.
pub fn under_cursor(map: &Map, cursor: Option<(Spot, bool)>) -> String {
    let Some((Spot { cell, side, .. }, on_edge)) = cursor.filter(|(spot, _)| spot.cell < map.cells.len()) else {
        return "Click or drag to paint. Arrow keys move, and Space paints.".into();
    };
    let what = match map.cells[cell] {
        _ if on_edge => format!(
            "{} side, {}",
            Direction::NAMES[side as usize],
            if map.has_thin_wall(cell, side) { "thin wall" } else { "open" }
        ),
        Cell::Open => if cell == map.start { "start" } else { "open" }.into(),
        Cell::Wall => "wall".into(),
        Cell::Exit(None) => "goal".into(),
        Cell::Exit(Some(reward)) => format!("exit, {}", signed(reward)),
        Cell::Reward(reward) => format!("reward, {}", signed(reward)),
        Cell::Cliff(reward) => format!("cliff, {}", signed(reward)),
        Cell::Jump { reward, .. } => format!("jump, {}", signed(reward)),
    };
    let (x, y) = map.coordinates(cell);
    format!("({x},{y}): {what}")
}

fn legend(belief: Belief) -> &'static str {
    match belief {
        Belief::Unknown => "Arms that have not been pulled have no estimate yet.",
        Belief::Interval { .. } | Belief::Discarded(_) => "An arm goes when its band lies wholly under another’s.",
        Belief::Estimate(_) | Belief::Chance { .. } => "Bars end at each arm’s average reward.",
        Belief::Bound { .. } => "Bands run from each arm’s average up to its bound.",
        Belief::Beta { .. } => "Hills are Beta(α, β) beliefs; dots are this pull’s draws.",
        Belief::Normal { .. } => "Hills are beliefs about each mean; dots are this pull’s draws.",
    }
}

/// The name of a state or an arm, and its labelled numbers.
fn facts(outline: &Outline, frame: &Frame, index: usize) -> (String, Vec<(String, String)>) {
    let (space, tables) = (&outline.watched().space, &frame.tables);
    let number = |label: &str, value: f64| (label.to_owned(), fixed(value, frame.decimals));
    let facts = match &frame.picture {
        Picture::Arms(ArmsPicture { arms, .. }) => {
            let ArmPicture { true_mean, pulls, score, .. } = arms[index];
            let mut facts = vec![("pulls".to_owned(), count(pulls)), number("estimate", tables.q[index])];
            facts.extend(score.filter(|&score| score != tables.q[index]).map(|score| number("score", score)));
            facts.extend(true_mean.map(|mean| number("true mean", mean)));
            return (
                if space.actions[index].len() <= 4 { "Arm " } else { "" }.to_owned() + &space.actions[index],
                facts,
            );
        }
        Picture::Application(..) => Vec::new(),
        _ if !frame.has_values() => vec![(outline.value_symbol.clone(), "unknown".to_owned())],
        _ if frame.hides(index) => vec![("not seen".to_owned(), "yet".to_owned())],
        _ if space.is_terminal(index) => vec![number("terminal, worth", tables.values[index])],
        Picture::Values(picture) => {
            let chosen: Vec<_> = space
                .choices(index)
                .filter(|&choice| frame.arrows()[choice])
                .map(|choice| space.action_name(choice))
                .take(5)
                .collect();
            let mut facts = vec![
                number(&outline.value_symbol, tables.values[index]),
                number(&picture.exact_name, picture.exact[index]),
            ];
            if frame.shows_q() {
                let q = |choice| number(&format!("Q({})", space.action_name(choice)), tables.q[choice]);
                facts = space.choices(index).take(8).map(q).collect();
            }
            facts.extend(picture.optimum.get(index).map(|&best| number("optimal", best)));
            facts.push((if picture.policy.is_empty() { "best" } else { "policy" }.to_owned(), chosen.join(" or ")));
            facts
        }
        Picture::Agent(picture) => {
            let (values, decimals) = (frame.shown_values(), frame.shown_decimals());
            let name = frame.overlay().map_or(&outline.value_symbol[..], |layer| Lens::NAMES[layer.lens as usize]);
            let label = |name: &str| {
                if name.ends_with(|last: char| last.is_ascii_digit()) { format!("Q({name})") } else { name.to_owned() }
            };
            let action = |choice: usize| (label(space.action_name(choice)), fixed(frame.shown_q()[choice], decimals));
            // The line has room for only a few numbers, so of many actions it lists the highest.
            let mut listed: Vec<usize> = space.choices(index).collect();
            if listed.len() > 4 {
                listed.sort_by(|&one, &other| {
                    frame.shown_q().get(other).partial_cmp(&frame.shown_q().get(one)).unwrap_or(Ordering::Equal)
                });
                listed.truncate(3);
            }
            let more = space.choices(index).len() - listed.len();
            let mut facts: Vec<_> = match picture.layer.has_wedges {
                true => listed.into_iter().map(action).collect(),
                false => vec![(name.to_owned(), fixed(values[index], decimals))],
            };
            facts.extend((picture.layer.has_wedges && more > 0).then(|| ("and".to_owned(), format!("{more} more"))));
            let exact = number(&format!("exact {}", outline.value_symbol), picture.exact[index]);
            facts.extend((picture.shows_truth && frame.overlay().is_none()).then_some(exact));
            facts
        }
    };
    let name = &space.states[index];
    match outline.coordinates().and_then(|coordinates| coordinates.describe(index)) {
        Some(words) => (format!("{name} ({words})"), facts),
        None => (name.to_owned(), facts),
    }
}

/// The picture's numbers for a screen reader: each row has a name and its cells.
pub fn rows(outline: &Outline, frame: &Frame) -> Vec<(String, Vec<String>)> {
    if let Some(picture) = frame.application() {
        return picture.annotations.facts.clone();
    }
    let count = if let Picture::Arms(ArmsPicture { arms, .. }) = &frame.picture {
        arms.len()
    } else {
        outline.watched().space.states.len()
    };
    let row = |index| {
        let (name, facts) = facts(outline, frame, index);
        (name, facts.into_iter().map(|(label, value)| format!("{label} {value}")).collect())
    };
    (0..count.min(MOST_ROWS)).map(row).collect()
}
