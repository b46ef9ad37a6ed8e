use std::rc::Rc;

use qboard_engine::Pace;
use qboard_lab::catalogue::Position;
use qboard_lab::outline::Outline;
use qboard_lab::player::Player;
use qboard_lab::scenario::Scenario;
use qboard_lab::simulation::prepare;
use qboard_lab::study::Study;
use qboard_pictures::PictureView;
use qboard_scene::Stage;
use serde_json::Value;

pub const SLIDE: Stage = Stage { width: 700.0, height: 490.0, em: 17.3 };
pub const PHONE: Stage = Stage { width: 340.0, height: 270.0, em: 12.6 };

#[track_caller]
pub fn study(scenario: &Value) -> Study {
    Study::new(&Scenario::parse(&scenario.to_string()).unwrap(), &[]).unwrap()
}

/// The pictures that a board would show at these positions.
pub fn views_at(study: &Study, positions: impl IntoIterator<Item = Position>) -> Vec<PictureView> {
    let outline = Rc::new(Outline::new(study));
    let player = Player::new(Pace::finish(|pace| prepare(&study.variants[0], pace)).unwrap()(0), 0);
    let view = |position| {
        let frame = Pace::finish(async |pace| player.look(position, outline.view.options(), &pace).await).unwrap();
        PictureView::new(outline.clone(), frame.into())
    };
    positions.into_iter().map(view).collect()
}

/// The picture after `step` steps, in transition from the one before.
pub fn view(scenario: &Value, step: u64) -> PictureView {
    let mut views = views_at(&study(scenario), [step - 1, step].map(Position::step));
    PictureView { previous: Some(views[0].frame.clone()), ..views.remove(1) }
}
