//! JSON, laid out for reading.

/// Spaces out compact JSON, which may be cut short. An object at the top loses its braces, and has a line for each field.
pub(super) fn readable(json: &str) -> String {
    let has_fields = json.starts_with("{\"");
    let (mut text, mut depth, mut is_key) = (String::new(), 0, has_fields);
    let (mut is_in_string, mut is_escaped) = (false, false);
    for character in json.chars() {
        if is_in_string || character == '"' {
            let is_quote = character == '"' && !is_escaped;
            is_in_string ^= is_quote;
            is_escaped = character == '\\' && !is_escaped;
            text.extend((!(is_quote && is_key)).then_some(character));
            continue;
        }
        depth += i32::from("[{".contains(character)) - i32::from("]}".contains(character));
        is_key = has_fields && depth == 1 && "{,".contains(character);
        match character {
            '{' if is_key => {}
            ',' if is_key => text.push('\n'),
            '}' if has_fields && depth == 0 => {}
            ',' | ':' => text.extend([character, ' ']),
            _ => text.push(character),
        }
    }
    text
}

#[test]
fn only_the_structure_is_spaced_out() {
    for (json, text) in [
        (r#"{"at":[1,2],"to":{"x":"a,b:{\"\\","y":{}}}"#, "at: [1, 2]\nto: {\"x\": \"a,b:{\\\"\\\\\", \"y\": {}}"),
        (r#"[{"a":1},2]"#, r#"[{"a": 1}, 2]"#),
        (r#"{"a":"cut,…"#, r#"a: "cut,…"#),
        ("{}", "{}"),
    ] {
        assert_eq!(readable(json), text);
    }
}
