//! HTTP and WebSocket. Nothing here touches the world, or waits for a frame.

mod admission;
mod assets;
mod socket;
mod thread;

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::task::Waker;

pub(crate) use admission::Admission;
pub(crate) use assets::{Assets, STRICT_POLICY};
use axum::Router;
use axum::extract::{RawQuery, State};
use axum::middleware::from_fn_with_state;
use axum::response::Redirect;
use axum::routing::get;
pub(crate) use socket::Limits;
pub use thread::NETWORK_THREAD;
pub(crate) use thread::NetworkThread;
use tokio::sync::Semaphore;

use crate::link::Link;

/// What every request can reach.
pub(crate) struct Service {
    pub(crate) admission: Admission,
    pub(crate) assets: Assets,
    /// In its canonical form.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) limits: Limits,
    /// One for each page that may be open.
    pub(crate) places: Arc<Semaphore>,
    pub(crate) arrivals: mpsc::Sender<Link>,
    pub(crate) waker: Waker,
}

pub(crate) fn routes<S: Clone + Send + Sync + 'static>(service: Service) -> Router<S> {
    let service = Arc::new(service);
    // With the token as a folder, a page's relative addresses carry it too.
    let root = format!("/{{{}}}", admission::TOKEN_PARAMETER);
    Router::new()
        .route(&root, get(add_slash))
        .route(&format!("{root}/"), get(assets::page))
        .route(&format!("{root}/_mirrorset/socket"), get(socket::upgrade))
        .route(&format!("{root}/_mirrorset/{{*path}}"), get(assets::embedded))
        .route(&format!("{root}/{{*path}}"), get(assets::file))
        .route_layer(from_fn_with_state(service.clone(), admission::admit))
        .with_state(service)
}

async fn add_slash(State(service): State<Arc<Service>>, RawQuery(query): RawQuery) -> Redirect {
    let query = query.map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::temporary(&format!("{}/{query}", service.admission.token))
}
