//! What happens when a student's own numbers make no question.

use qboard_course::quiz::Topic;
use qboard_engine::Pace;
use qboard_grading::homework::Assignment;

#[test]
fn a_student_who_gets_the_lecturers_numbers_is_told_why() {
    // A return can be asked for only after an episode, which few runs finish within 20 moves.
    let with_seed = |seed| {
        let json = format!(
            r#"{{"world": "aima-4x3", "algorithm": "q-learning", "steps": 20, "seed": {seed}, "ask": "return"}}"#
        );
        let topic = Topic::read(&json).unwrap();
        Pace::finish(async |pace| topic.ask(pace).await).ok().map(|sample| (topic, sample))
    };
    let (topic, sample) = (0..100).find_map(with_seed).unwrap();
    let assignment = Assignment { title: String::new(), version: Default::default(), topics: vec![topic] };
    let question_of =
        |id| Pace::finish(async |pace| assignment.questions_for(&format!("s{id}"), &pace).await).unwrap().remove(0);
    let (own, shared): (Vec<_>, Vec<_>) =
        (0..40).map(question_of).partition(|question| question.why_not_personal.is_none());

    assert!(!own.is_empty() && !shared.is_empty());
    assert!(own.iter().all(|question| question.body != sample.body));
    for question in shared {
        assert_eq!(question.body, sample.body);
        assert!(question.why_not_personal.unwrap().to_string().contains("No step of this run"));
    }
}
