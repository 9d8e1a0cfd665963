use mirrorset::prelude::*;
use mirrorset::scene::{SceneErrorKind, SceneFile, Schema};
use mirrorset_tests::seeded;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value as Json;

use crate::support::edges;

const SAMPLE: &str = r#"// Two worlds
{ objects: [
  { name: "Señor", "size": .5, ct: Planets, color: [1, 0, "0.5"], /* kept */ rings: { count: 3 } }
  { names: ['Lune', "\u00e9\ud83c\udf19"], parent: señor, posPc: [1e-3, +2, 3.], archetype: Moon },
], updates: [{ name: Lune, absMag: -1 }] }"#;

fn strict(contents: impl Into<Vec<u8>>) -> String {
    SceneFile::parse("a.json", contents).unwrap_or_else(|error| panic!("{error}")).root().to_string()
}

#[test]
fn relaxed_forms_mean_their_strict_ones() {
    let cases = [
        ("{a: Planets, b c: two words }", r#"{"a":"Planets","b c":"two words"}"#),
        ("[1, 2,] // end", "[1,2]"),
        ("{a: 1\n b: [x /* */\r y\n, z]}", r#"{"a":1,"b":["x","y","z"]}"#),
        ("[.71, -.5, +2, 3., 1.e3, 007, 1.2.3, NaN]", r#"[0.71,-0.5,2,3.0,1.0e3,"007","1.2.3","NaN"]"#),
        ("[http://a.b/c, 12:30, d/e// note\n]", r#"["http://a.b/c","12:30","d/e"]"#),
        (r#"['a"b', O'Neill, "// kept", true, null, {}]"#, r#"["a\"b","O'Neill","// kept",true,null,{}]"#),
    ];
    for (relaxed, expected) in cases {
        assert_eq!(strict(relaxed), expected);
    }
}

#[test]
fn quoted_text_may_span_lines() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = format!("{{ description: \"one{line_end}two\" // kept{line_end} b: \"{line_end}{line_end}\"}}");
        assert_eq!(strict(text), r#"{"description":"one\ntwo","b":"\n\n"}"#);
    }
    for unclosed in ["{ a: \"one\ntwo }", "{ a: \"one,\n b: \"two\" }", "{ a: 'one\ntwo' }", "{ \"a\nb\": 1 }"] {
        assert_eq!(SceneFile::parse("a.json", unclosed).unwrap_err().kind(), SceneErrorKind::Syntax, "{unclosed}");
    }
}

#[test]
fn every_encoding_gives_the_same_text() {
    let utf16 = |mark: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        mark.encode_utf16().chain(SAMPLE.encode_utf16()).flat_map(order).collect()
    };
    let saved = [
        format!("\u{feff}{SAMPLE}").into_bytes(),
        SAMPLE.replace('\n', "\r\n").into_bytes(),
        SAMPLE.replace('\n', "\r").into_bytes(),
        SAMPLE.chars().map(|latin| u8::try_from(latin).unwrap()).collect(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        utf16("", u16::to_be_bytes),
    ];
    for bytes in saved {
        assert_eq!(strict(bytes), strict(SAMPLE));
    }
}

#[test]
fn a_guessed_encoding_is_said() {
    let file = SceneFile::parse("a.json", b"[{ name: Caf\xe9 }]").unwrap();
    let mut world = World::new();
    let scene = Schema::new().load(&mut world, &[file]).unwrap();
    assert_eq!(edges(&world, scene.root()), ["Café<Universe"]);
    assert_eq!(scene.warnings()[0].to_string(), "a.json:1:13: the file is not UTF-8, so it is read as Windows-1252");
}

#[test]
fn faults_in_the_text_are_placed_and_named() {
    let texts: [&[u8]; _] = [
        b" // nothing",
        b"{ \"objects\": [\r\n  { \"name\": \"Mars\" }",
        b"{ \"name\": \"Ma",
        b"{ \"name\": \"Mars,\n \"size\": 1 }",
        "{ \"é\": 1 \"b\": 2 }".as_bytes(),
        b"{ a: 1 b: 2 }",
        b"{ a 1 }",
        b"[1,, 2]",
        b"[1, 2}",
        b"[] []",
        b"```json\n[]\n```",
        b"[ /* open",
        b"[\"C:\\data\"]",
        b"[\"\\ud800\"]",
        "{ “name”: 1 }".as_bytes(),
        b"# note\n[]",
        b"[\"\xc3\xa9\", \"\xe9\"]",
        b"\xff\xfe[\0]",
        b"\xff\xfe\0\0[\0\0\0",
    ];
    let errors = texts.map(|text| SceneFile::parse("a.json", text).unwrap_err().to_string());
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn limits_are_refused_at_once() {
    let nested = |depth| SceneFile::parse("a.json", "[".repeat(depth) + &"]".repeat(depth));
    assert!(nested(SceneFile::MAX_DEPTH).is_ok());
    let error = nested(1_000_000).unwrap_err();
    assert_eq!((error.kind(), error.location().unwrap().column), (SceneErrorKind::Limit, SceneFile::MAX_DEPTH + 1));

    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(SceneFile::MAX_BYTES + 1).unwrap();
    let open = || assert_eq!(SceneFile::read(huge.path()).unwrap_err().kind(), SceneErrorKind::Limit);
    assert!(mirrorset_tests::measure_allocations(open).bytes_total < 10_000);
    assert_eq!(SceneFile::read(huge.path().join("absent")).unwrap_err().kind(), SceneErrorKind::Io);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for end in 0..SAMPLE.len() {
        let file = SceneFile::parse("a.json", &SAMPLE.as_bytes()[..end]);
        assert!(file.and_then(|file| Schema::new().load(&mut World::new(), &[file])).is_err(), "cut at {end}");
    }
}

fn any_json() -> impl Strategy<Value = Json> {
    let text = || prop::collection::vec(any::<char>(), 0..6).prop_map(String::from_iter);
    let scalar = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        any::<u64>().prop_map(Json::from),
        any::<f64>().prop_map(Json::from),
        text().prop_map(Json::from),
    ];
    scalar.prop_recursive(5, 40, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Json::from),
            prop::collection::vec((text(), inner), 0..6).prop_map(Json::from_iter),
        ]
    })
}

fn escape_all_but_ascii(text: &str) -> String {
    let escape = |unit| {
        u8::try_from(unit).ok().filter(u8::is_ascii).map_or(format!("\\u{unit:04X}"), |ascii| char::from(ascii).into())
    };
    text.encode_utf16().map(escape).collect()
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn strict_json_reads_as_serde_json_reads_it(json in any_json()) {
        for text in [format!("{json}"), format!("{json:#}"), escape_all_but_ascii(&json.to_string())] {
            let expected: Json = serde_json::from_str(&text).unwrap();
            let file = SceneFile::parse("a.json", text).unwrap();
            prop_assert_eq!(&file.root().parse::<Json>().unwrap(), &expected);
            prop_assert_eq!(&serde_json::from_str::<Json>(&file.root().to_string()).unwrap(), &expected);
        }
    }

    #[test]
    fn a_mangled_file_loads_or_leaves_nothing(
        cuts in prop::collection::vec(
            (any::<Index>(), 0..4_usize, prop::option::of(prop_oneof![any::<u8>(), select(&b"{}[]\",:/*\\u\n'.-e0"[..])])),
            1..4,
        ),
    ) {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        for (at, length, replacement) in cuts {
            let start = at.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length), replacement);
        }
        let mut world = World::new();
        let loaded = SceneFile::parse("a.json", bytes).and_then(|file| {
            serde_json::from_str::<serde::de::IgnoredAny>(&file.root().to_string()).expect("it prints as strict JSON");
            Schema::new().load(&mut world, &[file])
        });
        prop_assert_eq!(world.len(), loaded.map_or(0, |scene| scene.objects().len() + 1));
    }
}
