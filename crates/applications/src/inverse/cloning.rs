//! Behavioural cloning: copy the moves, and never ask why they were made. Where no walk went, it can only guess.

use qboard_engine::expr::{Expr, Part, Role, given};
use qboard_engine::planning::best_choices;
use qboard_engine::rules::step_towards;
use qboard_engine::update::Listener;

use super::park::Park;
use super::walks::Walk;

#[derive(Clone)]
pub struct Cloning {
    /// π(a|s), by choice.
    pub chances: Vec<f64>,
    /// Each choice's share of the moves seen in its state; where there were none, an equal share.
    shares: Vec<f64>,
    /// The choice that was seen most often, whose update is shown.
    commonest: usize,
}

impl Cloning {
    pub fn new(park: &Park, walks: &[Walk]) -> Self {
        let mut counts = vec![0_u32; park.next.len()];
        walks.iter().flat_map(|walk| &walk.choices).for_each(|&choice| counts[choice] += 1);
        let mut shares = Vec::new();
        for row in counts.chunks(4) {
            let total: u32 = row.iter().sum();
            shares.extend(row.iter().map(|&count| if total > 0 { f64::from(count) / f64::from(total) } else { 0.25 }));
        }
        let commonest = (0..counts.len()).max_by_key(|&choice| counts[choice]).unwrap_or(0);
        Self { chances: vec![0.25; counts.len()], shares, commonest }
    }

    pub fn step(&mut self, park: &Park, alpha: f64, listener: &mut impl Listener) {
        listener.note(|update| {
            let (choice, space) = (self.commonest, park.mdp.space());
            let term = |role: Role, symbol: &'static str, value| {
                role.term(symbol, value).of(Part::State(space.state_of(choice)))
            };
            let rule = step_towards::<Expr>(
                term(Role::Estimate, "π(a|s)", self.chances[choice]).into(),
                given("α", alpha),
                term(Role::Reward, "share", self.shares[choice]).into(),
            );
            update.because("copy", format!("go {} as often as the walks did", space.action_name(choice)));
            update.assign(term(Role::Subject, "π(a|s)", rule.value()), rule);
            update.remark = Some("The other chances move by the same rule.".into());
        });
        for (chance, &share) in self.chances.iter_mut().zip(&self.shares) {
            *chance = step_towards(*chance, alpha, share);
        }
    }

    pub fn best_moves(&self, park: &Park) -> Vec<bool> {
        best_choices(&park.mdp, &self.chances, 0.0)
    }
}
