//! The chores of reading a table as spreadsheets save it: encodings, delimiters, titles, decimals.

use csv::{Reader, ReaderBuilder, StringRecord, Trim};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How far down the header is looked for.
const MAX_TITLE_ROWS: usize = 100;

/// The text, with every line ending in LF so that the parser counts lines as an editor does.
pub fn decode(bytes: &[u8]) -> String {
    let unmarked = match bytes {
        [0, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    // A byte-order mark overrides the guess.
    unmarked.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// A heading without case, spaces or punctuation: `RA (deg)` and `ra_deg` are both `radeg`.
pub fn plain(heading: &str) -> String {
    heading.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Finds the first row that has one of the headings, under any common delimiter. Returns it, with a
/// reader of the rows below.
pub fn find_header<'t>(text: &'t str, headings: &[&str]) -> Option<(StringRecord, Reader<&'t [u8]>)> {
    let is_known = |cell: &&str| headings.iter().any(|heading| plain(heading) == plain(cell));
    let candidates = b",;\t|".iter().filter_map(|&delimiter| {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        let mut reader = builder.from_reader(text.as_bytes());
        let mut rows = reader.records().take(MAX_TITLE_ROWS).map_while(Result::ok);
        Some((rows.find(|row| row.iter().any(|cell| is_known(&cell)))?, reader))
    });
    candidates.max_by_key(|(header, _)| header.iter().filter(is_known).count())
}

/// Reads numbers with either decimal mark, but only one in a file: `1,234` beside `0.5` could mean
/// a thousand or one.
#[derive(Default)]
pub struct Numbers {
    decimal_mark: Option<char>,
}

impl Numbers {
    pub fn read(&mut self, cell: &str) -> Result<f64, String> {
        let number = cell.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite());
        let number = number.ok_or_else(|| format!("{cell:?} is not a number"))?;
        // A number with an exponent groups no thousands.
        match cell.chars().find(|mark| matches!(mark, '.' | ',')).filter(|_| !cell.contains(['e', 'E'])) {
            Some(mark) if *self.decimal_mark.get_or_insert(mark) != mark => {
                Err(format!("{cell:?} has another decimal mark than the numbers before it; use one throughout"))
            }
            _ => Ok(number),
        }
    }
}
