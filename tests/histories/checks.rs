//! What an archive holds, beside what the model says that it should.

use std::collections::{BTreeMap, BTreeSet};

use folkgraph::archive::{Access, Answer, Archive, Export, Parts, Syntax, Term};
use oxigraph::io::RdfFormat;

use crate::files;
use crate::model::Model;

pub fn export(archive: &Archive, export: Export) -> String {
    let mut bytes = Vec::new();
    archive.export(&export, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// What is stated of songs, labels and decisions, in order. Which songs a label has lost depends on the way there.
pub fn statements(archive: &Archive) -> Vec<String> {
    let stated =
        Export { parts: Parts { inferred: false, mined: false }, ..Syntax::Rdf(RdfFormat::NQuads).into() };
    let is_kept = |line: &&str| {
        !line.starts_with("<http://localhost:8390/graph/")
            && !line.ends_with("/graph/ontology> .")
            && !line.contains("#formerSong>")
    };
    let mut lines: Vec<_> = export(archive, stated).lines().filter(is_kept).map(str::to_owned).collect();
    lines.sort_unstable();
    lines
}

/// For the real song that each `?song` is, known by its title, the values of `?x`.
fn values(archive: &Archive, pattern: &str) -> BTreeMap<usize, Vec<String>> {
    let query = format!("SELECT ?title ?x {{ ?song a fg:Song ; dcterms:title ?title . {pattern} }}");
    let Answer::Table { rows, .. } = archive.query(&query.as_str().into()).unwrap() else {
        panic!("no table")
    };
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        let [title, value] = [&row[0], &row[1]].map(|term| term.as_ref().map(Term::text).unwrap());
        values
            .entry(title["Title".len()..title.len() - 1].parse().unwrap())
            .or_default()
            .push(value.to_owned());
    }
    values
}

/// The id of each real song that is stored.
pub fn ids(archive: &Archive) -> BTreeMap<usize, String> {
    let only = |(number, mut ids): (usize, Vec<String>)| {
        assert_eq!(ids.len(), 1, "{number} is stored twice");
        (number, ids.remove(0))
    };
    values(archive, "?song dcterms:identifier ?x").into_iter().map(only).collect()
}

pub fn nothing_is_lost(archive: &Archive, model: &Model, scheme: &str) {
    let ids = ids(archive);
    assert!(ids.keys().eq(model.stored.keys()), "the songs are {ids:?}");
    assert_eq!(archive.check().unwrap(), [""; 0]);
    let restricted: BTreeSet<_> = values(archive, "?song fg:restricted ?x").into_keys().collect();
    let melodies = values(archive, "?song fg:melody ?x");
    let in_scheme =
        format!("[] fg:schemeName '{scheme}' ; fg:givenProperty ?given . ?song ?given [ skos:prefLabel ?x ]");
    let genres = values(archive, &in_scheme);
    let all = values(archive, "?song ?property ?x");
    for (&number, stored) in &model.stored {
        assert!(
            stored.id.as_ref().is_none_or(|id| *id == ids[&number]),
            "the id of {number} is {}",
            ids[&number]
        );
        assert_eq!(restricted.contains(&number), stored.is_restricted(), "the restriction of {number}");
        let notes = melodies.get(&number).map(|melody| files::read_notes(&melody[0]));
        assert_eq!(
            notes,
            stored.file.as_ref().map(|(_, version)| (number, *version)),
            "the notes of {number}"
        );

        let of_file = stored.file.as_ref().map(|_| "air").filter(|_| scheme == "genre");
        let genre = stored.decided_genre.as_deref().or(stored.genre).or(of_file);
        if let Some(name) = genre.map_or(Some(String::new()), |genre| model.genre_name(genre)) {
            assert_eq!(
                genres.get(&number).map_or(String::new(), |it| it.join(" | ")),
                name,
                "the genre of {number}"
            );
        }
        let has_informant = all[&number].contains(&files::informant(number));
        assert_eq!(has_informant, stored.has_informant, "the informant of {number}");
    }
}

pub fn nothing_leaks(archive: &Archive, model: &Model) {
    let archive = archive.with_access(Access::Public);
    let history = format!("{:?}", archive.history().unwrap());
    let public = (export(&archive, Syntax::Rdf(RdfFormat::NQuads).into()) + &history).to_lowercase();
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
