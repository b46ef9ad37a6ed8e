//! A learner's run as it stands, and its next move in words and numbers.

use qboard_engine::environment::{Ending, Transition};
use qboard_engine::expr::{Part, Role};
use qboard_engine::learning::History;
use qboard_engine::numeral::{count, fixed};
use qboard_engine::planning::action_value;
use qboard_engine::update::Update;

use super::{GroundTruth, Learning, layer, listings};
use crate::explanation::{Explanation, Typesetter};
use crate::frame::{AgentPicture, Frame, Phase, Picture, Step};
use crate::simulation::Simulation;
use crate::study::ViewOptions;

pub fn frame(learning: &Learning, options: ViewOptions) -> Frame {
    let (shared, training, finished) = (&*learning.shared, &learning.training, learning.is_finished());
    let GroundTruth { mdp, values, .. } = learning.truth();
    let picked = options.picked.filter(|&state| state < mdp.state_count() && !mdp.space().is_terminal(state));
    let (tables, shows_truth) = (learning.tables(), shared.truth.unsolvable.is_none() && !options.hides_model);
    let values = if shared.truth.unsolvable.is_some() { &tables.values } else { values };
    let typesetter = Typesetter::for_mdp(mdp, options.notation, values);
    let ended_script = if finished { shared.script.as_ref() } else { None };
    let explained = if ended_script.is_some() { learning.before_last.as_ref() } else { Some(training) };
    let step = explained.map(|from| (from.steps(), from.clone().step(picked)));
    let transition = step.as_ref().map(|(_, (transition, _))| *transition);
    let explanation = match step {
        Some((number, (transition, update))) => explain(learning, &typesetter, (number, &transition), update, options),
        None => invitation(ended_script.is_some_and(|script| script.is_played)),
    };

    let state = ended_script.map(|script| script.last_state).or(transition.map(|next| next.state)).unwrap_or_default();
    let lenses = layer::lenses(learning, shows_truth);
    let lens = Some(options.lens).filter(|lens| lenses.contains(lens)).unwrap_or(lenses[0]);
    let mut listings = vec![listings::log(learning, typesetter.decimals)];
    if let Some(model) = training.memory().model {
        let (from, choice) = transition.map_or((state, usize::MAX), |transition| (transition.state, transition.choice));
        listings.push(listings::model(learning.truth(), model, (picked.unwrap_or(from), choice), options.hides_model));
    }
    let is_unseen = |other: usize| {
        let is_known =
            |history: &History| history.reached[other] || mdp.choices(other).any(|choice| history.visits[choice] > 0.0);
        other != state && !training.history().is_some_and(is_known)
    };
    let as_step = |transition: Transition| {
        let Transition { state, choice, next, reward, .. } = transition;
        Step { state, choice, next, reward, payer: *mdp.convention().payer(&transition) }
    };
    let picture = AgentPicture {
        exact: values.clone(),
        shows_truth,
        state,
        next_move: if ended_script.is_none() { transition.map(as_step) } else { None },
        last_move: training.history().and_then(|history| history.entries.back()).map(|entry| as_step(entry.transition)),
        layer: layer::layer(learning, &tables, lens, typesetter.decimals),
        lenses,
        unseen: if options.hides_model { (0..mdp.state_count()).map(is_unseen).collect() } else { Vec::new() },
        layout: shared
            .truth
            .mdp
            .change()
            .filter(|_| shared.later.is_some())
            .map(|change| change.layout(training.steps()).clone()),
    };
    let last = training.history().and_then(|history| history.entries.back());
    let ends_episode = transition.is_some_and(|next| next.ending.is_some());
    let phase = if ended_script.is_some_and(|script| script.is_played) && last.is_some() {
        Phase::PlayedMove { ends_episode }
    } else {
        Phase::Move { starts_episode: last.is_none_or(|last| last.transition.ending.is_some()), ends_episode }
    };
    let is_between = finished && !ended_script.is_some_and(|script| script.is_played) && training.episodes() > 0;
    Frame {
        extras: Default::default(),
        position: learning.position(),
        finished,
        status: format!("episode {}", count(training.episodes() + u64::from(!is_between))),
        plot_x: learning.elapsed() as f64,
        ideal: if options.hides_model { None } else { shared.ideal.map(|ideal| ("return".to_owned(), ideal)) },
        decimals: typesetter.decimals,
        tables,
        explanation,
        picture: Picture::Agent(picture),
        listings,
        phase,
    }
}

/// What the board says while a script has no move to explain.
fn invitation(is_played: bool) -> Explanation {
    let (heading, remark) = match is_played {
        true => (
            "Your move",
            "Choose an action under the picture, and the learner learns from it. Then the digits pick actions too, and on a map so do the arrow keys or a tap.",
        ),
        false => ("No trials yet", "Type some under Settings."),
    };
    Explanation { heading: heading.into(), remark: Some(remark.into()), ..Explanation::default() }
}

/// Puts one move and its update into words. `number` counts the moves before it.
fn explain(
    learning: &Learning,
    typesetter: &Typesetter,
    (number, transition): (u64, &Transition),
    mut update: Update,
    options: ViewOptions,
) -> Explanation {
    let (GroundTruth { mdp, gamma, values, .. }, script) = (learning.truth(), learning.shared.script.as_ref());
    let why_impossible = script.and_then(|script| script.why_impossible(number));
    if let Some(script) = script {
        update.because(if why_impossible.is_some() { "impossible" } else { "given" }, script.origin);
        update.remark = why_impossible.map(str::to_owned).or(update.remark);
    }
    if !options.hides_model && learning.shared.later.as_ref().is_some_and(|(after, _)| number == *after && number > 0) {
        update.remark = Some("The wall has just moved. The agent is not told.".into());
    }
    let main = update.equations.iter().rfind(|equation| equation.result.role == Role::Subject);
    let subject = main.or(update.equations.last()).and_then(|equation| equation.result.sources.first());
    let (name, exact) = match subject.map(|source| source.part) {
        Some(Part::State(state)) => (typesetter.value_name(state).plain(), values[state]),
        Some(Part::Choice(choice)) => ("Q*".into(), action_value(mdp, *gamma, values, choice)),
        None => (String::new(), 0.0),
    };
    let has_aside = subject.is_some() && !options.hides_model && learning.shared.truth.unsolvable.is_none();
    let aside = if has_aside { format!("exact {name} {}", fixed(exact, typesetter.decimals)) } else { String::new() };

    let lead = match (learning.is_finished(), script) {
        (true, None) => "If it went on".to_owned(),
        (true, Some(_)) => "Last move".to_owned(),
        (false, _) => format!("Move {}", count(number + 1)),
    };
    let ending = match transition.ending {
        Some(Ending::Terminated { .. }) => ", the end",
        Some(Ending::Truncated) => ", cut off",
        None => "",
    };
    let chances = mdp.successors(transition.choice);
    let chance: f64 = chances.clone().filter(|&(next, _)| next == transition.next).map(|(_, chance)| chance).sum();
    // Only a move in some direction can slip. An unlikely card is no slip.
    let slips = mdp.space().actions.position("up").is_some() && chance > 0.0 && !options.hides_model && { chances }
        .any(|(_, other)| other > chance);
    let (space, verb) = (mdp.space(), if slips { "slips to" } else { "to" });
    let (action, from, to) =
        (space.action_name(transition.choice), &space.states[transition.state], &space.states[transition.next]);
    let kind = if action.starts_with(|first: char| first.is_ascii_digit()) { "action " } else { "" };
    typesetter.explain(format!("{lead}: {kind}{action} from {from} {verb} {to}{ending}"), update, aside)
}
