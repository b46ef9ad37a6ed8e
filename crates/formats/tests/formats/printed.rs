//! Arrays as NumPy and R print them.

use qboard_formats::printed::{self, fits, read};
use serde_json::{Value, json};

use crate::support::{OTHER_FORMATS, array, assert_refused, forest_p, forest_r, text_fixture, world};

#[track_caller]
fn open(text: &str) -> Value {
    assert!(fits(text), "{text}");
    world(read(text))
}

#[test]
fn reads_what_numpy_prints() {
    for name in ["numpy-print.txt", "numpy-repr.txt"] {
        assert_eq!(open(&text_fixture(name)), json!({"P": forest_p(), "R": forest_r()}), "{name}");
    }
    assert_eq!(open(&text_fixture("numpy-list.txt")), json!({"P": forest_p(), "R": forest_r(), "gamma": 0.9}));
}

#[test]
fn reads_what_r_prints() {
    let ages = ["age 1", "age 2", "very old"];
    for (name, keys) in [
        ("r-plain.txt", json!({})),
        ("r-unnamed-list.txt", json!({})),
        ("r-list.txt", json!({"gamma": 0.9})),
        ("r-forest.txt", json!({"actions": ["R1", "R2"]})),
        ("r-dimnames.txt", json!({"states": ages, "actions": ["wait", "cut"]})),
        ("r-named-list.txt", json!({"states": ages, "actions": ["L", "R"], "R": array(&[3], &[0., 0., 4.])})),
    ] {
        let mut expected = json!({"P": forest_p(), "R": forest_r(), "layout": "python"});
        expected.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        let text = text_fixture(name);
        let knitted: String = text.lines().map(|line| format!("## {line}\n")).collect();
        for text in [format!("\u{feff}\n{}", text.replace('\n', "  \r\n")), knitted, text] {
            assert_eq!(open(&text), expected, "{text}");
        }
    }
}

#[test]
fn reads_labels_and_prompts() {
    let expected = json!({"P": array(&[1, 2, 2], &[0., 1., 1., 0.]), "R": array(&[2], &[3., -4.]), "gamma": 0.5});
    for text in [
        "gamma = 0.5\nrewards: [ 3 -4]\nTransition matrix:\n[[[0 1]\n  [1 0]]]",
        "P [[[0. 1.]\n  [1. 0.]]]\nR\n[3.\t-4.]\nγ: .5",
        "[ 3. -4.]\n[[[False  True]\n  [ True False]]]\n0.5",
        "P = np.array([[[0, 1], [1, 0]]])  # swap\nR = [3, -4]\ndiscount = 0.5",
        ">>> import numpy\n>>> print(P)\n[[[0 1]\n  [1 0]]]\n>>> R\narray([ 3, -4])\n>>> gamma\nnp.float64(0.5)\n>>>",
        "In [1]: P\nOut[1]:\narray([[[0, 1],\n        [1, 0]]])\nIn [2]: R\nOut[2]: array([ 3, -4])\nIn [3]: gamma = 0.5",
    ] {
        assert_eq!(open(text), expected, "{text}");
    }
    let from_r = open("> gamma <- 0.5\n> m$R\n[1]  3 -4\n> P\n, , 1\n\n[,1] [,2]\n[1,]\t0\t1\n[2,]\t1\t0\n\n> ");
    assert!(["P", "R", "gamma"].iter().all(|key| from_r[key] == expected[key]));
}

#[test]
fn joins_wrapped_lines_and_blocks() {
    let counting = |range: std::ops::Range<u8>| range.map(f64::from).collect::<Vec<_>>();
    for (name, shape, entries) in [
        ("numpy-wrapped.txt", [2, 30], counting(0..60)),
        ("r-wrapped.txt", [10, 12], counting(1..121)),
        ("r-wrapped-names.txt", [10, 12], counting(1..121)),
    ] {
        let array = printed::array(&text_fixture(name)).unwrap();
        assert_eq!((array.shape, array.entries), (shape.to_vec(), entries), "{name}");
    }
}

#[test]
fn keeps_the_marks_of_unavailable_actions() {
    let entries = |name| format!("{:?}", printed::array(&text_fixture(name)).unwrap().entries);
    assert_eq!(entries("numpy-marks.txt"), "[0.0, -inf, NaN, 1e-9, 4.0, 2.0]");
    assert!(entries("r-vector.txt").ends_with("10.0, 11.0, -inf, NaN]"));
}

#[test]
fn tables_grids_and_json_do_not_fit() {
    assert_eq!(OTHER_FORMATS.into_iter().find(|text| fits(text)), None);
}

#[test]
fn elided_output_says_how_to_print_it_whole() {
    assert!(fits(&text_fixture("numpy-elided.txt")));
    assert_refused(read(&text_fixture("numpy-elided.txt")), "set_printoptions");
    assert_refused(read(&text_fixture("r-elided.txt")), "max.print");
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, words) in [
        ("[[1 0]\n [1]]", "line 2: this list has the length 1"),
        ("[[1 0]\n [1 x]]", "line 2: \"x\" is not a number"),
        ("[[1 0]\n [1 0]", "line 2: the array is not complete"),
        ("[[[1.]]]", "the rewards are missing"),
        ("P = [[[1.]]]\nR = [1.]\nV = [2.]", "line 3: Qboard does not know what the array \"V\" is for"),
        ("[[[1.]]]\n[1. 2.]\n[2. 3.]", "line 3: Qboard does not know"),
        ("P = [[[1.]]]\nR = [1.]\nThat is all.", "line 3: \"That is all.\" is not understood"),
        ("P = [[[1.]]]\nR = [1.]\ngamma = 9", "line 3: the discount factor must be"),
        ("     [,1] [,2]\n[1,] 1 0 0", "line 2: this row must have a label and then 2 numbers"),
        ("     [,1] [,2]\n[1,] 1 0\n[3,] 1 0", "line 3: row 2 should come next"),
        ("$P\n  a b\na 1 0\nb 0 1\n$R\nb a\n1 2", "the name \"b\" is at two different positions"),
    ] {
        assert_refused(read(text), words);
    }
}
