use qboard_engine::Mdp;
use qboard_engine::action_values::ActionValues;
use qboard_engine::environment::{Environment, MAX_STEPS, MdpEnvironment};
use qboard_engine::mdp::ActionSpace;
use qboard_engine::parameter::Settings;
use qboard_engine::worlds::{STEP_REWARD, cliff};
use qboard_engine::{Names, schedule};

use crate::support::*;

fn one_row(probabilities: &[f64]) -> qboard_engine::Result<Mdp> {
    let rows = probabilities.iter().zip(["p", "q", "r", "s"]).map(|(&chance, next)| ("A", "go", next, chance, 0.0));
    Mdp::from_transitions([("A", "wait", "A", 1.0, 0.0)].into_iter().chain(rows))
}

#[test]
fn rows_that_sum_to_one_as_typed_are_accepted() {
    for row in [&[0.7, 0.1, 0.1, 0.1][..], &[0.333333; 3]] {
        let sum: f64 = one_row(row).unwrap().successors(1).map(|(_, chance)| chance).sum();
        assert_near(sum, 1.0, 1e-15);
    }
}

#[test]
fn a_bad_row_is_named_with_its_sum() {
    assert_eq!(
        one_row(&[0.5, 0.575]).unwrap_err().to_string(),
        "state A, action go: the probabilities sum to 1.075, not 1"
    );
    assert!(one_row(&[1.5, -0.5]).unwrap_err().to_string().contains("reaching q is -0.5"));
    assert!(one_row(&[f64::NAN]).is_err());
}

#[test]
fn a_successor_listed_twice_adds_up() {
    let mdp = mdp(&[("A", "go", "B", 0.25, 1.0), ("A", "go", "A", 0.5, 0.0), ("A", "go", "B", 0.25, 1.0)]);
    assert_eq!(mdp.successors(0).collect::<Vec<_>>(), [(1, 0.5), (0, 0.5)]);
    assert_eq!(mdp.expected_reward(0), 0.5);
}

#[test]
fn samples_follow_the_probabilities() {
    let mdp = mdp(&[("A", "go", "B", 0.7, 0.0), ("A", "go", "C", 0.2, 0.0), ("A", "go", "D", 0.1, 0.0)]);
    let (mut environment, mut shares) = (MdpEnvironment::new(mdp, &Settings::default(), random(1)), [0.0; 4]);
    (0..100_000).for_each(|_| shares[environment.step(0).next] += 1e-5);
    assert_all_near(&shares, &[0.0, 0.7, 0.2, 0.1], 0.005);
}

#[test]
fn stepping_off_the_cliff_costs_100_and_the_episode_goes_on() {
    let world = (cliff::WORLD.build)(&Settings::default().with(STEP_REWARD, -1.0)).unwrap();
    let mdp = world.mdp().unwrap();
    let mut environment = MdpEnvironment::new(mdp.clone(), &Settings::default().with(MAX_STEPS, 100.0), random(1));
    let start = *environment.state();
    let right = mdp.choices(start).find(|&choice| mdp.space().action_name(choice) == "right").unwrap();
    let fall = environment.step(right);
    assert_eq!((fall.reward, fall.next, fall.ending), (-100.0, start, None));
}

#[test]
fn greedy_ties_are_all_best_and_equally_likely() {
    let mut q = ActionValues::new(&ActionSpace::single_state("s", Names::numbered(3)), 0.0);
    q.set(0, 0, 1.0);
    q.set(0, 2, 1.0);
    assert_eq!(q.greedy_choices(0).collect::<Vec<_>>(), [0, 2]);
    let (mut random, mut shares) = (random(2), [0.0; 3]);
    (0..10_000).for_each(|_| shares[q.greedy(0, &mut random)] += 1e-4);
    assert_all_near(&shares, &[0.5, 0.0, 0.5], 0.02);
}

#[test]
fn the_remembered_best_always_equals_a_fresh_scan() {
    let mut random = random(3);
    for actions in 1..6 {
        let mut q = ActionValues::new(&ActionSpace::single_state("s", Names::numbered(actions)), 2.0);
        for _ in 0..2000 {
            q.set(0, random.below(actions), random.below(5) as f64);
            let best = q.all().iter().copied().fold(f64::MIN, f64::max);
            assert_eq!(q.max(0), best);
            let mut picked = vec![false; actions];
            (0..80).for_each(|_| picked[q.greedy(0, &mut random)] = true);
            assert_eq!(picked, q.all().iter().map(|&value| value == best).collect::<Vec<_>>());
        }
    }
}

#[test]
fn schedules_decay_by_their_own_unit() {
    use schedule::{Per, Rate, Schedule, Shape};
    let uses = |per| {
        let mut rate = Rate::new(Schedule { shape: Shape::Multiplied, start: 1.0, decay: 0.5, floor: 0.2, per }, 2);
        let first = [rate.take(0), rate.take(1)];
        rate.end_episode();
        [first, [rate.take(0), rate.take(0)]].concat()
    };
    assert_eq!(uses(Per::Step), [1.0, 0.5, 0.25, 0.2]);
    assert_eq!(uses(Per::Episode), [1.0, 1.0, 0.5, 0.5]);
    assert_eq!(uses(Per::Visit), [1.0, 1.0, 0.5, 0.25]);
}
