//! The crawler's parameters. The sliders go to the gap between simulation and reality, so ε, α and γ have none.

use qboard_engine::parameter::{self, ANY_REWARD, Kind, Parameter, Slider};
use qboard_engine::{exploration, learning};

/// The obvious gait: each joint through its whole range in turn.
pub const HAND_WRITTEN: &str = "A1: out 3, down 4, in 3, up 4";
pub const USUAL_FRICTION: f64 = 0.7;

pub const ARM: Parameter = Parameter::number("arm", "Simulated arm, times the usual length", 1.0, (0.6, 1.4));
pub const FRICTION: Parameter =
    Parameter::number("friction", "Simulated friction of the hand", USUAL_FRICTION, (0.0, 1.5));
pub const REAL_ARM: Parameter = slider("real_arm", "Real arm, times the usual length", "arm", 1.0, (0.6, 1.4));
pub const REAL_FRICTION: Parameter =
    slider("real_friction", "Real friction of the hand", "μ", USUAL_FRICTION, (0.0, 1.5));
pub const GAIT: Parameter =
    Parameter { key: "gait", label: "The rival's gait", symbol: None, kind: Kind::Text { default: HAND_WRITTEN } };

pub const VARIETY: Parameter = slider("variety", "Variety of the bodies in training", "variety", 0.0, (0.0, 0.5));
pub const PRACTICE: Parameter = Parameter::count("practice", "Training moves for each race move", 2000, (1, 20_000));
pub const EPSILON: Parameter = Parameter { symbol: None, kind: Kind::Rate { default: 0.5 }, ..exploration::EPSILON };
/// The default for the methods that can be chosen in place of `q-in-simulation`. An on-policy method plans for its own
/// exploring, and at ε = 0.5 its best policy waits in one place for a random move. At 0.4 and below, it crawls.
pub const LOWER_EPSILON: Parameter = Parameter { kind: Kind::Rate { default: 0.3 }, ..EPSILON };
pub const ALPHA: Parameter = Parameter { symbol: None, kind: Kind::Rate { default: 0.05 }, ..learning::ALPHA };
/// The discount stays below 1: crawling never ends, so at 1 the values would grow without limit.
pub const GAMMA: Parameter = Parameter::number(parameter::GAMMA.key, parameter::GAMMA.label, 0.9, (0.0, 0.99));

/// No pose of the usual body is worth this much at the default discount.
pub const OPTIMISM: Parameter =
    Parameter::number(exploration::OPTIMISM.key, exploration::OPTIMISM.label, 50.0, ANY_REWARD);
/// The limit is low because a step of the race has up to 20,000 training moves, and cannot be paused.
pub const PLANNING_STEPS: Parameter =
    Parameter { kind: Kind::Count { default: 5, allowed: (0, 100) }, ..learning::PLANNING_STEPS };

const fn slider(
    key: &'static str,
    label: &'static str,
    symbol: &'static str,
    default: f64,
    allowed: (f64, f64),
) -> Parameter {
    let slider = Some(Slider { from: allowed.0, to: allowed.1, by: 0.01 });
    Parameter { key, label, symbol: Some(symbol), kind: Kind::Number { default, allowed, slider } }
}
