//! Checks that a scene's text can be read, for the tests of anything that draws.

use crate::{Scene, Stage};

/// Lists the text that is too small, cut off or overlapping.
pub fn text_faults(scene: &Scene, stage: Stage) -> Vec<String> {
    let texts: Vec<_> = scene.texts().collect();
    if texts.is_empty() {
        return vec!["no text".to_owned()];
    }
    let mut faults = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let (bounds, room, words) = (text.bounds(), stage.rect().inset(-2.0), &text.text);
        if text.size < 0.83 * stage.em {
            faults.push(format!("{words} is too small"));
        }
        if !room.contains(bounds.at(0.0, 0.0)) || !room.contains(bounds.at(1.0, 1.0)) {
            faults.push(format!("{words} is cut off"));
        }
        for other in texts[..index].iter().filter(|other| bounds.overlaps(other.bounds())) {
            faults.push(format!("{words} overlaps {}", other.text));
        }
    }
    faults
}
