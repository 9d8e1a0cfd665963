use rustc_hash::FxHashMap;

use super::{Op, Script};
use crate::error::DomError;
use crate::guard::{Meaning, Role, classify};

/// A name that has been checked, and that JavaScript knows by number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub(crate) number: u32,
    pub(crate) meaning: Meaning,
}

/// Sends and checks each name only once.
#[derive(Debug, Default)]
pub(super) struct Names {
    by_role: [FxHashMap<Box<str>, Name>; 3],
    count: u32,
}

impl Names {
    pub(super) fn intern(&mut self, role: Role, text: &str, script: &mut Script) -> Result<Name, DomError> {
        let known = &mut self.by_role[role as usize];
        if let Some(&name) = known.get(text) {
            return Ok(name);
        }
        let name = Name { number: self.count, meaning: classify(role, text)? };
        script.push(Op::Name, 0, name.number, text);
        known.insert(text.into(), name);
        self.count += 1;
        Ok(name)
    }
}
