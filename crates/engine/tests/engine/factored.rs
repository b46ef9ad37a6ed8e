//! A factored model must behave exactly like its full table.

use std::rc::Rc;

use qboard_engine::environment::{Environment, MAX_STEPS, MdpEnvironment};
use qboard_engine::mdp::{ActionSpace, Convention, MdpBuilder};
use qboard_engine::parameter::{GAMMA, Settings};
use qboard_engine::planning::{Policy, action_values};
use qboard_engine::random::Random;
use qboard_engine::{Mdp, Names, Pace};

use crate::planning::{by_every_planner, solved};
use crate::support::*;

const STATES: usize = 12;

/// Its first number is below 3 and its second below 4. Many probabilities are 0, so some models do not mix.
fn both_forms(random: &mut Random) -> (Rc<Mdp>, Rc<Mdp>) {
    let [first, second] = [3, 4].map(|size| -> Vec<Vec<f64>> {
        let row = |_| {
            let mut row = vec![0.0; size];
            [0.5, 0.3, 0.2].into_iter().for_each(|probability| row[random.below(size)] += probability);
            row
        };
        (0..size).map(row).collect()
    });
    let choices: Vec<_> = (0..2 * STATES).map(|_| (random.below(STATES), random.unit() - 0.5)).collect();
    let mut builder = MdpBuilder::new(Names::numbered(STATES), Names::numbered(2), Convention::Action);
    for (choice, &(after, reward)) in choices.iter().enumerate() {
        let row: Vec<_> = (0..STATES).map(|next| first[after / 4][next / 4] * second[after % 4][next % 4]).collect();
        builder.add_row(choice / 2, choice % 2, &row, reward);
    }
    let table = builder.finish().unwrap();
    let factored = Mdp::factored(ActionSpace::clone(table.space()), &choices, [first, second], 0).unwrap();
    (factored.into(), table.into())
}

#[test]
fn it_has_the_outcomes_and_the_values_of_its_table() {
    let mut random = random(16);
    for gamma in [0.0, 0.5, 0.9, 0.99].repeat(5) {
        let (factored, table) = both_forms(&mut random);
        assert_eq!(factored.outcome_count(), table.outcome_count());
        for choice in 0..2 * STATES {
            let flat = |mdp: &Mdp| -> Vec<f64> {
                mdp.outcomes(choice).flat_map(|own| [own.next as f64, own.probability, own.reward]).collect()
            };
            assert_all_near(&flat(&factored), &flat(&table), 1e-15);
        }
        let exact = solved(&table, gamma).unwrap();
        assert_all_near(&action_values(&factored, gamma, &exact), &action_values(&table, gamma, &exact), 1e-12);
        for values in by_every_planner(&factored, &Settings::default().with(GAMMA, gamma)) {
            assert_all_near(&values.unwrap(), &exact, 1.01e-6);
        }
        let mixed = Policy((0..2 * STATES).map(|choice| choice % 2 == 0 || choice % 3 == 0).collect());
        let evaluated = |mdp| Pace::finish(async |pace| mixed.evaluate(mdp, gamma, 1e-9, &pace).await).unwrap().values;
        assert_all_near(&evaluated(&factored), &evaluated(&table), 1e-8);
    }
}

#[test]
fn its_samples_follow_its_table() {
    let (factored, table) = both_forms(&mut random(1));
    let mut environment = MdpEnvironment::new(factored, &Settings::default().with(MAX_STEPS, 5.0), random(2));
    let (mut counts, mut chooser) = ([[0.0; STATES]; 2 * STATES], random(3));
    for _ in 0..200_000 {
        let choice = environment.choices().start + chooser.below(2);
        let step = environment.step(choice);
        assert_eq!(step.reward, table.expected_reward(choice));
        counts[choice][step.next] += 1.0;
    }
    for (choice, counts) in counts.iter().enumerate() {
        let total: f64 = counts.iter().sum();
        for (next, &count) in counts.iter().enumerate() {
            let p = table.sum_over_successors(choice, |other, p| if other == next { p } else { 0.0 });
            assert_near(count, total * p, 4.5 * (total * p * (1.0 - p)).abs().sqrt() + 1e-6);
        }
    }
}

#[test]
fn wrong_parts_are_refused() {
    let space = || ActionSpace::single_state("only", Names::numbered(1));
    let made =
        |afterstate, row: &[f64]| Mdp::factored(space(), &[(afterstate, 0.0)], [vec![vec![1.0]], vec![row.into()]], 0);
    assert!(made(0, &[1.0]).is_ok());
    assert!(made(1, &[1.0]).is_err() && made(0, &[0.5]).is_err() && made(0, &[0.5, 0.5]).is_err());
}
