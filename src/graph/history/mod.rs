//! The changes that an archive has been through, and taking them back one by one.
//!
//! Each edit of what sources or curators say is a step, which keeps what it replaced. Analyses are no steps: they
//! can be made again, and become stale when a step is taken back as when one is made.

mod erasure;
mod journal;
mod recording;
mod reversal;

use oxigraph::model::NamedNode;
use serde::{Deserialize, Serialize};

pub(super) use journal::Journal;

use super::state::{from_json, to_json};
use super::vocab::fg;
use super::{Edit, Error, Exposure, Graph, Refusal, Release};
use crate::store::{Pattern, Store};

const STEPS: &str = "history/step/";

/// What an edit is called in the history, and who makes it.
#[derive(Debug, Clone)]
pub struct Act {
    /// A word or two, such as `import`. It is shown to anyone, so it names no song or label.
    pub action: String,
    /// Who does it.
    pub author: String,
}

impl Default for Act {
    fn default() -> Self {
        Self { action: "edit".into(), author: "curator".into() }
    }
}

/// One change.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Step {
    /// Its place in the history, from one.
    pub number: u64,
    /// When it was made, in UTC.
    pub time: String,
    /// Who made it.
    pub author: String,
    /// What it was.
    pub action: String,
    /// The first few collections, songs or labels that it concerned: as stored, their IRIs without the base.
    pub about: Vec<String>,
    /// What it did to songs, unless that could count some that are withheld.
    pub songs: Option<Tally>,
    /// Whether it stands.
    pub state: State,
}

/// How many songs a step added, changed and removed.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each field is the number of that name")]
pub struct Tally {
    pub added: usize,
    pub changed: usize,
    pub removed: usize,
}

/// What has become of a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// It stands, and can be taken back.
    Standing,
    /// It was taken back.
    Undone,
    /// It erased something, or all that it changed was erased since.
    Final,
}

/// What taking a step back did.
#[derive(Debug, Serialize)]
pub struct Undone {
    /// The step, as the public saw it.
    pub step: Step,
    /// Whether something was erased after it, which stays erased.
    pub is_past_erasure: bool,
    /// What that meant for the public.
    pub exposure: Exposure,
}

fn step_blob(number: u64) -> String {
    format!("{STEPS}{number:012}")
}

fn reversal_blob(number: u64) -> String {
    format!("history/reversal/{number:012}")
}

impl Graph<'_> {
    /// Every step, the oldest first, naming only what this view shows.
    pub fn history(&self) -> Result<Vec<Step>, Error> {
        let hides_songs =
            self.withholds_songs_or_columns() || self.is_public() && self.remembers_restrictions();
        Ok(self.steps()?.into_iter().map(|step| self.shown(step, hides_songs)).collect())
    }

    fn steps(&self) -> Result<Vec<Step>, Error> {
        self.blobs(STEPS).into_iter().map(|(_, bytes)| from_json(bytes)).collect()
    }

    fn shown(&self, step: Step, hides_songs: bool) -> Step {
        let name = |key: &String| {
            let iri = NamedNode::new(key)
                .unwrap_or(NamedNode::new_unchecked(format!("{}{key}", self.iris().base())));
            let thing = Some(self.id(&iri)).filter(|&thing| self.has(Pattern::ANY.subject(thing)))?;
            Some(match self.iris().is_below("source", iri.as_str()) {
                true => super::Iris::last_segment(iri.as_str()),
                false if self.is_a(thing, fg::SONG) => self.song_name(thing),
                false => self.name(thing).to_owned(),
            })
        };
        Step {
            about: step.about.iter().filter_map(name).collect(),
            songs: step.songs.filter(|_| !hides_songs),
            ..step
        }
    }
}

impl Edit<'_> {
    fn put_step(&mut self, step: &Step) -> Result<(), Error> {
        self.set_blob(&step_blob(step.number), Some(to_json(step)?.as_bytes()));
        if step.state != State::Standing {
            self.set_blob(&reversal_blob(step.number), None);
        }
        Ok(())
    }

    /// Takes back the last step that stands. If that would release a song or column, it fails unless `may_release`.
    pub fn undo_last_step(store: &Store, may_release: bool) -> Result<Undone, Error> {
        let mut edit = Edit::begin(store)?;
        let graph = edit.graph();
        let steps = graph.steps()?;
        let Some(at) = steps.iter().rposition(|step| step.state == State::Standing) else {
            return Err(Refusal::NothingToUndo.into());
        };
        let step = graph.seen_with(super::Access::Public, |public| public.shown(steps[at].clone(), true));
        edit.take_back(steps[at].number)?;
        edit.put_step(&Step { state: State::Undone, ..steps[at].clone() })?;
        let exposure = edit.settle()?;
        if !may_release && exposure.released.iter().any(|release| !matches!(release, Release::Label(..))) {
            return Err(Error::WouldRelease(exposure.released));
        }
        edit.commit(&Act::default())?;
        Ok(Undone {
            step,
            is_past_erasure: steps[at..].iter().any(|step| step.state == State::Final),
            exposure,
        })
    }
}
