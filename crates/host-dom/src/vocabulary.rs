use mirrorset_reconcile::mock::MockHost;
use mirrorset_reconcile::{Get, Host, Listen, Set, Template};

use crate::event::On;
use crate::keys::{Attr, Checked, Class, Focused, Style, Tag, Text, Translation, Value};

macro_rules! dom_trait {
    ($($bounds:tt)+) => {
        /// Any host with the DOM's vocabulary, so that one template serves a page and a test.
        pub trait Dom: $($bounds)+ {}

        impl<H: $($bounds)+> Dom for H {}
    };
}

dom_trait! {
    Host<Kind = Tag> + Listen<On>
        + Set<Attr> + Set<Attr<String>> + Set<Class> + Set<Style> + Set<Text> + Set<Focused>
        + Get<Value> + Get<Checked> + Get<Translation>
}

/// The [`Dom`] for tests, which needs no browser.
pub type MockDom = MockHost<Tag>;

/// An HTML element.
pub fn html<H: Dom>(name: &'static str) -> Template<H> {
    Template::new(Tag::Html(name))
}

/// An SVG element.
pub fn svg<H: Dom>(name: &'static str) -> Template<H> {
    Template::new(Tag::Svg(name))
}

/// A text node, for text between or after elements. Give it a [`Text`].
pub fn text<H: Dom>() -> Template<H> {
    Template::new(Tag::Text)
}
