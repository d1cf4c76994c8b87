//! The pages for people, and the choice between a page and RDF at each address.
//!
//! Pages are made on the server, and can be read without scripts. The templates escape all text.

mod class;
mod editor;
mod form;
mod heat_map;
mod layout;
mod lists;
mod map;
mod ontology;
mod overview;
mod pattern;
mod recording;
mod resource;
mod review;
mod rule;
mod score;
mod search;
mod song;

use axum::http::StatusCode;
use maud::{Markup, html};
use oxigraph::io::RdfFormat;
use oxigraph::model::NamedNode;
use percent_encoding::percent_decode_str;

pub(super) use recording::Layout;

use super::endpoint::GRAPH_TYPES;
use super::http::{HTML, Outcome, Refusal, Reply, Request};
use super::{Site, linked_data};
use crate::archive::vocab::fg;
use crate::archive::{Graph, ONTOLOGY, SHAPES};
use crate::labels::Kind;
use crate::store::{Id, Pattern};

/// One request to one state of the archive.
struct Page<'p, 'a> {
    graph: &'p Graph<'a>,
    request: &'p Request,
    site: &'p Site,
    root: String,
}

/// A page's title and what stands below it.
type Content = (String, Markup);

pub(super) fn serve(site: &Site, request: &Request) -> Outcome {
    match (request.is_read(), request.path.as_str()) {
        (false, "review") => review::decide(site, request),
        (false, _) => Err(Refusal::method("GET")),
        (true, _) => site.archive.read(request.access, |graph| {
            let page = Page { graph, request, site, root: request.root() };
            page.route().or_else(|refusal| page.apologise(refusal))
        }),
    }
}

impl Page<'_, '_> {
    fn route(&self) -> Outcome {
        let graph = self.graph;
        let html = |content: Outcome<Content>| Ok(self.wrap(content?));
        match self.request.path.trim_end_matches('/') {
            "" => self.either(|| Ok(self.overview()), |media_type| linked_data::void(graph, media_type)),
            "void" | ".well-known/void" => {
                linked_data::void(graph, self.rdf_type()?.unwrap_or(GRAPH_TYPES[0]))
            }
            "sparql" | "query" | "update" => self.either(
                || Ok(self.editor()),
                |media_type| linked_data::service(graph, self.site.settings.token.is_some(), media_type),
            ),
            "ontology" => self.either(
                || Ok(self.ontology()),
                |media_type| linked_data::turtle(graph, ONTOLOGY, media_type),
            ),
            "shapes" => linked_data::turtle(graph, SHAPES, self.rdf_type()?.unwrap_or(GRAPH_TYPES[0])),
            "genres" => html(Ok(self.tree(Kind::Genre))),
            "places" => html(Ok(self.tree(Kind::Place))),
            "modes" => html(Ok(self.tree(Kind::Mode))),
            "families" => html(Ok(self.tree(Kind::Family))),
            "heatmap" => html(self.heat_map()),
            "recordings" => html(Ok(self.recordings())),
            "songs" => html(self.songs()),
            "search" => html(self.search()),
            "review" => html(self.review()),
            "login" => html(Ok(self.login())),
            "resource" => self.dereference(self.chosen("iri")?.ok_or_else(Refusal::not_found)?),
            path => {
                let segments: Vec<_> =
                    path.split('/').map(|segment| percent_decode_str(segment).decode_utf8_lossy()).collect();
                let ours = graph.iris().at(&segments.iter().map(AsRef::as_ref).collect::<Vec<_>>());
                let as_written =
                    NamedNode::new_unchecked(format!("{}{}", graph.iris().base(), self.request.path));
                self.dereference(self.known(&ours).or_else(|_| self.known(&as_written))?)
            }
        }
    }

    fn dereference(&self, id: Id) -> Outcome {
        let graph = self.graph;
        if let Some(file) = self.request.parameter("format").and_then(|format| self.download(id, format)) {
            return file;
        }
        let page = || match graph.kind_of(id) {
            Some(kind) => Ok(self.class(kind, id)),
            None if graph.is_a(id, fg::SONG) => self.song(id),
            None if graph.is_a(id, fg::PATTERN) => Ok(self.pattern(id)),
            None if graph.is_a(id, fg::CONJUNCTIVE_CONCEPT) => Ok(self.concept(id)),
            None if graph.having(fg::FROM_ANALYSIS, id).any(|rule| graph.is_a(rule, fg::RULE)) => {
                Ok(self.analysis(id))
            }
            None => Ok(graph.rule(id).map_or_else(|| self.resource(id), |rule| self.rule(&rule))),
        };
        self.either(page, |media_type| linked_data::resource(graph, id, media_type))
    }

    /// The id of a resource that the visitor may see.
    fn known(&self, iri: &NamedNode) -> Outcome<Id> {
        let id = self.graph.id(iri);
        let is_known = self.graph.has(Pattern::ANY.subject(id)) || self.graph.has(Pattern::ANY.graph(id));
        is_known.then_some(id).ok_or_else(Refusal::not_found)
    }

    /// The resource with an IRI, or with the part of one that follows the base.
    fn by_key(&self, key: &str) -> Outcome<Id> {
        self.known(
            &NamedNode::new(key)
                .unwrap_or_else(|_| NamedNode::new_unchecked(format!("{}{key}", self.graph.iris().base()))),
        )
    }

    /// The resource that a parameter names.
    fn chosen(&self, name: &str) -> Outcome<Option<Id>> {
        self.request.parameter(name).map(|key| self.by_key(key)).transpose()
    }

    /// The RDF syntax that was asked for, or `None` for a page.
    fn rdf_type(&self) -> Outcome<Option<&'static str>> {
        if let Some(extension) = self.request.parameter("format") {
            let format = RdfFormat::from_extension(extension)
                .ok_or_else(|| Refusal::bad("the format may be ttl, jsonld, nt or rdf"))?;
            return Ok(Some(format.media_type()));
        }
        // With no preference stated, the endpoint describes itself in RDF, as its specification asks.
        let is_endpoint = matches!(self.request.path.as_str(), "sparql" | "query" | "update");
        let offers =
            if is_endpoint { [&GRAPH_TYPES[..], &[HTML]] } else { [&[HTML], &GRAPH_TYPES[..]] }.concat();
        let chosen = self.request.negotiate(&offers).ok_or_else(|| Refusal::not_acceptable(&offers))?;
        Ok(Some(chosen).filter(|&chosen| chosen != HTML))
    }

    fn either(&self, page: impl FnOnce() -> Outcome<Content>, data: impl FnOnce(&str) -> Outcome) -> Outcome {
        self.rdf_type()?.map_or_else(|| Ok(self.wrap(page()?)), data)
    }

    fn apologise(&self, refusal: Refusal) -> Outcome {
        if self.request.negotiate(&["text/plain", HTML]) != Some(HTML) {
            return Err(refusal);
        }
        let title = if refusal.status == StatusCode::NOT_FOUND { "Not found" } else { "That did not work" };
        let body = html! { p.lead { (layout::capitalised(&refusal.message)) "." } };
        Ok(Reply { status: refusal.status.as_u16(), ..self.wrap((title.into(), body)) })
    }
}
