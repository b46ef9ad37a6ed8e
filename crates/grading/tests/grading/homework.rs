use qboard_course::quiz::{Question, Topic};
use qboard_engine::Pace;
use qboard_grading::homework::{AnswerFile, Assignment};
use serde_json::{Value, json};

/// What a student of version 1 handed in. This file never changes.
const ANSWERS: &str = include_str!("../../../../tests/fixtures/version-1/answers.json");

fn topic(json: &Value) -> Topic {
    Topic::read(&json.to_string()).unwrap()
}

fn ask(json: Value) -> Question {
    Pace::finish(async |pace| topic(&json).ask(pace).await).unwrap()
}

fn assignment() -> Assignment {
    let topics = [
        json!({"ask": "backup", "world": "aima-4x3", "step": 20}),
        json!({"ask": "update", "world": "cliff", "step": 900}),
    ];
    Assignment { title: "Week 1".into(), topics: topics.iter().map(topic).collect() }
}

fn key_for(student: &str) -> Vec<String> {
    let questions = Pace::finish(async |pace| assignment().questions_for(student, &pace).await).unwrap();
    questions.iter().map(|question| question.body.answer.printed()).collect()
}

#[test]
fn each_student_has_numbers_of_their_own() {
    assert_eq!(key_for("ab 12"), key_for("  AB  12 "));
    let keys: std::collections::BTreeSet<_> = (0..30).map(|id| key_for(&format!("s{id}"))).collect();
    assert!(keys.len() >= 28, "{keys:?}");
    assert_eq!(Assignment::unpack(&format!("https://example.org/#{}", assignment().pack())), Some(Ok(assignment())));
    assert!(Assignment::unpack(&assignment().pack()[..90]).unwrap().unwrap_err().to_string().contains("cut short"));
}

#[test]
fn students_get_the_lecturers_question_with_mostly_different_answers() {
    for scenario in [
        json!({"world": "cliff"}),
        json!({"world": "cliff", "ask": "return"}),
        json!({"world": "dyna-maze", "step": 0}),
        json!({"world": "aima-4x3", "step": 0}),
    ] {
        let (sample, one) =
            (ask(scenario.clone()), Assignment { title: String::new(), topics: vec![topic(&scenario)] });
        let questions = (0..30)
            .map(|id| Pace::finish(async |pace| one.questions_for(&format!("s{id}"), &pace).await).unwrap().remove(0));
        let answers = questions
            .inspect(|question| assert!(question.step >= sample.step))
            .map(|question| question.body.answer.printed());
        let answers: std::collections::BTreeSet<_> = answers.collect();
        assert!(answers.len() >= 9, "{scenario}: {answers:?}");
    }
}

#[test]
fn last_weeks_files_are_marked_by_their_own_questions_however_they_were_saved() {
    let script = AnswerFile { assignment: assignment(), student: "s1".into(), answers: key_for("s1") }.to_json();
    let mut json: Value = serde_json::from_str(&script.replace("900", "9e2")).unwrap();
    json.sort_all_objects();
    let files = [("s1.json".to_owned(), Ok(format!("{json:#}")))];
    assert_eq!(Assignment::default().answered_by(&files).code(), assignment().code());
    assert_eq!(Pace::finish(async |pace| assignment().mark(&files, &pace).await)[0].score(), Some(2));
}

#[test]
fn files_are_marked_anew_and_none_is_passed_over() {
    let file =
        |student: &str, answers, assignment| AnswerFile { assignment, student: student.into(), answers }.to_json();
    let easier = Assignment { topics: assignment().topics[..1].to_vec(), ..assignment() };
    let files = [
        format!("\u{feff}{}\r\n", file("s1", key_for("s1"), assignment())),
        file("=s2", key_for("s1"), assignment()),
        file("s3", key_for("s3"), easier),
        "{}".into(),
        file("S1", key_for("s1")[..1].to_vec(), assignment()),
    ];
    let files: Vec<_> = (1..).zip(files).map(|(number, text)| (format!("{number}.json"), Ok(text))).collect();
    let csv = assignment().to_csv(&Pace::finish(async |pace| assignment().mark(&files, &pace).await));
    let starts = [
        "\u{feff}student,file,score,out of,note,q1,answer 1",
        "s1,1.json,2,2,the same id as 5.json,1,",
        "'=s2,2.json,0,2,,0,",
        "s3,3.json,,2,it answers other questions than these",
        ",4.json,,2,this is not an answer file",
        "S1,5.json,1,2,the same id as 1.json,1,",
    ];
    assert!(csv.lines().count() == 6 && csv.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{csv}");
}

#[test]
fn an_answer_file_keeps_its_marks() {
    let assignment = AnswerFile::read(ANSWERS).unwrap().assignment;
    assert_eq!(Assignment::unpack(&assignment.pack()), Some(Ok(assignment.clone())));
    let marks = Pace::finish(async |pace| assignment.mark(&[("answers.json".into(), Ok(ANSWERS.into()))], &pace).await);
    assert_eq!(marks[0].score(), Some(5));
}
