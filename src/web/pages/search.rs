//! Search by words and by melody.

use maud::{Markup, html};

use super::layout::songs;
use super::{Content, Page};
use crate::store::Id;
use crate::web::http::Outcome;

impl Page<'_, '_> {
    pub(super) fn search(&self) -> Outcome<Content> {
        let found = self.request.parameter("words").map(|words| self.graph.songs_with_words(words));
        Ok((
            "Search".into(),
            html! { @if let Some(found) = found { p { (songs(found.len())) } (self.song_list("page", &found)) } },
        ))
    }

    pub(super) fn variants(&self, _song: Id) -> Outcome<Markup> {
        Ok(html! {})
    }
}
