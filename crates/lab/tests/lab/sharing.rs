use qboard_engine::random::{RunSeed, Stream};
use qboard_lab::embedding::{self, read_stops, write_stops};
use qboard_lab::link;
use qboard_lab::scenario::{Scenario, Stop};
use serde_json::{Value, json};

use crate::support::refusal;

fn scenario(json: Value) -> Scenario {
    Scenario::parse(&json.to_string()).unwrap()
}

fn awkward() -> Scenario {
    scenario(
        json!({"version": 1, "world": "cliff", "epsilon": 0.25, "view": {"title": "</script><b>50%_& 'é+#"}, "step": 1234}),
    )
}

#[test]
fn a_link_cut_anywhere_is_refused() {
    let link = link::encode(&awkward().to_fields());
    assert_eq!(link::open(&link), Ok(awkward()));
    for cut in "check=".len()..link.len() {
        assert!(link::open(&link[..cut]).unwrap_err().to_string().contains("damaged or cut short"), "{}", &link[..cut]);
    }
}

#[test]
fn a_garbled_link_never_opens_another_board() {
    let (link, mut random) = (link::encode(&awkward().to_fields()), RunSeed::default().stream(Stream::World));
    for _ in 0..2000 {
        let (mut garbled, place) = (link.clone().into_bytes(), random.below(link.len()));
        garbled[place] = b'!' + random.below(90) as u8;
        let opened = link::open(&String::from_utf8(garbled).unwrap());
        assert!(opened.is_err() || opened == Ok(awkward()) || qboard_lab::run(&opened.unwrap().to_json()).is_err());
    }
}

#[test]
fn a_link_survives_being_encoded_anew_and_takes_a_theme() {
    let link = link::encode(&awkward().to_fields()).replace("%22", "\"").replace("%3A", ":");
    assert_eq!(link::open(&link), Ok(awkward()));
    assert!(link::open(&format!("{link}&theme=dark")).unwrap().to_json().contains("dark"));
}

#[test]
fn stops_add_up() {
    let stops = json!([9, {"gamma": 0.5}, {"world": {"slip": 0}, "view": {"plot": "gamma"}}, 20]);
    let opening = scenario(json!({"world": "aima-4x3", "step": 0, "view": {"stops": stops}}));
    let at = |stop| {
        let keys: Value = serde_json::from_str(&opening.at_stop(stop, &[]).unwrap().to_json()).unwrap();
        json!([keys["step"], keys["gamma"], keys["world"]["slip"], keys["view"]["plot"]])
    };
    assert_eq!(
        [0, 2, 4].map(at),
        [json!([0, null, null, null]), json!([9, 0.5, null, null]), json!([20, 0.5, 0, "gamma"])]
    );
}

#[test]
fn a_wrong_stop_or_panel_is_refused_at_once() {
    let with = |view| refusal(json!({"world": "forest", "view": view}));
    assert_eq!(
        with(json!({"stops": [1, {"gama": 1}]})),
        r#"view: stops: stop 2: unknown key "gama"; did you mean "gamma"?"#
    );
    assert!(with(json!({"stops": ["x"]})).starts_with("view: stops: stop 1: expected a step"));
    assert!(with(json!({"stops": vec![1; 101]})).contains("up to 100 stops"));
    assert!(with(json!({"panels": ["pictures"]})).contains(r#"did you mean "picture""#));
}

#[test]
fn stops_are_read_as_people_type_them() {
    let stops = json!([3, 9, {"gamma": 0.5, "world": {"step_reward": -2}, "step": 4}, 1_000_000_000_000_u64]);
    for text in [
        "3\n9\ngamma=0.5 step_reward=-2 step=4\nend",
        " 3, 9\r\n\r\nGamma = .5; step-reward=−2, 4\r\nEND\n",
        &write_stops(&Stop::read_all(&stops).unwrap()),
    ] {
        assert_eq!(read_stops(text), Stop::read_all(&stops), "{text}");
    }
    assert!(read_stops("3\nsoon").unwrap_err().to_string().starts_with("stops: line 2: expected a step"));
}

#[test]
fn snippets_keep_text_as_text() {
    let element = embedding::element(&awkward());
    assert_eq!((element.matches('<').count(), element.matches('\'').count()), (4, 2), "{element}");
    for site in ["https://example.org/rl/index.html", "https://example.org/rl/", "https://example.org/rl"] {
        let frame = embedding::frame(site, "world=cliff", "\"><b>");
        assert!(
            frame.starts_with(
                r#"<iframe src="https://example.org/rl/embed.html#world=cliff" title="&quot;&gt;&lt;b&gt;""#
            )
        );
    }
}
