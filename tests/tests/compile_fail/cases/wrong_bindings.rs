use mirrorset::prelude::*;

const FILL: Prop<u32> = Prop::new("fill");

struct Health(u32);
struct Target(Entity);

fn bar() -> Template<MockHost> {
    Template::new("bar")
}

fn main() {
    let _ = bar().bind_query::<(Entity, &mut Health), _>(FILL, |_| 0);
    let _ = bar().bind_query::<Via<Target, &Health>, _>(FILL, |_| 0);
}
