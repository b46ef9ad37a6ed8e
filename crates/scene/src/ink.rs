//! Colours by name, for a theme to resolve.

use qboard_engine::expr::Role;

/// The red, green and blue that a theme gives an ink.
pub type Palette<'a> = &'a dyn Fn(Ink) -> [u8; 3];

/// The name of a colour in `assets/board/0-colours.css`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ink(pub &'static str);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub ink: Ink,
    pub opacity: f64,
}

impl Ink {
    pub const PAPER: Self = Self("paper");
    pub const CARD: Self = Self("card");
    pub const TEXT: Self = Self("text");
    pub const MUTED: Self = Self("muted");
    pub const RULE: Self = Self("rule");
    pub const FAINT: Self = Self("faint");
    pub const WALL: Self = Self("wall");
    pub const GAIN: Self = Self("gain");
    pub const LOSS: Self = Self("loss");
    /// These three are the colours of things, such as a hole in the ice, a taxi and a playing card.
    pub const WATER: Self = Self("water");
    pub const YELLOW: Self = Self("yellow");
    pub const RED: Self = Self("red");
    /// A tiger has the same colours in both themes.
    pub const FUR: Self = Self("fur");
    pub const STRIPE: Self = Self("stripe");
    pub const MUZZLE: Self = Self("muzzle");
    pub const SERIES: [Self; 6] =
        [Self("series-1"), Self("series-2"), Self("series-3"), Self("series-4"), Self("series-5"), Self("series-6")];

    pub fn all() -> impl Iterator<Item = Self> {
        let of_roles = [Role::Subject, Role::Reward, Role::Evidence]
            .into_iter()
            .flat_map(|role| <[_; 2]>::from(Self::of_role(role)));
        let plain = [
            Self::PAPER,
            Self::CARD,
            Self::TEXT,
            Self::MUTED,
            Self::RULE,
            Self::FAINT,
            Self::WALL,
            Self::GAIN,
            Self::LOSS,
        ];
        plain.into_iter().chain(Self::SERIES).chain(of_roles).chain([
            Self::WATER,
            Self::YELLOW,
            Self::RED,
            Self::FUR,
            Self::STRIPE,
            Self::MUZZLE,
        ])
    }

    pub fn series(index: usize) -> Self {
        Self::SERIES[index % Self::SERIES.len()]
    }

    /// The strong and the pale colour of a role.
    pub fn of_role(role: Role) -> (Self, Self) {
        match role {
            Role::Subject => (Self("subject"), Self("subject-wash")),
            Role::Reward => (Self("reward"), Self("reward-wash")),
            Role::Evidence => (Self("evidence"), Self("evidence-wash")),
            Role::Estimate | Role::Given => (Self::TEXT, Self::RULE),
        }
    }

    pub fn faded(self, opacity: f64) -> Paint {
        Paint { ink: self, opacity }
    }
}

impl From<Ink> for Paint {
    fn from(ink: Ink) -> Self {
        ink.faded(1.0)
    }
}
