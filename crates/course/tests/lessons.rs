//! Checks every lesson and page against the engine. `LESSON=name` checks one.

use std::path::PathBuf;

use qboard_course::Walk;
use qboard_course::challenge::Challenge;
use qboard_course::probe::{self, Fact};
use qboard_course::quiz::Topic;
use qboard_engine::{Pace, Result, fail};
use qboard_lab::formats::numbers;
use qboard_lab::scenario::Scenario;
use qboard_site_generator::site::{Site, read_page, sources};
use qboard_site_generator::{Exercise, Page};

fn root() -> PathBuf {
    PathBuf::from(std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("../..")
}

fn check_claim(board: &Scenario, claim: &str, text: &str) -> Result<()> {
    let mut parts: Vec<_> = claim.split('|').map(str::trim).collect();
    let slack = parts
        .pop_if(|last| last.starts_with("within "))
        .map_or(Ok(0.0), |last| numbers::read(&last[7..], Some('.')))?;
    let query = parts.pop().unwrap_or_default();
    let scenario = probe::changed(board, parts.first().unwrap_or(&""))?;
    match Pace::finish(|pace| probe::read(&scenario, query, pace))? {
        Fact::Words(words) if words == text => Ok(()),
        Fact::Words(words) => fail!("it is {words}"),
        Fact::Number(number) => {
            let (digits, number) = text.strip_suffix('%').map_or((text, number), |digits| (digits, 100.0 * number));
            let last_digit = 0.1f64.powi(digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32));
            match numbers::read(digits, Some('.')) {
                Ok(claimed) if (claimed - number).abs() <= 0.500_001 * last_digit + slack => Ok(()),
                _ => fail!("it is {number}"),
            }
        }
    }
}

fn check_cues(board: &Scenario, tries: &[String], cues: &[String]) -> Result<()> {
    let mut seen = vec!["done".to_owned()];
    for changes in [""].into_iter().chain(tries.iter().map(String::as_str)).filter(|_| !cues.is_empty()) {
        let scenario = probe::changed(&probe::changed(board, changes)?, "step=0")?;
        let mut walk = Pace::finish(|pace| Walk::open(&scenario, pace))?;
        for _ in 0..2000 {
            seen.extend(walk.frame().cues().into_iter().map(str::to_owned));
            Pace::finish(|_| walk.step())?;
        }
        seen.sort();
        seen.dedup();
        if cues.iter().all(|cue| seen.contains(cue)) {
            return Ok(());
        }
    }
    cues.iter().find(|cue| !seen.contains(cue)).map_or(Ok(()), |cue| fail!("{cue} never comes; these do: {seen:?}"))
}

fn check_exercise(exercise: &Exercise) -> Result<()> {
    match exercise {
        Exercise::Choice => {}
        Exercise::Practice(json) => {
            let topic = Topic::read(json)?;
            let question = Pace::finish(|pace| topic.ask(pace))?;
            if Some(question.kind) != topic.kind {
                fail!("this run can be asked {:?}", question.kinds);
            }
        }
        Exercise::Challenge(json) => {
            let challenge = Challenge::read(json)?;
            let judge = |changes| {
                let attempt = probe::changed(&challenge.board, changes)?;
                Pace::finish(|pace| challenge.judge(&attempt, pace))
            };
            if judge("")?.is_empty() {
                fail!("it is passed without any change");
            } else if let [miss, ..] = &judge(&challenge.solution)?[..] {
                fail!("its solution fails: {miss}");
            }
        }
    }
    Ok(())
}

fn faults(page: &Page) -> Vec<String> {
    let mut checks = Vec::new();
    for board in &page.boards {
        let scenario = Scenario::parse(&board.scenario).unwrap_or_else(|error| panic!("{}: {error}", page.name));
        for changes in [""].into_iter().chain(board.tries.iter().map(String::as_str)) {
            let opened = probe::changed(&scenario, changes)
                .and_then(|scenario| Pace::finish(|pace| Walk::open(&scenario, pace)));
            checks.push((format!("try {changes}"), opened.map(drop)));
        }
        checks.extend(
            board
                .claims
                .iter()
                .map(|(claim, text)| (format!("[{text}]({claim})"), check_claim(&scenario, claim, text))),
        );
        checks.push(("pseudocode".into(), check_cues(&scenario, &board.tries, &board.cues)));
    }
    checks.extend(
        (1..).zip(&page.exercises).map(|(number, exercise)| (format!("exercise {number}"), check_exercise(exercise))),
    );
    checks
        .into_iter()
        .filter_map(|(what, checked)| Some(format!("{}: {what}: {}", page.name, checked.err()?)))
        .collect()
}

#[test]
fn all_that_a_page_says_of_its_boards_is_true() {
    let wanted = std::env::var("LESSON").unwrap_or_default();
    let paths =
        ["assets/lessons", "assets/pages"].into_iter().flat_map(|folder| sources(&root().join(folder)).unwrap());
    let pages: Vec<_> = paths
        .filter(|path| path.to_string_lossy().ends_with(&format!("{wanted}.md")))
        .map(|path| read_page(&path).unwrap())
        .collect();
    let faults: Vec<_> = pages.iter().flat_map(faults).collect();
    assert!(!pages.is_empty() && faults.is_empty(), "{} pages\n{}", pages.len(), faults.join("\n"));
}

#[test]
fn a_wrong_claim_is_caught() {
    let board = Scenario::parse(r#"{"world": "aima-4x3"}"#).unwrap();
    let holds = |text| check_claim(&board, "step=end | value (1,1)", text).is_ok();
    assert_eq!(["0.705", "0.71", "71%", "0.706", "0.70"].map(holds), [true, true, true, false, false]);
}

#[test]
fn lessons_have_their_parts_and_links_lead_somewhere() {
    let (site, wanted) = (Site::read(&root()).unwrap(), std::env::var("LESSON").ok());
    let is_wanted = |page: &&Page| wanted.as_ref().is_none_or(|name| *name == page.name);
    for lesson in site.lessons.iter().filter(is_wanted) {
        let has = |heading: &str| lesson.headings.iter().any(|known| known == heading);
        assert!(["A common misunderstanding", "Practice", "Further reading"].into_iter().all(has), "{}", lesson.name);
        assert!(
            lesson.lead.contains('?') && !lesson.boards.is_empty() && !lesson.exercises.is_empty(),
            "{}",
            lesson.name
        );
    }
    let dead: Vec<_> = site
        .pages()
        .filter(|_| wanted.is_none())
        .flat_map(|page| site.dead_links(page).into_iter().map(|link| (&page.name, link)))
        .collect();
    assert_eq!(dead, []);
}
