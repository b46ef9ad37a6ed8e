use qboard_lab::experiment::Outcome;
use serde_json::{Value, json};

use crate::support::{after_pressing, annotations, frames, interval, refusal, run};

const GAMMA: f64 = 0.95;
/// From (1,1) along the bottom and up the right side, over one cell of grass.
const ROUND: &str = "RRRRRUUUU";
/// A cell of path, grass, mud and the goal.
const SAMPLES: [&str; 4] = ["(1,1)", "(3,1)", "(2,2)", "(6,5)"];

fn own(route: &str, algorithm: &str, alpha: f64, steps: u64) -> Value {
    let world = json!({"name": "inverse", "walker": "you", "route": route});
    json!({"world": world, "algorithm": algorithm, "alpha": alpha, "steps": steps, "runs": 1})
}

fn rewards(outcome: &Outcome) -> [f64; 4] {
    SAMPLES.map(|cell| outcome.tables.values[outcome.space.states.position(cell).unwrap()])
}

fn last(outcome: &Outcome, curve: &str) -> f64 {
    *outcome.curve(curve).unwrap().mean.last().unwrap()
}

/// The park written out again, sharing no code with the application.
mod oracle {
    use super::GAMMA;

    const ROWS: [&[u8; 6]; 5] = [b"001000", b"122#10", b"010000", b"0#0220", b"000123"];
    type Cell = (usize, usize);

    fn go((x, y): Cell, letter: char) -> Cell {
        let (to_x, to_y) = match letter {
            'U' => (x, (y + 1).min(4)),
            'R' => ((x + 1).min(5), y),
            'D' => (x, y.saturating_sub(1)),
            _ => (x.saturating_sub(1), y),
        };
        if ROWS[to_y][to_x] == b'#' { (x, y) } else { (to_x, to_y) }
    }

    fn live() -> impl Iterator<Item = Cell> {
        (0..30).map(|cell| (cell % 6, cell / 6)).filter(|&(x, y)| !b"#3".contains(&ROWS[y][x]))
    }

    fn q(rewards: [f64; 4], values: &[[f64; 6]; 5], cell: Cell, letter: char) -> f64 {
        let (x, y) = go(cell, letter);
        rewards[usize::from(ROWS[y][x] - b'0')] + GAMMA * values[y][x]
    }

    fn values(rewards: [f64; 4], merge: fn([f64; 4]) -> f64) -> [[f64; 6]; 5] {
        let mut values = [[0.0; 6]; 5];
        for cell in (0..700).flat_map(|_| live()) {
            values[cell.1][cell.0] = merge(['U', 'R', 'D', 'L'].map(|letter| q(rewards, &values, cell, letter)));
        }
        values
    }

    /// ∑ γᵗ ln π(a|s) along a route from (1,1).
    pub fn likelihood(rewards: [f64; 4], route: &str) -> f64 {
        let values = values(rewards, |q| q.map(f64::exp).iter().sum::<f64>().ln());
        let (mut cell, mut sum) = ((0, 0), 0.0);
        for (letter, time) in route.chars().zip(0..) {
            sum += GAMMA.powi(time) * (q(rewards, &values, cell, letter) - values[cell.1][cell.0]);
            cell = go(cell, letter);
        }
        sum
    }

    pub fn value_lost_at_random(rewards: [f64; 4]) -> f64 {
        let best = values(rewards, |q| q.into_iter().fold(f64::MIN, f64::max));
        let random = values(rewards, |q| q.iter().sum::<f64>() / 4.0);
        live().map(|(x, y)| best[y][x] - random[y][x]).sum::<f64>() / live().count() as f64
    }
}

#[test]
fn a_step_follows_the_slope_of_the_likelihood_even_for_an_unfinished_walk() {
    for route in [ROUND, "ULRR"] {
        let [before, after] = [3, 4].map(|steps| rewards(&run(own(route, "max-entropy", 0.1, steps))));
        for ground in 0..4 {
            let nudged = |by: f64| {
                let mut rewards = before;
                rewards[ground] += by;
                oracle::likelihood(rewards, route)
            };
            let slope = (nudged(1e-5) - nudged(-1e-5)) / 2e-5;
            assert!((after[ground] - before[ground] - 0.1 * slope).abs() < 1e-5, "{route} {ground}");
        }
    }
}

#[test]
fn the_curves_agree_with_the_oracle() {
    let idle = run(own(ROUND, "max-entropy", 0.0, 1));
    assert!((last(&idle, "value_lost") - oracle::value_lost_at_random([-2.0, -4.0, -8.0, 20.0])).abs() < 1e-6);
    let taught = run(own(ROUND, "max-entropy", 0.2, 10));
    let moves = (1.0 - GAMMA.powi(9)) / (1.0 - GAMMA);
    assert!((last(&taught, "fit").ln() - oracle::likelihood(rewards(&taught), ROUND) / moves).abs() < 1e-5);
}

#[test]
fn cloning_moves_towards_the_shares_seen() {
    // From (1,1): left into the edge, then right. Each has half, so 0.25 + 0.5 × (0.5 − 0.25).
    let outcome = run(own("LR", "cloning", 0.5, 1));
    let chances = |cell| &outcome.tables.q[outcome.space.choices(outcome.space.states.position(cell).unwrap())];
    assert_eq!(chances("(1,1)"), [0.125, 0.375, 0.125, 0.375]);
    assert_eq!(chances("(2,1)"), [0.25; 4]);
}

fn loses_less_than_cloning(algorithm: &str, alpha: f64) -> bool {
    let lost = |algorithm, alpha| {
        let scenario = json!({"world": "inverse", "algorithm": algorithm, "alpha": alpha, "steps": 20, "runs": 30});
        interval(&run(scenario), "value_lost")
    };
    lost(algorithm, alpha).1 < lost("cloning", 0.1).0
}

#[test]
fn it_loses_less_value_than_cloning_only_if_it_learns() {
    assert!(loses_less_than_cloning("max-entropy", 0.1));
    assert!(!loses_less_than_cloning("max-entropy", 0.0));
}

#[test]
fn it_fits_the_walks_better_than_a_blind_guess_only_if_it_learns() {
    for algorithm in ["max-entropy", "max-entropy-cells"] {
        let beats_a_guess = |alpha: f64| {
            let scenario = json!({"world": "inverse", "algorithm": algorithm, "alpha": alpha, "steps": 25, "runs": 12});
            interval(&run(scenario), "fit").0 > 0.25
        };
        assert!(beats_a_guess(0.2) && !beats_a_guess(0.0), "{algorithm}");
    }
}

#[test]
fn many_walks_give_the_true_reward_up_to_shaping() {
    let outcome = run(json!({"world": {"name": "inverse", "walks": 200}, "steps": 1000, "runs": 1}));
    let [path, grass, mud, goal] = rewards(&outcome);
    let shaping = (20.0 - goal) * (1.0 - GAMMA);
    for (found, truth) in [(path, -2.0), (grass, -4.0), (mud, -8.0)] {
        assert!((found + shaping - truth).abs() < 0.5, "{found} + {shaping} for {truth}");
    }
}

#[test]
fn shaping_changes_the_reward_and_nothing_that_can_be_seen() {
    let [plain, shaped] = [0, 4].map(|shaping| run(json!({"world": "inverse", "shaping": shaping, "runs": 1})));
    for ((plain, shaped), gap) in rewards(&plain).into_iter().zip(rewards(&shaped)).zip([4.0, 4.0, 4.0, 80.0]) {
        assert!((shaped - plain - gap).abs() < 1e-4);
    }
    assert!(plain.tables.q.iter().zip(&shaped.tables.q).all(|(one, other)| (one - other).abs() < 1e-5));
    assert_eq!(plain.tables.best, shaped.tables.best);
}

#[test]
fn it_learns_the_taste_of_a_reader_who_likes_mud() {
    let [path, grass, mud, _] = rewards(&run(own("RURURURU R", "max-entropy", 0.2, 100)));
    assert!(mud > path && mud > grass, "{path} {grass} {mud}");
}

#[test]
fn the_buttons_write_a_route_and_clear_it() {
    let frame = |scenario: &Value| frames(scenario, &[1]).remove(0);
    let mut scenario = json!({"world": {"name": "inverse"}, "steps": 1, "runs": 1});
    let mut press = |name: &str| {
        let buttons = frame(&scenario).buttons().to_vec();
        let button = buttons.iter().find(|button| button.label == name).unwrap();
        assert!(button.arrow_key.is_none_or(|key| format!("{key:?}") == name));
        scenario = after_pressing(&scenario, button);
        (scenario["world"]["route"].clone(), annotations(&frame(&scenario)).facts[0].1[0].clone())
    };
    assert_eq!(press("Let me walk").1, "(1,1)");
    [["Right"; 5].as_slice(), &["Up"; 4]].concat().into_iter().for_each(|key| _ = press(key));
    assert_eq!(press("Down"), (json!("RRRRRUUUU D"), "(1,4)".into()));
    press("Expert");
    assert_eq!(press("Let me walk").1, "(1,4)");
    assert_eq!(press("Start again"), (json!(""), "(1,1)".into()));
}

#[test]
fn bad_walks_are_refused_by_name() {
    assert!(refusal(own("RRX", "max-entropy", 0.2, 1)).contains("route: \"X\" is not a move"));
    assert!(refusal(own(&"L".repeat(501), "max-entropy", 0.2, 1)).contains("route: there can be up to 500"));
    assert!(refusal(json!({"world": {"name": "inverse", "walks": 2.5}})).contains("walks: 2.5 is not a whole"));
}
