use mirrorset::prelude::*;
use mirrorset::reconcile::{Host, Set};

const WIDTH: Prop<u32> = Prop::new("width");
const CLICK: Signal<()> = Signal::new("click");

struct Size(u32);

fn property_that_the_host_lacks<H: Host>(template: Template<H>) -> Template<H> {
    template.bind(WIDTH, |size: &Size| size.0)
}

fn property_that_is_one_way<H: Set<Prop<u32>>>(template: Template<H>) -> Template<H> {
    template.sync(WIDTH, |size: &Size| size.0, |size, width| size.0 = width)
}

fn event_that_the_host_lacks<H: Host>(template: Template<H>) -> Template<H> {
    template.on(CLICK, |cx, _| cx.despawn())
}

fn text_as_a_property(template: Template<MockHost>) -> Template<MockHost> {
    template.bind("width", |size: &Size| size.0)
}

fn text_as_an_event(template: Template<MockHost>) -> Template<MockHost> {
    template.on("click", |cx, _| cx.despawn())
}

fn main() {}
