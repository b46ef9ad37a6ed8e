//! [`Math`] as MathML, each linked term lighting up with its part of the picture.

use qboard_engine::expr::{Part, Role};
use qboard_engine::mdp::ActionSpace;
use qboard_lab::explanation::{Link, Math};
use yew::prelude::*;

use super::Pointed;

pub(super) struct Typography<'a> {
    pub space: &'a ActionSpace,
    pub pointed: &'a Option<Pointed>,
    pub on_point: &'a Callback<Option<Pointed>>,
}

impl Typography<'_> {
    /// Terms are tab stops only where `focusable`, so that the keyboard meets each once.
    pub fn math(&self, math: &Math, focusable: bool) -> Html {
        html! { <math displaystyle="true">{ self.node(math, focusable) }</math> }
    }

    fn node(&self, math: &Math, focusable: bool) -> Html {
        let node = |inner| self.node(inner, focusable);
        match math {
            Math::Row(items) => html! { <mrow>{ for items.iter().map(node) }</mrow> },
            Math::Name(name) => html! { <mi>{ name }</mi> },
            Math::Number(number) => html! { <mn>{ number }</mn> },
            Math::Operator(sign) => {
                let class = match sign.as_str() {
                    "+" | "−" | "×" => "binary",
                    "=" | "≈" | "←" | "→" => "relation",
                    "," => "comma",
                    "|" => "bar",
                    _ => "tight",
                };
                html! { <mo {class} lspace="0" rspace="0" stretchy="false" largeop="false">{ sign }</mo> }
            }
            Math::Gap => html! { <mspace width="0.2em" /> },
            Math::Subscript(base, index) => html! { <msub>{ node(base) }{ node(index) }</msub> },
            Math::Fraction(top, bottom) => html! { <mfrac>{ node(top) }{ node(bottom) }</mfrac> },
            Math::Root(inner) => html! { <msqrt>{ node(inner) }</msqrt> },
            Math::Linked(link, inner) => {
                let class = classes!("term", role_class(link.role), self.is_lit(link).then_some("lit"));
                html! {
                    <mrow {class} tabindex={focusable.then_some("0")}
                        onpointerenter={self.enter(link)} onpointerleave={super::handlers::on_leave(self.on_point)} onfocus={self.enter(link)} onblur={self.on_point.reform(|_| None)}>
                        { node(inner) }
                    </mrow>
                }
            }
        }
    }

    pub fn enter<E: 'static>(&self, link: &Link) -> Callback<E> {
        let link = link.clone();
        self.on_point.reform(move |_| Some(Pointed::Term(link.clone())))
    }

    pub fn is_lit(&self, link: &Link) -> bool {
        match *self.pointed {
            Some(Pointed::Term(ref pointed)) => pointed == link,
            Some(Pointed::Part(part)) => link.sources.iter().any(|source| {
                source.part == part
                    || (matches!(source.part, Part::State(_)) || matches!(part, Part::State(_)))
                        && self.space.state_holding(source.part) == self.space.state_holding(part)
            }),
            None => false,
        }
    }
}

fn role_class(role: Role) -> &'static str {
    match role {
        Role::Subject => "subject",
        Role::Reward => "reward",
        Role::Evidence => "evidence",
        Role::Estimate | Role::Given => "plain",
    }
}

/// With nothing to light up.
pub fn standing_alone(math: &Math, space: &ActionSpace) -> Html {
    Typography { space, pointed: &None, on_point: &Callback::noop() }.math(math, false)
}
