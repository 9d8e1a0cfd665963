use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;

use mirrorset::transform::glam::DVec3;

pub const USAGE: &str = "\
usage: sky [STARS.csv] [--camera X,Y,Z] [--limit MAG] [--out FILE] [--frames N]

  STARS.csv  columns absolute_magnitude, ra_deg, dec_deg, distance_pc, and optionally
             name and b_v (default: a generated galaxy)
  --camera   where to look from, in parsecs (default: 0,0,0)
  --limit    the faintest apparent magnitude to show (default: 6)
  --out      the PNG to write (default: sky.png)
  --frames   first fly a circle of N frames, with and without a render thread,
             and print both frame rates";

#[derive(Debug, PartialEq)]
pub struct Arguments {
    pub catalogue: Option<PathBuf>,
    pub camera: DVec3,
    pub limit: f64,
    pub out: PathBuf,
    pub frames: Option<NonZeroU32>,
}

impl Arguments {
    /// `None` if help was asked for.
    pub fn parse(mut words: impl Iterator<Item = OsString>) -> Result<Option<Self>, String> {
        let mut arguments =
            Self { catalogue: None, camera: DVec3::ZERO, limit: 6.0, out: "sky.png".into(), frames: None };
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            let (flag, attached) = text.split_once('=').map_or((&*text, None), |(flag, value)| (flag, Some(value)));
            let mut value =
                || attached.map(OsString::from).or_else(|| words.next()).ok_or(format!("{flag} needs a value"));
            match flag {
                "-h" | "--help" => return Ok(None),
                "--camera" => arguments.camera = point(&value()?.to_string_lossy())?,
                "--limit" => arguments.limit = number(flag, &value()?.to_string_lossy())?,
                "--out" => arguments.out = value()?.into(),
                "--frames" => arguments.frames = Some(count(&value()?.to_string_lossy())?),
                _ if flag.starts_with('-') => return Err(format!("there is no option {flag}")),
                _ if arguments.catalogue.is_some() => return Err(format!("{text:?} is a second catalogue; give one")),
                _ => arguments.catalogue = Some(word.into()),
            }
        }
        let real_path = |path: &PathBuf| path.canonicalize().ok();
        if arguments.catalogue.as_ref().and_then(real_path).is_some_and(|path| real_path(&arguments.out) == Some(path))
        {
            return Err("--out would overwrite the catalogue".to_owned());
        }
        Ok(Some(arguments))
    }
}

fn number(flag: &str, text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or(format!("{flag}: {text:?} is not a number"))
}

fn count(text: &str) -> Result<NonZeroU32, String> {
    text.trim().parse().map_err(|_| format!("--frames takes a whole number from 1 to {}, not {text:?}", u32::MAX))
}

fn point(text: &str) -> Result<DVec3, String> {
    match text.split(',').map(|part| number("--camera", part)).collect::<Result<Vec<_>, _>>()?[..] {
        [x, y, z] => Ok(DVec3::new(x, y, z)),
        _ => Err(format!("--camera takes three numbers, as in -30,60,-500, not {text:?}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Option<Arguments>, String> {
        Arguments::parse(line.split(' ').map(OsString::from))
    }

    #[test]
    fn negative_numbers_are_values() {
        let arguments = parse("--camera -30,60,-500 stars.csv --limit=-1").unwrap().unwrap();
        assert_eq!((arguments.camera, arguments.limit), (DVec3::new(-30.0, 60.0, -500.0), -1.0));
        assert_eq!(arguments.catalogue, Some("stars.csv".into()));
    }

    #[test]
    fn mistakes_are_named() {
        assert_eq!(parse("--limit nan").unwrap_err(), "--limit: \"nan\" is not a number");
        assert!(parse("--frames 0").unwrap_err().starts_with("--frames takes a whole number from 1"));
        assert_eq!(parse("--out").unwrap_err(), "--out needs a value");
        assert_eq!(parse("Cargo.toml --out ./Cargo.toml").unwrap_err(), "--out would overwrite the catalogue");
    }
}
