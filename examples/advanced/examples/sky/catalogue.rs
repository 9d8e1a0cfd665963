//! Stars from a CSV file.

use std::ops::RangeInclusive;
use std::path::Path;

use csv::StringRecord;
use mirrorset::transform::glam::DVec3;

use crate::star::{Star, WHITE};
use crate::table::{Numbers, decode, find_header, plain};

const REQUIRED: [&str; 4] = ["absolute_magnitude", "ra_deg", "dec_deg", "distance_pc"];

/// Every star of the file, or an error that names the line and the cause.
pub fn read(path: &Path) -> Result<Vec<Star>, String> {
    let stars = std::fs::read(path).map_err(|error| error.to_string()).and_then(|bytes| parse(&decode(&bytes)));
    stars.map_err(|cause| format!("{}: {cause}", path.display()))
}

fn parse(text: &str) -> Result<Vec<Star>, String> {
    let (header, mut rows) =
        find_header(text, &REQUIRED).ok_or_else(|| format!("no header row names {}", REQUIRED.join(", ")))?;
    let mut layout = Layout::new(&header).map_err(|cause| at_line(text, &header, &cause))?;
    let mut stars = Vec::new();
    for row in rows.records() {
        let row = row.map_err(|error| error.to_string())?;
        if row != header && row.iter().any(|cell| !cell.is_empty()) {
            stars.push(layout.star(&row).map_err(|cause| at_line(text, &row, &cause))?);
        }
    }
    Ok(stars)
}

fn at_line(text: &str, row: &StringRecord, cause: &str) -> String {
    let position = row.position().expect("the row came from a reader");
    // A row's position is that of the blank lines before it.
    let blank_lines = text.bytes().skip(position.byte() as usize).take_while(|&byte| byte == b'\n').count();
    format!("line {}: {cause}", position.line() as usize + blank_lines)
}

/// Which cell of a row holds what.
struct Layout<'h> {
    header: &'h StringRecord,
    required: [usize; 4],
    name: Option<usize>,
    color_index: Option<usize>,
    numbers: Numbers,
}

impl<'h> Layout<'h> {
    fn new(header: &'h StringRecord) -> Result<Self, String> {
        let find = |heading: &str| {
            let mut columns = (0..header.len()).filter(|&column| plain(&header[column]) == plain(heading));
            let first = columns.next();
            columns.next().map_or(Ok(first), |_| Err(format!("two columns are called {heading}")))
        };
        let mut required = [0; 4];
        for (column, heading) in required.iter_mut().zip(REQUIRED) {
            *column = find(heading)?.ok_or_else(|| format!("there is no column {heading}"))?;
        }
        Ok(Self { header, required, name: find("name")?, color_index: find("b_v")?, numbers: Numbers::default() })
    }

    fn star(&mut self, row: &StringRecord) -> Result<Star, String> {
        if row.iter().skip(self.header.len()).any(|cell| !cell.is_empty()) {
            return Err("this row has more cells than the header; put a cell that holds a comma in quotes".to_owned());
        }
        let [magnitude, ra, dec, distance] = self.required;
        let absolute_magnitude = self.number(row, magnitude, -100.0..=100.0)?;
        let ra = self.number(row, ra, -360.0..=360.0)?.to_radians();
        let dec = self.number(row, dec, -90.0..=90.0)?.to_radians();
        let distance = self.number(row, distance, 0.0..=1e12)?;
        let cell = |column: Option<usize>| column.and_then(|column| row.get(column)).unwrap_or_default();
        let color_index = match self.color_index.filter(|_| !cell(self.color_index).is_empty()) {
            Some(column) => self.number(row, column, -100.0..=100.0)? as f32,
            None => WHITE,
        };
        let position = distance * DVec3::new(dec.cos() * ra.cos(), dec.cos() * ra.sin(), dec.sin());
        Ok(Star { name: cell(self.name).to_owned(), position, absolute_magnitude, color_index })
    }

    fn number(&mut self, row: &StringRecord, column: usize, range: RangeInclusive<f64>) -> Result<f64, String> {
        let heading = &self.header[column];
        let cell = row.get(column).filter(|cell| !cell.is_empty()).ok_or_else(|| format!("{heading} is missing"))?;
        match self.numbers.read(cell).map_err(|cause| format!("{heading}: {cause}"))? {
            number if range.contains(&number) => Ok(number),
            _ => Err(format!("{heading}: {cell} is not between {} and {}", range.start(), range.end())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "name,absolute_magnitude,b_v,ra_deg,dec_deg,distance_pc\nÉta,1.5,0.25,90,0,2.5\n";

    #[test]
    fn a_row_becomes_a_star() {
        let [star] = &parse(CLEAN).unwrap()[..] else { panic!("there is one row") };
        assert_eq!((star.name.as_str(), star.absolute_magnitude, star.color_index), ("Éta", 1.5, 0.25));
        assert!(star.position.abs_diff_eq(DVec3::Y * 2.5, 1e-12));
    }

    #[test]
    fn a_spreadsheets_file_reads_as_the_clean_one() {
        let saved = "My stars\r\n\r\nDistance (pc);Name;Absolute Magnitude;B-V;RA deg;DEC_DEG\r\n2,5;Éta;1,5;0,25;90;0\r\n;;;;;\r\n";
        let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(saved.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        for bytes in [saved.as_bytes(), &utf16, &encoding_rs::WINDOWS_1252.encode(saved).0] {
            assert_eq!(parse(&decode(bytes)), parse(CLEAN));
        }
    }

    #[test]
    fn a_bad_row_is_named() {
        let error = |row: &str| parse(&format!("{CLEAN}\n{row}")).unwrap_err();
        assert_eq!(error("b,1,0,0,95,1"), "line 4: dec_deg: 95 is not between -90 and 90");
        assert_eq!(error("b,1,0,0"), "line 4: dec_deg is missing");
        assert_eq!(error("b,NaN,0,0,0,1"), "line 4: absolute_magnitude: \"NaN\" is not a number");
        assert!(error("b,1,0,0,0,\"1,234\"").contains("another decimal mark"));
        assert!(error("b,1,0,0,0,1,234").contains("more cells than the header"));
    }
}
