use mirrorset_reconcile::{Get, HostResult, Listen, NodeId, Set};

use super::DomHost;
use crate::batch::{Edited, Heard, Written};

#[diagnostic::do_not_recommend]
impl<P: Written> Set<P> for DomHost {
    fn set(&mut self, node: NodeId, key: &P, value: &P::Value) -> HostResult {
        Ok(key.write(&mut self.batch, node, Some(value))?)
    }

    fn clear(&mut self, node: NodeId, key: &P) -> HostResult {
        Ok(key.write(&mut self.batch, node, None)?)
    }
}

#[diagnostic::do_not_recommend]
impl<P: Edited> Get<P> for DomHost {
    fn watch(&mut self, node: NodeId, key: &P) -> HostResult {
        key.watch(&mut self.batch, node)?;
        Ok(())
    }

    // Writes wait for the commit, so this cannot know yet. The page reports what it stored.
    fn get(&self, _: NodeId, _: &P) -> Option<P::Value> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<E: Heard> Listen<E> for DomHost {
    fn listen(&mut self, node: NodeId, key: &E) -> HostResult {
        key.listen(&mut self.batch, node)?;
        Ok(())
    }
}
