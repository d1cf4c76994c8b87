//! The commands that make suggestions: `suggest`, `audit`, `families`, `duplicates` and a part of `analyse`.

use std::path::PathBuf;

use super::{Keeping, Learning, with_material};
use crate::archive::findings::Study;
use crate::archive::suggestion::{Material, Proposal, Proposals, Topic};
use crate::archive::{Edit, Graph};
use crate::classify::{Classifier, Settings};
use crate::cli::context::count;
use crate::cli::output::{Cell, row};
use crate::cli::{Context, Outcome};
use crate::intake;
use crate::labels::Kind;

/// `analyse` is meant to be quick, so it leaves a scheme of more classes to `suggest`.
const ANALYSED_CLASSES: usize = 64;

/// Suggest labels for the songs that have none, with probabilities and evidence
///
/// A song's first row is its likeliest label. Other plausible ones follow, and broader ones where it is unsure.
/// Suggestions are kept for `folkgraph review`, and are never labels until accepted.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph suggest genre
  folkgraph suggest place --evidence melody
  folkgraph suggest genre new-songs/")]
pub(in crate::cli) struct Suggest {
    /// The scheme of labels
    scheme: Kind,
    /// Files, folders or catalogues to classify instead, without importing them
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    keeping: Keeping,
}

impl Suggest {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let visitors = self.read_visitors(context)?;
        let (proposals, rows) = with_material(context, Some(&self.learning), &visitors, |_, material| {
            let classifier = Classifier::new(&material.evidence, self.learning.settings())?;
            let proposals = material.suggest(&classifier, self.scheme)?;

            let mut names = material.songs.names().to_vec();
            let first = if self.paths.is_empty() { 0 } else { names.len() };
            names.extend(visitors.iter().map(|song| song.id.clone()));
            let scheme = material.labelling(self.scheme).scheme;
            let open: Vec<_> = (first..names.len()).filter(|&song| scheme.labels(song).is_empty()).collect();
            match open.iter().filter(|&&song| !classifier.can_judge(song)).count() {
                _ if open.is_empty() => context.note(format!("No song lacks a {}.", self.scheme)),
                0 => {}
                blank => context.warn(format!(
                    "nothing to judge {} by: no evidence of the kinds used",
                    count(blank, "song")
                )),
            }
            let shown = proposals.list.iter().filter(|proposal| proposal.song >= first);
            let rows: Vec<_> = shown
                .map(|it| explained(row![&names[it.song], &it.name, it.probability], it, &material))
                .collect();
            Ok((proposals, rows))
        })?;
        if self.paths.is_empty() {
            self.keeping.keep(context, &proposals)?;
        }
        context.table(&["song", "label", "probability", "title", "evidence", "nearest"])?.rows(rows)
    }

    fn read_visitors(&self, context: &Context) -> Outcome<Vec<intake::Song>> {
        let settings = intake::Settings { collection: Some("new".into()), ..intake::Settings::default() };
        let mut songs = Vec::new();
        for source in
            if self.paths.is_empty() { Vec::new() } else { intake::sources(&self.paths, &settings)? }
        {
            let batch = source.read(&context.progress("Reading"))?;
            batch.warnings.iter().for_each(|warning| context.warn(warning));
            batch.problems.iter().for_each(|problem| context.problem(problem));
            songs.extend(batch.songs);
        }
        Ok(songs)
    }
}

/// List the labels that look wrong, worst first, with the reasons
///
/// Each song is judged by a model that has not seen its label. The corrections are kept for `folkgraph review`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph audit genre --top 20
  folkgraph review accept genre P0123")]
pub(in crate::cli) struct Audit {
    /// The scheme of labels
    scheme: Kind,
    /// List only this many [default: every label that another fits better]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    keeping: Keeping,
}

impl Audit {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let (proposals, rows) = with_material(context, Some(&self.learning), &[], |_, material| {
            let classifier = Classifier::new(&material.evidence, self.learning.settings())?;
            let proposals = material.audit(&classifier, self.scheme, self.top.unwrap_or(usize::MAX))?;
            let row = |it: &Proposal| {
                let (label, _, doubt) = it.instead_of.as_ref()?;
                Some(explained(
                    row![&material.songs.names()[it.song], label, &it.name, *doubt, it.probability],
                    it,
                    &material,
                ))
            };
            let rows: Vec<_> = proposals.list.iter().filter_map(row).collect();
            Ok((proposals, rows))
        })?;
        self.keeping.keep(context, &proposals)?;
        context
            .table(&["song", "label", "suggested", "score", ".probability", "title", "reason", "nearest"])?
            .rows(rows)
    }
}

/// `folkgraph families` and `folkgraph duplicates`.
pub(in crate::cli) fn propose_kin(context: &Context, topic: Topic, keeping: &Keeping) -> Outcome {
    let (proposals, rows) = with_material(context, None, &[], |_, material| {
        let propose = if topic == Topic::Family { Material::families } else { Material::duplicates };
        let proposals = propose(&material, &material.neighbours());
        let row = |it: &Proposal| {
            row![
                &material.songs.names()[it.song],
                &it.name,
                it.probability,
                material.evidence[it.song].title,
                nearest(it, &material)
            ]
        };
        let rows: Vec<_> = proposals.list.iter().map(row).collect();
        Ok((proposals, rows))
    })?;
    keeping.keep(context, &proposals)?;
    context
        .table(&[
            "song",
            if topic == Topic::Family { "family" } else { "other" },
            "score",
            "title",
            "nearest",
        ])?
        .rows(rows)
}

/// The part of `folkgraph analyse` that suggests labels and tune families. It works on the snapshot, and
/// returns the step that writes its results.
pub(in crate::cli) fn analyse(
    context: &Context,
    graph: &Graph<'_>,
    study: &Study,
) -> Outcome<impl FnOnce(&mut Edit<'_>) -> Outcome + use<>> {
    let mut all = Vec::new();
    let kinds = worth_suggesting(context, study);
    let points = if kinds.is_empty() { Vec::new() } else { graph.recording_features(&study.songs) };
    let material = Material::new(graph, &study.songs, &study.melodies).with_recordings(&points);
    // An archive with no evidence or too few labels has nothing to suggest, which is no fault here.
    if !kinds.is_empty()
        && let Ok(classifier) = Classifier::new(&material.evidence, Settings::default())
    {
        let classifier = classifier.with_neighbours(study.neighbours());
        all.extend(kinds.into_iter().filter_map(|kind| material.suggest(&classifier, kind).ok()));
    }
    if study.melodies.iter().any(Option::is_some) {
        all.extend([material.families(study.neighbours()), material.duplicates(study.neighbours())]);
    }
    match all.iter().map(|proposals| proposals.list.len()).sum() {
        0 => {}
        made => {
            context.note(format!("Made {}; `folkgraph review list` shows them.", count(made, "suggestion")))
        }
    }
    Ok(move |edit: &mut Edit<'_>| {
        all.iter().for_each(|proposals| _ = edit.propose(proposals));
        Ok(())
    })
}

/// The schemes that some songs lack, and that are small enough to learn quickly.
fn worth_suggesting(context: &Context, study: &Study) -> Vec<Kind> {
    let is_worth = |&kind: &Kind| {
        let scheme = &study.labelling(kind).scheme;
        let open = (0..scheme.song_count()).filter(|&song| scheme.labels(song).is_empty()).count();
        if open > 0 && scheme.classes().len() > ANALYSED_CLASSES {
            context.note(format!(
                "For {} without a {kind}, run `folkgraph suggest {kind}`.",
                count(open, "song")
            ));
        }
        open > 0 && (2..=ANALYSED_CLASSES).contains(&scheme.classes().len())
    };
    [Kind::Genre, Kind::Place, Kind::Mode].into_iter().filter(is_worth).collect()
}

impl Keeping {
    fn keep(&self, context: &Context, proposals: &Proposals) -> Outcome {
        if self.dry_run {
            return Ok(());
        }
        let kept = context.edit(&context.open()?, |edit| Ok(edit.propose(proposals)))?;
        if kept > 0 {
            context.note(format!("Kept {} for `folkgraph review`.", count(kept, "suggestion")));
        }
        if kept < proposals.list.len() {
            context.note("What is learnt with --private is kept only for restricted songs; run without it for the others.");
        }
        Ok(())
    }
}

/// A row with the song's title and the evidence after it.
fn explained(mut cells: Vec<Cell>, proposal: &Proposal, material: &Material<'_, '_>) -> Vec<Cell> {
    cells.extend(row![
        material.evidence[proposal.song].title,
        proposal.evidence.join("; "),
        nearest(proposal, material)
    ]);
    cells
}

fn nearest(proposal: &Proposal, material: &Material<'_, '_>) -> String {
    let show = |&(song, score): &(usize, f32)| format!("{} ({score:.2})", material.songs.names()[song]);
    proposal.neighbours.iter().map(show).collect::<Vec<_>>().join(", ")
}
