//! Double Q-learning: one table picks the next action and the other values it (Sutton and Barto, section 6.7).

use super::td_terms::{NextValue, TdParameters, Terms, bootstrap};
use super::{ALPHA, Agent, AgentConfig, TabularAgent};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, EXPLORATION, Explorer, OPTIMISM, TEMPERATURE};
use crate::parameter::{About, GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;
use crate::value_function::ValueFunction;

#[derive(Clone)]
pub struct DoubleQ {
    tables: [ActionValues; 2],
    /// Each table has a schedule of α of its own.
    parameters: [TdParameters; 2],
    /// The mean of the two tables, which the agent acts on.
    mean: ActionValues,
    explorer: Explorer,
}

impl Agent for DoubleQ {
    type State = usize;

    /// Q₁(s, a) ← Q₁(s, a) + α [r + γ Q₂(s′, argmax Q₁(s′, a′)) − Q₁(s, a)], where a coin says which table is Q₁.
    ///
    /// An action that one table overrates by chance is unlikely to be overrated by the other too.
    #[inline(always)]
    fn learn(&mut self, step: &Transition, listener: &mut impl Listener) {
        let random = &mut self.explorer.random;
        let (coin, [first, second]) = (random.below(2), &mut self.tables);
        let (q1, q2) = if coin == 0 { (first, second) } else { (second, first) };
        let Terms { alpha, gamma, reward } = self.parameters[coin].terms(q1, step, listener);

        let symbol = ["Q_2(s′,a′)", "Q_1(s′,a′)"][coin];
        let next_q = bootstrap(q2, step, listener, |next| NextValue::InTable(symbol, q1.argmax(next, random)));
        let target = reward + gamma * next_q;
        q1.move_towards(&step.state, step.choice, target, alpha, listener);

        self.finish_step(coin, step, listener);
    }

    #[inline(always)]
    fn act(&mut self, state: &usize, listener: &mut impl Listener) -> usize {
        self.explorer.act(&self.mean, state, listener)
    }
}

impl DoubleQ {
    /// Brings the mean up to date, and advances the schedules.
    #[inline(always)]
    fn finish_step(&mut self, coin: usize, step: &Transition, listener: &mut impl Listener) {
        listener.note(|update| {
            let table = coin + 1;
            update.remark =
                Some(format!("A coin chose table {table}, and a′ is its best. The picture shows the mean."));
        });
        let [first, second] = &self.tables;
        self.mean.set(step.state, step.choice, (first.all()[step.choice] + second.all()[step.choice]) / 2.0);
        self.parameters[coin].alpha.take(step.choice);
        if step.ending.is_some() {
            self.parameters.iter_mut().for_each(|parameters| parameters.alpha.end_episode());
            self.explorer.end_episode();
        }
    }
}

impl TabularAgent for DoubleQ {
    const ABOUT: About = About {
        name: "double-q",
        title: "Double Q-learning",
        parameters: &[EXPLORATION, EPSILON, TEMPERATURE, BONUS, OPTIMISM, ALPHA, GAMMA, INITIAL],
    };

    fn new(config: &AgentConfig, random: Random) -> Self {
        let parameters = TdParameters::new(config.settings, config.convention, config.space.choice_count());
        Self {
            tables: ["Q_1(s,a)", "Q_2(s,a)"].map(|symbol| config.starting_q().with_symbol(symbol)),
            parameters: [parameters.clone(), parameters],
            mean: config.starting_q(),
            explorer: config.explorer(random),
        }
    }

    fn estimates(&self) -> &ActionValues {
        &self.mean
    }
}
