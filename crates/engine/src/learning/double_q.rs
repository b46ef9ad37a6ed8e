//! Double Q-learning: one table picks the next action and the other values it (Sutton and Barto, section 6.7).

use super::td_rule::TdRule;
use super::{ALPHA, Agent, Briefing, Subject};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, EXPLORATION, Explorer, OPTIMISM, TEMPERATURE};
use crate::expr::{Part, Role};
use crate::parameter::About;
use crate::parameter::{GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct DoubleQ {
    tables: [TdRule; 2],
    /// The mean of the two, which it acts on.
    q: ActionValues,
    explorer: Explorer,
}

impl Agent for DoubleQ {
    const ABOUT: About = About {
        name: "double-q",
        title: "Double Q-learning",
        parameters: &[EXPLORATION, EPSILON, TEMPERATURE, BONUS, OPTIMISM, ALPHA, GAMMA, INITIAL],
    };

    fn new(briefing: &Briefing, random: Random) -> Self {
        let table = |symbol| TdRule::new(briefing, Subject::Choices(symbol), briefing.starting_q(), None);
        Self {
            tables: [table("Q_1(s,a)"), table("Q_2(s,a)")],
            q: briefing.starting_q(),
            explorer: briefing.explorer(random),
        }
    }

    #[inline(always)]
    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        self.explorer.act(&self.q, state, listener)
    }

    /// An action that one table overrates by luck is unlikely to be overrated by the other too.
    #[inline(always)]
    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        let &Transition { state, choice, next, .. } = transition;
        let coin = self.explorer.random.below(2);
        let [first, second] = &mut self.tables;
        let (learner, judge) = if coin == 0 { (first, second) } else { (second, first) };
        let (future, source) = match transition.payout() {
            Some(payout) => (payout, Part::State(next)),
            None => {
                let best = learner.table.greedy(next, &mut self.explorer.random);
                (judge.table.all()[best], Part::Choice(best))
            }
        };
        let describe = |_: &_| Role::Evidence.term(["Q_2(s′,a′)", "Q_1(s′,a′)"][coin], future).of(source);
        learner.update(choice, transition, future, describe, listener);
        listener.note(|update| {
            let table = coin + 1;
            update.remark =
                Some(format!("A coin chose table {table}, and a′ is its best. The picture shows the mean."));
        });
        self.q.set(state, choice, (learner.table.all()[choice] + judge.table.all()[choice]) / 2.0);
        if transition.ending.is_some() {
            self.tables.iter_mut().for_each(TdRule::end_episode);
            self.explorer.end_episode();
        }
    }

    fn estimates(&self) -> &ActionValues {
        &self.q
    }
}
