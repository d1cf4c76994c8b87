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
use folkgraph::archive::browse::{Focus, Profile, Resource};
use folkgraph::archive::{Archive, ONTOLOGY, SHAPES};
use folkgraph::text::capitalised;
use maud::{Markup, html};
use oxigraph::io::RdfFormat;

pub(super) use review::decide;

use super::Site;
use super::endpoint::{GRAPH_TYPES, rdf_format};
use super::http::{HTML, Outcome, Refusal, Reply, Request};

/// One request for a page.
pub(super) struct Page<'p> {
    /// The archive, as the visitor may see it.
    archive: Archive,
    profile: Profile,
    request: &'p Request,
    site: &'p Site,
    root: String,
}

/// What answers at one address.
pub(super) type Maker = fn(&Page<'_>) -> Outcome;

/// A page's title and what stands below it.
type Content = (String, Markup);
type Rdf = Result<Vec<u8>, folkgraph::archive::Error>;

impl<'p> Page<'p> {
    fn new(site: &'p Site, request: &'p Request) -> Outcome<Self> {
        let archive = site.archive.with_access(request.access);
        Ok(Self { profile: archive.profile()?, archive, request, site, root: request.root() })
    }

    pub(super) fn serve(site: &'p Site, request: &'p Request, make: Maker) -> Outcome {
        let page = Self::new(site, request)?;
        make(&page).or_else(|refusal| page.apologise(refusal))
    }

    pub(super) fn home(&self) -> Outcome {
        self.either(
            || Ok(self.overview(&self.archive.overview()?)),
            |format| self.archive.describe_dataset(format),
        )
    }

    pub(super) fn void(&self) -> Outcome {
        self.data(self.rdf_type()?, |format| self.archive.describe_dataset(format))
    }

    pub(super) fn endpoint(&self) -> Outcome {
        self.either(
            || Ok(self.editor()),
            |format| self.archive.describe_service(self.site.settings.token.is_some(), format),
        )
    }

    pub(super) fn ontology(&self) -> Outcome {
        self.either(
            || Ok(self.terms(&self.archive.ontology()?)),
            |format| self.archive.convert_turtle(ONTOLOGY, format),
        )
    }

    pub(super) fn shapes(&self) -> Outcome {
        self.data(self.rdf_type()?, |format| self.archive.convert_turtle(SHAPES, format))
    }

    pub(super) fn resource_by_iri(&self) -> Outcome {
        self.dereference(self.request.parameter("iri").ok_or_else(Refusal::not_found)?)
    }

    pub(super) fn resource_by_path(&self) -> Outcome {
        self.dereference(&self.request.path)
    }

    fn dereference(&self, key: &str) -> Outcome {
        if let Some(file) = self.request.parameter("format").and_then(|format| self.download(key, format)) {
            return file;
        }
        let focus = Focus {
            page: self.request.page("page"),
            branches: self.request.page("branches"),
            against: self.request.page("against"),
            bearing_out: self.request.page("for"),
            pattern: self.request.parameter("pattern"),
        };
        let page = || {
            Ok(match self.archive.resource(key, focus)? {
                Resource::Song(song) => self.song(&song),
                Resource::Scheme(scheme) => self.tree(&scheme),
                Resource::Class(class) => self.class(&class),
                Resource::Pattern(pattern) => self.pattern(&pattern),
                Resource::Concept(concept) => self.concept(&concept),
                Resource::Rule(rule) => self.rule(&rule),
                Resource::Analysis(analysis) => self.analysis(&analysis),
                Resource::Other(statements) => self.statements(&statements),
            })
        };
        self.either(page, |format| self.archive.describe(key, format))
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

    fn either(
        &self,
        page: impl FnOnce() -> Outcome<Content>,
        data: impl FnOnce(RdfFormat) -> Rdf,
    ) -> Outcome {
        match self.rdf_type()? {
            None => Ok(self.wrap(page()?)),
            media_type => self.data(media_type, data),
        }
    }

    fn data(&self, media_type: Option<&str>, data: impl FnOnce(RdfFormat) -> Rdf) -> Outcome {
        let media_type = media_type.unwrap_or(GRAPH_TYPES[0]);
        Ok(Reply::new(media_type, data(rdf_format(media_type))?))
    }

    fn apologise(&self, refusal: Refusal) -> Outcome {
        if self.request.negotiate(&["text/plain", HTML]) != Some(HTML) {
            return Err(refusal);
        }
        let title = if refusal.status == StatusCode::NOT_FOUND { "Not found" } else { "That did not work" };
        let body = html! { p.lead { (capitalised(&refusal.message)) "." } };
        Ok(Reply { status: refusal.status.as_u16(), ..self.wrap((title.into(), body)) })
    }
}
