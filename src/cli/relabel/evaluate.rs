//! `folkgraph evaluate`.

use std::cmp::Reverse;

use super::{Learning, with_material};
use crate::classify::{Classifier, Evaluation, Evidence, Protocol};
use crate::cli::audio::{mode_table, show_mode_table};
use crate::cli::context::count;
use crate::cli::output::{Cell, Format, row};
use crate::cli::{Context, Outcome};
use crate::labels::{Kind, Scheme};
use crate::recording::mode;
use crate::similar::{neighbours, variant_groups};

/// A confusion matrix with more columns than this does not fit a terminal.
const WIDEST_MATRIX: usize = 24;

/// Measure by cross-validation how well a scheme's labels can be predicted
///
/// It reports two figures: with stratified folds, and with the variants of each song kept in one fold. The
/// second is what to expect for tunes that the archive does not have yet.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph evaluate genre
  folkgraph evaluate genre --evidence melody --min-songs 30
  folkgraph evaluate genre --method viewpoints --largest 3 --folds 10
  folkgraph evaluate place --depth 1")]
pub(in crate::cli) struct Evaluate {
    /// The scheme of labels
    scheme: Kind,
    /// The number of folds
    #[arg(long, value_name = "K", default_value_t = 5, value_parser = clap::value_parser!(u16).range(2..=100))]
    folds: u16,
    /// Take only the labels with the most songs
    #[arg(long, value_name = "N")]
    largest: Option<usize>,
    /// Take only the labels with at least this many songs
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_songs: usize,
    /// Cut labels to this many levels of the hierarchy
    #[arg(long, value_name = "LEVELS")]
    depth: Option<usize>,
    /// List each song's fold and prediction in place of the measures
    #[arg(long)]
    predictions: bool,
    #[command(flatten)]
    learning: Learning,
}

type Results = [(&'static str, Evaluation); 2];

impl Evaluate {
    pub(super) fn run(self, context: &Context) -> Outcome {
        with_material(context, Some(&self.learning), &[], |graph, material| {
            let (chosen, scheme) = self.choose(&material.labelling(self.scheme).scheme);
            let songs: Vec<_> = chosen.iter().map(|&song| material.evidence[song]).collect();
            let neighbours = neighbours(&songs.iter().map(|song| song.melody).collect::<Vec<_>>());
            let classifier = Classifier::new(&songs, self.learning.settings())?.with_neighbours(&neighbours);
            let groups =
                variant_groups(&neighbours, &songs.iter().map(|song| song.title).collect::<Vec<_>>());
            let evaluate =
                |groups| classifier.evaluate(&scheme, Protocol { folds: self.folds.into(), groups });
            let results = [("stratified", evaluate(None)?), ("grouped", evaluate(Some(&groups))?)];

            let evidence: Vec<_> = classifier.settings().evidence.iter().map(|kind| kind.name()).collect();
            let (method, tested) =
                (self.learning.method.name(), count(results[0].1.predictions.len(), "song"));
            context.note(format!(
                "The {method} method on {}: {tested} in {} folds.",
                evidence.join(" and "),
                self.folds
            ));
            let name = |song: usize| &material.songs.names()[chosen[song]];
            if self.predictions {
                return list_predictions(context, &results, &scheme, name);
            }
            let is_modal = self.scheme == Kind::Mode && classifier.settings().allows(Evidence::Recording);
            let representations = if is_modal { mode_table(context, graph)? } else { Vec::new() };
            if context.format() != Format::Table {
                return list_measures(context, &results, &scheme, &representations);
            }
            show_tables(context, &results, &scheme)?;
            if !representations.is_empty() {
                context.note("\nRepresentations of the contours:");
                show_mode_table(context, &representations)?;
            }
            Ok(())
        })
    }

    /// The songs that take part, and their labels. One whose labels are all left out takes no part.
    fn choose(&self, scheme: &Scheme) -> (Vec<usize>, Scheme) {
        let is_shallow =
            |&class: &usize| self.depth.is_none_or(|depth| scheme.ancestors(class).len() <= depth);
        let songs = 0..scheme.song_count();
        let cut = scheme.relabelled(
            songs.clone().map(|song| scheme.implied(song).iter().copied().filter(is_shallow).collect()),
        );
        let mut sizes = vec![0; cut.classes().len()];
        songs.clone().flat_map(|song| cut.labels(song)).for_each(|&class| sizes[class] += 1);
        let mut kept: Vec<_> = (0..sizes.len()).filter(|&class| sizes[class] >= self.min_songs).collect();
        kept.sort_by_key(|&class| Reverse(sizes[class]));
        kept.truncate(self.largest.unwrap_or(usize::MAX));
        let labels =
            |song| cut.labels(song).iter().copied().filter(|class| kept.contains(class)).collect::<Vec<_>>();
        let chosen: Vec<_> =
            songs.filter(|&song| cut.labels(song).is_empty() || !labels(song).is_empty()).collect();
        let scheme = cut.relabelled(chosen.iter().map(|&song| labels(song)));
        (chosen, scheme)
    }
}

fn summary(Evaluation { confusion, calibration, .. }: &Evaluation) -> [(&'static str, f64); 7] {
    [
        ("songs", confusion.total()),
        ("accuracy", confusion.accuracy()),
        ("macro_f1", confusion.macro_f1()),
        ("majority_baseline", confusion.majority_baseline()),
        ("calibration_error", calibration.expected_error()),
        ("confident_songs", calibration.confident().count as f64),
        ("confident_accuracy", calibration.confident().accuracy()),
    ]
}

fn of_class(Evaluation { confusion, .. }: &Evaluation, at: usize) -> [(&'static str, f64); 4] {
    [
        ("songs", confusion.support(at)),
        ("precision", confusion.precision(at)),
        ("recall", confusion.recall(at)),
        ("f1", confusion.f1(at)),
    ]
}

/// Every figure, one to a row.
fn list_measures(
    context: &Context,
    results: &Results,
    scheme: &Scheme,
    representations: &[(String, mode::Row)],
) -> Outcome {
    let mut rows = Vec::new();
    for (folds, result) in results {
        let path = |at: usize| &scheme.classes()[result.classes[at]].path;
        rows.extend(
            summary(result).map(|(measure, value)| row![*folds, measure, Cell::Empty, Cell::Empty, value]),
        );
        for at in 0..result.classes.len() {
            rows.extend(
                of_class(result, at)
                    .map(|(measure, value)| row![*folds, measure, path(at), Cell::Empty, value]),
            );
            let cells = (0..result.classes.len()).map(|other| (other, result.confusion.count(at, other)));
            rows.extend(
                cells
                    .filter(|cell| cell.1 > 0.0)
                    .map(|(other, songs)| row![*folds, "confusion", path(at), path(other), songs]),
            );
        }
    }
    for (name, figures) in representations {
        rows.extend(
            figures
                .measures()
                .map(|(measure, value)| row!["representation", measure, name, Cell::Empty, value]),
        );
    }
    context.table(&["folds", "measure", "label", "predicted", "value"])?.rows(rows)
}

/// The summary, and then for each kind of fold the confusion matrix with a numbered column for each label.
fn show_tables(context: &Context, results: &Results, scheme: &Scheme) -> Outcome {
    let [stratified, grouped] = results.each_ref().map(|(_, result)| summary(result));
    let rows = stratified
        .into_iter()
        .zip(grouped)
        .map(|((measure, a), (_, b))| row![measure.replace('_', " "), a, b]);
    context.table(&["measure", "stratified", "variants together"])?.rows(rows)?;
    for (heading, (_, result)) in ["Stratified", "Variants together"].into_iter().zip(results) {
        let width = if result.classes.len() <= WIDEST_MATRIX { result.classes.len() } else { 0 };
        let numbers: Vec<_> = (1..=width).map(|number| format!("as {number}")).collect();
        let measures = of_class(result, 0).map(|(measure, _)| measure);
        let columns: Vec<_> =
            ["", "label"].into_iter().chain(measures).chain(numbers.iter().map(String::as_str)).collect();
        let row = |(at, &class): (usize, &usize)| {
            let figures = of_class(result, at).map(|(_, value)| value).into_iter();
            let figures = figures.chain((0..width).map(|other| result.confusion.count(at, other)));
            row![at + 1, &scheme.classes()[class].path].into_iter().chain(figures.map(Cell::from)).collect()
        };
        context.note(format!("\n{heading}:"));
        context.table(&columns)?.rows(result.classes.iter().enumerate().map(row))?;
    }
    Ok(())
}

fn list_predictions<'a>(
    context: &Context,
    results: &Results,
    scheme: &Scheme,
    name: impl Fn(usize) -> &'a String,
) -> Outcome {
    let path = |&class: &usize| scheme.classes()[class].path.as_str();
    let mut table = context.table(&["folds", "song", "fold", "label", "predicted", "probability"])?;
    for (folds, result) in results {
        for it in &result.predictions {
            let labels = scheme.labels(it.song).iter().map(path).collect::<Vec<_>>().join(" | ");
            table.push(row![*folds, name(it.song), it.fold + 1, labels, path(&it.class), it.probability])?;
        }
    }
    Ok(table.finish()?)
}
