//! The frame of every page, and links.

use folkgraph::archive::Access;
use folkgraph::archive::browse::{Link, SchemeLink, Trail};
use folkgraph::labels::Kind;
use folkgraph::text::capitalised;
use maud::{DOCTYPE, Markup, html};

use super::{Content, Page};
use crate::web::http::{HTML, Reply};

/// The address and title of the page of a scheme that every archive has.
fn usual_page(scheme: Kind) -> Option<(&'static str, &'static str)> {
    match scheme {
        Kind::GENRE => Some(("genres", "Genres")),
        Kind::PLACE => Some(("places", "Places")),
        Kind::MODE => Some(("modes", "Modes")),
        Kind::FAMILY => Some(("families", "Tune families")),
        _ => None,
    }
}

/// What the labels of a scheme are called together. An archive's own has just its name, which may be in any language.
pub(super) fn scheme_title(scheme: Kind) -> String {
    usual_page(scheme).map_or_else(|| capitalised(scheme.name()), |(_, title)| title.to_owned())
}

/// The parameter that narrows a page to a class of a scheme. An archive's own could be called `page` or `words`.
pub(super) fn class_parameter(scheme: Kind) -> &'static str {
    usual_page(scheme).map_or("label", |_| scheme.name())
}

/// `Genre by place`.
pub(super) fn heat_map_title([rows, columns]: [Kind; 2]) -> String {
    format!("{} by {columns}", capitalised(rows.name()))
}

impl Page<'_> {
    pub(super) fn archive_title(&self) -> &str {
        self.profile.title.as_deref().unwrap_or("Folk-song archive")
    }

    /// The address of a scheme's page.
    pub(super) fn scheme_href(&self, scheme: &SchemeLink) -> String {
        usual_page(scheme.kind).map_or_else(|| self.href(&scheme.link), |(path, _)| self.to(path))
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
                    @if self.profile.is_synthetic {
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
        let of_scheme = |scheme: &SchemeLink| (self.scheme_href(scheme), scheme_title(scheme.kind));
        let others = [
            ("heatmap", self.profile.heat_map.map(heat_map_title)),
            ("recordings", self.profile.has_recordings.then(|| "Recordings".into())),
            ("songs", Some("Songs".into())),
            ("search", Some("Search".into())),
            ("sparql", Some("SPARQL".into())),
            ("review", self.site.settings.token.is_some().then(|| "Review".into())),
        ];
        let others = others.into_iter().filter_map(|(path, name)| Some((self.to(path), name?)));
        let here = self.to(&percent_encoding::percent_decode_str(&self.request.path).decode_utf8_lossy());
        html! {
            nav aria-label="Site" {
                @for (href, name) in self.profile.schemes.iter().map(of_scheme).chain(others) {
                    a href=(href) aria-current=[(href == here).then_some("page")] { (name) }
                }
            }
        }
    }

    fn colophon(&self) -> Markup {
        html! {
            @for publisher in &self.profile.publishers { span { "Published by " (self.value(publisher)) } }
            @for licence in &self.profile.licences { span { "Licence: " (self.value(licence)) } }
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
    pub(super) fn key<'i>(&self, iri: &'i str) -> &'i str {
        iri.strip_prefix(&self.profile.base).filter(|path| !path.contains(':')).unwrap_or(iri)
    }

    /// The address of a resource's page.
    pub(super) fn href(&self, link: &Link) -> String {
        match (
            link.iri.strip_prefix(&self.profile.base).filter(|path| !path.contains(['?', '#'])),
            &link.term,
        ) {
            (Some(path), _) => self.to(path),
            (None, Some(name)) => self.to(&format!("ontology#{name}")),
            (None, None) => self.to_with("resource", [("iri", link.iri.as_str())]),
        }
    }

    /// The same with one parameter.
    pub(super) fn href_with(&self, link: &Link, name: &str, value: &str) -> String {
        let href = self.href(link);
        let parameter = form_urlencoded::Serializer::new(String::new()).append_pair(name, value).finish();
        format!("{href}{}{parameter}", if href.contains('?') { '&' } else { '?' })
    }

    /// A link to a resource, under its short name.
    pub(super) fn link(&self, link: &Link) -> Markup {
        html! { a href=(self.href(link)) dir="auto" { (link.name) } }
    }

    pub(super) fn links(&self, links: &[Link]) -> Markup {
        html! { @for (index, link) in links.iter().enumerate() { @if index > 0 { ", " } (self.link(link)) } }
    }

    /// Links to a class and those above it, the broadest first.
    pub(super) fn trail(&self, Trail(steps): &Trail) -> Markup {
        html! { span.trail { @for (index, step) in steps.iter().enumerate() { @if index > 0 { " › " } (self.link(step)) } } }
    }

    pub(super) fn script(&self, name: &str) -> Markup {
        let is_ours = !name.starts_with("vendor/");
        html! { script type=[is_ours.then_some("module")] defer src=(self.to(&format!("static/{name}"))) {} }
    }
}

/// A number with commas between its thousands.
pub(super) fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 song`, `1,902 songs`.
pub(super) fn songs(number: usize) -> String {
    format!("{} song{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A bar that is `share` of its full length.
pub(super) fn bar(share: f64) -> Markup {
    html! { span.bar aria-hidden="true" { span style=(format!("width:{:.1}%", 100.0 * share.clamp(0.0, 1.0))) {} } }
}
