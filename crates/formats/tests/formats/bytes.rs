//! Encodings, workbooks and NumPy's files.

use qboard_engine::Result;
use qboard_formats::array::Array;
use qboard_formats::bytes::{MAX_BYTES, to_text};
use serde_json::{Value, json};
use zip::CompressionMethod::{Deflated, Stored};

use crate::support::{array, assert_refused, fixture, forest_p, forest_r, zip};

fn open(name: &str) -> Result<String> {
    to_text(&[(name, &fixture(name))])
}

#[track_caller]
fn world(text: Result<String>) -> Value {
    serde_json::from_str(&text.unwrap()).unwrap()
}

fn npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {dtype}, 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn an_array_crosses_as_base64() {
    let json = Array { shape: vec![1, 1], entries: vec![1.0] }.to_json();
    assert_eq!(json, r#"{"shape":[1,1],"float64":"AAAAAAAA8D8="}"#);
}

#[test]
fn decodes_text() {
    let german = "Zustand;Aktion;Nächster Zustand\r\nKüche;zurück;Büro\r\n";
    let russian = "состояние;действие;награда\r\nдом;идти;1\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{german}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, text) in [
        (format!("\u{feff}{german}").as_bytes(), german),
        (&utf16, german),
        (&encoding_rs::WINDOWS_1252.encode(german).0, german),
        (&encoding_rs::WINDOWS_1251.encode(russian).0, russian),
        (b"BMW,go,MZ,1,0", "BMW,go,MZ,1,0"),
    ] {
        assert_eq!(to_text(&[("", bytes)]).unwrap(), text);
    }
    assert_refused(to_text(&[("", b"\xef\xbb\xbfK\xfcche")]), "some characters are damaged");
}

#[test]
fn a_workbook_keeps_its_row_numbers_and_exact_values() {
    let lines = [
        "",
        "state,action,next state,probability,reward,done",
        "Küche,go,\"1,0\",0.8,1.1250,false",
        "",
        "Küche,go,two lines,0.2,0.3333333333333333,true",
        "-x,go,B,2027-01-03,,",
    ];
    assert_eq!(open("model.xlsx").unwrap(), lines.join("\n") + "\n");
}

#[test]
fn a_doubtful_workbook_is_refused() {
    assert_refused(open("two-tables.xlsx"), "several sheets have data: \"Small\", \"Large\"");
    assert_refused(open("error.xlsx"), "sheet \"Model\": cell D2: the cell shows the error #DIV/0!");
    assert_refused(open("uncalculated.xlsx"), "cell D2: the formula has not been calculated");
    assert_refused(open("far-cell.xlsx"), "as far as XFD1048576");
}

#[test]
fn an_npz_is_a_world() {
    assert_eq!(
        world(open("forest.npz")),
        json!({"P": forest_p(), "R": forest_r(), "gamma": 0.9, "states": ["young", "älter", "old"],
               "actions": ["wait", "cut"], "terminal": ["old"], "start": {"young": 0.75, "älter": 0.25}})
    );
    assert_eq!(world(open("unnamed.npz")), json!({"P": forest_p(), "R": forest_r()}));
    let quantecon = world(open("quantecon.npz"));
    assert_eq!((&quantecon["layout"], &quantecon["gamma"]), (&json!("quantecon"), &json!(0.96)));
    assert_eq!(quantecon["P"]["shape"], json!([3, 2, 3]));
    assert_refused(open("extra.npz"), "does not know what the array \"policy\" is for");
}

#[test]
fn several_npy_files_are_one_world() {
    let (p, r) = (fixture("fortran.npy"), fixture("R.npy"));
    for [p_name, r_name] in [["P.npy", "R (1).npy"], ["forest_T.npy", "reward-matrix.npy"], ["", ""]] {
        assert_eq!(world(to_text(&[(r_name, &r), (p_name, &p)])), json!({"P": forest_p(), "R": forest_r()}));
    }
    assert_refused(to_text(&[("P.npy", &p), ("T.npy", &p)]), "both give P");
    assert_refused(to_text(&[("P.npy", &p), ("R.csv", b"1,2")]), "open one file at a time");
}

#[test]
fn a_lone_npy_goes_by_its_shape() {
    let lone = world(open("P.npy"));
    assert_eq!((&lone["P"], &lone["R"]), (&forest_p(), &array(&[3], &[0.0; 3])));
    assert!(lone["note"].as_str().unwrap().contains("together"));
    assert_eq!(open("rows.npy").unwrap(), "0,0,1,1,1.1250\n1,0,1,1,-inf\n");
    assert_refused(open("R.npy"), "(3, 2)");
    let identity: Vec<u8> = (0..16).map(|index| u8::from(index % 5 == 0)).collect();
    assert_eq!(world(to_text(&[("", &npy("'|u1'", "(4, 4)", &identity))]))["R"], array(&[4], &[0.0; 4]));
}

#[test]
fn reads_each_type_of_number() {
    for (dtype, data, number) in [
        ("'|b1'", &[1_u8][..], 1.0),
        ("'|i1'", &[0xfe], -2.0),
        ("'>u2'", &[1, 0], 256.0),
        ("'<i4'", &[0xff; 4], -1.0),
        ("'>i8'", &[0, 0, 0, 0, 0, 0, 0, 7], 7.0),
        ("'<f2'", &[0, 0x38], 0.5),
        ("'>f4'", &[0x3e, 0x80, 0, 0], 0.25),
    ] {
        assert_eq!(world(to_text(&[("", &npy(dtype, "(1, 1, 1)", data))]))["P"], array(&[1, 1, 1], &[number]));
    }
    assert_refused(open("objects.npy"), "pickled Python objects");
    assert_refused(to_text(&[("", &npy("'<c8'", "(1,)", &[0; 8]))]), "complex numbers");
    assert_refused(to_text(&[("", &npy("[('s', '|u1')]", "(1,)", &[0]))]), "named fields");
}

#[test]
fn other_formats_are_named() {
    let archive = |member| zip(&[(member, b"a".to_vec())], Stored);
    for (name, bytes, words) in [
        ("", &b"%PDF-1.7\n"[..], "a PDF document"),
        ("", b"\x89PNG\r\n\x1a\n\0\0", "an image (PNG)"),
        ("", b"PAR1\x15\x04", "Parquet"),
        ("", b"\x89HDF\r\n\x1a\n\0", "HDF5"),
        ("", b"MATLAB 5.0 MAT-file\0", "MATLAB"),
        ("", b"\x80\x04\x95\0", "pickle"),
        ("", b"\x1f\x8b\x08\0", "gzip"),
        ("P.RDS", b"\x1f\x8b\x08\0", "R data"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "(.xls)"),
        ("a.ods", &archive("content.xml"), "(.ods)"),
        ("a.docx", &archive("word/document.xml"), "a text document"),
        ("", &archive("model.csv"), "a zip archive"),
        ("a.xlsx", &fixture("model.xlsx")[..900], "damaged"),
    ] {
        assert_refused(to_text(&[(name, bytes)]), words);
    }
}

#[test]
fn declared_shapes_are_not_trusted() {
    for (shape, words) in [
        ("(9, 9999, 9999)", "25,000,000"),
        ("(4294967296, 4294967296, 4294967296)", "25,000,000"),
        ("(0, 99999999999, 2)", "25,000,000"),
        ("(2, 3000, 3000)", "incomplete"),
        (&"(".repeat(500), "damaged"),
    ] {
        assert_refused(to_text(&[("", &npy("'<f8'", shape, &[0; 8]))]), words);
    }
}

/// A workbook of `size` spaces, which declares another size.
fn misdeclared(size: usize, declared: usize) -> Vec<u8> {
    let mut archive = zip(&[("xl/workbook.xml", vec![b' '; size])], Deflated);
    while let Some(at) = archive.windows(4).position(|bytes| bytes == (size as u32).to_le_bytes()) {
        archive[at..at + 4].copy_from_slice(&(declared as u32).to_le_bytes());
    }
    archive
}

#[test]
fn a_large_declared_size_is_refused_before_unpacking() {
    assert_refused(to_text(&[("", &misdeclared(12_345, MAX_BYTES + 1))]), "250 MB");
}

#[test]
fn a_small_declared_size_is_not_trusted() {
    let message = to_text(&[("", &misdeclared(MAX_BYTES + 1, 9))]).unwrap_err().to_string();
    assert!(message.contains("250 MB") || message.contains("cannot be unpacked"), "{message}");
}
