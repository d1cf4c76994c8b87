//! The SPARQL editor, with the built-in queries to start from.

use maud::html;

use super::{Content, Page};
use folkgraph::archive::SHIPPED;

impl Page<'_> {
    pub(super) fn editor(&self) -> Content {
        let first = SHIPPED.iter().find(|query| query.name == "distinctive-patterns").unwrap_or(&SHIPPED[0]);
        let body = html! {
            p.lead { "The endpoint is " code { (self.profile.base) "sparql" } ". Its default graph is everything, inferences included." }
            form #editor method="get" action=(self.to("sparql")) data-base=(self.profile.base) {
                label {
                    "Start from "
                    select #shipped { @for query in SHIPPED { option data-query=(query.text) selected[query.name == first.name] { (query.question()) } } }
                }
                textarea name="query" rows="18" aria-label="Query" { (first.text) }
                button { "Run" }
            }
            div #yasgui {}
            link rel="stylesheet" href=(self.to("static/vendor/yasgui/yasgui.min.css"));
            (self.script("vendor/yasgui/yasgui.min.js"))
            (self.script("editor.js"))
        };
        ("SPARQL".into(), body)
    }
}
