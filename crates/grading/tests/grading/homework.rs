use qboard_course::quiz::{Answer, Question, Topic};
use qboard_engine::Pace;
use qboard_engine::numeral::fixed;
use qboard_grading::homework::{AnswerFile, Assignment, HandIn, Version};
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
    Assignment { title: "Week 1".into(), topics: topics.iter().map(topic).collect(), version: Version::Two }
}

fn key_for(student: &str) -> Vec<String> {
    let questions = Pace::finish(async |pace| assignment().questions_for(student, &pace).await).unwrap();
    questions.iter().map(|question| question.body.answer.printed()).collect()
}

#[test]
fn each_student_has_numbers_of_their_own() {
    assert_eq!(key_for("ab 12"), key_for("  AB  12 "));
    assert_eq!(key_for("AB 123"), key_for("ab123"));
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
            (ask(scenario.clone()), Assignment { topics: vec![topic(&scenario)], ..Assignment::default() });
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
    let files = [HandIn::new("s1.json".to_owned(), Ok(format!("{json:#}")))];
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
    let files: Vec<_> =
        (1..).zip(files).map(|(number, text)| HandIn::new(format!("{number}.json"), Ok(text))).collect();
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
    let marks = Pace::finish(async |pace| {
        assignment.mark(&[HandIn::new("answers.json".into(), Ok(ANSWERS.into()))], &pace).await
    });
    assert_eq!(marks[0].score(), Some(5));
}

#[test]
fn a_version_1_file_with_a_space_in_its_id_is_marked_by_the_questions_that_were_seen() {
    let file = include_str!("../../../../tests/fixtures/version-1/answers-spaced-id.json");
    let today = Assignment { version: Version::Two, ..AnswerFile::read(file).unwrap().assignment };
    let files = [file.to_owned(), file.replace(r#""version":1"#, r#""version":2"#)]
        .map(|text| HandIn::new("a.json".into(), Ok(text)));
    let marks = Pace::finish(async |pace| today.mark(&files, &pace).await);
    assert!(marks[0].score() == Some(5) && marks[1].score() < Some(3), "{marks:?}");
}

#[test]
fn a_corrected_name_keeps_the_questions_of_the_id_in_the_file() {
    let text = AnswerFile { assignment: assignment(), student: "s1".into(), answers: key_for("s1") }.to_json();
    let mut file = HandIn::new("a.json".into(), Ok(text));
    file.student = Some("s7".into());
    let mark = Pace::finish(async |pace| assignment().mark(&[file], &pace).await).remove(0);
    assert_eq!((mark.score(), &mark.student[..], &mark.note[..]), (Some(2), "s7", "answered as s1"));
}

#[test]
fn an_answer_that_is_rounded_as_instructed_is_right() {
    let question = topic(&json!({"world": "cliff", "algorithm": "q-learning", "step": 500, "ask": "return"}));
    let assignment = |version| Assignment { topics: vec![question.clone()], version, title: String::new() };
    let score = |version, student: &str, typed: String| {
        let file = AnswerFile { assignment: assignment(version), student: student.into(), answers: vec![typed] };
        let files = [HandIn::new("a.json".into(), Ok(file.to_json()))];
        Pace::finish(async |pace| file.assignment.mark(&files, &pace).await)[0].score().unwrap()
    };
    assert_eq!([Version::One, Version::Two].map(|version| score(version, "s1017", "−2.8".into())), [1, 0]);
    for student in (1000..1040).map(|id| format!("s{id}")) {
        let questions =
            Pace::finish(async |pace| assignment(Version::Two).questions_for(&student, &pace).await).unwrap();
        let body = &questions[0].body;
        let Answer::Number { exact, decimals, .. } = body.answer else { panic!("a return is a number") };
        assert_eq!(body.answer.instruction().unwrap(), format!("Give your answer to {decimals} decimal places."));
        assert_eq!(score(Version::Two, &student, format!("{exact:.decimals$}")), 1);
        assert_eq!(score(Version::Two, &student, fixed(exact, decimals - 1).replace('.', ",")), 1);
        assert_eq!(score(Version::One, &student, fixed(exact, body.decimals_given())), 1);
        assert_eq!(score(Version::One, &student, fixed(exact + 0.2, body.decimals_given())), 0);
    }
}
