//! Questions about the tiger problem.

use qboard_course::quiz::{Answer, Topic, Verdict};
use qboard_engine::Pace;

fn answer(scenario: &str) -> Answer {
    let topic = Topic::read(scenario).unwrap();
    Pace::finish(|pace| topic.ask(pace)).unwrap().body.answer
}

fn mistake(answer: &Answer, typed: &str) -> String {
    let Ok(Verdict::Wrong(Some(mistake))) = answer.judge(typed) else { panic!("{typed} is no known mistake") };
    mistake
}

#[test]
fn a_backup_of_a_belief_is_asked_with_its_usual_mistakes() {
    // −1 + 0.95 × (0.745 × 6.68 + 0.255 × (−1)) = 3.4855, and without rounding it is 3.484.
    let answer = answer(r#"{"world": {"name": "tiger", "start_belief": 0.85}, "step": 1}"#);
    assert_eq!(["3.48", "3.49"].map(|typed| answer.judge(typed).unwrap()), [Verdict::Right, Verdict::Right]);
    assert!(mistake(&answer, "3.72").contains("discount"));
    assert!(mistake(&answer, "-7.45").contains("open-right"));
}

#[test]
fn bayes_rule_is_asked_where_the_answer_is_not_given_away() {
    // The first growl only gives 0.15, so the second is asked: 0.0225 / 0.745.
    let answer = answer(r#"{"world": "tiger", "moves": "listen listen", "step": 0}"#);
    assert_eq!(answer.printed(), "0.0302");
    assert!(mistake(&answer, "0.0225").contains("only the top"));
    assert!(mistake(&answer, "0.9698").contains("on the right"));
}
