use mirrorset_reconcile::{Get, HostResult, Listen, NodeId, Set};
use mirrorset_transform::glam::Vec3;

use super::DomHost;
use crate::batch::Op;
use crate::error::DomError;
use crate::event::On;
use crate::guard::{Meaning, Role, defuse};
use crate::keys::{Attr, Checked, Class, Focused, Style, Text, Translation, Value};

/// An attribute that can also be written in parts.
#[derive(Clone, Copy)]
enum Compound {
    Class,
    Style,
}

/// Kept in step with the constants of `js/apply.js`.
#[derive(Clone, Copy)]
enum Watched {
    Value,
    Checked,
    Translation,
}

impl DomHost {
    fn element(&mut self, node: NodeId) -> Result<Meaning, DomError> {
        self.batch.record(node)?.element.ok_or(DomError::NotAnElement)
    }

    fn claim(&mut self, node: NodeId, compound: Compound, whole: bool) -> Result<(), DomError> {
        self.element(node)?;
        if *self.batch.record(node)?.is_whole[compound as usize].get_or_insert(whole) == whole {
            return Ok(());
        }
        Err(DomError::WholeAndParts(["class", "style"][compound as usize]))
    }

    fn write_attribute(&mut self, node: NodeId, name: &str, value: Option<&str>) -> HostResult {
        let (element, name) = (self.element(node)?, self.batch.name(Role::Attribute, name)?);
        match name.meaning {
            Meaning::ClassAttribute => self.claim(node, Compound::Class, true)?,
            Meaning::StyleAttribute => self.claim(node, Compound::Style, true)?,
            _ => {}
        }
        Ok(match value {
            Some(value) => self.batch.write(node, Op::SetAttribute, name.number, defuse(element, name.meaning, value)),
            None => self.batch.write(node, Op::RemoveAttribute, name.number, ""),
        }?)
    }

    fn write_part(&mut self, node: NodeId, compound: Compound, op: Op, name: &str, value: &str) -> HostResult {
        let name = self.batch.name(Role::Token, name)?;
        self.claim(node, compound, false)?;
        Ok(self.batch.write(node, op, name.number, value)?)
    }

    fn write_field(&mut self, node: NodeId, op: Op, operand: u32, text: &str) -> HostResult {
        if self.element(node)? != Meaning::Field {
            return Err(DomError::NotAField.into());
        }
        self.batch.last.push(op, node.index(), operand, text);
        Ok(())
    }

    fn write_translation(&mut self, node: NodeId, lanes: &[f32]) -> HostResult {
        self.claim(node, Compound::Style, false)?;
        self.batch.last.push_list(Op::Translate, node.index(), lanes.iter().map(|lane| lane.to_bits()));
        Ok(())
    }
}

impl<N: AsRef<str> + mirrorset_reconcile::Data> Set<Attr<N>> for DomHost {
    fn set(&mut self, node: NodeId, key: &Attr<N>, value: &String) -> HostResult {
        self.write_attribute(node, key.0.as_ref(), Some(value))
    }

    fn clear(&mut self, node: NodeId, key: &Attr<N>) -> HostResult {
        self.write_attribute(node, key.0.as_ref(), None)
    }
}

impl Set<Class> for DomHost {
    fn set(&mut self, node: NodeId, key: &Class, &present: &bool) -> HostResult {
        self.write_part(node, Compound::Class, if present { Op::AddClass } else { Op::RemoveClass }, key.0, "")
    }

    fn clear(&mut self, node: NodeId, key: &Class) -> HostResult {
        self.set(node, key, &false)
    }
}

impl Set<Style> for DomHost {
    fn set(&mut self, node: NodeId, key: &Style, value: &String) -> HostResult {
        self.write_part(node, Compound::Style, Op::Style, key.0, value)
    }

    fn clear(&mut self, node: NodeId, key: &Style) -> HostResult {
        self.set(node, key, &String::new())
    }
}

impl Set<Text> for DomHost {
    fn set(&mut self, node: NodeId, _: &Text, value: &String) -> HostResult {
        Ok(self.batch.write(node, Op::Text, 0, value)?)
    }

    fn clear(&mut self, node: NodeId, key: &Text) -> HostResult {
        self.set(node, key, &String::new())
    }
}

impl Set<Focused> for DomHost {
    fn set(&mut self, node: NodeId, _: &Focused, &focused: &bool) -> HostResult {
        self.element(node)?;
        self.batch.last.push(Op::Focused, node.index(), focused.into(), "");
        Ok(())
    }

    fn clear(&mut self, node: NodeId, key: &Focused) -> HostResult {
        self.set(node, key, &false)
    }
}

impl Set<Value> for DomHost {
    fn set(&mut self, node: NodeId, _: &Value, value: &String) -> HostResult {
        self.write_field(node, Op::Value, 0, value)
    }

    fn clear(&mut self, node: NodeId, _: &Value) -> HostResult {
        self.write_field(node, Op::ResetValue, 0, "")
    }
}

impl Set<Checked> for DomHost {
    fn set(&mut self, node: NodeId, _: &Checked, &checked: &bool) -> HostResult {
        self.write_field(node, Op::Checked, checked.into(), "")
    }

    fn clear(&mut self, node: NodeId, key: &Checked) -> HostResult {
        self.set(node, key, &false)
    }
}

impl Set<Translation> for DomHost {
    fn set(&mut self, node: NodeId, _: &Translation, value: &Vec3) -> HostResult {
        self.write_translation(node, &value.to_array())
    }

    fn clear(&mut self, node: NodeId, _: &Translation) -> HostResult {
        self.write_translation(node, &[])
    }
}

// Writes wait for the commit, so `get` cannot know yet. A field reports what it stored.

impl Get<Value> for DomHost {
    fn watch(&mut self, node: NodeId, _: &Value) -> HostResult {
        self.write_field(node, Op::Watch, Watched::Value as u32, "")
    }

    fn get(&self, _: NodeId, _: &Value) -> Option<String> {
        None
    }
}

impl Get<Checked> for DomHost {
    fn watch(&mut self, node: NodeId, _: &Checked) -> HostResult {
        self.write_field(node, Op::Watch, Watched::Checked as u32, "")
    }

    fn get(&self, _: NodeId, _: &Checked) -> Option<bool> {
        None
    }
}

impl Get<Translation> for DomHost {
    fn watch(&mut self, node: NodeId, _: &Translation) -> HostResult {
        self.claim(node, Compound::Style, false)?;
        self.batch.last.push(Op::Watch, node.index(), Watched::Translation as u32, "");
        self.report_drag = Some(|sink, node, lanes| sink.changed(node, &Translation, &Vec3::from(lanes)));
        Ok(())
    }

    fn get(&self, _: NodeId, _: &Translation) -> Option<Vec3> {
        None
    }
}

impl Listen<On> for DomHost {
    fn listen(&mut self, node: NodeId, key: &On) -> HostResult {
        self.element(node)?;
        let name = self.batch.name(Role::Token, key.name())?.number;
        if !self.events.iter().any(|&(known, _)| known == name) {
            self.events.push((name, *key));
        }
        self.batch.last.push(Op::Listen, node.index(), name << 1 | u32::from(key.prevents_default), "");
        Ok(())
    }
}
