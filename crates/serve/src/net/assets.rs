//! The page, its scripts and styles, and the program's static files.

use std::path::{Component, PathBuf};
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use mirrorset_host_dom::modules::MODULES as HOST_MODULES;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use tower_http::services::ServeFile;

use super::{Limits, Service};

/// Only the server's own files. A view may bind the `style` attribute, and show an image that it has made.
pub(crate) const STRICT_POLICY: &str = "default-src 'self'; style-src-attr 'unsafe-inline'; img-src 'self' data:; \
    object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const OWN: [(&str, &str); 5] = [
    ("fields.js", include_str!("../js/fields.js")),
    ("main.js", include_str!("../js/main.js")),
    ("messages.js", include_str!("../js/messages.js")),
    ("session.js", include_str!("../js/session.js")),
    ("status.css", include_str!("../js/status.css")),
];

pub(crate) struct Assets {
    page: Bytes,
    by_name: FxHashMap<String, Bytes>,
}

impl Assets {
    pub(crate) fn new(title: &str, stylesheet: String, limits: &Limits) -> Self {
        let (title, message_limit) = (html_escape::encode_text(title), limits.message_bytes);
        let page = format!(include_str!("page.html"), title = title, message_limit = message_limit);
        let host = HOST_MODULES.iter().map(|&(name, source)| (format!("host/{name}"), source.into()));
        let index: String =
            HOST_MODULES.iter().map(|(name, _)| format!("export * from \"./host/{name}\";\n")).collect();
        let mut by_name: FxHashMap<_, _> = host.chain(OWN.map(|(name, text)| (name.to_owned(), text.into()))).collect();
        by_name.extend([("host.js".to_owned(), index.into()), (STYLESHEET.to_owned(), stylesheet.into())]);
        Self { page: page.into(), by_name }
    }
}

/// It stands beside the static files, so that its relative addresses reach them.
const STYLESHEET: &str = "_mirrorset.css";

#[derive(Deserialize)]
pub(super) struct Wanted {
    path: String,
}

pub(super) async fn page(State(service): State<Arc<Service>>) -> Html<Bytes> {
    Html(service.assets.page.clone())
}

pub(super) async fn embedded(State(service): State<Arc<Service>>, Path(Wanted { path }): Path<Wanted>) -> Response {
    let media_type = if path.ends_with(".css") { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" };
    let found = service.assets.by_name.get(&path).map(|bytes| ([(header::CONTENT_TYPE, media_type)], bytes.clone()));
    found.ok_or(StatusCode::NOT_FOUND).into_response()
}

pub(super) async fn file(service: State<Arc<Service>>, wanted: Path<Wanted>, request: Request) -> Response {
    if wanted.path == STYLESHEET {
        return embedded(service, wanted).await;
    }
    let Some(file) = find(service.folder.as_ref(), &wanted.path).await else {
        return StatusCode::NOT_FOUND.into_response();
    };
    ServeFile::new(file).try_call(request).await.map_err(|_| StatusCode::NOT_FOUND).into_response()
}

/// A plain file that is really within the folder, wherever links lead.
async fn find(folder: Option<&PathBuf>, path: &str) -> Option<PathBuf> {
    // Otherwise the answer could tell what exists outside.
    let descends = std::path::Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let folder = folder.filter(|_| descends)?;
    let file = tokio::fs::canonicalize(folder.join(path)).await.ok().filter(|file| file.starts_with(folder))?;
    tokio::fs::metadata(&file).await.ok()?.is_file().then_some(file)
}
