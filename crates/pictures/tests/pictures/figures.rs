//! Boards laid out for export.

use qboard_pictures::animation::Animation;
use qboard_pictures::{Figure, FigurePart, PlotArea, formula};
use qboard_scene::{Ink, Scene, Text, text_width};
use serde_json::{Value, json};

use crate::support::view;

fn lay_out(scenario: &Value, part: FigurePart) -> Scene {
    let picture = view(scenario, 30);
    let plot = PlotArea { caption: "The plot".into(), method: String::new(), content: None };
    let (outline, measure) = (picture.outline.clone(), |text: &Text| text_width(&text.text, text.size));
    Figure::new(part, &outline.view, picture, plot).with_mathematics(&measure)
}

#[test]
fn a_figure_has_the_parts_that_were_asked_for() {
    // Whether it has the title, the picture's exit, an equation, and the plot's caption.
    let contents = |scenario: Value, part| {
        let scene = lay_out(&scenario, part);
        let has = |words: &str| scene.texts().any(|text| text.text == words && !text.is_maths);
        [has("Value iteration"), has("+1"), scene.texts().any(|text| text.is_maths), has("The plot")]
    };
    assert_eq!(contents(json!({"world": "aima-4x3"}), FigurePart::Board), [true; 4]);
    assert_eq!(contents(json!({"world": "aima-4x3"}), FigurePart::Picture), [false, true, false, false]);
    assert_eq!(contents(json!({"world": "aima-4x3"}), FigurePart::Plot), [false, false, false, true]);
    let two_panels = json!({"world": "aima-4x3", "view": {"panels": ["picture", "explanation"]}});
    assert_eq!(contents(two_panels, FigurePart::Board), [false, true, true, false]);
}

#[test]
fn equations_stay_on_the_page() {
    for world in ["aima-4x3", "cliff", "slot-machines", "recommender"] {
        let scene = lay_out(&json!({"world": world}), FigurePart::Board);
        let bounds: Vec<_> = scene.texts().filter(|text| text.is_maths).map(Text::bounds).collect();
        assert!(bounds.len() > 10, "{world}");
        assert!(bounds.iter().all(|text| text.x + text.width <= 1280.0 && text.y + text.height <= 720.0), "{world}");
    }
}

#[test]
fn an_update_is_written_as_latex() {
    let latex = formula::displays(&view(&json!({"world": "cliff"}), 30).frame.explanation);
    assert!(latex.contains(r"\leftarrow") && latex.contains(r"\alpha") && latex.is_ascii(), "{latex}");
}

#[test]
fn a_gif_repeats_only_the_rows_that_change() {
    let palette = |ink| if ink == Ink::TEXT { [0; 3] } else { [255; 3] };
    let (mut animation, mut pixels) = (Animation::new(2, 3, &palette).unwrap(), [255; 2 * 3 * 4]);
    animation.add(&pixels, 0.5).unwrap();
    pixels[8..11].fill(0);
    animation.add(&pixels, 2.0).unwrap();

    let bytes = animation.finish().unwrap();
    let frames = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap);
    let frames: Vec<_> = frames.map(|frame| (frame.top, frame.height, frame.delay)).collect();
    assert_eq!(frames, [(0, 3, 50), (1, 1, 200)]);
}
