//! Carries one page's messages, within the limits.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::extract::{Query, State};
use axum::response::Response;

use super::Service;
use crate::link::{FarEnd, Location, link};
use crate::message::decode;

/// How many messages of the largest size may wait for the program.
const MOST_UNREAD: usize = 4;
/// What the smallest message takes in the queue.
const MESSAGE_OVERHEAD: usize = 64;
/// The protocol's limit, in bytes.
const LONGEST_REASON: usize = 123;
/// Dropping a socket with unread input resets it, which could overtake the reason.
const CLOSING_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) message_bytes: usize,
    pub(crate) messages_a_second: u32,
    pub(crate) pages: usize,
}

/// The page connects again by itself.
fn for_now(reason: &str) -> CloseFrame {
    CloseFrame { code: close_code::AGAIN, reason: reason.into() }
}

/// It does not, since the same would happen again.
fn for_good(reason: &str) -> CloseFrame {
    CloseFrame { code: close_code::POLICY, reason: reason[..reason.floor_char_boundary(LONGEST_REASON)].into() }
}

pub(super) async fn upgrade(
    State(service): State<Arc<Service>>,
    Query(location): Query<Location>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let most = service.limits.message_bytes;
    // By default each connection would hold 128 kB to read into.
    let upgrade = upgrade.max_message_size(most).max_frame_size(most).read_buffer_size(4096).write_buffer_size(0);
    upgrade.on_upgrade(async move |mut socket| {
        let farewell = attend(&service, &mut socket, location).await;
        service.waker.wake_by_ref();
        if farewell.is_some() {
            let close = async {
                if socket.send(Message::Close(farewell)).await.is_ok() {
                    std::future::pending::<()>().await;
                }
            };
            tokio::time::timeout(CLOSING_TIME, close).await.ok();
        }
    })
}

/// Returns why the connection is to be closed, unless the page has closed it.
async fn attend(service: &Service, socket: &mut WebSocket, location: Location) -> Option<CloseFrame> {
    let Ok(place) = service.places.clone().try_acquire_owned() else {
        return Some(for_now(&format!("The limit of {} open pages is reached", service.limits.pages)));
    };
    let (link, mut page) = link(location, place);
    if service.arrivals.send(link).is_err() {
        return Some(for_now("The program has stopped serving"));
    }
    service.waker.wake_by_ref();
    let (mut rate, mut has_view) = (Rate { since: Instant::now(), messages: 0 }, false);
    loop {
        tokio::select! {
            // Writing first means that a page which does not read cannot claim to have caught up.
            biased;
            patch = page.patches.recv() => match patch {
                Some(patch) => has_view = socket.send(Message::Binary(patch.into())).await.map(|()| true).ok()?,
                None if has_view => return Some(for_now("The program has closed this page")),
                None => return Some(for_good("The program has no view for this page")),
            },
            message = socket.recv() => match receive(message?, &page, &mut rate, &service.limits) {
                Ok(()) => service.waker.wake_by_ref(),
                Err(farewell) => return Some(farewell),
            },
        }
    }
}

/// The messages of the current second.
struct Rate {
    since: Instant,
    messages: u32,
}

fn receive(
    message: Result<Message, axum::Error>,
    page: &FarEnd,
    rate: &mut Rate,
    limits: &Limits,
) -> Result<(), CloseFrame> {
    if rate.since.elapsed() >= Duration::from_secs(1) {
        *rate = Rate { since: Instant::now(), messages: 0 };
    }
    rate.messages += 1;
    if rate.messages > limits.messages_a_second {
        return Err(for_now(&format!("The page sent more than {} messages in a second", limits.messages_a_second)));
    }
    let bytes = match message.map_err(|error| for_good(&error.to_string()))? {
        message @ (Message::Binary(_) | Message::Text(_)) => message.into_data(),
        Message::Ping(_) | Message::Pong(_) | Message::Close(_) => return Ok(()),
    };
    let size = bytes.len() + MESSAGE_OVERHEAD;
    if page.shared.unread.fetch_add(size, Ordering::Relaxed) > limits.message_bytes.saturating_mul(MOST_UNREAD) {
        return Err(for_now("The page sent more than the program has had time to read"));
    }
    let items = decode(&bytes).map_err(|error| for_good(&format!("Malformed: {error}")))?;
    // If the host has gone, the queue of patches says so.
    page.messages.send((items, size)).ok();
    Ok(())
}
