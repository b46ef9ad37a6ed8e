//! Finds the arm with the highest Q(a) + reach / √N(a) without looking at most arms.

const BLOCK: usize = 16;
/// The reach only creeps up, so ceilings with this much to spare last for many pulls.
const HEADROOM: f64 = 1.001;

/// For each block of arms, a score that none of them exceeds while the reach is at most `reach`.
#[derive(Clone, Default)]
pub struct Ceilings {
    reach: f64,
    by_block: Vec<f64>,
}

#[derive(Clone, Copy)]
pub struct Lead {
    pub arm: usize,
    pub best: f64,
    pub second: f64,
}

/// Each arm's Q(a), and its 1 / √N(a).
pub type Arms<'a> = (&'a [f64], &'a [f64]);

impl Lead {
    const NONE: Self = Self { arm: 0, best: f64::NEG_INFINITY, second: f64::NEG_INFINITY };

    /// Without a branch, since which arm leads cannot be predicted.
    #[inline(always)]
    fn with(self, (arm, score): (usize, f64)) -> Self {
        let [higher, lower] =
            [if score > self.best { score } else { self.best }, if score < self.best { score } else { self.best }];
        let arm = std::hint::select_unpredictable(score > self.best, arm, self.arm);
        Self { arm, best: higher, second: if lower > self.second { lower } else { self.second } }
    }

    #[inline(always)]
    fn with_block(self, (means, rarities): Arms, block: usize, reach: f64) -> Self {
        let arms = block * BLOCK..means.len().min((block + 1) * BLOCK);
        let scores =
            means[arms.clone()].iter().zip(&rarities[arms.clone()]).map(|(mean, rarity)| mean + reach * rarity);
        arms.zip(scores).fold(self, Self::with)
    }
}

impl Ceilings {
    /// `second` is right wherever it is within `margin` of `best`.
    #[inline(always)]
    pub fn lead(&mut self, arms: Arms, reach: f64, margin: f64) -> Lead {
        if arms.0.len() <= BLOCK {
            Lead::NONE.with_block(arms, 0, reach)
        } else {
            self.lead_of_many(arms, reach, margin)
        }
    }

    #[inline(never)]
    fn lead_of_many(&mut self, arms: Arms, reach: f64, margin: f64) -> Lead {
        if reach > self.reach || self.by_block.is_empty() {
            *self = Self { reach: HEADROOM * reach, by_block: vec![0.0; arms.0.len().div_ceil(BLOCK)] };
            (0..arms.0.len()).step_by(BLOCK).for_each(|arm| self.update(arms, arm));
        }
        let highest = self.by_block.iter().copied().enumerate().fold(Lead::NONE, Lead::with).arm;
        let mut lead = Lead::NONE.with_block(arms, highest, reach);
        for (block, &ceiling) in self.by_block.iter().enumerate() {
            if ceiling >= lead.best - margin && block != highest {
                lead = lead.with_block(arms, block, reach);
            }
        }
        lead
    }

    /// After `arm` has been pulled.
    #[inline]
    pub fn update(&mut self, arms: Arms, arm: usize) {
        if let Some(ceiling) = self.by_block.get_mut(arm / BLOCK) {
            *ceiling = Lead::NONE.with_block(arms, arm / BLOCK, self.reach).best;
        }
    }
}

#[test]
fn agrees_with_looking_at_every_arm() {
    let mut random = crate::random::RunSeed::default().stream(crate::random::Stream::World);
    let (mut means, mut rarities, mut ceilings) = (vec![0.0; 100], vec![1.0; 100], Ceilings::default());
    for pull in 0..5000 {
        let reach = 1.0 + f64::from(pull) * 1e-4;
        let scores: Vec<f64> = means.iter().zip(&rarities).map(|(mean, rarity)| mean + reach * rarity).collect();
        let (lead, best) =
            (ceilings.lead((&means, &rarities), reach, 1e-9), scores.iter().copied().fold(f64::MIN, f64::max));
        let is_tied = scores.iter().filter(|&&score| score >= best - 1e-9).count() > 1;
        assert_eq!((scores[lead.arm], lead.second >= best - 1e-9), (best, is_tied));
        (means[lead.arm], rarities[lead.arm]) = (random.below(20) as f64 / 20.0, 0.99 * rarities[lead.arm]);
        ceilings.update((&means, &rarities), lead.arm);
    }
}
