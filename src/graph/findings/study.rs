//! Running the miners on the songs of one state of the archive.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::traits::{Sequences, Traits};
use super::variants::Variants;
use super::{Conjunct, Question, Report, Statement};
use crate::graph::form::Parts;
use crate::graph::vocab::{dcterms, fg};
use crate::graph::{Error, Graph, Labelling, Refusal, Songs};
use crate::labels::{Background, Kind};
use crate::mine::{
    self, Confounder, Corpus, Direction, Finding, Findings, Grouping, Language, Rule, Settings, Side,
};
use crate::music::chord::Progression;
use crate::music::{Melody, Pattern, Sequence, Viewpoint};
use crate::similar::{self, Neighbour};
use crate::stats::Fisher;
use crate::text::fold;

/// The songs of an archive, ready to be mined.
pub struct Study {
    /// The songs.
    pub songs: Songs,
    /// Their melodies.
    pub melodies: Vec<Option<Melody>>,
    progressions: Vec<Option<Progression>>,
    parts: Parts,
    labellings: Vec<Labelling>,
    /// The groups of each column that may confound a finding, with the column's name.
    collectors_and_sources: Vec<(Kind, Grouping)>,
    neighbours: OnceLock<Vec<Vec<Neighbour>>>,
    melody_digest: [u8; 16],
    variants: OnceLock<Arc<Variants>>,
    fisher: Fisher,
    input_version: u64,
}

impl Study {
    /// Takes what the miners need out of the graph.
    pub fn new(graph: &Graph<'_>) -> Self {
        let (songs, parts) = (graph.songs(), graph.parts());
        let grouping = |(column, confounder, property)| {
            let key =
                |text: Option<&str>| text.filter(|text| text.chars().any(char::is_alphanumeric)).map(fold);
            Some((
                Kind::new(column),
                Grouping::new(confounder, graph.column(&songs, property).into_iter().map(key))?,
            ))
        };
        let melody_digest = Variants::digest(graph, &songs);
        let confounders = [
            ("collector", Confounder::Collector, fg::COLLECTOR),
            ("source", Confounder::Source, dcterms::SOURCE),
        ];
        Self {
            melodies: graph.melodies(&songs),
            progressions: graph.progressions(&songs),
            labellings: graph
                .schemes()
                .into_iter()
                .chain([Kind::COLLECTION])
                .map(|kind| graph.labelling(&songs, kind))
                .collect(),
            collectors_and_sources: confounders.into_iter().filter_map(grouping).collect(),
            neighbours: OnceLock::new(),
            variants: Variants::stored(graph, melody_digest).map_or_else(OnceLock::new, OnceLock::from),
            melody_digest,
            fisher: Fisher::up_to(songs.ids().len().max(parts.progressions.len())),
            input_version: graph.input_version(),
            songs,
            parts,
        }
    }

    /// Lets the values of a column serve as a scheme, unless it is one.
    pub fn sort_by(&mut self, graph: &Graph<'_>, kind: Kind) -> Result<(), Error> {
        if !graph.has_scheme(kind) {
            self.labellings.push(graph.labelling_or_column(&self.songs, kind)?);
        }
        Ok(())
    }

    /// The songs' labels in each scheme, and their collections.
    pub fn labellings(&self) -> &[Labelling] {
        &self.labellings
    }

    /// The nearest melodies of each song.
    pub fn neighbours(&self) -> &[Vec<Neighbour>] {
        self.neighbours.get_or_init(|| {
            similar::neighbours(&self.melodies.iter().map(Option::as_ref).collect::<Vec<_>>())
        })
    }

    /// The questions that the data allows, for a first look at an archive.
    pub fn usual_questions(&self) -> Vec<Question> {
        let kinds: Vec<_> =
            self.labellings.iter().filter(|one| one.iris.len() > 1).map(|one| one.kind).collect();
        let mut questions = Vec::new();
        for (index, &a) in kinds.iter().enumerate() {
            questions.extend(kinds[index + 1..].iter().map(|&b| Question::Associations(a, b)));
        }
        if self.melodies.iter().any(Option::is_some) {
            for language in Language::usual() {
                questions.extend(
                    kinds.iter().map(|&kind| Question::Patterns(kind, language.clone(), Direction::Over)),
                );
                if language == Language::default() {
                    questions.extend(
                        kinds
                            .iter()
                            .map(|&kind| Question::Patterns(kind, language.clone(), Direction::Under)),
                    );
                    questions.push(Question::Pairs(language, Question::USUAL_PAIR_PATTERNS));
                }
            }
        }
        if self.progressions.iter().any(Option::is_some) {
            let sections = (self.parts.labelling.iris.len() > 1).then_some(Kind::SECTION);
            let by_chords = |kind| Question::Patterns(kind, Viewpoint::Chord.into(), Direction::Over);
            questions.extend(kinds.into_iter().chain(sections).map(by_chords));
        }
        questions
    }

    /// Answers a question. With `keep`, only that many of each class's strongest findings are looked into.
    pub fn answer(
        &self,
        question: &Question,
        settings: &Settings,
        keep: Option<usize>,
    ) -> Result<Report, Error> {
        let (mut traits, background) = (Traits::default(), settings.background);
        let (findings, found, silent) = match question {
            Question::Associations(a, b) => {
                let (a, b) = (self.labelled(*a)?, self.labelled(*b)?);
                let (mut findings, found) =
                    strongest(mine::associations(&a.scheme, &b.scheme, settings), keep);
                traits.add_classes(
                    a,
                    background,
                    findings.found.iter_mut().map(|finding| &mut finding.class),
                );
                traits.add_classes(b, background, findings.found.iter_mut().map(|finding| &mut finding.with));
                (findings, found, Some(a))
            }
            Question::Patterns(kind, language, direction) => {
                let (labelling, sequences) = (self.labelled(*kind)?, self.sequences(language, Some(*kind)));
                let corpus = corpus(&sequences, language)?;
                let (findings, found) =
                    strongest(mine::patterns(&corpus, &labelling.scheme, *direction, settings)?, keep);
                let (patterns, mut findings) = number_patterns(findings);
                traits.add_patterns(patterns, &sequences, &corpus);
                traits.add_classes(
                    labelling,
                    background,
                    findings.found.iter_mut().map(|finding| &mut finding.class),
                );
                (findings, found, Some(labelling))
            }
            Question::Pairs(language, count) => {
                let sequences = self.sequences(language, None);
                let corpus = corpus(&sequences, language)?;
                let (patterns, findings) = mine::pairs(&corpus, &sequences, *count, settings)?;
                traits.add_patterns(patterns, &sequences, &corpus);
                let (findings, found) = strongest(findings, keep);
                (findings, found, None)
            }
        };
        let path = |class: usize| silent.map(|labelling| labelling.scheme.classes()[class].path.clone());
        Ok(Report {
            statements: self.scrutinise(findings.found, &traits, question, settings),
            silent: findings
                .silent
                .into_iter()
                .filter_map(|(class, why)| Some((path(class)?, why)))
                .collect(),
            question: question.clone(),
            settings: settings.clone(),
            conjuncts: traits.conjuncts,
            found,
            hypotheses: findings.hypotheses,
            input_version: self.input_version,
            variants: self.variants.get().cloned(),
        })
    }

    /// The side of a conjunct: which songs are in a class or hold a pattern.
    pub fn side(&self, graph: &Graph<'_>, conjunct: &Conjunct, background: Background) -> Option<Side> {
        match conjunct {
            Conjunct::Class { kind, criterion: Some(criterion), .. } => {
                Some(graph.side_of_values(&self.songs, *kind, criterion, background))
            }
            Conjunct::Class { kind, iri, .. } => {
                let labelling = self.labellings.iter().find(|labelling| labelling.kind == *kind)?;
                Some(Side::of_class(&labelling.scheme, labelling.position(iri)?, background))
            }
            Conjunct::Pattern(pattern) => {
                let language = Language::linking(pattern.viewpoints());
                let sequences = self.sequences(&language, None);
                Side::of_patterns(
                    vec![pattern.clone()],
                    &sequences,
                    Corpus::new(&sequences, &language).songs(),
                )
                .pop()
            }
        }
    }

    fn labelled(&self, kind: Kind) -> Result<&Labelling, Error> {
        let mut all = self.labellings.iter().chain([&self.parts.labelling]);
        match all.find(|labelling| labelling.kind == kind && !labelling.iris.is_empty()) {
            Some(labelling) => Ok(labelling),
            None if kind == Kind::SECTION => Err(Refusal::NoSections.into()),
            None => Err(Refusal::Unlabelled(kind).into()),
        }
    }

    /// What a language is sought in, when the classes of a scheme, if any, are compared.
    fn sequences(&self, language: &Language, kind: Option<Kind>) -> Sequences<'_> {
        fn each<S: Sequence>(items: &[Option<S>]) -> Sequences<'_> {
            items.iter().map(|item| item.as_ref().map(|item| item as &dyn Sequence)).collect()
        }
        match kind {
            Some(Kind::SECTION) => each(&self.parts.progressions),
            _ if language.viewpoints().iter().any(|viewpoint| viewpoint.is_harmonic()) => {
                each(&self.progressions)
            }
            _ => each(&self.melodies),
        }
    }

    fn scrutinise(
        &self,
        findings: Vec<Finding<usize>>,
        traits: &Traits,
        question: &Question,
        settings: &Settings,
    ) -> Vec<Statement> {
        let from_pattern = matches!(question, Question::Patterns(..));
        let pairs: Vec<_> = findings.iter().map(|finding| (finding.class, finding.with)).collect();
        let folds = mine::fold(&pairs, &traits.sides, &traits.above, &self.fisher);
        let mut by_class = BTreeMap::<usize, Vec<usize>>::new();
        pairs.iter().enumerate().for_each(|(index, pair)| by_class.entry(pair.0).or_default().push(index));
        // The groupings are of songs, and a test by section counts parts.
        let is_checked = settings.checks
            && !findings.is_empty()
            && !matches!(question, Question::Patterns(Kind::SECTION, ..));
        let variants = is_checked.then(|| self.variants()).flatten();
        // A column cannot confound the classes that it makes itself.
        let others =
            self.collectors_and_sources.iter().filter(|(column, _)| !question.kinds().contains(column));
        let groupings: Vec<_> =
            variants.into_iter().chain(others.map(|(_, grouping)| grouping)).filter(|_| is_checked).collect();
        let check_class = |(class, indices): (usize, Vec<usize>)| {
            let checkers: Vec<_> = groupings
                .iter()
                .map(|grouping| grouping.checker(&traits.sides[class], &self.fisher))
                .collect();
            let check = |index: usize| {
                (index, checkers.iter().map(|check| check(&traits.sides[pairs[index].1])).collect())
            };
            indices.into_iter().map(check).collect::<Vec<(usize, Vec<_>)>>()
        };
        let mut checks: FxHashMap<_, _> = by_class.into_par_iter().flat_map_iter(check_class).collect();
        let statement = |(index, (finding, fold)): (usize, (Finding<usize>, _))| Statement {
            rule: if from_pattern { Rule::new(finding.table, false) } else { Rule::best(finding.table) },
            checks: checks.remove(&index).unwrap_or_default(),
            finding,
            fold,
        };
        findings.into_iter().zip(folds).enumerate().map(statement).collect()
    }

    fn variants(&self) -> Option<&Grouping> {
        let find = || {
            // Without titles: a hundred songs called "Dance" are not one tune.
            let groups = similar::variant_groups(self.neighbours(), &[]);
            Variants::new(self.melody_digest, groups.iter().map(|&group| group as u32))
        };
        self.variants.get_or_init(find).grouping.as_ref()
    }
}

fn corpus(sequences: &Sequences<'_>, language: &Language) -> Result<Corpus, Error> {
    Some(Corpus::new(sequences, language))
        .filter(|corpus| corpus.songs().next().is_some())
        .ok_or_else(|| Refusal::NoViewpoint(language.clone()).into())
}

/// Keeps the strongest findings of each class, and tells how many there were.
fn strongest<T>(mut findings: Findings<T>, keep: Option<usize>) -> (Findings<T>, usize) {
    let (found, mut has_room) = (findings.found.len(), room_for(keep.unwrap_or(usize::MAX)));
    findings.found.retain(|finding| has_room(finding.class));
    (findings, found)
}

/// Admits each class `keep` times.
pub(super) fn room_for(keep: usize) -> impl FnMut(usize) -> bool {
    let mut seen = FxHashMap::<usize, usize>::default();
    move |class| *seen.entry(class).and_modify(|count| *count += 1).or_insert(1) <= keep
}

fn number_patterns(findings: Findings<Pattern>) -> (Vec<Pattern>, Findings<usize>) {
    let mut patterns: Vec<_> = findings.found.iter().map(|finding| finding.with.clone()).collect();
    patterns.sort_unstable();
    patterns.dedup();
    let number = |Finding { class, with, table, p, q, exploratory }: Finding<Pattern>| Finding {
        class,
        with: patterns.partition_point(|known| *known < with),
        table,
        p,
        q,
        exploratory,
    };
    let found = findings.found.into_iter().map(number).collect();
    (patterns, Findings { found, hypotheses: findings.hypotheses, silent: findings.silent })
}
