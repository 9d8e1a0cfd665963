use std::any::type_name;

use super::SystemFn;
use crate::error::ScheduleError;

/// A way to point at a system: its name, or the function after which it is named.
///
/// A function's name is its whole path, as in `game::physics::step`. Any tail of the path will do,
/// such as `"step"`, if it fits one system only. `Marker` is inferred.
#[diagnostic::on_unimplemented(message = "`{Self}` is neither a system's name nor its function")]
pub trait Label<Marker>: IntoName<Marker> {}

#[diagnostic::do_not_recommend]
impl<Marker, L: IntoName<Marker>> Label<Marker> for L {}

/// Seals [`Label`].
pub trait IntoName<Marker> {
    fn into_name(self) -> String;
}

impl<S: AsRef<str>> IntoName<()> for S {
    fn into_name(self) -> String {
        self.as_ref().to_owned()
    }
}

impl<Marker, F: SystemFn<Marker>> IntoName<(Marker,)> for F {
    fn into_name(self) -> String {
        type_name::<F>().to_owned()
    }
}

/// The position of the name that is `wanted`, or else of the only one whose path ends in it.
pub(crate) fn find_by_name<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    wanted: &str,
) -> Result<Option<usize>, ScheduleError> {
    if let Some(exact) = names.clone().position(|name| name == wanted) {
        return Ok(Some(exact));
    }
    let ends_in_wanted = |name: &str| name.strip_suffix(wanted).is_some_and(|path| path.ends_with("::"));
    let matches: Vec<_> = names.enumerate().filter(|(_, name)| ends_in_wanted(name)).collect();
    match matches[..] {
        [] => Ok(None),
        [(only, _)] => Ok(Some(only)),
        _ => Err(ScheduleError::AmbiguousName {
            name: wanted.to_owned(),
            matches: matches.into_iter().map(|(_, name)| name.to_owned()).collect(),
        }),
    }
}
