//! The model of a two-way binding.

use mirrorset::prelude::*;

use super::rules::set_field;
use super::state::Field;

#[derive(Clone, Copy, Default)]
pub struct TwoWay {
    /// What the host holds.
    pub shown: Option<u8>,
    /// The world's value when the two sides last agreed.
    agreed: Option<u8>,
    /// The next push is to show the world's value, even if that has not changed.
    pub is_overruled: bool,
}

impl TwoWay {
    pub fn push(&mut self, world: Option<u8>) {
        if self.is_overruled || self.agreed != world {
            *self = Self { shown: world, agreed: world, is_overruled: false };
        }
    }

    /// A pull hears that the user has typed `text`.
    pub fn hear(&mut self, text: u8, conflict: Conflict<u8>, world: Option<&mut Field>) {
        self.is_overruled = true;
        let (Some(field), Some(agreed)) = (world, self.agreed) else { return };
        match conflict {
            Conflict::Merge(merge) if field.0 != agreed => {
                field.0 = merge(&agreed, &field.0, &text);
                // The host goes on from its own value until the push, and so does the next merge.
                (self.agreed, self.is_overruled) = (Some(text), field.0 != text);
            }
            Conflict::WorldWins if field.0 != agreed && field.0 != text => {}
            _ => {
                let verdict = set_field(field, text);
                if matches!(verdict, Verdict::Accept | Verdict::Rewrite) {
                    self.agreed = Some(field.0);
                }
                self.is_overruled = matches!(verdict, Verdict::Rewrite | Verdict::Refuse);
            }
        }
    }
}
