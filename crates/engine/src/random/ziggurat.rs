//! Standard normal samples by Marsaglia and Tsang's ziggurat: 256 layers of equal area under the bell.

use std::sync::LazyLock;

use super::{Random, unit_from};

const LAYERS: usize = 256;
const TAIL_START: f64 = 3.654_152_885_361_009;
const LAYER_AREA: f64 = 0.004_928_673_233_974_655;

/// Half-widths of the layers from the bottom up, closed by 0 at the peak.
static WIDTHS: LazyLock<[f64; LAYERS + 1]> = LazyLock::new(|| {
    let mut widths = [0.0; LAYERS + 1];
    widths[0] = LAYER_AREA / bell(TAIL_START);
    widths[1] = TAIL_START;
    for layer in 2..LAYERS {
        let below = widths[layer - 1];
        widths[layer] = (-2.0 * libm::log(LAYER_AREA / below + bell(below))).sqrt();
    }
    widths
});

fn bell(x: f64) -> f64 {
    libm::exp(-0.5 * x * x)
}

#[inline]
pub fn standard_normal(random: &mut Random) -> f64 {
    let widths = &*WIDTHS;
    loop {
        let bits = random.bits();
        let layer = bits as usize % LAYERS;
        let x = (2.0 * unit_from(bits) - 1.0) * widths[layer];
        if x.abs() < widths[layer + 1] {
            return x;
        }
        if let Some(x) = beyond_the_core(x, layer, random) {
            return x;
        }
    }
}

#[cold]
fn beyond_the_core(x: f64, layer: usize, random: &mut Random) -> Option<f64> {
    if layer > 0 {
        let (floor, ceiling) = (bell(WIDTHS[layer]), bell(WIDTHS[layer + 1]));
        return (floor + random.unit() * (ceiling - floor) < bell(x)).then_some(x);
    }
    loop {
        let excess = -libm::log(1.0 - random.unit()) / TAIL_START;
        if -2.0 * libm::log(1.0 - random.unit()) > excess * excess {
            return Some((TAIL_START + excess).copysign(x));
        }
    }
}
