//! Decides who is answered.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{RawPathParams, Request, State};
use axum::http::header::{self, HeaderValue};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use constant_time_eq::constant_time_eq;

use super::Service;

/// Unlike any name that the router around ours would use.
pub(super) const TOKEN_PARAMETER: &str = "mirrorset_token";

pub(crate) struct Admission {
    pub(crate) token: String,
    pub(crate) listens_on: IpAddr,
    /// Besides `localhost`.
    pub(crate) names: Vec<String>,
    pub(crate) policy: HeaderValue,
}

impl Admission {
    fn check(&self, token: &str, request: &Request) -> Result<(), &'static str> {
        let headers = request.headers();
        let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        // HTTP/2 has it in the address.
        let host = text(header::HOST).or(request.uri().authority().map(Authority::as_str)).unwrap_or_default();
        let is_ours =
            |origin: &str| origin.split_once("://").is_some_and(|it| matches!(it.0, "http" | "https") && it.1 == host);
        if !self.is_own_name(host) {
            Err("This server does not answer to that name. `Site::allow_host` adds one.\n")
        } else if !text(header::ORIGIN).map_or(!is_upgrade(request), is_ours) {
            Err("The request does not come from this server's own page.\n")
        } else if !constant_time_eq(token.as_bytes(), self.token.as_bytes()) {
            Err("The token is wrong. Open the address that the program printed.\n")
        } else {
            Ok(())
        }
    }

    /// Another site could point a name of its own at this machine. The port is left open, for tunnels.
    fn is_own_name(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host();
        let is_own = |ip: IpAddr| ip.is_loopback() || ip == self.listens_on || self.listens_on.is_unspecified();
        name.trim_matches(['[', ']']).parse().is_ok_and(is_own)
            || self.names.iter().map(String::as_str).chain(["localhost"]).any(|own| own.eq_ignore_ascii_case(name))
    }

    fn headers(&self) -> HeaderMap {
        HeaderMap::from_iter([
            (header::CONTENT_SECURITY_POLICY, self.policy.clone()),
            // The address holds the token.
            (header::REFERRER_POLICY, HeaderValue::from_static("no-referrer")),
            (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
            (header::CACHE_CONTROL, HeaderValue::from_static("no-cache")),
        ])
    }
}

fn is_upgrade(request: &Request) -> bool {
    request.headers().contains_key(header::UPGRADE)
}

pub(super) async fn admit(
    State(service): State<Arc<Service>>,
    parameters: RawPathParams,
    request: Request,
    next: Next,
) -> Response {
    let token = parameters.iter().find(|&(name, _)| name == TOKEN_PARAMETER).map_or("", |(_, token)| token);
    match service.admission.check(token, &request) {
        Ok(()) => (service.admission.headers(), next.run(request).await).into_response(),
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    }
}
