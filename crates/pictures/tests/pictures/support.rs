use std::rc::Rc;

use qboard_engine::Pace;
use qboard_lab::catalogue::Position;
use qboard_lab::outline::Outline;
use qboard_lab::runs::Runs;
use qboard_lab::scenario::Scenario;
use qboard_lab::study::Study;
use qboard_pictures::PictureView;
use qboard_scene::{Drawing, Point, Stage};
use serde_json::Value;

pub const SLIDE: Stage = Stage { width: 700.0, height: 490.0, em: 17.3 };
pub const PHONE: Stage = Stage { width: 340.0, height: 270.0, em: 12.6 };

#[track_caller]
pub fn study(scenario: &Value) -> Rc<Study> {
    Study::new(&Scenario::parse(&scenario.to_string()).unwrap(), &[]).unwrap().into()
}

/// The pictures that a board would show at these positions.
pub fn views_at(study: &Rc<Study>, positions: impl IntoIterator<Item = Position>) -> Vec<PictureView> {
    let outline = Rc::new(Outline::new(study));
    let runs = Runs::new(study.clone());
    let view = |position| {
        let frame = Pace::finish(async |pace| runs.frame(position, outline.view.options(), &pace).await).unwrap();
        PictureView::new(outline.clone(), frame.into())
    };
    positions.into_iter().map(view).collect()
}

/// The picture after `step` steps, in transition from the one before.
pub fn view(scenario: &Value, step: u64) -> PictureView {
    let mut views = views_at(&study(scenario), [step - 1, step].map(Position::step));
    PictureView { previous: Some(views[0].frame.clone()), ..views.remove(1) }
}

/// The picture at the end of the run.
pub fn last_view(scenario: &Value) -> PictureView {
    views_at(&study(scenario), [Position::END]).remove(0)
}

/// Every text of the picture on a slide, with its place.
pub fn texts(view: &PictureView) -> Vec<(String, Point)> {
    view.scene(SLIDE, 1.0).texts().map(|text| (text.text.clone(), text.at)).collect()
}

#[track_caller]
pub fn place_of(view: &PictureView, words: &str) -> Point {
    let all = texts(view);
    all.iter().find(|(text, _)| text == words).unwrap_or_else(|| panic!("no {words} in {all:?}")).1
}

pub fn name_at(view: &PictureView, point: Point) -> &str {
    &view.space().states[view.space().state_holding(view.part_at(SLIDE, point).unwrap())]
}
