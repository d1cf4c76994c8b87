//! `folkgraph evaluate`.

use folkgraph::archive::{ClassScores, Evaluated, Protocol, Scores};

use super::Learning;
use crate::cli::audio::{note_missing_encoder, show_representations};
use crate::cli::context::count;
use crate::cli::output::{Cell, Format, row};
use crate::cli::{Context, Outcome};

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
    /// The scheme of labels, or any public column
    scheme: String,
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

impl Evaluate {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let protocol = Protocol {
            settings: self.learning.settings(),
            folds: self.folds.into(),
            largest: self.largest,
            min_songs: self.min_songs,
            depth: self.depth,
            compares_representations: !self.predictions,
        };
        let evaluated = context.shown()?.evaluate(&self.scheme, &protocol)?;
        let evidence: Vec<_> = evaluated.evidence.iter().map(|kind| kind.name()).collect();
        context.note(format!(
            "The {} method on {}: {} in {} folds.",
            protocol.settings.method.name(),
            evidence.join(" and "),
            count(evaluated.stratified.predictions.len(), "song"),
            protocol.folds
        ));
        if let Some(representations) = &evaluated.representations {
            note_missing_encoder(context, representations);
        }
        match context.format() {
            _ if self.predictions => list_predictions(context, &evaluated),
            Format::Table => show_tables(context, &evaluated),
            _ => list_measures(context, &evaluated),
        }
    }
}

fn by_folds(evaluated: &Evaluated) -> [(&'static str, &Scores); 2] {
    [("stratified", &evaluated.stratified), ("grouped", &evaluated.grouped)]
}

fn summary(scores: &Scores) -> [(&'static str, f64); 7] {
    [
        ("songs", scores.predictions.len() as f64),
        ("accuracy", scores.accuracy),
        ("macro_f1", scores.macro_f1),
        ("majority_baseline", scores.majority_baseline),
        ("calibration_error", scores.calibration_error),
        ("confident_songs", scores.confident_songs as f64),
        ("confident_accuracy", scores.confident_accuracy),
    ]
}

const CLASS_MEASURES: [&str; 4] = ["songs", "precision", "recall", "f1"];

fn figures(class: &ClassScores) -> [f64; 4] {
    [class.songs, class.precision, class.recall, class.f1]
}

/// Every figure, one to a row.
fn list_measures(context: &Context, evaluated: &Evaluated) -> Outcome {
    let mut table = context.table(&["folds", "measure", "label", "predicted", "value"])?;
    for (folds, scores) in by_folds(evaluated) {
        for (measure, value) in summary(scores) {
            table.push(row![folds, measure, Cell::Empty, Cell::Empty, value])?;
        }
        for class in &scores.classes {
            for (measure, value) in CLASS_MEASURES.into_iter().zip(figures(class)) {
                table.push(row![folds, measure, &class.label, Cell::Empty, value])?;
            }
            for (other, &songs) in
                scores.classes.iter().zip(&class.predicted_as).filter(|(_, songs)| **songs > 0.0)
            {
                table.push(row![folds, "confusion", &class.label, &other.label, songs])?;
            }
        }
    }
    for (name, figures) in evaluated.representations.iter().flat_map(|it| &it.rows) {
        for (measure, value) in figures.measures() {
            table.push(row!["representation", measure, name, Cell::Empty, value])?;
        }
    }
    Ok(table.finish()?)
}

/// The summary, and then for each kind of fold the confusion matrix with a numbered column for each label.
fn show_tables(context: &Context, evaluated: &Evaluated) -> Outcome {
    let measures = summary(&evaluated.stratified).into_iter().zip(summary(&evaluated.grouped));
    let rows = measures
        .map(|((measure, stratified), (_, grouped))| row![measure.replace('_', " "), stratified, grouped]);
    context.table(&["measure", "stratified", "variants together"])?.rows(rows)?;
    for (heading, scores) in
        [("Stratified", &evaluated.stratified), ("Variants together", &evaluated.grouped)]
    {
        let width = if scores.classes.len() <= WIDEST_MATRIX { scores.classes.len() } else { 0 };
        let numbers: Vec<_> = (1..=width).map(|number| format!("as {number}")).collect();
        let columns: Vec<_> = ["", "label"]
            .into_iter()
            .chain(CLASS_MEASURES)
            .chain(numbers.iter().map(String::as_str))
            .collect();
        let cells = |(class, number): (&ClassScores, usize)| {
            let figures = figures(class).into_iter().chain(class.predicted_as[..width].iter().copied());
            row![number, &class.label].into_iter().chain(figures.map(Cell::from)).collect()
        };
        context.note(format!("\n{heading}:"));
        context.table(&columns)?.rows(scores.classes.iter().zip(1..).map(cells))?;
    }
    if let Some(representations) = &evaluated.representations {
        context.note("\nRepresentations of the contours:");
        show_representations(context, representations)?;
    }
    Ok(())
}

fn list_predictions(context: &Context, evaluated: &Evaluated) -> Outcome {
    let mut table = context.table(&["folds", "song", "fold", "label", "predicted", "probability"])?;
    for (folds, scores) in by_folds(evaluated) {
        for it in &scores.predictions {
            table.push(row![
                folds,
                &it.song,
                it.fold,
                it.labels.join(" | "),
                &it.predicted,
                it.probability
            ])?;
        }
    }
    Ok(table.finish()?)
}
