//! Parts: all the sections of one class in one song, such as its choruses.
//!
//! Mining by section counts parts where other mining counts songs. A chorus that is sung five times is one
//! piece of evidence, and not five.

use super::{class_iri, terms};
use crate::graph::vocab::{fg, rdfs};
use crate::graph::{Description, Graph, Iris, Labelling};
use crate::labels::{Class, Kind, Scheme};
use crate::music::chart::{AnnotatedChart, SectionClass};
use crate::music::chord::Progression;

/// The parts of an archive, as the miner takes them.
pub struct Parts {
    /// The chords of each part.
    pub progressions: Vec<Option<Progression>>,
    /// The class of each.
    pub labelling: Labelling,
}

/// Writes the parts that an annotator's sections make. Predicted sections make none, since what is found in
/// them would only echo the model.
pub(super) fn describe(song: &mut Description<'_, '_>, id: &str, annotated: &AnnotatedChart) {
    let iri = song.edit.graph_before().iri(song.subject);
    for class in SectionClass::KNOWN {
        let sections = annotated.sections.iter().filter(|section| section.class == class);
        let progression = annotated.chart.progression(sections.map(|section| section.lines.clone()));
        if !progression.is_empty() {
            song.edit
                .describe(song.graph, &Iris::below(&iri, class.name()))
                .a(terms::PART)
                .literal(rdfs::LABEL, format!("{} of {id}", class.name()))
                .link(fg::OF_SONG, song.subject)
                .add(terms::PART_CLASS, &class_iri(class))
                .literal(terms::PROGRESSION, progression.to_string());
        }
    }
}

impl Graph<'_> {
    /// Lists the parts, in order of class and IRI.
    pub fn parts(&self) -> Parts {
        let (mut classes, mut iris, mut labels, mut progressions) = (vec![], vec![], vec![], vec![]);
        for class in SectionClass::KNOWN {
            let mut parts: Vec<_> = self.members(Kind::SECTION, self.id(&class_iri(class))).collect();
            if parts.is_empty() {
                continue;
            }
            parts.sort_unstable_by_key(|&part| self.text(part));
            labels.extend(parts.iter().map(|_| vec![classes.len()]));
            progressions.extend(parts.into_iter().map(|part| self.parsed(part, terms::PROGRESSION)));
            classes.push(Class { path: class.name().into(), parents: Vec::new() });
            iris.push(class_iri(class));
        }
        Parts {
            progressions,
            labelling: Labelling {
                kind: Kind::SECTION,
                scheme: Scheme::new(classes, labels),
                iris,
                criteria: None,
            },
        }
    }
}
