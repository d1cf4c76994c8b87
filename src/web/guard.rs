//! Who is let in, and what a browser is told not to do with the replies.

use std::net::IpAddr;

use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri};
use axum::response::Response;
use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};

use super::http::{FORM, Outcome, Refusal, Reply, Request};
use super::{Settings, Site};
use folkgraph::archive::Access;

/// The largest request: ample for a query, and for a curator a whole graph.
const PUBLIC_BODY_MEGABYTES: usize = 4;
const CURATOR_BODY_MEGABYTES: usize = 256;

const COOKIE: &str = "folkgraph-session";

/// Nothing is loaded from elsewhere and no script is inline, so text that slipped into a page could not run.
const CONTENT_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                              base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// A secret that cannot be guessed.
pub fn new_secret() -> std::io::Result<String> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

/// Checks the host and the credentials, and reads the body.
pub(super) async fn admit(site: &Site, request: axum::extract::Request) -> Outcome<Request> {
    let (parts, body) = request.into_parts();
    let base = site.archive.base()?.parse::<Uri>().unwrap_or_default();
    // A proxy may pass the base's path on or take it off.
    let path = parts.uri.path();
    let path = path.strip_prefix(base.path()).unwrap_or(path.strip_prefix('/').unwrap_or(path)).to_owned();
    let parameters =
        form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).into_owned().collect();
    let mut request = Request {
        method: parts.method,
        path,
        parameters,
        headers: parts.headers,
        body: Default::default(),
        access: Access::Public,
    };
    check_host(&site.settings, &request, &base)?;
    request.access = access(site, &request)?;

    let megabytes =
        if request.access == Access::Private { CURATOR_BODY_MEGABYTES } else { PUBLIC_BODY_MEGABYTES };
    let too_large =
        || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("a request may hold {megabytes} MB"));
    let read =
        tokio::time::timeout(site.settings.timeout * 4, axum::body::to_bytes(body, megabytes << 20)).await;
    request.body = read
        .map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request did not arrive in time"))?
        .map_err(|_| too_large())?;
    if request.content_type() == FORM {
        request.parameters.extend(form_urlencoded::parse(&request.body).into_owned());
    }
    Ok(request)
}

/// Another site can point a name of its own at this address, and so read a server on loopback. It cannot
/// do that with a plain address or with one of our names.
fn check_host(settings: &Settings, request: &Request, base: &Uri) -> Outcome<()> {
    let authority = request.header("host").and_then(|host| host.parse::<axum::http::uri::Authority>().ok());
    let host = authority.as_ref().map_or("", |authority| authority.host());
    let mut names = settings.hosts.iter().map(String::as_str).chain(["localhost"]).chain(base.host());
    if host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || names.any(|name| name.eq_ignore_ascii_case(host))
    {
        return Ok(());
    }
    Err(Refusal::new(
        StatusCode::FORBIDDEN,
        "this server does not answer to that host name; set the base with `folkgraph config --base`, or serve with --host",
    ))
}

fn access(site: &Site, request: &Request) -> Outcome<Access> {
    let Some(token) = &site.settings.token else { return Ok(Access::Public) };
    // A browser sends cookies and stored passwords by itself, even for a request that another site made.
    let is_ours = request.is_read() || is_same_origin(request);
    if let Some((scheme, credential)) =
        request.header("authorization").and_then(|value| value.split_once(' '))
    {
        let is_basic = scheme.eq_ignore_ascii_case("basic");
        let pair = BASE64_STANDARD
            .decode(credential)
            .ok()
            .and_then(|pair| String::from_utf8(pair).ok())
            .filter(|_| is_basic);
        let offered = pair
            .as_deref()
            .and_then(|pair| pair.split_once(':'))
            .map_or(credential, |(_, password)| password);
        return match is_same_secret(offered.trim(), token) {
            true if !is_basic || is_ours || request.header("origin").is_none() => Ok(Access::Private),
            // Those may be the credentials of a proxy in front.
            _ if is_basic => Ok(Access::Public),
            _ => Err(Refusal::new(StatusCode::UNAUTHORIZED, "the token is wrong")),
        };
    }
    let mut cookies = request
        .header("cookie")
        .unwrap_or_default()
        .split(';')
        .filter_map(|cookie| cookie.trim().split_once('='));
    let has_session = cookies.any(|(name, value)| name == COOKIE && is_same_secret(value, &site.session));
    Ok(if has_session && is_ours { Access::Private } else { Access::Public })
}

fn is_same_origin(request: &Request) -> bool {
    match (request.header("sec-fetch-site"), request.header("origin")) {
        (Some(site), _) => site == "same-origin",
        (None, origin) => origin
            .and_then(|origin| origin.split_once("://"))
            .is_some_and(|(_, host)| Some(host) == request.header("host")),
    }
}

/// Takes as long wherever the two differ.
fn is_same_secret(offered: &str, secret: &str) -> bool {
    offered.len() == secret.len()
        && offered.bytes().zip(secret.bytes()).fold(0, |sum, (a, b)| std::hint::black_box(sum | a ^ b)) == 0
}

pub(super) fn log_in(site: &Site, request: &Request) -> Outcome {
    match site.settings.token.as_deref().zip(request.parameter("token")) {
        Some((token, offered)) if is_same_secret(offered, token) => {
            Ok(Reply::see_other("review".into()).with("set-cookie", cookie(request, &site.session)))
        }
        _ => Ok(Reply::see_other("login?wrong".into())),
    }
}

pub(super) fn log_out(_: &Site, request: &Request) -> Outcome {
    Ok(Reply::see_other("./".into()).with("set-cookie", cookie(request, "") + "; Max-Age=0"))
}

fn cookie(request: &Request, value: &str) -> String {
    let is_secure = request.header("origin").is_some_and(|origin| origin.starts_with("https:"));
    format!("{COOKIE}={value}; HttpOnly; SameSite=Strict{}", if is_secure { "; Secure" } else { "" })
}

/// The value of `Access-Control-Allow-Origin`, if the request comes from a site that was allowed.
pub(super) fn allowed_origin(settings: &Settings, headers: &HeaderMap) -> Option<String> {
    let origin = headers.get("origin")?.to_str().ok()?;
    settings
        .cors
        .iter()
        .find(|allowed| *allowed == "*" || allowed.trim_end_matches('/') == origin)
        .map(|allowed| allowed.trim_end_matches('/').to_owned())
}

pub(super) fn preflight() -> Reply {
    Reply::empty(StatusCode::NO_CONTENT).with("allow", "GET, HEAD, POST, OPTIONS")
}

/// Adds the headers of every reply. An allowed site may send no `Authorization`, so it gets public data at most.
pub(super) fn seal(mut response: Response, access: Access, origin: Option<String>) -> Response {
    let headers = response.headers_mut();
    let origin =
        origin.filter(|_| access == Access::Public).and_then(|origin| HeaderValue::try_from(origin).ok());
    if let Some(origin) = origin {
        headers.insert("access-control-allow-origin", origin);
        headers.insert("access-control-allow-headers", HeaderValue::from_static("accept, content-type"));
    }
    for (name, value) in [
        ("cache-control", if access == Access::Private { "private, no-store" } else { "no-cache" }),
        ("vary", "Accept, Authorization, Cookie, Origin"),
        ("content-security-policy", CONTENT_POLICY),
        ("referrer-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}
