use qboard_course::challenge::Challenge;
use qboard_course::quiz::{Answer, Kind, Question, Topic, Verdict};
use qboard_engine::Pace;
use qboard_lab::catalogue::{Start, algorithms};
use qboard_lab::scenario::Scenario;
use serde_json::{Value, json};

fn topic(json: &Value) -> Topic {
    Topic::read(&json.to_string()).unwrap()
}

fn ask(json: Value) -> Question {
    Pace::finish(async |pace| topic(&json).ask(pace).await).unwrap()
}

/// "right", or the slip that is named.
fn said(question: &Question, typed: &str) -> String {
    match question.body.answer.judge(typed) {
        Ok(Verdict::Right) => "right".into(),
        Ok(Verdict::Wrong(slip)) => slip.unwrap_or("wrong".into()),
        Err(error) => error.to_string(),
    }
}

#[track_caller]
fn check(question: &Question, cases: &[(&str, &str)]) {
    for (typed, expected) in cases {
        assert!(
            said(question, typed).contains(expected),
            "{typed}: {}\n{:#?}",
            said(question, typed),
            question.body.answer
        );
    }
}

/// A fork of two steps, whose Q values are given.
fn fork(algorithm: &str) -> Value {
    let world = json!({"transitions": [["A", "go", "B", 1, 2], ["B", "good", "end", 1, 0], ["B", "bad", "end", 1, 0]]});
    let table = json!({"text": "state,action,q\nA,go,1\nB,good,8\nB,bad,4"});
    json!({"ask": "update", "world": world, "algorithm": algorithm, "alpha": 0.5, "gamma": 0.5, "q_table": table, "moves": "go bad", "step": 0})
}

#[test]
fn a_backup_is_the_one_worked_by_hand() {
    // −0.04 + 0.9 × (0.8 × 1 + 0.1 × 0 + 0.1 × 0)
    let question = ask(json!({"ask": "backup", "world": "aima-4x3", "gamma": 0.9, "step": 0}));
    assert!(question.body.prompt.contains("U(3,3)"), "{}", question.body.prompt);
    check(
        &question,
        &[
            ("0.68", "right"),
            (" 0,680", "right"),
            ("17/25", "right"),
            ("= 0.681", "right"),
            ("0.7", "wrong"),
            ("x", "not a number"),
        ],
    );
    check(
        &question,
        &[
            ("0.76", "discount γ"),
            ("0.72", "leaves out the reward"),
            ("0.792", "other reward convention"),
            ("0.86", "likeliest"),
            ("0.05", "another action"),
        ],
    );
}

#[test]
fn an_update_names_each_slip() {
    // 1 + 0.5 × (2 + 0.5 × 8 − 1), and with 4 for 8.
    check(
        &ask(fork("q-learning")),
        &[
            ("3.5", "right"),
            ("7/2", "right"),
            ("2.5", "other than the best"),
            ("5.5", "discount"),
            ("−1.5", "sign"),
            ("6", "target itself"),
            ("1", "wrong"),
        ],
    );
    check(&ask(fork("sarsa")), &[("2,5", "right"), ("3.5", "max in place of the action")]);
}

#[test]
fn a_return_discounts_the_later_rewards() {
    // −1 + 0.5 × −1 + 0.25 × 10
    let question =
        ask(json!({"ask": "return", "world": "maze-2x2", "gamma": 0.5, "moves": "down right up", "step": 0}));
    check(&question, &[("1", "right"), ("8", "discount γ"), ("0.5", "first reward too"), ("9.25", "early rewards")]);
}

#[test]
fn greedy_actions_and_arms_are_those_of_the_run() {
    let mut greedy = fork("q-learning");
    greedy["ask"] = "greedy".into();
    check(&ask(greedy), &[("good", "right"), ("bad", "wrong")]);
    for step in [10, 40, 200] {
        let question = ask(json!({"ask": "arm", "world": "slot-machines", "algorithm": "ucb1", "step": step}));
        let bound = |row: &Vec<String>| {
            row[2].parse::<f64>().unwrap() + (2.0 * (question.step as f64).ln() / row[1].parse::<f64>().unwrap()).sqrt()
        };
        let best = question
            .body
            .table
            .as_ref()
            .unwrap()
            .rows
            .iter()
            .max_by(|one, other| bound(one).total_cmp(&bound(other)))
            .unwrap();
        assert_eq!(said(&question, &best[0]), "right");
    }
}

#[test]
fn every_method_has_questions_that_accept_their_own_key_and_no_slip() {
    for algorithm in algorithms()
        .iter()
        .filter(|known| !matches!(known.start, Start::Replay(_) | Start::HiddenState(_) | Start::Application(_)))
    {
        let world = if algorithm.family().for_bandits { "slot-machines" } else { "aima-4x3" };
        let mut asked = 0;
        for (kind, step) in Kind::NAMES.into_iter().flat_map(|kind| [0, 17, 90].map(|step| (kind, step))) {
            let topic = topic(&json!({"ask": kind, "world": world, "algorithm": algorithm.about.name, "step": step}));
            let Ok(question) = Pace::finish(|pace| topic.ask(pace)) else { continue };
            let (answer, key) = (&question.body.answer, question.body.answer.printed());
            assert_eq!(said(&question, key.split(" or ").next().unwrap()), "right", "{question:#?}");
            if let Answer::Number { exact, slips, .. } = answer {
                assert_eq!(said(&question, &exact.to_string()), "right");
                assert!(slips.iter().all(|(slip, _)| said(&question, &slip.to_string()) != "right"));
            }
            asked += 1;
        }
        assert!(asked > 0, "{}", algorithm.about.name);
    }
}

#[test]
fn a_challenge_takes_only_the_settings_that_it_names() {
    let goal = json!({"query": "policy (3,2)", "is": "right"});
    let challenge =
        json!({"task": "", "board": {"world": "aima-4x3"}, "may_change": "step_reward", "goal": goal, "solution": ""});
    let challenge = Challenge::read(&challenge.to_string()).unwrap();
    let misses = |attempt: Value| {
        Pace::finish(async |pace| challenge.judge(&Scenario::parse(&attempt.to_string())?, pace).await).unwrap()
    };
    assert_eq!(misses(json!({"world": {"name": "aima-4x3", "step_reward": -1.66}})), [""; 0]);
    assert_eq!(
        misses(json!({"world": {"name": "aima-4x3", "step_reward": -1.64}})),
        ["The action in (3,2) is up, and should be right."]
    );
    assert_eq!(
        misses(json!({"world": "aima-4x3", "algorithm": "policy-evaluation", "policy": {"(3,2)": "right"}})).len(),
        1
    );
}

#[test]
fn the_crawlers_question_is_answered_by_the_update_that_follows() {
    for algorithm in ["q-in-simulation", "sarsa", "expected-sarsa"] {
        // With one training move in each step, a step changes one entry of the table.
        let mut board =
            json!({"world": "crawler", "algorithm": algorithm, "practice": 1, "alpha": 0.5, "initial": 5, "runs": 1});
        let mut topic = board.clone();
        topic["step"] = 30.into();
        let question = ask(topic);
        assert_eq!(question.kinds, [Kind::Update, Kind::Greedy]);
        let [before, after] = [question.step, question.step + 1].map(|steps| {
            board["steps"] = steps.into();
            qboard_lab::run(&board.to_string()).unwrap().remove(0).tables.q.clone()
        });
        let changed = (0..before.len()).find(|&choice| before[choice] != after[choice]).unwrap();
        let (state, action) =
            (&question.space.states[question.space.state_of(changed)], question.space.action_name(changed));
        assert!(question.body.prompt.contains(&format!("Q({state}, {action})")), "{}", question.body.prompt);
        assert_eq!(said(&question, &after[changed].to_string()), "right");
        assert_ne!(said(&question, &before[changed].to_string()), "right");
    }
}

#[test]
fn every_learner_of_the_crawler_has_each_kind_of_question_that_it_offers() {
    for (_, algorithm) in qboard_lab::catalogue::pairings().filter(|(world, _)| world.about.name == "crawler") {
        let mut board = json!({"world": "crawler", "algorithm": algorithm.about.name});
        for kind in ask(board.clone()).kinds {
            board["ask"] = kind.name().into();
            let question = ask(board.clone());
            let key = question.body.answer.printed();
            assert_eq!((question.kind, &said(&question, key.split(" or ").next().unwrap())[..]), (kind, "right"));
        }
    }
}
