use crate::support::*;

const DRAWS: usize = 400_000;

fn share_below(samples: &[f64], limit: f64) -> f64 {
    samples.iter().filter(|&&sample| sample < limit).count() as f64 / samples.len() as f64
}

/// Within four standard errors of the true distribution function.
#[track_caller]
fn assert_distribution(samples: &[f64], points: &[(f64, f64)]) {
    for &(limit, share) in points {
        assert_near(share_below(samples, limit), share, 4.0 * (share * (1.0 - share) / DRAWS as f64).sqrt());
    }
}

#[test]
fn normal_samples_match_the_bell_out_into_the_tails() {
    let mut random = random(1);
    let samples: Vec<f64> = (0..DRAWS).map(|_| random.normal(3.0, 2.0)).collect();
    let phi =
        [(-3.8, 7.2348e-5), (-2.0, 0.022750), (-0.1, 0.460172), (1.0, 0.841345), (3.0, 0.998650), (3.7, 0.999892)];
    assert_distribution(&samples, &phi.map(|(z, share)| (3.0 + 2.0 * z, share)));
}

#[test]
fn beta_samples_match_their_distribution() {
    let mut random = random(2);
    let mut draw = |a, b| (0..DRAWS).map(|_| random.beta(a, b)).collect::<Vec<f64>>();
    let points = [0.05, 0.3, 0.5, 0.8];
    assert_distribution(&draw(1.0, 1.0), &points.map(|x| (x, x)));
    assert_distribution(&draw(2.0, 3.0), &points.map(|x: f64| (x, x * x * (6.0 - 8.0 * x + 3.0 * x * x))));
}
