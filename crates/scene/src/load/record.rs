//! One entry of `objects` or `updates`, sorted by what its keys mean.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexMap;
use indexmap::map::Entry;
use mirrorset_ecs::Source;

use crate::components::Name;
use crate::error::{Fault, SceneErrorKind, quoted};
use crate::fold::fold;
use crate::json::{Value, ValueKind};
use crate::schema::{Key, Part, Reserved, Schema};

/// What a key sets. No two keys of a record may set the same thing.
#[derive(PartialEq, Eq, Hash)]
enum Target<'a> {
    Reserved(Reserved),
    Component(Source, Part),
    Unknown(Cow<'a, str>),
}

#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub(super) key: Value<'a>,
    pub(super) value: Value<'a>,
}

impl<'a> Member<'a> {
    pub(super) fn spelling(&self) -> &'a str {
        self.key.text().unwrap_or_default()
    }
}

/// A name or an archetype, trimmed and not empty, with where it was written.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) offset: usize,
}

#[derive(Default)]
pub(super) struct Record<'a> {
    /// `name`, then the rest of `names`.
    pub(super) names: Vec<Word<'a>>,
    pub(super) parent: Option<Word<'a>>,
    pub(super) archetype: Option<Word<'a>>,
    /// Whole components come before fields, which would otherwise be overwritten.
    pub(super) known: Vec<(&'a Key, Member<'a>)>,
    pub(super) unknown: Vec<Member<'a>>,
}

impl<'a> Record<'a> {
    pub(super) fn read(schema: &'a Schema, object: Value<'a>) -> Result<Self, Fault> {
        if object.kind() != ValueKind::Object {
            return Err(object.expected("an object in braces").within(object, "in this list"));
        }
        let (mut record, mut members) = (Self::default(), IndexMap::new());
        for (key, value) in object.keyed() {
            let member = Member { key, value };
            let folded = fold(member.spelling());
            let (target, known) = match (Reserved::find(&folded), schema.find_key(&folded)) {
                (Some(reserved), _) => (Target::Reserved(reserved), None),
                (_, Some(known)) => (Target::Component(known.carrier.source, known.part), Some(known)),
                _ => (Target::Unknown(folded), None),
            };
            // `null` leaves a key unset, but an unknown key is kept whatever it holds.
            if value.kind() == ValueKind::Null && !matches!(target, Target::Unknown(_)) {
                continue;
            }
            match members.entry(target) {
                Entry::Occupied(first) if matches!(first.key(), Target::Unknown(key) if schema.is_comment(key)) => {}
                Entry::Occupied(first) => check_agreement(*first.get(), (member, known))?,
                Entry::Vacant(vacancy) => {
                    match (vacancy.key(), known) {
                        (_, Some(known)) => record.known.push((known, member)),
                        // Only the last segment of `impl` is read, so it is kept too.
                        (Target::Unknown(_) | Target::Reserved(Reserved::Impl), _) => record.unknown.push(member),
                        _ => {}
                    }
                    vacancy.insert((member, known));
                }
            }
        }
        record.known.sort_by_key(|(key, _)| key.part != Part::Whole);
        record.read_reserved(|reserved| members.get(&Target::Reserved(reserved)).map(|&(member, _)| member))?;
        Ok(record)
    }

    fn read_reserved(&mut self, find: impl Fn(Reserved) -> Option<Member<'a>>) -> Result<(), Fault> {
        for member in [Reserved::Name, Reserved::Names].into_iter().filter_map(&find) {
            for value in member.value.items() {
                let name = self.word(Member { value, ..member })?;
                self.names.extend(name.filter(|name| self.names.first().is_none_or(|first| first.text != name.text)));
            }
        }
        let word = |reserved| find(reserved).map_or(Ok(None), |member| self.word(member));
        let class = word(Reserved::Impl)?.map(|path| Word { text: path.text.rsplit('.').next().unwrap_or(""), ..path });
        (self.parent, self.archetype) = (word(Reserved::Parent)?, word(Reserved::Archetype)?.or(class));
        Ok(())
    }

    fn word(&self, member: Member<'a>) -> Result<Option<Word<'a>>, Fault> {
        let text = member.value.text().map_err(|error| error.within(member.value, self.describe(member)))?.trim();
        Ok((!text.is_empty()).then_some(Word { text, offset: member.value.offset() }))
    }

    pub(super) fn name(&self) -> Option<Name> {
        let (first, others) = self.names.split_first()?;
        Some(Name::with_others(first.text, others.iter().map(|name| name.text)))
    }

    /// As in `"size" of "Earth"`.
    pub(super) fn describe(&self, member: Member<'_>) -> impl fmt::Display {
        format!("{} of {}", quoted(member.spelling()), label(self.names.first().map(|name| name.text)))
    }
}

/// What a message calls an object.
pub(super) fn label(name: Option<&str>) -> String {
    name.map_or_else(|| "an unnamed object".to_owned(), quoted)
}

type Meant<'a> = (Member<'a>, Option<&'a Key>);

/// A repeat is harmless if it has the same value, to be read in the same way.
fn check_agreement((first, first_key): Meant<'_>, (second, second_key): Meant<'_>) -> Result<(), Fault> {
    let same_reading = first_key.zip(second_key).is_none_or(|(a, b)| std::sync::Arc::ptr_eq(&a.apply, &b.apply));
    if same_reading && first.value.to_string() == second.value.to_string() {
        return Ok(());
    }
    let (earlier, later) = (quoted(first.spelling()), quoted(second.spelling()));
    let message = format!("{later} contradicts {earlier}, earlier in this object; keep one of them");
    Err(Fault::new(SceneErrorKind::Ambiguous, second.key.offset(), message))
}
