//! For tests of anything that draws.

use crate::{Scene, Stage};

/// The text that is too small, cut off or overlapping.
pub fn text_faults(scene: &Scene, stage: Stage) -> Vec<String> {
    let texts: Vec<_> = scene.texts().collect();
    let mut faults = Vec::from_iter(texts.is_empty().then(|| "no text".to_owned()));
    for (index, text) in texts.iter().enumerate() {
        let (bounds, room, words) = (text.bounds(), stage.rect().inset(-2.0), &text.text);
        faults.extend((text.size < 0.83 * stage.em).then(|| format!("{words} is too small")));
        let is_inside = room.contains(bounds.at(0.0, 0.0)) && room.contains(bounds.at(1.0, 1.0));
        faults.extend((!is_inside).then(|| format!("{words} is cut off")));
        faults.extend(
            texts[..index]
                .iter()
                .filter(|other| bounds.overlaps(other.bounds()))
                .map(|other| format!("{words} overlaps {}", other.text)),
        );
    }
    faults
}
