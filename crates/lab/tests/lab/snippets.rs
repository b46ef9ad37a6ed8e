//! The Python and R snippets, read back and solved by the steps that they take themselves.

use qboard_engine::random::{RunSeed, Stream};
use qboard_lab::formats::write::Format;
use serde_json::{Value, json};

use crate::files::saved;
use crate::support::*;

/// A gain below this share of the largest value is a tie.
const TIE: f64 = 1e-13;

/// What a snippet defines, with indices from 0.
struct Arrays {
    gamma: f64,
    /// P[s][a][s′]
    p: Vec<Vec<Vec<f64>>>,
    /// R[s][a]
    r: Vec<Vec<f64>>,
    first_policy: Vec<Option<usize>>,
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    text.trim_matches([' ', 'c', '(', ')', '[', ']', ',']).split(", ").map(|number| number.parse().ok()).collect()
}

impl Arrays {
    fn read(snippet: &str, format: Format) -> Self {
        let (first, assign) = if format == Format::R { (1.0, "<-") } else { (0.0, "=") };
        assert!(snippet.contains(&format!(" > V + {TIE:e} * max(1, abs(V)")), "the rule for ties has changed");
        assert!(snippet.contains(&format!("{assign} policy_iteration(P, R, gamma, first_policy)\n")));
        let variable = |name| {
            let start = format!("{name} {assign}");
            snippet.lines().find_map(|line| numbers(line.strip_prefix(&start)?)).unwrap()
        };
        let index = |number: f64| (number >= first).then_some((number - first) as usize);
        let rows: Vec<_> = snippet.lines().filter_map(numbers).collect();
        let [states, actions] = [0, 1].map(|column| index(rows.last().unwrap()[column]).unwrap() + 1);
        let (mut p, mut r) = (vec![vec![vec![0.0; states]; actions]; states], vec![vec![0.0; actions]; states]);
        for row in rows {
            let [state, action, next] = [0, 1, 2].map(|column| index(row[column]).unwrap());
            p[state][action][next] += row[3];
            r[state][action] += row[3] * row[4];
        }
        p.iter().flatten().for_each(|row| assert_near(row.iter().sum(), 1.0, 1e-12));
        let first_policy: Vec<_> = variable("first_policy").into_iter().map(index).collect();
        assert_eq!(first_policy.len(), states);
        Self { gamma: variable("gamma")[0], p, r, first_policy }
    }

    /// Solves (I − γP) V = r by Gauss–Jordan elimination. The matrix is diagonally dominant, so it needs no pivoting.
    fn evaluate(&self, policy: &[Option<usize>]) -> Vec<f64> {
        let count = policy.len();
        let equation = |state: usize| {
            let mut row = match policy[state] {
                Some(action) => {
                    self.p[state][action].iter().map(|p| -self.gamma * p).chain([self.r[state][action]]).collect()
                }
                None => vec![0.0; count + 1],
            };
            row[state] += 1.0;
            row
        };
        let mut rows: Vec<Vec<f64>> = (0..count).map(equation).collect();
        for column in 0..count {
            assert!(rows[column][column] > 1e-12, "the matrix is singular");
            let pivot: Vec<f64> = rows[column].iter().map(|entry| entry / rows[column][column]).collect();
            for row in &mut rows {
                let factor = row[column];
                row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
            }
            rows[column] = pivot;
        }
        rows.iter().map(|row| row[count]).collect()
    }

    fn policy_iteration(&self) -> (Vec<f64>, Vec<Option<usize>>) {
        let (mut policy, mut tried, mut values) = (self.first_policy.clone(), Vec::new(), Vec::new());
        while !tried.contains(&policy) {
            tried.push(policy.clone());
            values = self.evaluate(&policy);
            let margin = TIE * values.iter().fold(1.0, |largest, value| value.abs().max(largest));
            for (state, chosen) in policy.iter_mut().enumerate() {
                let mut best = values[state] + margin;
                for (action, row) in self.p[state].iter().enumerate() {
                    let future: f64 = row.iter().zip(&values).map(|(p, value)| p * value).sum();
                    let q = self.r[state][action] + self.gamma * future;
                    if q > best {
                        (best, *chosen) = (q, Some(action));
                    }
                }
            }
        }
        (values, policy)
    }
}

#[track_caller]
fn check(scenario: &Value, expected: &[f64]) {
    for format in [Format::Python, Format::R] {
        let (values, _) = Arrays::read(&saved(scenario, format), format).policy_iteration();
        let is_near = |(found, expected): (&f64, &f64)| (found - expected).abs() <= 1e-6 + 1e-9 * expected.abs();
        assert!(values.len() >= expected.len() && values.iter().zip(expected).all(is_near), "{scenario}: {values:?}");
    }
}

#[test]
fn every_built_in_world_gets_its_values() {
    for world in small_mdps() {
        let mut scenario = json!({"world": world, "algorithm": "solve"});
        if world == "racing-car" {
            scenario["gamma"] = 0.9.into();
        }
        check(&scenario, &run(scenario.clone()).tables.values);
    }
    let own = run(json!({"world": "aima-4x3"}));
    let arrays = Arrays::read(&saved(&json!({"world": "aima-4x3"}), Format::Python), Format::Python);
    assert_near(arrays.policy_iteration().0[own.space.states.position("(1,1)").unwrap()], 0.705308, 1e-6);
}

#[test]
fn actions_keep_their_numbers() {
    let arrays = Arrays::read(&saved(&json!({"world": "noisy-maze-2x2"}), Format::R), Format::R);
    assert_eq!(arrays.policy_iteration().1[..3], [Some(2), Some(3), Some(0)]);
}

#[test]
fn models_that_mislead_the_toolboxes_get_their_values() {
    let scenario =
        |gamma: f64, rows: Value| json!({"world": {"transitions": rows}, "gamma": gamma, "algorithm": "solve"});
    // MDPtoolbox's own policy iteration stops at 10 for a.
    let detour = json!([
        ["a", "stay", "a", 1, 1],
        ["a", "go", "b", 1, 0],
        ["b", "stay", "b", 1, 5],
        ["b", "go", "a", 1, 0],
        ["c", "stay", "c", 1, 0],
        ["c", "go", "b", 1, 1]
    ]);
    check(&scenario(0.9, detour.clone()), &[45.0, 50.0, 46.0]);
    check(&scenario(0.0, detour), &[1.0, 5.0, 1.0]);
    // Value iteration from 0 settles on 1 for A.
    let free_loop = json!([["A", "stay", "A", 1, 0], ["A", "go", "B", 1, 1], ["B", "go", "end", 1, -2]]);
    check(&scenario(1.0, free_loop), &[0.0, -2.0, 0.0]);
    let rare_ending = json!([["A", "go", "A", 0.999999, -1], ["A", "go", "end", 0.000001, -1]]);
    check(&scenario(1.0, rare_ending), &[-1e6, 0.0]);
}

#[test]
fn random_models_get_their_values() {
    let (mut random, mut solved) = (RunSeed::default().stream(Stream::World), 0);
    for round in 0..300 {
        let (count, mut rows) = (2 + random.below(6), Vec::new());
        for state in 1..count {
            for action in random.below(3)..3 {
                let reward = [0, 0, 0, -1, -2, 1][random.below(6)];
                rows.extend([0.25, 0.75].map(|p| json!([state, action, random.below(count), p, reward])));
            }
        }
        let gamma = [1.0, 1.0, 0.99][round % 3];
        let scenario = json!({"world": {"transitions": rows}, "gamma": gamma, "algorithm": "solve"});
        if let Ok(outcomes) = qboard_lab::run(&scenario.to_string()) {
            check(&scenario, &outcomes[0].tables.values);
            solved += 1;
        }
    }
    assert!(solved > 200, "{solved}");
}

#[test]
fn names_that_a_language_would_misread_are_escaped() {
    let world = json!({"transitions": [["a\\\")\u{202e}b", "FIRST_POLICY", "東\u{1}\0京", 1, 1]]});
    for format in [Format::Python, Format::R] {
        let snippet = saved(&json!({"world": world}), format);
        assert!(snippet.contains(r#""a\\\")\u202eb", "東\u0001�京""#), "{snippet}");
        assert!(snippet.contains(r#""FIRST_POLICY""#), "{snippet}");
    }
}
