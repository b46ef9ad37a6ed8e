//! Seeded mutations of each format. `FUZZ=1000000` runs more of them.

use std::io::{Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use qboard_engine::Result;
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_formats::{Fields, bytes, cassandra, cs747, printed};
use serde_json::Value;
use zip::{CompressionMethod, ZipArchive};

use crate::support::{fixture, zip};

const WORDS: &str = "0 1 2 -1 0.5 1e308 1e-320 99999999 4294967295 4294967296 18446744073709551615 nan -inf NA * \
    uniform identity reset start T R P end é 😀 − XFD1048576 A4294967295 ZZZZZZZ1 A0 U0 U9 S3 f2 O True s e d b 14 46";
const SIGNS: [&str; 26] = [
    " ", "\t", "\n", "\r\n", "\u{a0}", "\u{feff}", "\0", ":", "#", "[", "]", "(", ")", ",", "=", "$", ">", "<", "\"",
    "'", "...", "[[1]]\n", "[1] ", ", , 1\n", "array(", "[,2]",
];

/// Replaces a word or a few bytes, up to three times.
fn mutate(original: &[u8], random: &mut Random) -> Vec<u8> {
    let (mut bytes, words) = (original.to_vec(), WORDS.split_whitespace().collect::<Vec<_>>());
    for _ in 0..=random.below(3) {
        let (from, elsewhere) = (random.below(bytes.len() + 1), random.below(bytes.len() + 1));
        let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-.".contains(byte);
        let word = from - bytes[..from].iter().rev().take_while(is_inside).count()
            ..from + bytes[from..].iter().take_while(is_inside).count();
        let span = from..(from + random.below(6)).min(bytes.len());
        let (place, new): (_, Vec<u8>) = match random.below(7) {
            0 | 1 => (word, words[random.below(words.len())].into()),
            2 => (span, SIGNS[random.below(SIGNS.len())].into()),
            3 => (span, Vec::new()),
            4 => (span, bytes[elsewhere..].iter().take(random.below(60)).copied().collect()),
            // These two keep the length, so that the offsets in a binary file stay right.
            5 => (span.clone(), span.map(|_| random.bits() as u8).collect()),
            _ => (span.clone(), vec![[0, 0xff, b'9'][random.below(3)]; span.len()]),
        };
        bytes.splice(place, new);
    }
    bytes
}

/// Each round must be refused or open, and some must do each for the test to mean anything.
fn fuzz(make: impl Fn(&mut Random) -> Vec<u8>, open: impl Fn(&[u8]) -> bool) {
    let rounds = std::env::var("FUZZ").map_or(2500, |rounds| rounds.parse().unwrap());
    let (mut random, mut opened) = (RunSeed { seed: rounds, run: 0 }.stream(Stream::World), 0);
    for _ in 0..rounds {
        let input = make(&mut random);
        match catch_unwind(AssertUnwindSafe(|| open(&input))) {
            Ok(has_opened) => opened += u64::from(has_opened),
            Err(_) => panic!("this input panics: {}", input.escape_ascii()),
        }
    }
    assert!((rounds / 200..rounds * 9 / 10).contains(&opened), "{opened}");
}

fn fuzz_text(corpus: &[Vec<u8>], fits: fn(&str) -> bool, read: fn(&str) -> Result<Fields>) {
    fuzz(
        |random| mutate(&corpus[random.below(corpus.len())], random),
        |input| {
            let text = String::from_utf8_lossy(input);
            let world = read(&text).map(|world| serde_json::from_str::<Value>(&world.to_json()).unwrap());
            fits(&text) && world.is_ok()
        },
    );
}

fn opens(input: &[u8]) -> bool {
    bytes::to_text(&[("", input)]).is_ok()
}

/// Mutates one member and packs the archive again, because a checksum stops most mutations of the archive itself.
fn fuzz_members(names: &[&str]) {
    let unpack = |name: &&str| {
        let mut archive = ZipArchive::new(Cursor::new(fixture(name))).unwrap();
        let count = archive.len();
        let member = |index| {
            let (mut member, mut contents) = (archive.by_index(index).unwrap(), Vec::new());
            member.read_to_end(&mut contents).unwrap();
            (member.name().unwrap().into_owned(), contents)
        };
        (0..count).map(member).filter(|(name, _)| !name.contains("theme") && !name.contains("docProps")).collect()
    };
    let corpus: Vec<Vec<(String, Vec<u8>)>> = names.iter().map(unpack).collect();
    let make = |random: &mut Random| {
        let mut members = corpus[random.below(corpus.len())].clone();
        let index = random.below(members.len());
        members[index].1 = mutate(&members[index].1, random);
        zip(&members, CompressionMethod::Stored)
    };
    fuzz(make, opens);
}

#[test]
fn cassandra_files() {
    fuzz_text(&[crate::cassandra::MACHINE, crate::cassandra::COUNTED].map(Vec::from), cassandra::fits, cassandra::read);
}

#[test]
fn planner_files() {
    fuzz_text(&[crate::cs747::EPISODIC, crate::cs747::CONTINUING].map(Vec::from), cs747::fits, cs747::read);
}

#[test]
fn printed_arrays() {
    let names = "numpy-print numpy-repr numpy-list numpy-marks r-plain r-unnamed-list r-list r-forest r-dimnames \
        r-named-list r-wrapped r-wrapped-names r-vector";
    let corpus: Vec<_> = names.split_whitespace().map(|name| fixture(&format!("{name}.txt"))).collect();
    fuzz_text(&corpus, printed::fits, printed::read);
}

#[test]
fn whole_binary_files() {
    let mut corpus =
        ["P.npy", "fortran.npy", "rows.npy", "forest.npz", "unnamed.npz", "model.xlsx"].map(fixture).to_vec();
    corpus.extend(
        [&b"K\xfcche;zur\xfcck"[..], b"\xff\xfeA\0,\0B\0", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0"].map(Vec::from),
    );
    fuzz(|random| mutate(&corpus[random.below(corpus.len())], random), opens);
}

#[test]
fn arrays_inside_an_npz() {
    fuzz_members(&["forest.npz", "unnamed.npz", "quantecon.npz"]);
}

#[test]
fn parts_inside_a_workbook() {
    fuzz_members(&["model.xlsx", "model.xlsx", "error.xlsx"]);
}
