//! Turns the bytes of a file into text, however it was saved.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Fault, SceneError, SceneErrorKind};

pub(crate) struct Decoded {
    pub(crate) text: String,
    /// The first character that was read as Windows-1252 for want of anything better.
    pub(crate) guessed_from: Option<usize>,
}

pub(crate) fn decode(file: &str, bytes: Vec<u8>) -> Result<Decoded, SceneError> {
    // JSON starts with an ASCII character, so zeros give away an encoding that has no mark.
    let (encoding, mark) = match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
            let message = "this is UTF-32, or not text; save it as UTF-8";
            return Err(SceneError::new(SceneErrorKind::Encoding, file, None, message.to_owned()));
        }
        [0, _, ..] => (UTF_16BE, 0),
        [_, 0, ..] => (UTF_16LE, 0),
        _ => match Encoding::for_bom(&bytes) {
            Some(marked) => marked,
            None => return decode_unmarked(file, bytes),
        },
    };
    decode_as(encoding, file, &bytes[mark..]).map(|text| Decoded { text, guessed_from: None })
}

fn decode_unmarked(file: &str, bytes: Vec<u8>) -> Result<Decoded, SceneError> {
    let invalid = match String::from_utf8(bytes) {
        Ok(text) => return Ok(Decoded { text, guessed_from: None }),
        Err(invalid) => invalid,
    };
    let (bytes, error) = (invalid.as_bytes(), invalid.utf8_error());
    // Damaged UTF-8 read as Windows-1252 would garble every accent that is still whole.
    let is_damaged_utf8 = error.error_len().is_none() || !bytes[..error.valid_up_to()].is_ascii();
    let text = decode_as(if is_damaged_utf8 { UTF_8 } else { WINDOWS_1252 }, file, bytes)?;
    Ok(Decoded { text, guessed_from: Some(error.valid_up_to()) })
}

fn decode_as(encoding: &'static Encoding, file: &str, bytes: &[u8]) -> Result<String, SceneError> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len()).expect("a file's size is limited");
    let mut text = String::with_capacity(room);
    if decoder.decode_to_string_without_replacement(bytes, &mut text, true).0 == DecoderResult::InputEmpty {
        text.shrink_to_fit();
        return Ok(text);
    }
    let message = format!("this is not valid {}; the file is cut off, damaged or in mixed encodings", encoding.name());
    Err(Fault::new(SceneErrorKind::Encoding, text.len(), message).locate(file, &text))
}
