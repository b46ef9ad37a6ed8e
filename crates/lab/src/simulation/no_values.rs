//! What a board shows when its run cannot be made, as when the values are unbounded.

use qboard_engine::parameter::GAMMA;
use qboard_engine::planning::{POLICY, Policy};
use qboard_engine::{Pace, Result, fail};

use crate::catalogue::Position;
use crate::explanation::Explanation;
use crate::frame::{Frame, Phase, Picture, Tables, ValuesPicture};
use crate::variant::Variant;

/// A frame of the world and the given policy, so that the reader can see and correct the cause.
pub async fn frame_without_values(variant: &Variant, pace: &Pace) -> Result<Frame> {
    let Some(mdp) = variant.world.world.mdp() else { fail!("only an MDP can be shown without its values") };
    let (zeros, no_arrows) = (vec![0.0; mdp.state_count()], vec![false; mdp.space().choice_count()]);
    let mut policy = Vec::new();
    if let Some(&parameter) = variant.parameters().iter().find(|parameter| parameter.key == POLICY.key) {
        let (written, gamma) = (variant.settings.policy(parameter), variant.settings.number(GAMMA));
        // An optimal policy needs the values too. The run's own error has told the reader why there are none.
        policy = Policy::read(&written, mdp, gamma, pace).await.map_or(Vec::new(), |policy| policy.0);
    }
    Ok(Frame {
        extras: Default::default(),
        position: Position::default(),
        finished: true,
        status: "no values".into(),
        plot_x: 0.0,
        ideal: None,
        decimals: 0,
        tables: Tables { values: zeros.clone(), best: no_arrows, ..Tables::default() },
        picture: Picture::Values(ValuesPicture {
            exact: zeros,
            exact_name: "exact".into(),
            optimum: Vec::new(),
            policy,
            before: Vec::new(),
            focus: mdp.starts()[0],
        }),
        explanation: Explanation { heading: "There are no values to show".into(), ..Explanation::default() },
        listings: Vec::new(),
        phase: Phase::NoValues,
    })
}
