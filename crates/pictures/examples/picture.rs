//! Draws a scenario's picture without a browser, at slide and phone size, and prints what else its board would say.
//!
//! `cargo run -p qboard-pictures --example picture -- '{"world": "crawler", "step": 100}' out.svg [dark]`

use qboard_engine::{Pace, Result, fail};
use qboard_lab::outline::Outline;
use qboard_lab::runs::Runs;
use qboard_lab::scenario::Scenario;
use qboard_lab::study::Study;
use qboard_pictures::PictureView;
use qboard_scene::{Drawing, Ink, Scene, Shape, Stage, svg};

const COLOURS: &str = include_str!("../../../assets/board/0-colours.css");
const SHEET: Stage = Stage { width: 1090.0, height: 510.0, em: 0.0 };
const PLACES: [(Stage, f64); 2] =
    [(Stage { width: 700.0, height: 490.0, em: 17.3 }, 10.0), (Stage { width: 340.0, height: 270.0, em: 12.6 }, 740.0)];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [scenario, path, theme @ ..] = &arguments[..] else { fail!("give a scenario and the name of an SVG file") };
    let study = Study::new(&Scenario::parse(scenario)?, &[])?;
    let outline = Outline::new(&study);
    let (runs, options) = (Runs::new(study.into()), outline.view.options());
    let frame = Pace::finish(async |pace| runs.frame(outline.opening, options, &pace).await)?;

    let view = PictureView::new(outline.into(), frame.into());
    let PictureView { outline, frame, .. } = &view;
    let mut sheet = Scene::default();
    sheet.fill(Shape::Box(SHEET.rect(), 0.0), Ink::PAPER);
    for (stage, x) in PLACES {
        sheet.place(view.scene(stage, 1.0), (x, 10.0));
    }
    let palette = |ink: Ink| {
        let line = COLOURS.lines().find(|line| line.contains(&format!("--{}:", ink.0))).expect("a known ink");
        let digits = line.split('#').nth(1 + theme.len()).expect("a light and a dark colour");
        [0, 2, 4].map(|at| u8::from_str_radix(&digits[at..at + 2], 16).expect("hexadecimal"))
    };
    std::fs::write(path, svg::write(&sheet, SHEET, &outline.title, &palette, "")).expect("a file that can be written");

    let explanation = &frame.explanation;
    println!("{} | {} | {:?}", explanation.heading, explanation.aside, explanation.reason);
    explanation.lines().iter().for_each(|(line, _)| println!("{}", line.plain()));
    println!(
        "{:?}\n{:?}\n{:?}",
        explanation.remark,
        frame.application().map(|picture| &picture.annotations),
        frame.listings
    );
    Ok(())
}
