//! Learners on the lectures' worlds, and the ready-made figures.

use qboard_lab::catalogue::Position;
use qboard_lab::examples::SECTIONS;
use qboard_lab::experiment::Outcome;
use qboard_lab::link;
use serde_json::json;

use crate::support::*;

pub fn example(title: &str) -> Vec<Outcome> {
    let example = SECTIONS.iter().flat_map(|section| section.examples).find(|example| example.title.starts_with(title));
    qboard_lab::run(&link::open(example.unwrap().link).unwrap().to_json()).unwrap()
}

pub fn at(outcome: &Outcome, curve: &str, x: usize) -> f64 {
    outcome.curve(curve).unwrap().mean[x - 1]
}

#[test]
fn every_example_opens_and_keeps_its_meaning_when_written_out() {
    for example in SECTIONS.iter().flat_map(|section| section.examples) {
        let scenario = link::open(example.link).unwrap();
        let mut board = Board::new(&serde_json::from_str(&scenario.to_json()).unwrap());
        let outline = board.outline();
        let mut again =
            Board::new(&serde_json::from_str(&scenario.written_out(&outline.derived.in_force).to_json()).unwrap());
        assert_eq!(
            (again.look(outline.opening), &again.outline().variants),
            (board.look(outline.opening), &outline.variants),
            "{}",
            example.title
        );
    }
}

#[test]
fn passive_learners_see_the_same_trials_and_find_the_utilities() {
    let all = example("Passive learners");
    assert!(all.iter().all(|outcome| outcome.curve("return") == all[0].curve("return")));
    assert!(all.iter().all(|outcome| at(outcome, "error", 1) > 0.4 && last(outcome, "error") < 0.13));
    assert!(last(&all[2], "error") < last(&all[0], "error").min(last(&all[1], "error")));
    for algorithm in ["direct-utility", "passive-adp", "td"] {
        let mut scenario = json!({"world": "aima-4x3", "algorithm": algorithm, "episodes": 40_000});
        scenario["alpha"] = json!({"start": 1, "harmonic": 5, "per": "visit"});
        let outcome = run(scenario);
        assert_near(value(&outcome, "(1,1)"), 0.705308, 0.012);
        assert_eq!([value(&outcome, "(4,3)"), value(&outcome, "(4,2)")], [1.0, -1.0]);
    }
}

#[test]
fn a_greedy_agent_gets_stuck_where_an_optimistic_one_does_not() {
    let [greedy, optimistic] = &example("A greedy agent")[..] else { panic!() };
    assert!(last(greedy, "loss") > 0.1 && last(optimistic, "loss") < 0.03);
    assert_eq!((&greedy.label[..], &optimistic.label[..]), ("greedy", "optimistic"));
}

#[test]
fn the_loss_is_that_of_the_greedy_policy() {
    let loss = |rows: &str| {
        let table = json!({"text": format!("State,Action,Q\n{rows}")});
        last(
            &run(
                json!({"world": "maze-2x2", "q_table": table, "alpha": 0, "episodes": 1, "max_steps": 50, "policy_loss": true}),
            ),
            "loss",
        )
    };
    assert_eq!(loss("s0,down,1\ns1,right,1\ns2,up,1"), 0.0);
    // A tie with a wall costs one more move on average; walking into it for ever, as many as the cut-off.
    assert_near(loss("s0,down,1\ns0,up,1\ns1,right,1\ns2,up,1"), 1.0, 1e-9);
    assert_near(loss("s0,up,1"), 8.0 + 50.0, 1e-9);
}

#[test]
fn the_random_walk_figure() {
    let all = example("Random walk");
    for (outcome, published) in all.iter().zip([0.035, 0.055, 0.07, 0.095, 0.11]) {
        assert_near(late_mean(outcome, "error", 5), published, 0.013);
    }
}

#[test]
fn the_windy_grid_figure() {
    let outcome = &example("Windy grid")[0];
    assert!((150.0..210.0).contains(&last(outcome, "episodes")) && late_mean(outcome, "length", 100) < 30.0);
}

#[test]
fn the_maximisation_bias_figure() {
    let [single, double] = &example("Maximisation bias")[..] else { panic!() };
    assert!(at(single, "wrong_start", 25) > 0.9 && at(double, "wrong_start", 25) < 0.25);
    assert_near(late_mean(single, "wrong_start", 20), 0.12, 0.02);
    assert_near(late_mean(double, "wrong_start", 20), 0.07, 0.02);
}

#[test]
fn the_dyna_maze_figure() {
    let all = example("Dyna maze");
    assert!(all.iter().all(|outcome| at(outcome, "length", 1) == at(&all[0], "length", 1)));
    let settles = |outcome| (1..=50).find(|&episode| at(outcome, "length", episode) < 25.0).unwrap();
    assert!(settles(&all[0]) <= 4 && (4..=9).contains(&settles(&all[1])) && (20..=35).contains(&settles(&all[2])));
}

#[test]
fn a_study_is_its_separate_runs_summed_up() {
    let all = example("Step size on the cliff");
    let interim = |index: usize| all[index].summary("return").unwrap().mean[0];
    assert!((0..7).all(|alpha| interim(alpha) > interim(7 + alpha) && interim(alpha) > interim(14 + alpha)));
    let alone = run(json!({"world": "cliff", "episodes": 100, "runs": 30, "algorithm": "sarsa", "alpha": 0.4}));
    assert_eq!((&all[9].label[..], &all[9].curves), ("SARSA, α = 0.4", &alone.curves));
    assert_near(interim(9), late_mean(&alone, "return", 100), 1e-9);

    assert!(refusal(json!({"world": "cliff", "sweep": {"alpah": [1]}})).contains("did you mean \"alpha\""));
    assert!(
        refusal(json!({"world": "cliff", "sweep": {"alpha": [0.5, 2]}}))
            .contains("alpha: expected a number from 0 to 1")
    );
    assert!(refusal(json!({"world": "cliff", "sweep": {"alpha": vec![1; 40]}, "compare": [{}, {}]})).contains("64"));
}

#[test]
fn a_setting_implies_its_kind_of_exploration() {
    let tables = |keys| run(json!({"world": "cliff", "episodes": 20, "compare": [keys]})).tables;
    assert_eq!(tables(json!({"temperature": 2})), tables(json!({"temperature": 2, "exploration": "softmax"})));
    assert_ne!(tables(json!({"temperature": 2})), tables(json!({})));
    assert_eq!(tables(json!({"temperature": 2, "epsilon": 0.1})), tables(json!({})));
}

#[test]
fn diverging_estimates_are_an_error() {
    let scenario = json!({"world": "cliff", "algorithm": "sarsa", "alpha": 1, "lambda": 1, "traces": "accumulating", "epsilon": 1});
    assert!(refusal(scenario).contains("diverged"));
}

#[test]
fn each_lens_shows_its_numbers() {
    let moves = ["up", "down", "right"];
    let look = |lens| {
        let scenario = json!({"world": "maze-2x2", "algorithm": "sarsa", "alpha": 0.5, "lambda": 0.5, "moves": moves, "view": {"show": lens}});
        Board::new(&scenario).look(Position::END)
    };
    assert_eq!(look("visits").shown_values(), [2.0, 1.0, 0.0, 0.0]);
    assert_eq!(look("traces").shown_q()[..8], [0.125, 0.0, 0.25, 0.0, 0.0, 0.0, 0.0, 0.5]);
    assert_eq!(look("error").shown_q()[7], -0.5 - 9.0);
    // In s0 the untried left and right look best, and cost 1; in s1 up costs 2, and in s2 left does.
    assert_eq!(look("wrong").shown_values(), [-1.0, -2.0, -2.0, 0.0]);
}
