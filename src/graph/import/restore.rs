//! Restoring an export. Whatever its syntax, each triple returns to the graph that it came from, so that later
//! imports, analyses and decisions find it there.

use oxigraph::model::NamedNode;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::privacy::restricts;
use crate::graph::vocab::{Iri, dcterms, fg, rdf, rdfs, skos};
use crate::graph::{Edit, Error, Graph, Iris, Refusal};
use crate::labels::Kind;
use crate::store::{Id, IdSet, Pattern, Quad, reachable};

/// The triples of an export, in order of subject.
struct Export<'a, 'g> {
    graph: &'a Graph<'g>,
    /// Those of the archive that it is from.
    iris: &'a Iris,
    quads: &'a [Quad],
}

impl Edit<'_> {
    /// Turns the quads of an export into those that are to be added. A new archive takes over its base.
    pub(super) fn receive_export(
        &mut self,
        archive: Id,
        file: &NamedNode,
        quads: &mut Vec<Quad>,
    ) -> Result<(), Error> {
        let iris = Iris::new(self.graph().text(archive))?;
        let [inferred, ontology, file] =
            [&iris.inferred(), &iris.ontology(), file].map(|iri| self.intern(iri));
        // They are inferred anew here, lest they outlive their premises.
        quads.retain(|quad| quad.graph != inferred && quad.graph != ontology);
        quads.sort_unstable();
        if quads.iter().all(|quad| quad.graph == file) {
            *quads = self.sort_into_graphs(&iris, quads);
        }
        let graph = self.graph();
        if graph.instances(fg::SONG).next().is_some() {
            Export { graph: &graph, iris: &iris, quads }.refuse_overlap()?;
            quads.retain(|quad| !iris.is_below("analysis", graph.text(quad.graph)));
            let terms = Export { graph: &graph, iris: &iris, quads }.terms_of_shared_schemes();
            quads.retain(|quad| !terms.contains_key(&quad.graph));
            for quad in quads.iter_mut() {
                *quad = quad.with_terms(&terms);
            }
        } else if iris != *graph.iris() {
            let name = Iris::last_segment(graph.text(file));
            self.rebase(iris)?;
            let moved = self.iris().source(&name);
            let moved = self.intern(&moved);
            quads.iter_mut().filter(|quad| quad.graph == file).for_each(|quad| quad.graph = moved);
        }
        // What both archives say of one thing, such as their title, stays as this one has it.
        let graph = self.graph();
        quads.retain(|quad| {
            graph.stated(quad.subject, quad.predicate).iter().all(|held| held.graph != quad.graph)
        });
        Ok(())
    }

    /// The stated triples of an export without graphs, each in the graph that it belongs to.
    fn sort_into_graphs(&mut self, iris: &Iris, quads: &[Quad]) -> Vec<Quad> {
        let own = [iris.curation(), iris.schemes(), iris.withheld(), iris.analysis("form")]
            .map(|iri| self.intern(&iri));
        let graph = self.graph();
        let export = Export { graph: &graph, iris, quads };
        let (homes, is_inferred) = (export.homes(own), export.inferred());
        let decided: FxHashSet<_> = export.decided().collect();
        let mut sorted = Vec::new();
        for quad in quads.iter().filter(|quad| !is_inferred(quad)) {
            match homes.get(&quad.subject) {
                _ if decided.contains(&(quad.subject, quad.predicate)) => {
                    sorted.push(Quad { graph: own[0], ..*quad })
                }
                Some(homes) => sorted.extend(homes.iter().map(|&graph| Quad { graph, ..*quad })),
                None => sorted.push(*quad),
            }
        }
        sorted
    }
}

impl Export<'_, '_> {
    fn about(&self, subject: Id) -> &[Quad] {
        let start = self.quads.partition_point(|quad| quad.subject < subject);
        &self.quads[start..self.quads.partition_point(|quad| quad.subject <= subject)]
    }

    fn values(&self, subject: Id, property: Id) -> impl Iterator<Item = Id> {
        self.about(subject).iter().filter(move |quad| quad.predicate == property).map(|quad| quad.object)
    }

    fn pairs(&self, property: Iri) -> impl Iterator<Item = (Id, Id)> {
        let property = self.graph.id(property);
        self.quads
            .iter()
            .filter(move |quad| quad.predicate == property)
            .map(|quad| (quad.subject, quad.object))
    }

    /// Two states of one song cannot be joined: it would have both titles, and the older access.
    fn refuse_overlap(&self) -> Result<(), Error> {
        let graph = self.graph;
        let collections: FxHashMap<_, _> = self.pairs(fg::IN_COLLECTION).collect();
        let stored = |(&song, &collection): (&Id, &Id)| {
            let [collection, id] = [collection, song].map(|thing| Iris::last_segment(graph.text(thing)));
            let here = graph.song_node(&collection, &id);
            [song, here].into_iter().any(|song| graph.is_a(song, fg::SONG)).then_some(collection)
        };
        let Some(collection) = collections.iter().filter_map(stored).min() else { return Ok(()) };
        let is_held = |quad: &Quad| {
            graph.has(Pattern::ANY.subject(quad.subject).predicate(quad.predicate).object(quad.object))
        };
        if collections.keys().flat_map(|&song| self.about(song)).all(is_held) {
            return Ok(());
        }
        Err(Refusal::OverlappingExport(collection).into())
    }

    /// For each scheme that the store has under the same name, the store's terms in place of the export's.
    fn terms_of_shared_schemes(&self) -> FxHashMap<Id, Id> {
        let (graph, mut terms) = (self.graph, FxHashMap::default());
        for (theirs, name) in self.pairs(fg::SCHEME_NAME) {
            let ours = graph.scheme_resource(Kind::new(graph.text(name)));
            let Some(ours) = ours.filter(|&ours| ours != theirs) else { continue };
            terms.insert(theirs, ours);
            for link in [fg::LABEL_CLASS, fg::GIVEN_PROPERTY, fg::IMPLIED_PROPERTY] {
                terms.extend(self.values(theirs, graph.id(link)).zip(graph.value(ours, link)));
            }
        }
        terms
    }

    /// The subject and property of each decision.
    fn decided(&self) -> impl Iterator<Item = (Id, Id)> {
        let property = self.graph.id(fg::PROPERTY);
        self.pairs(fg::ABOUT)
            .flat_map(move |(decision, subject)| self.values(decision, property).map(move |it| (subject, it)))
    }

    /// Tells the triples that are inferred here anew, and those of the ontology.
    fn inferred(&self) -> impl Fn(&Quad) -> bool {
        let graph = self.graph;
        let of_own_schemes = self.pairs(fg::IMPLIED_PROPERTY).map(|(_, property)| property);
        let others = [fg::CONTAINS_PATTERN, fg::SUBSUMES, fg::PATH, fg::IN_VALUE_CLASS, fg::SORTED_BY];
        let derived: IdSet =
            of_own_schemes.chain(graph.implied_properties()).chain(others.map(|it| graph.id(it))).collect();
        let concepts: IdSet = self.pairs(fg::CONJUNCT).map(|(concept, _)| concept).collect();
        let [of_type, restricted, access, subclass] =
            [rdf::TYPE, fg::RESTRICTED, fg::ACCESS, rdfs::SUB_CLASS_OF].map(|it| graph.id(it));
        let ontology = graph.id(&graph.iris().ontology());
        let own_classes: IdSet = self.pairs(fg::LABEL_CLASS).map(|(_, class)| class).collect();
        let above = |class| {
            let is_own = own_classes.contains(class);
            let in_export = self.values(class, subclass).filter(move |_| is_own);
            graph.objects(class, subclass).chain(in_export)
        };
        let superclasses: FxHashMap<_, _> = graph
            .pairs(rdfs::SUB_CLASS_OF)
            .chain(self.pairs(rdfs::SUB_CLASS_OF))
            .map(|(class, _)| (class, reachable(above(class), above)))
            .collect();
        let stamps = [self.iris.inferred(), self.iris.ontology()].map(|iri| iri.into_string());
        let blanks = |thing| {
            self.about(thing).iter().map(|quad| quad.object).filter(|&it| graph.term(it).is_blank_node())
        };
        let defined: IdSet = graph.quads(Pattern::ANY.graph(ontology)).map(|quad| quad.subject).collect();
        let definitions: IdSet = reachable(defined.iter().flat_map(blanks), blanks).into_iter().collect();
        move |quad| {
            let is_superclass = || {
                self.values(quad.subject, of_type)
                    .filter_map(|it| superclasses.get(&it))
                    .any(|it| it.contains(&quad.object))
            };
            let is_ours = |text: &str| text.starts_with(self.iris.base());
            derived.contains(quad.predicate)
                || definitions.contains(quad.subject)
                || definitions.contains(quad.object)
                || quad.predicate == of_type && defined.contains(quad.subject)
                || quad.predicate == of_type
                    && (concepts.contains(quad.object)
                        || is_ours(graph.text(quad.subject)) && is_superclass())
                || quad.predicate == restricted
                    && self.values(quad.subject, access).any(|word| restricts(graph.text(word)))
                || stamps.iter().any(|stamp| graph.text(quad.subject).starts_with(stamp))
                || graph.has(
                    Pattern::ANY
                        .subject(quad.subject)
                        .predicate(quad.predicate)
                        .object(quad.object)
                        .graph(ontology),
                )
        }
    }

    /// The graphs of each thing that folkgraph itself wrote.
    fn homes(&self, [curation, schemes, withheld, form]: [Id; 4]) -> FxHashMap<Id, Vec<Id>> {
        let (graph, iris) = (self.graph, self.iris);
        let [in_collection, of_song, of_analysis] =
            [fg::IN_COLLECTION, fg::OF_SONG, fg::FROM_ANALYSIS].map(|it| graph.id(it));
        let value = |subject, property| self.values(subject, property).next();
        let home = |subject: Id| {
            let path = iris.path_of(graph.text(subject))?;
            let mut segments = path.split('/');
            let [kind, name] = [segments.next()?, segments.next().unwrap_or_default()];
            let named = |kind| {
                Some(graph.id(&iris.at(&[kind, &Iris::last_segment(name)]))).filter(|&id| id != Id::ABSENT)
            };
            match kind {
                "" | "decision" | "rejection" => Some(curation),
                "withheld" => Some(withheld),
                "graph" => named("graph"),
                "collection" | "column" => named("collection"),
                "analysis" => named("analysis"),
                "rule" | "suggestion" => value(subject, of_analysis),
                "song" if path.contains("/predicted-section-") => Some(form),
                "song" | "recording" => value(value(subject, of_song).unwrap_or(subject), in_collection),
                "scheme" => named("scheme"),
                _ if Iris::is_start_of_labels(kind) => {
                    value(subject, graph.id(skos::IN_SCHEME)).map(|_| schemes)
                }
                _ => None,
            }
        };
        let subjects = self.quads.chunk_by(|a, b| a.subject == b.subject).map(|quads| quads[0].subject);
        let mut homes: FxHashMap<_, _> =
            subjects.filter_map(|subject| Some((subject, vec![home(subject)?]))).collect();

        // A concept, with its patterns, stands in each analysis that has a rule about it.
        let of_rules =
            self.pairs(fg::CONCEPT).filter_map(|(rule, concept)| Some((concept, value(rule, of_analysis)?)));
        let is_concept = |&(thing, _): &(Id, Id)| iris.is_below("concept", graph.text(thing));
        let named = self.pairs(dcterms::TITLE).filter(is_concept).map(|(concept, _)| (concept, curation));
        let is_part = |&thing: &Id| {
            graph.term(thing).is_blank_node()
                || ["pattern", "class"].iter().any(|kind| iris.is_below(kind, graph.text(thing)))
        };
        let subsumes = graph.id(fg::SUBSUMES);
        let parts = |thing| {
            self.about(thing).iter().filter(|it| it.predicate != subsumes).map(|it| it.object).filter(is_part)
        };
        // So does the chain of properties in the description of a scheme.
        let of_schemes = self.pairs(fg::IMPLIED_PROPERTY).map(|(scheme, property)| (property, scheme));
        let of_schemes = of_schemes.filter(|&(_, scheme)| iris.is_below("scheme", graph.text(scheme)));
        for (concept, home) in of_rules.chain(named).chain(of_schemes) {
            for part in reachable([concept], parts) {
                let homes = homes.entry(part).or_default();
                if !homes.contains(&home) {
                    homes.push(home);
                }
            }
        }
        homes
    }
}
