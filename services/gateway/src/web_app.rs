//! The web app's files. Any other page's address gets `index.html`, and the app routes from there.

use std::borrow::Cow;

use axum::{
    extract::State,
    http::{Method, Uri, header},
    response::{IntoResponse, Response},
};
use web::Problem;

use crate::App;

/// A miss below these is an error, and not a page of the app.
const NOT_PAGES: [&str; 4] = ["api", "assets", "internal", "sandbox"];
/// Share links, which search engines are told to keep out of.
const UNLISTED: &str = "/r/";
const NO_ROBOTS: &str = "noindex, nofollow";

#[derive(rust_embed::Embed)]
#[folder = "$WEB_DIST"]
struct Embedded;

pub async fn serve(State(app): State<App>, method: Method, uri: Uri) -> Result<Response, Problem> {
    let not_found = || Problem::not_found("route");
    let path = uri.path().trim_start_matches('/');
    if ![Method::GET, Method::HEAD].contains(&method) || path.contains("..") {
        return Err(not_found());
    }
    let (path, content) = match read(&app, path).await {
        Some(content) => (path, content),
        None if NOT_PAGES.contains(&path.split('/').next().unwrap_or_default()) => {
            return Err(not_found());
        }
        None => ("index.html", read(&app, "index.html").await.ok_or_else(not_found)?),
    };
    // An asset's name holds the hash of its content.
    let caching = if path.starts_with("assets/") {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    let content_type = mime_guess::from_path(path).first_or_octet_stream();
    let headers = [(header::CONTENT_TYPE, content_type.as_ref()), (header::CACHE_CONTROL, caching)];
    if uri.path().starts_with(UNLISTED) {
        let meta = format!(r#"<meta name="robots" content="{NO_ROBOTS}"></head>"#);
        let page = String::from_utf8_lossy(&content).replacen("</head>", &meta, 1);
        return Ok((headers, [("x-robots-tag", NO_ROBOTS)], page).into_response());
    }
    Ok((headers, content).into_response())
}

async fn read(app: &App, path: &str) -> Option<Cow<'static, [u8]>> {
    match &app.settings.web_dir {
        Some(folder) => tokio::fs::read(folder.join(path)).await.ok().map(Cow::Owned),
        None => Embedded::get(path).map(|file| file.data),
    }
}
