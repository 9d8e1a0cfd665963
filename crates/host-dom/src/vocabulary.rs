use mirrorset_reconcile::mock::MockHost;
use mirrorset_reconcile::{Get, Host, Listen, Set, Template};

use crate::event::{On, OnWindow, Resized};
use crate::keys::{
    Attr, BoolAttr, Checked, Choices, Class, DomProperty, EditableText, Focused, Modal, Scroll, Style, Tag, Text,
    Translation, Value,
};

macro_rules! trait_alias {
    ($(#[$docs:meta])* $Name:ident = $($bounds:tt)+) => {
        $(#[$docs])*
        pub trait $Name: $($bounds)+ {}

        impl<H: $($bounds)+> $Name for H {}
    };
}

trait_alias! {
    /// Any host with the DOM's vocabulary, so that one template serves a page and a test.
    Dom = Host<Kind = Tag> + Listen<On>
        + Set<Attr> + Set<Attr<String>> + Set<Class> + Set<Style> + Set<Text> + Set<Focused>
        + Get<Value> + Get<Checked> + Get<Translation>
}

trait_alias! {
    /// A [`Dom`] that also has scrolling, sizes, the window's events, dialogs and the rest of this crate's keys.
    FullDom = Dom + Listen<OnWindow> + Listen<Resized>
        + Set<BoolAttr> + Set<DomProperty<bool>> + Set<DomProperty<f64>> + Set<DomProperty<String>>
        + Get<Choices> + Get<EditableText> + Get<Modal> + Get<Scroll>
}

/// A [`FullDom`] that needs no browser, and accepts every key and value. [`StrictMockDom`](crate::StrictMockDom)
/// refuses what a page would.
pub type MockDom = MockHost<Tag>;

/// An HTML element.
pub fn html<H: Dom>(name: &'static str) -> Template<H> {
    Template::new(Tag::Html(name))
}

/// An SVG element.
pub fn svg<H: Dom>(name: &'static str) -> Template<H> {
    Template::new(Tag::Svg(name))
}

/// A MathML element.
pub fn mathml<H: Dom>(name: &'static str) -> Template<H> {
    Template::new(Tag::MathMl(name))
}

/// A text node, for text between or after elements. Give it a [`Text`].
pub fn text<H: Dom>() -> Template<H> {
    Template::new(Tag::Text)
}
