//! Masks as plain boxes, for formats that have no pixels.

use crate::{Mark, Rect, Shape};

/// Opacities are rounded down to multiples of this, so that more neighbours merge into one box.
const SHADE: u8 = 15;

/// A mask becomes at most `most` rows of at most `most` boxes; any other mark stays as it is.
pub fn expand(mark: &Mark, most: usize) -> Vec<Mark> {
    let &Mark::Mask { rect, columns, ref opacities, paint } = mark else { return vec![mark.clone()] };
    // The stride is odd, so that a maze shows as a mix and not as all wall or all floor.
    let stride = columns.max(opacities.len() / columns).div_ceil(most) | 1;
    let (rows, mut boxes) = (opacities.chunks(columns).step_by(stride), Vec::new());
    let (width, height) = (rect.width / columns.div_ceil(stride) as f64, rect.height / rows.len() as f64);
    for (index, row) in rows.enumerate() {
        let shades: Vec<u8> = row.iter().step_by(stride).map(|opacity| opacity / SHADE * SHADE).collect();
        let mut x = rect.x;
        for run in shades.chunk_by(u8::eq) {
            let piece = Rect { x, y: rect.y + index as f64 * height, width: width * run.len() as f64, height };
            let paint = paint.ink.faded(paint.opacity * f64::from(run[0]) / 255.0);
            if run[0] > 0 {
                boxes.push(Mark::Fill(Shape::Box(piece, 0.0), paint));
            }
            x += piece.width;
        }
    }
    boxes
}
