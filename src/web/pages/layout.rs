//! The frame of every page, and links.

use maud::{DOCTYPE, Markup, html};

use super::{Content, Page};
use crate::archive::Access;
use crate::archive::vocab::{SchemeTerms, dcterms, fg, skos};
use crate::labels::Kind;
use crate::store::Id;
use crate::web::http::{HTML, Reply};

/// The address and title of each scheme's page.
pub(super) const SCHEMES: [(Kind, &str, &str); 4] = [
    (Kind::Genre, "genres", "Genres"),
    (Kind::Place, "places", "Places"),
    (Kind::Mode, "modes", "Modes"),
    (Kind::Family, "families", "Tune families"),
];

impl Page<'_, '_> {
    pub(super) fn archive_title(&self) -> &str {
        self.graph
            .string(self.graph.id(&self.graph.iris().archive()), dcterms::TITLE)
            .unwrap_or("Folk-song archive")
    }

    pub(super) fn uses(&self, kind: Kind) -> bool {
        self.graph.pairs(SchemeTerms::from(kind).implied).next().is_some()
    }

    pub(super) fn wrap(&self, (title, body): Content) -> Reply {
        let archive = self.archive_title();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) @if title != archive { " · " (archive) } }
                    link rel="icon" href=(self.to("static/icon.svg"));
                    link rel="stylesheet" href=(self.to("static/style.css"));
                }
                body {
                    a.skip href="#main" { "Skip to the content" }
                    header { div { a.brand href=(self.root) { (archive) } (self.navigation()) } }
                    @if self.graph.is_synthetic() {
                        p.banner { "Synthetic data: a program made these songs and planted what is found in them." }
                    }
                    @if self.request.access == Access::Private {
                        form.banner method="post" action=(self.to("logout")) {
                            "You are signed in as curator, and see what the public does not. " button.quiet { "Sign out" }
                        }
                    }
                    main #main { h1 dir="auto" { (title) } (body) }
                    footer { (self.colophon()) }
                }
            }
        };
        Reply::new(HTML, page.into_string())
    }

    fn navigation(&self) -> Markup {
        let mut entries: Vec<_> = SCHEMES
            .into_iter()
            .filter(|(kind, ..)| self.uses(*kind))
            .map(|(_, path, name)| (path, name))
            .collect();
        entries.extend(
            (self.uses(Kind::Genre) && self.uses(Kind::Place)).then_some(("heatmap", "Genre by place")),
        );
        entries.extend(self.has_recordings().then_some(("recordings", "Recordings")));
        entries.extend([("songs", "Songs"), ("search", "Search"), ("sparql", "SPARQL")]);
        entries.extend(self.site.settings.token.is_some().then_some(("review", "Review")));
        html! {
            nav aria-label="Site" {
                @for (path, name) in entries {
                    a href=(self.to(path)) aria-current=[(self.request.path == path).then_some("page")] { (name) }
                }
            }
        }
    }

    fn colophon(&self) -> Markup {
        let archive = self.graph.id(&self.graph.iris().archive());
        html! {
            @for (name, property) in [("Published by ", dcterms::PUBLISHER), ("Licence: ", dcterms::LICENSE)] {
                @for value in self.graph.values(archive, property) { span { (name) (self.value(value)) } }
            }
            a href=(self.to("ontology")) { "Ontology" }
            a href=(self.to("void")) { "VoID" }
            span { "Made with folkgraph" }
        }
    }

    /// The address of a path below the site's root.
    pub(super) fn to(&self, path: &str) -> String {
        format!("{}{path}", self.root)
    }

    /// The same, with parameters.
    pub(super) fn to_with<'t>(
        &self,
        path: &str,
        parameters: impl IntoIterator<Item = (&'t str, &'t str)>,
    ) -> String {
        format!(
            "{}?{}",
            self.to(path),
            form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish()
        )
    }

    /// How a parameter names a resource.
    pub(super) fn key(&self, id: Id) -> &str {
        let iri = self.graph.text(id);
        self.graph.iris().path_of(iri).filter(|path| !path.contains(':')).unwrap_or(iri)
    }

    /// The address of a resource's page.
    pub(super) fn href(&self, id: Id) -> String {
        let iri = self.graph.text(id);
        match (
            self.graph.iris().path_of(iri).filter(|path| !path.contains(['?', '#'])),
            iri.strip_prefix(fg::NAMESPACE),
        ) {
            (Some(path), _) => self.to(path),
            (None, Some(name)) if self.graph.kind_of(id).is_none() => self.to(&format!("ontology#{name}")),
            _ => self.to_with("resource", [("iri", iri)]),
        }
    }

    /// A link to a resource, under its short name.
    pub(super) fn link(&self, id: Id) -> Markup {
        let name = self.graph.string(id, skos::PREF_LABEL).unwrap_or_else(|| self.graph.name(id));
        html! { a href=(self.href(id)) dir="auto" { (name) } }
    }

    /// Links to a class and those above it, the broadest first.
    pub(super) fn trail(&self, class: Id) -> Markup {
        html! {
            span.trail { @for (index, step) in self.graph.lineage(class).into_iter().enumerate() { @if index > 0 { " › " } (self.link(step)) } }
        }
    }

    pub(super) fn script(&self, name: &str) -> Markup {
        let is_ours = !name.starts_with("vendor/");
        html! { script type=[is_ours.then_some("module")] defer src=(self.to(&format!("static/{name}"))) {} }
    }
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A number with commas between its thousands.
pub(super) fn grouped(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// `1 song`, `1,902 songs`.
pub(super) fn songs(number: usize) -> String {
    format!("{} song{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A bar that is `share` of its full length.
pub(super) fn bar(share: f64) -> Markup {
    html! { span.bar aria-hidden="true" { span style=(format!("width:{:.1}%", 100.0 * share.clamp(0.0, 1.0))) {} } }
}
