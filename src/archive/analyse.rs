//! Every analysis that the data allows, in one run.

use serde::Serialize;

use super::browse::Rule;
use super::{Access, Archive, Error, Mining, Refusal};
use crate::classify::{self, Classifier};
use crate::graph::findings::{Report, Study};
use crate::graph::suggestion::{Material, Proposals};
use crate::graph::{Edit, Graph};
use crate::labels::Kind;
use crate::mine::Silence;
use crate::progress::Progress;

/// The analyses, in the order in which they run and are written. A new kind needs only its place here.
const ANALYSES: [Analysis; 4] = [suggest_labels, propose_kin, tag_sections, mine_findings];

/// How many findings of each search are headlines.
const HEADLINES: usize = 3;
/// A run is meant to be quick, so it leaves a scheme of more classes to [`Archive::suggest`].
const MOST_LEARNT_CLASSES: usize = 64;

/// An analysis works on one public state of the archive, while others go on writing. It notes what it has to say in
/// the outcome, and returns the step that stores its results.
type Analysis = fn(&Run<'_, '_>, &mut Analysed) -> Result<Storing, Error>;
type Storing = Box<dyn FnOnce(&mut Edit<'_>, &mut Analysed)>;

/// What the analyses of one run share.
struct Run<'a, 'g> {
    graph: &'a Graph<'g>,
    study: &'a Study,
    mining: &'a Mining,
    progress: &'a dyn Progress,
}

/// What a run came to.
#[derive(Debug, Default, Serialize)]
pub struct Analysed {
    /// What each search for findings came to.
    pub searches: Vec<Summary>,
    /// How many labels, tune families and duplicates were suggested.
    pub suggestions: usize,
    /// The schemes that are too large to be learnt in passing.
    pub deferred: Vec<Deferred>,
    /// What failed, while the rest went on.
    pub problems: Vec<Error>,
}

/// What one search for findings came to.
#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    /// The name of its analysis.
    pub name: String,
    /// What it is, in words.
    pub title: String,
    /// How many hypotheses the correction counted.
    pub hypotheses: u64,
    /// How many findings there were.
    pub found: usize,
    /// How many of them were written into the graph.
    pub written: usize,
    /// The strongest, at most one for each class or pattern.
    pub headlines: Vec<Rule>,
    /// The path of each class with no finding, and why.
    pub silent: Vec<(String, Silence)>,
}

/// A scheme that some songs lack, and for which nothing was suggested.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Deferred {
    /// The scheme.
    pub scheme: Kind,
    /// How many songs lack it.
    pub songs: usize,
}

impl Archive {
    /// Looks for associations between the schemes and for the patterns of each class, suggests labels, tune families
    /// and duplicates, and tags the sections of charts. Restricted songs take no part.
    pub fn analyse(&self, mining: &Mining, progress: &dyn Progress) -> Result<Analysed, Error> {
        let public = self.with_access(Access::Public);
        let mut outcome = Analysed::default();
        let mut steps = Vec::new();
        public.read(|graph| {
            let study = Study::new(graph);
            if study.songs.ids().is_empty() {
                return Err(Refusal::NoSongs.into());
            }
            let run = Run { graph, study: &study, mining, progress };
            for analysis in ANALYSES {
                match analysis(&run, &mut outcome) {
                    Ok(step) => steps.push(step),
                    Err(problem) => outcome.problems.push(problem),
                }
            }
            Ok(())
        })?;
        self.change("analyse", |edit| {
            for store in steps {
                store(edit, &mut outcome);
            }
            Ok(())
        })?;
        public.read(|graph| {
            for search in &mut outcome.searches {
                let rules = graph.headlines(graph.id(&graph.iris().analysis(&search.name)), HEADLINES);
                search.headlines = rules.iter().map(|rule| Rule::of(graph, rule)).collect();
            }
            Ok(outcome)
        })
    }
}

fn mine_findings(run: &Run<'_, '_>, outcome: &mut Analysed) -> Result<Storing, Error> {
    let (questions, keep) = (run.study.usual_questions(), run.mining.keep);
    run.progress.expect(questions.len());
    let mut reports = Vec::new();
    for question in &questions {
        match run.study.answer(question, &run.mining.settings, Some(keep)) {
            Ok(report) => reports.push(report),
            Err(problem) => outcome.problems.push(problem),
        }
        run.progress.advance();
    }
    let record = move |edit: &mut Edit<'_>, report: Report| Summary {
        written: edit.record(&report, keep),
        name: report.question.name(),
        title: report.question.title(),
        hypotheses: report.hypotheses,
        found: report.found,
        headlines: Vec::new(),
        silent: report.silent,
    };
    Ok(Box::new(move |edit, outcome| outcome.searches.extend(reports.into_iter().map(|it| record(edit, it)))))
}

fn suggest_labels(&Run { graph, study, .. }: &Run<'_, '_>, outcome: &mut Analysed) -> Result<Storing, Error> {
    let mut wanted = Vec::new();
    for labelling in
        study.labellings().iter().filter(|it| ![Kind::FAMILY, Kind::COLLECTION].contains(&it.kind))
    {
        let scheme = &labelling.scheme;
        let songs = (0..scheme.song_count()).filter(|&song| scheme.labels(song).is_empty()).count();
        match scheme.classes().len() {
            _ if songs == 0 => {}
            ..2 => {}
            2..=MOST_LEARNT_CLASSES => wanted.push(labelling),
            _ => outcome.deferred.push(Deferred { scheme: labelling.kind, songs }),
        }
    }
    if wanted.is_empty() {
        return Ok(proposing(Vec::new()));
    }
    let points = graph.recording_features(&study.songs);
    let material = Material::new(graph, &study.songs, &study.melodies).with_recordings(&points);
    // An archive with no evidence or too few labels has nothing to suggest, which is no fault here.
    let Ok(classifier) = Classifier::new(&material.evidence, classify::Settings::default()) else {
        return Ok(proposing(Vec::new()));
    };
    let classifier = classifier.with_neighbours(study.neighbours());
    Ok(proposing(wanted.into_iter().filter_map(|it| material.suggest(&classifier, it).ok()).collect()))
}

fn propose_kin(&Run { graph, study, .. }: &Run<'_, '_>, _: &mut Analysed) -> Result<Storing, Error> {
    if study.melodies.iter().all(Option::is_none) {
        return Ok(proposing(Vec::new()));
    }
    let material = Material::new(graph, &study.songs, &study.melodies);
    Ok(proposing(vec![material.families(study.neighbours()), material.duplicates(study.neighbours())]))
}

fn proposing(all: Vec<Proposals>) -> Storing {
    Box::new(move |edit, outcome| outcome.suggestions += all.iter().map(|it| edit.propose(it)).sum::<usize>())
}

fn tag_sections(run: &Run<'_, '_>, _: &mut Analysed) -> Result<Storing, Error> {
    let tagging = run.graph.tag_charts(&run.study.songs, Default::default())?;
    Ok(Box::new(move |edit, _| {
        if let Some(tagging) = tagging {
            edit.record_tagging(&tagging);
        }
    }))
}
