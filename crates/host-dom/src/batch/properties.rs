//! The rules and the instructions for each key of a property.

use std::fmt::Debug;

use mirrorset_reconcile::{Data, NodeId, Property};
use mirrorset_transform::glam::{Vec2, Vec3};

use super::reports::{Subject, Watched};
use super::{Batch, Compound, Op};
use crate::error::DomError;
use crate::guard::{Meaning, Role, check_property, defuse};
use crate::keys::{
    Attr, BoolAttr, Checked, Choices, Class, DomProperty, EditableText, Focused, Modal, Scroll, Style, Text,
    Translation, Value,
};
use crate::scalar::{AsScalar, Scalar};

type Outcome = Result<(), DomError>;

/// A key of the DOM's properties.
pub trait Written: Property {
    /// Checks a write, or with `None` a clearing, and adds its instructions to the batch.
    fn write(&self, batch: &mut Batch, node: NodeId, value: Option<&Self::Value>) -> Outcome;

    /// What the page is given in place of a value that would run a script.
    fn substitute(&self, _batch: &mut Batch, _node: NodeId, _value: &Self::Value) -> Option<Self::Value> {
        None
    }
}

/// One that the user can change too.
pub trait Edited: Written {
    /// Checks that the node has it, and adds the instructions to report its changes.
    fn watch(&self, batch: &mut Batch, node: NodeId) -> Result<Subject, DomError>;
}

impl Batch {
    fn write_attribute(&mut self, node: NodeId, name: &str, value: Option<&str>) -> Outcome {
        let (element, name) = (self.element(node)?, self.name(Role::Attribute, name)?);
        match name.meaning {
            Meaning::ClassAttribute => self.claim(node, Compound::Class, true)?,
            Meaning::StyleAttribute => self.claim(node, Compound::Style, true)?,
            _ => {}
        }
        match value {
            Some(value) => self.write(node, Op::SetAttribute, name.number, defuse(element, name.meaning, value)),
            None => self.write(node, Op::RemoveAttribute, name.number, ""),
        }
    }

    fn write_part(&mut self, node: NodeId, compound: Compound, op: Op, name: &str, value: &str) -> Outcome {
        let name = self.name(Role::Token, name)?;
        self.claim(node, compound, false)?;
        self.write(node, op, name.number, value)
    }

    fn defuse<'a>(&mut self, node: NodeId, name: &str, value: &'a str) -> Result<&'a str, DomError> {
        Ok(defuse(self.element(node)?, self.name(Role::Attribute, name)?.meaning, value))
    }
}

impl<N: AsRef<str> + Data> Written for Attr<N> {
    fn write(&self, batch: &mut Batch, node: NodeId, value: Option<&String>) -> Outcome {
        batch.write_attribute(node, self.0.as_ref(), value.map(String::as_str))
    }

    fn substitute(&self, batch: &mut Batch, node: NodeId, value: &String) -> Option<String> {
        batch.defuse(node, self.0.as_ref(), value).ok().map(str::to_owned)
    }
}

impl Written for BoolAttr {
    fn write(&self, batch: &mut Batch, node: NodeId, value: Option<&bool>) -> Outcome {
        batch.write_attribute(node, self.0, (value == Some(&true)).then_some(""))
    }
}

impl Written for Class {
    fn write(&self, batch: &mut Batch, node: NodeId, value: Option<&bool>) -> Outcome {
        let op = if value == Some(&true) { Op::AddClass } else { Op::RemoveClass };
        batch.write_part(node, Compound::Class, op, self.0, "")
    }
}

impl Written for Style {
    fn write(&self, batch: &mut Batch, node: NodeId, value: Option<&String>) -> Outcome {
        batch.write_part(node, Compound::Style, Op::Style, self.0, value.map_or("", String::as_str))
    }
}

impl Written for Text {
    fn write(&self, batch: &mut Batch, node: NodeId, value: Option<&String>) -> Outcome {
        if batch.record(node)?.element.is_some() {
            batch.claim(node, Compound::Content, false)?;
        }
        batch.write(node, Op::Text, 0, value.map_or("", String::as_str))
    }
}

impl Written for Focused {
    fn write(&self, batch: &mut Batch, node: NodeId, value: Option<&bool>) -> Outcome {
        batch.element(node)?;
        batch.last.push(Op::Focused, node.index(), (value == Some(&true)).into(), "");
        Ok(())
    }
}

impl<T: AsScalar> Written for DomProperty<T> {
    fn write(&self, batch: &mut Batch, node: NodeId, value: Option<&T>) -> Outcome {
        let value = value.map(T::as_scalar);
        check_property(batch.element(node)?, self.name(), value)?;
        // Kept in step with `js/properties.js`.
        let (sort, bits, text) = match value {
            None => (0, 0, ""),
            Some(Scalar::Bool(flag)) => (1, flag.into(), ""),
            Some(Scalar::Number(number)) => (2, number.to_bits(), ""),
            Some(Scalar::Text(text)) => (3, 0, batch.defuse(node, self.name(), text)?),
        };
        let numbers = [sort, (bits >> 32) as u32, bits as u32];
        batch.last.push_texts(Op::Property, node.index(), &numbers, [self.name(), text].into_iter());
        Ok(())
    }

    fn substitute(&self, batch: &mut Batch, node: NodeId, value: &T) -> Option<T> {
        let Scalar::Text(text) = value.as_scalar() else { return None };
        T::from_text(batch.defuse(node, self.name(), text).ok()?)
    }
}

/// The state of a control, which crosses to the page and back as a list of texts.
trait Texts {
    fn to_texts(&self) -> impl Iterator<Item = &str>;

    fn from_texts(texts: &[String]) -> Self;
}

impl Texts for String {
    fn to_texts(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.as_str())
    }

    fn from_texts(texts: &[String]) -> Self {
        texts.first().cloned().unwrap_or_default()
    }
}

impl Texts for bool {
    fn to_texts(&self) -> impl Iterator<Item = &str> {
        self.then_some("on").into_iter()
    }

    fn from_texts(texts: &[String]) -> Self {
        !texts.is_empty()
    }
}

impl Texts for Vec<String> {
    fn to_texts(&self) -> impl Iterator<Item = &str> {
        self.iter().map(String::as_str)
    }

    fn from_texts(texts: &[String]) -> Self {
        texts.to_vec()
    }
}

/// Implements the keys of controls' states, each with the check of the node that has it.
macro_rules! control_states {
    ($($Key:ident: $check:expr;)+) => {$(
        impl Written for $Key {
            fn write(&self, batch: &mut Batch, node: NodeId, value: Option<&Self::Value>) -> Outcome {
                $check(batch, node)?;
                let (node, state) = (node.index(), Watched::$Key as u32);
                match value {
                    Some(value) => batch.last.push_texts(Op::State, node, &[state], value.to_texts()),
                    None => batch.last.push(Op::ResetState, node, state, ""),
                }
                Ok(())
            }
        }

        impl Edited for $Key {
            fn watch(&self, batch: &mut Batch, node: NodeId) -> Result<Subject, DomError> {
                $check(batch, node)?;
                Ok(batch.watch(node, Watched::$Key, |node, report, sink| {
                    report.tell(sink, node, &Self, &Texts::from_texts(&report.texts));
                }))
            }
        }
    )+};
}

control_states! {
    Value: check_field;
    Checked: check_field;
    Choices: check_select;
    EditableText: check_editable;
    Modal: check_dialog;
}

fn check_field(batch: &mut Batch, node: NodeId) -> Outcome {
    batch.element(node)?.is_field().then_some(()).ok_or(DomError::NotAField)
}

fn check_select(batch: &mut Batch, node: NodeId) -> Outcome {
    require(batch.element(node)? == Meaning::Select, "Choices", "a select")
}

fn check_dialog(batch: &mut Batch, node: NodeId) -> Outcome {
    require(batch.element(node)? == Meaning::Dialog, "Modal", "a dialog")
}

fn check_editable(batch: &mut Batch, node: NodeId) -> Outcome {
    require(!batch.element(node)?.is_field(), "EditableText", "an element that is not a field")?;
    batch.claim(node, Compound::Content, true)
}

fn require(is_right: bool, key: &'static str, needs: &'static str) -> Outcome {
    is_right.then_some(()).ok_or(DomError::WrongElement { key, needs })
}

fn check_finite(key: &'static str, shown: Vec2, value: &dyn Debug) -> Outcome {
    let error = || DomError::InvalidValue { key, value: format!("{value:?}"), needs: "finite numbers" };
    shown.is_finite().then_some(()).ok_or_else(error)
}

impl Written for Translation {
    fn write(&self, batch: &mut Batch, node: NodeId, value: Option<&Vec3>) -> Outcome {
        value.map_or(Ok(()), |value| check_finite("Translation", value.truncate(), value))?;
        batch.claim(node, Compound::Style, false)?;
        let lanes = value.map_or(&[][..], |value| &value.as_ref()[..]);
        batch.last.push_list(Op::Translate, node.index(), lanes.iter().map(|lane| lane.to_bits()));
        Ok(())
    }
}

impl Edited for Translation {
    fn watch(&self, batch: &mut Batch, node: NodeId) -> Result<Subject, DomError> {
        batch.claim(node, Compound::Style, false)?;
        Ok(batch.watch(node, Watched::Translation, |node, report, sink| {
            report.tell(sink, node, &Self, &report.lanes().into());
        }))
    }
}

impl Written for Scroll {
    fn write(&self, batch: &mut Batch, node: NodeId, value: Option<&Vec2>) -> Outcome {
        let offset = value.copied().unwrap_or_default();
        batch.element(node)?;
        check_finite("Scroll", offset, &offset)?;
        batch.last.push_list(Op::Scroll, node.index(), offset.to_array().into_iter().map(f32::to_bits));
        Ok(())
    }
}

impl Edited for Scroll {
    fn watch(&self, batch: &mut Batch, node: NodeId) -> Result<Subject, DomError> {
        batch.element(node)?;
        Ok(batch
            .watch(node, Watched::Scroll, |node, report, sink| report.tell(sink, node, &Self, &report.lanes().into())))
    }
}
