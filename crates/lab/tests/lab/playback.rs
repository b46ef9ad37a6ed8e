use qboard_engine::random::{RunSeed, Stream};
use qboard_lab::catalogue::Position;
use qboard_lab::experiment::Experiment;
use qboard_lab::host::{Answer, Reply, Request, Task};
use serde_json::json;

use crate::support::*;

#[test]
fn any_scrub_equals_a_fresh_replay_and_the_end_equals_the_result() {
    let mut random = RunSeed::default().stream(Stream::World);
    for scenario in every_pairing() {
        let mut board = Board::new(&scenario);
        let end = board.survey();
        for _ in 0..8 {
            let (step, round) =
                (random.below(end.step as usize + 1) as u64, random.below(end.round as usize + 1) as u64);
            for limit in [Position::step(step), Position::step(step + 1), Position::round(round)] {
                assert_eq!(board.look(limit), Board::new(&scenario).look(limit), "{scenario} at {limit:?}");
            }
        }
        let last = board.look(Position::END);
        assert!(last.finished && last.position == end);
        assert_eq!(last.tables, *run(scenario).tables);
    }
}

#[test]
fn a_scrub_in_a_long_run_replays_less_than_one_slice() {
    let scenario = json!({"world": "cliff", "steps": 1_000_000});
    let mut board = Board::new(&scenario);
    board.survey();
    for step in [999_999, 3, 654_321] {
        let limit = Position::step(step);
        board.start(1, Task::Look { limit, options: Default::default() });
        let Reply::Done(Ok(Answer::Frame(frame))) = board.host.handle(Request::Resume { job: 1 }) else {
            panic!("{step}")
        };
        assert_eq!(frame, Board::new(&scenario).look(limit));
    }
}

#[test]
fn blocks_may_come_back_in_any_order() {
    let scenario =
        json!({"world": "testbed", "runs": 50, "steps": 100, "compare": [{}, {"algorithm": "thompson", "runs": 7}]});
    let mut board = Board::new(&scenario);
    let mut experiment = Experiment::new(board.outline());
    let blocks: Vec<_> = std::iter::from_fn(|| experiment.take_block()).collect();
    for &id in blocks.iter().rev() {
        assert!(experiment.progress(0.0) < 1.0);
        let Answer::Block(block) = board.ask(Task::Block(id)).unwrap() else { panic!() };
        experiment.accept(id, *block);
    }
    assert_eq!(experiment.outcomes().unwrap(), run_all(scenario));
}

#[test]
fn a_huge_run_pauses_with_progress_and_can_be_cancelled() {
    let mut board = Board::new(&json!({"world": "cliff", "steps": 10_000_000_000u64}));
    board.start(1, Task::Survey);
    let progress: Vec<f64> = (0..50)
        .map(|_| {
            if let Reply::Paused(progress) = board.host.handle(Request::Resume { job: 1 }) {
                progress
            } else {
                panic!()
            }
        })
        .collect();
    assert!(progress.is_sorted() && progress[49] > 0.0);
    board.host.handle(Request::Cancel { job: 1 });
    assert_eq!(board.look(Position::step(5)).position.step, 5);
}

#[test]
fn thinned_curves_end_on_the_last_point() {
    for (scenario, curve) in [
        (json!({"world": "testbed", "runs": 2, "steps": 12_345}), "regret"),
        (json!({"world": "cliff", "episodes": 12_345}), "return"),
    ] {
        let outcome = run(scenario);
        let x = &outcome.curve(curve).unwrap().x;
        assert!(x.len() <= 1000 && x.is_sorted() && x.last() == Some(&12_345.0));
    }
}
