use std::fs;
use std::net::{SocketAddr, TcpListener};

use mirrorset_serve::axum::{self, Router};
use mirrorset_serve::{ServeError, Site};

use crate::support::{Page, Program, get, notes, status};

const UPGRADE: [&str; 4] = [
    "Connection: Upgrade",
    "Upgrade: websocket",
    "Sec-WebSocket-Version: 13",
    "Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==",
];

#[test]
fn stranger_is_refused() {
    let mut program = Program::start(Site::new().title("secret").stylesheet("/* secret */"));
    let address = program.server.url().to_owned();
    let own_origin = format!("Origin: {}", &address[..address.len() - 34]);
    let rebound = ["Host: stranger.test", "Origin: http://stranger.test"];
    for (root, headers, expected) in [
        ("/", &[&*own_origin][..], "40"),
        ("/0123456789abcdef0123456789abcdef/", &[&*own_origin], "403"),
        ("", &["Origin: http://stranger.test"], "403"),
        ("", &["Origin: http://127.0.0.1:1"], "403"),
        ("", &["Origin: null"], "403"),
        ("", &rebound, "403"),
        ("", &["Host: localhost.stranger.test"], "403"),
    ] {
        for (path, more) in [("", &[][..]), ("_mirrorset.css", &[]), ("_mirrorset/socket", &UPGRADE)] {
            let response = get(&address, &format!("{root}{path}"), &[headers, more].concat());
            assert!(status(&response).starts_with(expected) && !response.contains("secret"), "{headers:?}: {response}");
        }
    }
    assert_eq!(status(&get(&address, "_mirrorset/socket", &UPGRADE)), "403");
    program.frame();
    assert!(program.server.views().is_empty());
    assert_eq!(status(&get(&address, "_mirrorset/socket", &[&UPGRADE[..], &[&own_origin]].concat())), "101");
}

#[test]
fn by_default_it_is_on_loopback_with_a_token_of_its_own() {
    let servers = [(); 2].map(|()| Site::new().listen(notes).unwrap());
    let [first, second] = servers.each_ref().map(|server| server.url().split('/').collect::<Vec<_>>());
    assert!(first[2].starts_with("127.0.0.1:") && first[3].len() == 32 && first[3] != second[3]);
    assert!(!format!("{:?}", servers[0]).contains(first[3]));
}

#[test]
fn address_that_was_cut_short_leads_on() {
    let token = "a-token-for-the-test";
    let server = Site::new().token(token).listen(notes).unwrap();
    assert!(get(server.url(), &format!("/{token}"), &[]).contains(&format!("location: {token}/\r\n")));
    assert!(get(server.url(), &format!("/{token}?seat=2"), &[]).contains(&format!("location: {token}/?seat=2\r\n")));
    for path in ["/", "/a-token"] {
        let response = get(server.url(), path, &[]);
        assert!(response.contains("that the program printed") && !response.contains(token), "{response}");
    }
}

#[test]
fn other_names_can_be_allowed() {
    let server = Site::new().allow_host("Ships.test").listen(notes).unwrap();
    for host in ["ships.test", "localhost:9", "[::1]:9"] {
        let headers = [format!("Host: {host}"), format!("Origin: https://{host}")];
        assert_eq!(status(&get(server.url(), "", &[&headers[0], &headers[1]])), "200", "{host}");
    }
}

#[test]
fn page_has_its_title_as_text_its_styles_and_a_policy() {
    let site = Site::new().title("</title><b>&").stylesheet("a {}").stylesheet("b {}");
    let server = site.clone().listen(notes).unwrap();
    let page = get(server.url(), "", &[]);
    for expected in ["<title>&lt;/title&gt;&lt;b&gt;&amp;</title>", "policy: default-src 'self';", "no-referrer"] {
        assert!(page.contains(expected), "{page}");
    }
    let styles = get(server.url(), "_mirrorset.css", &[]);
    assert!(styles.contains("text/css") && styles.ends_with("a {}\nb {}\n"), "{styles}");

    let server = site.content_security_policy("img-src *").listen(notes).unwrap();
    assert!(get(server.url(), "", &[]).contains("content-security-policy: img-src *\r\n"));
}

#[test]
fn static_files_stay_within_their_folder() {
    let outer = tempfile::tempdir().unwrap();
    let (public, private) = (outer.path().join("public"), outer.path().join("private.txt"));
    fs::create_dir_all(public.join("art")).unwrap();
    fs::write(public.join("art/é b.svg"), "<svg/>").unwrap();
    fs::write(&private, "secret").unwrap();
    #[cfg(unix)]
    for (target, link) in [(private.as_path(), "link.txt"), (outer.path(), "up")] {
        std::os::unix::fs::symlink(target, public.join(link)).unwrap();
    }
    let server = Site::new().files(&public).listen(notes).unwrap();
    let found = get(server.url(), "art/%C3%A9%20b.svg", &[]);
    assert!(found.contains("image/svg+xml") && found.ends_with("<svg/>"), "{found}");

    let absolute = private.to_str().unwrap().replace('/', "%2F");
    let escapes =
        ["../private.txt", "%2E%2E%2Fprivate.txt", "..%5Cprivate.txt", &absolute, "link.txt", "up/private.txt"];
    for path in escapes.into_iter().chain(["art", "missing", "a%00b", "_mirrorset/missing.js"]) {
        assert_eq!(status(&get(server.url(), path, &[])), "404", "{path}");
    }
}

#[test]
fn bad_options_are_errors_that_name_them() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, folder) = (taken.local_addr().unwrap(), tempfile::tempdir().unwrap());
    let error = Site::new().address(address).listen(notes).unwrap_err();
    assert!(matches!(&error, ServeError::Listen { cause, .. } if cause.kind() == std::io::ErrorKind::AddrInUse));
    assert!(error.to_string().starts_with(&format!("cannot listen on {address}: ")), "{error}");
    for (site, cause) in [
        (Site::new().files(folder.path().join("absent")), "absent"),
        (Site::new().files(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")), "not a directory"),
        (Site::new().token("short"), "16 characters"),
        (Site::new().token("long enough/but no path"), "ASCII letters"),
        (Site::new().content_security_policy("a\nb"), "line break"),
    ] {
        let error = site.listen(notes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn dropping_the_server_frees_its_port() {
    let mut program = Program::start(Site::new());
    let (address, mut page) = (program.server.url().to_owned(), program.open());
    drop(program);
    assert!(page.0.read().is_err());
    let parts: Vec<_> = address.split('/').collect();
    let again = Site::new().address(parts[2].parse::<SocketAddr>().unwrap()).token(parts[3]).listen(notes).unwrap();
    assert_eq!(again.url(), address);
}

#[test]
fn routes_can_be_mounted_in_the_programs_router() {
    let (server, routes) = Site::new().mount(notes).unwrap();
    let router = Router::new().route("/health", axum::routing::get("well")).nest("/{team}/debug", routes);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = format!("http://{}/blue/debug{}", listener.local_addr().unwrap(), server.url());
    std::thread::spawn(move || runtime.block_on(axum::serve(listener, router).into_future()));

    assert!(get(&address, "/health", &[]).ends_with("well"));
    assert_eq!(["", "_mirrorset/main.js"].map(|path| status(&get(&address, path, &[])).to_owned()), ["200", "200"]);
    let (mut program, mut page) = (Program::with(server), Page::connect(&address));
    program.run_until(|program| program.server.views().len() == 1);
    assert!(page.patch().contains("secret"));
    drop(program);
    assert_eq!(page.farewell(), "The program has closed this page");
    assert_eq!(Page::connect(&address).farewell(), "The program has stopped serving");
}
