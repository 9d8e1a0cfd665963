use std::time::Duration;

use mirrorset::prelude::*;
use mirrorset::reconcile::remote::*;

use super::Outcome;

#[test]
fn a_server_on_this_thread() -> Outcome {
    let (mut server, remote): (Server<MockHost>, Remote<MockHost>) = Server::new(MockHost::new());
    let mut world = World::new();
    let mut view = View::new(&mut world, remote);
    view.add(&mut world, Rule::once(Template::new("window")))?;
    view.push(&world)?;
    assert_eq!((view.host().lag(), view.host().wait_until_applied()), (1, Err(RemoteError::SameThread)));

    assert_eq!((server.apply()?, server.wait(Duration::ZERO)?), (1, 0));
    let window = server.host().tree().find("window").unwrap();
    server.host_mut().tree_mut().destroy(window);
    assert_eq!(server.into_host().tree().instance_count(), 0);
    assert_eq!(view.host().status(), Err(RemoteError::Closed));
    Ok(())
}

#[test]
fn a_server_on_its_own_thread() -> Outcome {
    let (mut remote, thread) = Remote::spawn(<MockHost>::new, |mut server| server.run())?;
    remote.set_lag_limit(0);
    assert_eq!(remote.call(|host| host.tree().instance_count()), Ok(0));
    assert_eq!(remote.call(|_| -> () { panic!("no screen") }), Err(RemoteError::Panicked(Some("no screen".into()))));
    assert!(thread.join().is_err());
    Ok(())
}
