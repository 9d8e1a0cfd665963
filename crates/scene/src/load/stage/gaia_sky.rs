//! Gaia Sky's other keys for a name and a size, where no component has taken them.

use indexmap::IndexSet;
use mirrorset_ecs::Source;

use super::Stage;
use crate::components::{Name, Size};
use crate::error::quoted;
use crate::json::{Value, ValueError, ValueKind};
use crate::load::graph::NodeId;
use crate::load::names::Claim;
use crate::load::record::{Member, Record};
use crate::schema::{Key, put};

impl<'a> Stage<'a> {
    /// These keys are kept in `Extras` too, so a value that cannot be used is not lost, and is no error.
    pub(super) fn read_gaia_sky_keys(&mut self, file: usize, node: NodeId, record: &Record<'a>) {
        let gives_size = |(key, _): &&(&Key, _)| key.carrier.source == Source::component::<Size>();
        let mut size_key = record.known.iter().find(gives_size).map(|&(_, member)| member);
        for &member in record.unknown.iter().filter(|member| member.value.kind() != ValueKind::Null) {
            let outcome = if member.spelling().trim().eq_ignore_ascii_case("altName") {
                self.add_names(node, member.value)
            } else if let Some(factor) = self.schema.size_factor(member.spelling(), self.archetype_of(node)) {
                self.resize(node, member.value, factor, size_key).map(|()| _ = size_key.get_or_insert(member))
            } else {
                Ok(())
            };
            if let Err(error) = outcome {
                let fault = error.within(member.value, format_args!("{} is not used", record.describe(member)));
                self.warnings.add(file, fault.offset, fault.message);
            }
        }
    }

    /// `earlier` is the key that has given this object its size already.
    fn resize(
        &mut self,
        node: NodeId,
        value: Value<'_>,
        factor: f64,
        earlier: Option<Member<'_>>,
    ) -> Result<(), ValueError> {
        let (size, stand_in) = (Size(value.number()? * factor), self.stand_in(node));
        match earlier {
            _ if !size.0.is_finite() => Err(value.error("this is too large to measure")),
            Some(_) if self.staged.get(stand_in) == Some(&size) => Ok(()),
            Some(earlier) => Err(value.error(format_args!("{} gives another size", quoted(earlier.spelling())))),
            None => {
                put(&mut self.staged, stand_in, size);
                Ok(())
            }
        }
    }

    fn add_names(&mut self, node: NodeId, value: Value<'a>) -> Result<(), ValueError> {
        let mut added: Vec<_> = value.items().map(|name| name.text().map(str::trim)).collect::<Result<_, _>>()?;
        added.retain(|name| !name.is_empty());
        added.iter().for_each(|name| self.graph.call(node, name, Claim::Alternative));

        let stand_in = self.stand_in(node);
        let present = self.staged.get::<Name>(stand_in).or_else(|| self.world.get(self.graph.nodes[node].existing?));
        let mut names = present.into_iter().flat_map(Name::all).chain(added).collect::<IndexSet<_>>().into_iter();
        if let Some(name) = names.next().map(|first| Name::with_others(first, names)) {
            put(&mut self.staged, stand_in, name);
        }
        Ok(())
    }
}
