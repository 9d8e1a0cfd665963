use mirrorset_ecs::Component;
use mirrorset_live::InputFn;

use super::Template;
use crate::bind::{NodeRef, constant, one_way, property_set, reference, reference_set};
use crate::graph::Input;
use crate::host::{Host, IntoValue, NodeId, Property, Set};

/// Properties that flow from the world to the host. They are set in the order declared, before the
/// node is placed. One whose input goes missing is cleared to the host's default.
impl<H: Host> Template<H> {
    /// A property that never changes.
    pub fn set<P: Property>(self, key: P, value: impl IntoValue<P::Value>) -> Self
    where
        H: Set<P>,
    {
        self.with_binding(constant(key, value.into_value()))
    }

    /// A property that follows one component.
    pub fn bind<T: Component, P: Property>(self, key: P, value_of: impl Fn(&T) -> P::Value + 'static) -> Self
    where
        H: Set<P>,
    {
        self.bind_query::<&T, P>(key, value_of)
    }

    /// A property that follows any [`Input`].
    pub fn bind_query<I: Input, P: Property>(
        self,
        key: P,
        value_of: impl Fn(I::Value<'_>) -> P::Value + 'static,
    ) -> Self
    where
        H: Set<P>,
    {
        self.bind_optional::<I, P>(key, move |input| Some(value_of(input)))
    }

    /// A property that follows the inputs which the closure's parameters [name](InputFn). The closure gives the value, or
    /// borrowed text for owned text.
    ///
    /// ```
    /// # use mirrorset_live::In;
    /// # use mirrorset_reconcile::{Prop, Res, Template, mock::MockHost};
    /// struct Price(u32);
    /// struct Currency(char);
    ///
    /// const TEXT: Prop<String> = Prop::new("text");
    ///
    /// let tag: Template<MockHost> = Template::new("tag")
    ///     .bind_fn(TEXT, |price: &Price, In(currency): In<Res<Currency>>| format!("{}{}", currency.0, price.0));
    /// ```
    pub fn bind_fn<I: Input, P: Property, V: IntoValue<P::Value>>(self, key: P, value_of: impl InputFn<I, V>) -> Self
    where
        H: Set<P>,
    {
        self.bind_query::<I, P>(key, move |input| value_of.call_with_input(input).into_value())
    }

    /// As [`Template::bind_fn`], where `None` clears the property.
    pub fn bind_optional_fn<I: Input, P: Property, V: IntoValue<P::Value>>(
        self,
        key: P,
        value_of: impl InputFn<I, Option<V>>,
    ) -> Self
    where
        H: Set<P>,
    {
        self.bind_optional::<I, P>(key, move |input| value_of.call_with_input(input).map(V::into_value))
    }

    /// As [`Template::bind_query`], where `None` clears the property.
    pub fn bind_optional<I: Input, P: Property>(
        self,
        key: P,
        value_of: impl Fn(I::Value<'_>) -> Option<P::Value> + 'static,
    ) -> Self
    where
        H: Set<P>,
    {
        self.with_binding(one_way::<H, I, P>(key, value_of))
    }

    /// Properties whose keys come from data. A key that goes is cleared, and of a repeated one the
    /// last counts. No other binding of the node may use the same keys.
    ///
    /// A change costs the square of the number of keys on that node.
    pub fn bind_many<I: Input, P: Property>(
        self,
        entries_of: impl Fn(I::Value<'_>) -> Vec<(P, P::Value)> + 'static,
    ) -> Self
    where
        H: Set<P>,
    {
        self.with_binding(property_set::<H, I, P>(entries_of))
    }

    /// A property that holds another node of this view. It is set once every node of the push has
    /// been created, follows that node if it is replaced, and is cleared before it is destroyed.
    pub fn bind_node<I: Input, P: Property<Value = NodeId>>(
        self,
        key: P,
        target_of: impl Fn(I::Value<'_>) -> Option<NodeRef> + 'static,
    ) -> Self
    where
        H: Set<P>,
    {
        self.with_binding(reference::<H, I, P>(key, target_of))
    }

    /// As [`Template::bind_node`], for references whose keys come from data, as in [`Template::bind_many`].
    pub fn bind_many_nodes<I: Input, P: Property<Value = NodeId>>(
        self,
        targets_of: impl Fn(I::Value<'_>) -> Vec<(P, NodeRef)> + 'static,
    ) -> Self
    where
        H: Set<P>,
    {
        self.with_binding(reference_set::<H, I, P>(targets_of))
    }
}
