use mirrorset::prelude::*;

const FILL: Prop<u32> = Prop::new("fill");

struct Health(u32);
struct Target(Entity);

fn bar() -> Template<MockHost> {
    Template::new("bar")
}

fn main() {
    let _ = bar().bind_query::<Health, _>(FILL, |_| 0);
    let _ = bar().bind_query::<(Entity, &mut Health), _>(FILL, |_| 0);
    let _ = bar().bind_query::<Via<Target, &Health>, _>(FILL, |_| 0);
    let _ = bar().sync(FILL, |health: &Health| health.0, |health, fill| std::mem::replace(&mut health.0, fill));
    let _ = bar().sync_transform(FILL);
    let _ = bar().bind("fill", |health: &Health| health.0);
    let _ = bar().on("click", |_, _| {});
}
