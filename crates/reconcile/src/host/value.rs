use std::borrow::Cow;
use std::sync::Arc;

/// What can be written where a property's value `V` is wanted: a `V`, or borrowed text for owned text.
///
/// Unlike with [`Into`], a number such as `1` takes the property's own type.
#[diagnostic::on_unimplemented(
    message = "this property holds a `{V}`, not a `{Self}`",
    note = "convert the value first, as with `{V}::from`"
)]
pub trait IntoValue<V> {
    /// The value.
    fn into_value(self) -> V;
}

impl<V> IntoValue<V> for V {
    fn into_value(self) -> V {
        self
    }
}

macro_rules! impl_text_values {
    ($($From:ty => $To:ty),+) => {$(
        impl IntoValue<$To> for $From {
            fn into_value(self) -> $To {
                self.into()
            }
        }
    )+};
}

impl_text_values!(
    &str => String,
    &String => String,
    &str => Box<str>,
    &str => Arc<str>,
    &'static str => Cow<'static, str>,
    String => Cow<'static, str>
);
