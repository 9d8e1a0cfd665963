//! Uses every public item as a user would, so that a break fails to compile.

mod support;

use std::convert::Infallible;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::task::Waker;
use std::time::{Duration, Instant};

use mirrorset::prelude::*;
use mirrorset_host_dom::FullDom;
use mirrorset_serve::axum::Router;
use mirrorset_serve::{NETWORK_THREAD, PageId, ServeError, ServedDom, Server, Site};
use support::Page;

type Outcome = Result<(), Box<dyn std::error::Error>>;

const TOKEN: &str = "0123456789abcdef";

fn empty<H: FullDom>(world: &mut World, host: H) -> Result<View<H>, ViewError> {
    Ok(View::new(world, host))
}

#[test]
fn page_comes_and_is_removed() -> Outcome {
    let mut world = World::new();
    let server: Server = Site::new().address((Ipv4Addr::LOCALHOST, 0)).listen(empty)?;
    let mut server = server
        .on_close(|_: &mut World, page: PageId| panic!("{page} was closed"))
        .on_error(|page: PageId, error: ViewError| panic!("{page}: {error}"));
    let _page = Page::connect_with(server.url(), "?query=%3Fa&fragment=%23b");
    let deadline = Instant::now() + Duration::from_secs(30);
    while server.views().is_empty() && Instant::now() < deadline {
        server.wait(Some(Duration::from_secs(1)));
        server.pull(&mut world);
    }
    let host: &ServedDom = server.views_mut()[0].host();
    assert_eq!((host.query(), host.fragment(), host.is_caught_up()), ("?a", "#b", true));
    let page: PageId = host.page();
    server.push(&world);

    let _: View<ServedDom> = server.remove(page).unwrap();
    Waker::wake(server.waker());
    server.wait(None);
    server.frame(&mut world);
    assert!(server.views().is_empty());
    Ok(())
}

#[test]
fn site_has_options_and_routes() -> Outcome {
    let folder = tempfile::tempdir()?;
    let site = Site::default()
        .title("Notes")
        .stylesheet("p { color: red }")
        .files(folder.path())
        .token(TOKEN)
        .allow_host("notes.test")
        .content_security_policy("default-src 'self'")
        .message_limit(1_024)
        .rate_limit(10)
        .page_limit(1);
    let (server, _): (Server, Router<u8>) = site.clone().mount(empty)?;
    assert!(server.url().contains(TOKEN) && !format!("{site:?}").contains(TOKEN));
    assert_ne!(std::thread::current().name(), Some(NETWORK_THREAD));
    Ok(())
}

#[test]
fn errors_name_their_causes() -> Outcome {
    let refusal = |site: Site| Result::<Infallible, _>::unwrap_err(site.run(World::new(), empty));
    let (listener, parent) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, tempfile::tempdir()?);
    let (taken, missing) = (listener.local_addr()?, parent.path().join("missing"));
    assert!(matches!(
        refusal(Site::new().address(taken)),
        ServeError::Listen { address, cause, .. } if address == taken && cause.kind() == ErrorKind::AddrInUse
    ));
    assert!(matches!(
        refusal(Site::new().files(&missing)),
        ServeError::Files { folder, cause, .. } if folder == missing && cause.kind() == ErrorKind::NotFound
    ));
    assert!(matches!(refusal(Site::new().token("short")), ServeError::InvalidToken));
    assert!(matches!(refusal(Site::new().content_security_policy("\n")), ServeError::InvalidPolicy(it) if it == "\n"));
    assert!(ServeError::System(std::io::Error::other("no threads")).to_string().contains("no threads"));
    Ok(())
}
