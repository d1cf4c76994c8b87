//! What an archive holds, beside what the model says that it should.

use std::collections::BTreeMap;

use folkgraph::archive::vocab::{dcterms, fg, skos};
use folkgraph::archive::{Access, Archive, Error, Graph, Parts};
use oxigraph::io::RdfFormat;

use crate::files;
use crate::model::Model;

pub fn read<T>(archive: &Archive, access: Access, read: impl FnOnce(&Graph<'_>) -> T) -> T {
    archive.read(access, |graph| Ok::<_, Error>(read(graph))).unwrap()
}

pub fn export(archive: &Archive, access: Access, format: RdfFormat) -> String {
    let mut bytes = Vec::new();
    let all = Parts { inferred: true, mined: true };
    read(archive, access, |graph| graph.write_rdf(graph.exported(all), format, true, &mut bytes).unwrap());
    String::from_utf8(bytes).unwrap()
}

/// What is stated of songs, labels and decisions, in order.
pub fn statements(archive: &Archive) -> Vec<String> {
    read(archive, Access::Private, |graph| {
        let ontology = graph.id(&graph.iris().ontology());
        let quads =
            graph.exported(Parts { inferred: false, mined: false }).filter(|quad| quad.graph != ontology);
        let lines = quads.map(|quad| quad.ids().map(|id| graph.term(id).to_string()).join(" "));
        let mut lines: Vec<_> =
            lines.filter(|line| !line.starts_with("<http://localhost:8390/graph/")).collect();
        lines.sort_unstable();
        lines
    })
}

/// The id of each real song that is stored, known by its title.
pub fn ids(archive: &Archive) -> BTreeMap<usize, String> {
    read(archive, Access::Private, |graph| {
        let mut ids = BTreeMap::new();
        for song in graph.instances(fg::SONG) {
            let Some(title) = graph.string(song, dcterms::TITLE) else { continue };
            let number = title["Title".len()..title.len() - 1].parse().unwrap();
            assert!(ids.insert(number, graph.song_name(song)).is_none(), "{title} is stored twice");
        }
        ids
    })
}

pub fn nothing_is_lost(archive: &Archive, model: &Model) {
    let ids = ids(archive);
    assert!(ids.keys().eq(model.stored.keys()), "the songs are {ids:?}");
    read(archive, Access::Private, |graph| {
        assert_eq!(graph.faults(), [""; 0]);
        for (&number, stored) in &model.stored {
            let song = graph.find_song(&ids[&number]).unwrap();
            assert!(
                stored.id.as_ref().is_none_or(|id| *id == ids[&number]),
                "the id of {number} is {}",
                ids[&number]
            );
            assert_eq!(graph.is_restricted(song), stored.is_restricted(), "the restriction of {number}");
            let notes = graph.string(song, fg::MELODY).map(files::read_notes);
            assert_eq!(
                notes,
                stored.file.as_ref().map(|(_, version)| (number, *version)),
                "the notes of {number}"
            );

            let genre =
                stored.decided_genre.as_deref().or(stored.genre).or(stored.file.as_ref().map(|_| "air"));
            let found: Vec<_> = graph
                .values(song, fg::ANNOTATED_GENRE)
                .filter_map(|it| graph.string(it, skos::PREF_LABEL))
                .collect();
            if let Some(name) = genre.map_or(Some(String::new()), |genre| model.genre_name(genre)) {
                assert_eq!(found.join(" | "), name, "the genre of {number}");
            }
            let mut values = graph
                .triples(folkgraph::store::Pattern::ANY.subject(song))
                .map(|quad| graph.text(quad.object));
            assert_eq!(
                values.any(|text| text == files::informant(number)),
                stored.has_informant,
                "the informant of {number}"
            );
        }
    });
}

pub fn nothing_leaks(archive: &Archive, model: &Model) {
    let history = read(archive, Access::Public, |graph| format!("{:?}", graph.history().unwrap()));
    let public = (export(archive, Access::Public, RdfFormat::NQuads) + &history).to_lowercase();
    let leak =
        |secret: &str| public.lines().find(|line| line.contains(&secret.to_lowercase())).map(str::to_owned);
    assert_eq!(leak("informant"), None);
    let restricted =
        model.stored.iter().filter(|(_, stored)| stored.is_restricted()).map(|(number, _)| number);
    for &number in restricted.chain(model.remembered.keys()) {
        assert_eq!(leak(&files::title(number)), None);
        assert_eq!(leak(&files::place(number)).filter(|_| !model.left_in_public.contains(&number)), None);
    }
    for (&number, _) in model.stored.iter().filter(|(_, stored)| !stored.is_restricted()) {
        assert!(leak(&files::title(number)).is_some(), "{number} is not public");
    }
}
