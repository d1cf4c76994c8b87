//! The site's styles, scripts and libraries, which are built into the program.

use axum::http::StatusCode;

use super::http::{Outcome, Refusal, Reply, Request};

macro_rules! assets {
    ($($name:literal),* $(,)?) => { &[$(($name, include_bytes!(concat!("../../site/", $name)))),*] };
}

const ASSETS: &[(&str, &[u8])] = assets![
    "icon.svg",
    "style.css",
    "editor.js",
    "map.js",
    "recording.js",
    "review.js",
    "score.js",
    "vendor/abcjs/abcjs-basic-min.js",
    "vendor/topojson-client/topojson-client.min.js",
    "vendor/world-atlas/countries-50m.json",
    "vendor/yasgui/yasgui.min.css",
    "vendor/yasgui/yasgui.min.js",
];

pub(super) fn serve(request: &Request) -> Outcome {
    let wanted = request.path.trim_start_matches("static/");
    let (name, bytes) = ASSETS.iter().find(|(name, _)| *name == wanted).ok_or_else(Refusal::not_found)?;
    let tag = format!("\"{:x}\"", xxhash_rust::xxh3::xxh3_64(bytes));
    if request.header("if-none-match") == Some(&tag) {
        return Ok(Reply::empty(StatusCode::NOT_MODIFIED).with("etag", tag));
    }
    let media_type = match name.rsplit('.').next() {
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        _ => "application/json",
    };
    Ok(Reply::new(media_type, *bytes).with("etag", tag))
}
