use mirrorset::prelude::*;
use mirrorset::reconcile::{Host, HostResult, NodeId, Set, Sink, properties};

properties! {
    struct Text: String;
    struct Bold: bool;
    struct Width: u32;
}

struct Terminal;

impl Host for Terminal {
    type Kind = ();

    fn create(&mut self, _: NodeId, _: &(), _: Option<NodeId>) -> HostResult {
        Ok(())
    }

    fn place(&mut self, _: NodeId, _: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        Ok(())
    }

    fn destroy(&mut self, _: NodeId) -> HostResult {
        Ok(())
    }

    fn poll(&mut self, _: &mut Sink<'_>) {}
}

impl Set<Text> for Terminal {
    fn set(&mut self, _: NodeId, _: &Text, _: &String) -> HostResult {
        Ok(())
    }

    fn clear(&mut self, _: NodeId, _: &Text) -> HostResult {
        Ok(())
    }
}

impl Set<Bold> for Terminal {
    fn set(&mut self, _: NodeId, _: &Bold, _: &bool) -> HostResult {
        Ok(())
    }

    fn clear(&mut self, _: NodeId, _: &Bold) -> HostResult {
        Ok(())
    }
}

fn line() -> Template<Terminal> {
    Template::new(())
}

fn main() {
    let _ = line().set(Width, 80_u32);
    let _ = line().sync(Text, String::clone, |old, new| *old = new);
    let _ = line().on(Signal::<()>::new("click"), |_, _| {});
}
