//! Fixtures, and readers' results in forms that are easy to compare.

use std::fmt::Debug;
use std::io::{Cursor, Write};

use qboard_engine::Result;
use qboard_formats::Fields;
use qboard_formats::array::Array;
use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/fixtures/formats/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn text_fixture(name: &str) -> String {
    String::from_utf8(fixture(name)).unwrap()
}

#[track_caller]
pub fn world(keys: Result<Fields>) -> Value {
    serde_json::from_str(&keys.unwrap().to_json()).unwrap()
}

pub fn array(shape: &[usize], entries: &[f64]) -> Value {
    serde_json::from_str(&Array { shape: shape.to_vec(), entries: entries.to_vec() }.to_json()).unwrap()
}

/// P of MDPtoolbox's forest example.
pub fn forest_p() -> Value {
    array(&[2, 3, 3], &[0.1, 0.9, 0., 0.1, 0., 0.9, 0.1, 0., 0.9, 1., 0., 0., 1., 0., 0., 1., 0., 0.])
}

pub fn forest_r() -> Value {
    array(&[3, 2], &[0., 0., 0., 1., 4., 2.])
}

#[track_caller]
pub fn assert_refused(result: Result<impl Debug>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "expected {words:?} in {message:?}");
}

pub fn zip(members: &[(impl AsRef<str>, Vec<u8>)], method: CompressionMethod) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        zip.start_file(name.as_ref(), SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Texts that belong to other readers.
pub const OTHER_FORMATS: [&str; 22] = [
    "",
    "state,action,next state,probability,reward\nA,go,B,1,0\n",
    "Discount: 0.9\nStates: 2\nstate,action,next,p,r\nA,go,B,1,0\n",
    "States: 2\nActions: 1\nDiscount: 0.9\nA go B 1 0\n",
    "start go end 1 0\nend go end 1 0\n",
    "numStates,numActions\n2,1\n",
    ",,\n,,\n,state,action\n",
    ", , 1\n A, go, B, 1, 0\n",
    "P\nstate action next p r\nA go B 1 0\n",
    "> transitions\n  state action next p r\n1     A     go    B 1 0\n",
    "[0 0],go,[0 1],1,0\n",
    "[0 0] 1 [0 1] 1 0\n",
    "[1] go [2] 1 0\n",
    "[0,] go [1,] 1 0\n",
    "..#G\n.S..\n",
    "0 0 1\n0 1 0\n",
    r#"[["A","go","B",1,0]]"#,
    "[[0,0,1,1,4]]",
    "[\n  [\n    0,\n    0,\n    1,\n    1,\n    4\n  ]\n",
    "[0, 0, 1, 1, 4]\n[1, 0, 1, 1, 0]\n",
    "[[1]]",
    r#"{"discount": 0.9, "P": [[[1]]], "R": [1]}"#,
];
