//! Every address of the site.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, any, on};
use axum::{Extension, Router};
use folkgraph::archive::Access;

use super::http::{Outcome, Refusal, Reply, Request};
use super::pages::{self, Page};
use super::{Site, assets, endpoint, guard};

type Route = MethodRouter<Arc<Site>>;

pub(super) fn router(site: Arc<Site>) -> Router {
    let routes = Router::new()
        .route("/", page(|page| page.home()))
        .route("/genres", page(|page| page.scheme("genre")))
        .route("/places", page(|page| page.scheme("place")))
        .route("/modes", page(|page| page.scheme("mode")))
        .route("/families", page(|page| page.scheme("family")))
        .route("/heatmap", page(|page| page.heat_map()))
        .route("/recordings", page(|page| page.recordings()))
        .route("/songs", page(|page| page.songs()))
        .route("/search", page(|page| page.search()))
        .route("/review", page(|page| page.review()).merge(post(pages::decide)))
        .route("/login", page(|page| page.login()).merge(post(guard::log_in)))
        .route("/logout", post(guard::log_out))
        .route("/ontology", page(|page| page.ontology()))
        .route("/shapes", page(|page| page.shapes()))
        .route("/void", page(|page| page.void()))
        .route("/.well-known/void", page(|page| page.void()))
        .route("/sparql", any(sparql))
        .route("/query", any(sparql))
        .route("/update", any(sparql))
        .route("/store", any(graph_store))
        .route("/static/{*name}", on(MethodFilter::GET, asset))
        .route("/resource", page(|page| page.resource_by_iri()))
        .route("/{*path}", page(|page| page.resource_by_path()))
        .method_not_allowed_fallback(async || Reply::from(Refusal::method("another method")))
        .with_state(Arc::clone(&site));
    // The guard stands outside the routes, since it settles which path a request is for.
    Router::new().fallback_service(routes).layer(middleware::from_fn_with_state(site, guarded))
}

/// Lets a request in, hands it on under its path below the site's root, and seals the reply.
async fn guarded(State(site): State<Arc<Site>>, raw: axum::extract::Request, next: Next) -> Response {
    let origin = guard::allowed_origin(&site.settings, raw.headers());
    let request = match guard::admit(&site, raw).await {
        Ok(request) => request,
        Err(refusal) => return guard::seal(Reply::from(refusal).into_response(), Access::Public, origin),
    };
    let (access, method) = (request.access, request.method.clone());
    let routed = axum::extract::Request::builder()
        .method(&method)
        .uri(format!("/{}", request.path.trim_end_matches('/')));
    let response = match routed.extension(Arc::new(request)).body(Default::default()) {
        Ok(_) if method == Method::OPTIONS => guard::preflight().into_response(),
        Ok(routed) => next.run(routed).await,
        Err(_) => Reply::from(Refusal::not_found()).into_response(),
    };
    guard::seal(response, access, origin)
}

fn page(make: pages::Maker) -> Route {
    on(MethodFilter::GET, move |State(site), Extension(request)| {
        blocking(site, request, Box::new(move |site, request| Page::serve(site, request, make)))
    })
}

fn post(act: fn(&Site, &Request) -> Outcome) -> Route {
    on(MethodFilter::POST, move |State(site), Extension(request)| blocking(site, request, Box::new(act)))
}

/// The endpoint does what it is asked to, and otherwise describes itself.
async fn sparql(State(site): State<Arc<Site>>, Extension(request): Extension<Arc<Request>>) -> Reply {
    if endpoint::has_operation(&request) {
        return reply(&site, endpoint::sparql(&site, &request).await);
    }
    blocking(site, request, Box::new(|site, request| Page::serve(site, request, |page| page.endpoint())))
        .await
}

async fn graph_store(State(site): State<Arc<Site>>, Extension(request): Extension<Arc<Request>>) -> Reply {
    reply(&site, endpoint::graph_store(&site, &request).await)
}

async fn asset(Extension(request): Extension<Arc<Request>>) -> Reply {
    assets::serve(&request).unwrap_or_else(Reply::from)
}

type Work = Box<dyn FnOnce(&Site, &Request) -> Outcome + Send>;

/// Does work that reads the archive on a thread of its own.
async fn blocking(site: Arc<Site>, request: Arc<Request>, work: Work) -> Reply {
    let outcome = tokio::task::spawn_blocking(move || reply(&site, work(&site, &request))).await;
    outcome.unwrap_or_else(|_| {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the page could not be made").into()
    })
}

fn reply(site: &Site, outcome: Outcome) -> Reply {
    outcome.and_then(|reply| site.backlog.admit(reply)).unwrap_or_else(Reply::from)
}
