//! The review queue.

use maud::html;

use super::{Content, Page};
use crate::web::Site;
use crate::web::http::{Outcome, Refusal, Request};

pub(super) fn decide(_site: &Site, request: &Request) -> Outcome {
    request.require_token()?;
    Err(Refusal::not_found())
}

impl Page<'_, '_> {
    pub(super) fn review(&self) -> Outcome<Content> {
        Ok(self.login())
    }

    pub(super) fn login(&self) -> Content {
        let body = html! {
            @if self.site.settings.token.is_none() {
                p.lead { "This server is read-only. To review, start it with " code { "folkgraph serve --curate" } "." }
            } @else {
                @if self.request.all("wrong").next().is_some() { p role="alert" { small.caution { "That is not the token." } } }
                form.controls method="post" action=(self.to("login")) {
                    label.grow { "The curator's token" input type="password" name="token" required autofocus; }
                    button.primary { "Sign in" }
                }
            }
        };
        ("Sign in".into(), body)
    }
}
