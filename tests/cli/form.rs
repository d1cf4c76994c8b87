//! The form commands, on synthetic charts.

use crate::support::Scratch;

const VERSE: &str = "| C:maj | A:min | D:min | G:7 |";
const CHORUS: &str = "| F:maj | Bb:maj | F:maj | C:maj |";

/// A chart of some verses, each with a chorus. Every line lasts eight seconds.
fn chart(artist: usize, verses: usize) -> String {
    let round = [format!("B, verse, {VERSE}"), VERSE.into(), format!("C, refrain, {CHORUS}"), CHORUS.into()];
    let mut lines = vec!["A, intro, | C:maj | x4, (guitar)".to_owned()];
    lines.extend(round.iter().cycle().take(4 * verses).cloned().chain(["end".into()]));
    let timed: String = lines.iter().enumerate().map(|(at, line)| format!("{}\t{line}\n", 8 * at)).collect();
    format!("# title: Song\n# artist: Band {artist}\n# metre: 4/4\n# tonic: C\n\n{timed}")
}

fn with_charts(count: usize) -> Scratch {
    let scratch = Scratch::new();
    for song in 0..count {
        scratch.write(&format!("charts/{song}/salami_chords.txt"), chart(song, 2));
    }
    scratch
}

#[test]
fn tagging_needs_no_store_and_reads_no_names() {
    let scratch = Scratch::new();
    let full = chart(0, 3);
    let bare = full.replace("B, verse, ", "").replace("C, refrain, ", "").replace("A, intro, ", "");
    scratch.write("full.txt", &full).write("bare", bare.replace(", (guitar)", ""));
    let [full, bare] = ["full.txt", "bare"].map(|file| {
        let rows = scratch.rows(&["form", "tag", file]).into_iter();
        rows.map(|row| format!("{} {} {}", row["start"], row["end"], row["label"])).collect::<Vec<_>>()
    });
    assert_eq!(full, bare);
    assert!(full[0].ends_with("intro") && full.iter().any(|section| section.ends_with("chorus")), "{full:?}");
    assert!(!scratch.path("folkgraph-store").exists());
}

#[test]
fn a_bad_chart_is_named_with_its_line() {
    let scratch = Scratch::new();
    scratch.write("bad.txt", chart(0, 1).replace("Bb:maj", "Bb:mja"));
    for command in [&["form", "tag", "bad.txt"][..], &["import", "bad.txt"]] {
        assert!(scratch.fails(command).contains("bad.txt:9: `Bb:mja` is not a chord"));
    }
}

#[test]
fn a_trained_model_is_kept_in_the_store_until_forgotten() {
    let scratch = Scratch::new();
    scratch.write("odd.txt", "0\tbridge, | C |\n8\tcoda, | G |\n16\tend\n");
    let labels = |method| scratch.column(&["form", "tag", "odd.txt", "--method", method], "label");
    let built_in = labels("semi-markov");
    scratch.ok(&["form", "train", "odd.txt"]);
    for method in ["semi-markov", "root-hmm", "phrase-hmm"] {
        assert_eq!(labels(method), ["bridge", "outro"], "{method}");
    }
    scratch.ok(&["form", "train", "--forget"]);
    assert_eq!(labels("semi-markov"), built_in);
    assert_ne!(built_in, ["bridge", "outro"]);
}

#[test]
fn evaluation_scores_by_time_and_needs_two_artists() {
    let scratch = with_charts(3);
    let accuracies =
        scratch.column(&["form", "evaluate", "charts", "--method", "always-verse,phrase-hmm"], "accuracy");
    let accuracies: Vec<f64> = accuracies.iter().map(|text| text.parse().unwrap()).collect();
    assert!((accuracies[0] - 4.0 / 9.0).abs() < 1e-3 && accuracies[1] == 1.0, "{accuracies:?}");
    assert!(scratch.fails(&["form", "evaluate", "charts/0"]).contains("two artists"));
}

#[test]
fn predicted_sections_stand_apart_from_annotated_ones_and_go_with_their_song() {
    let scratch = with_charts(1);
    scratch.write("songs.csv", "id,file\n1,charts/0/salami_chords.txt\n").ok(&["import", "songs.csv"]);
    let annotated = "?s a fg:AnnotatedSection; fg:start ?t; fg:end ?e; fg:sectionName 'refrain';
        fg:sectionClass/skos:prefLabel ?x FILTER(?t = 24 && ?e = 40)";
    assert_eq!(scratch.select(annotated), ["chorus"]);
    assert_eq!(scratch.select("?s fg:singer ?x"), ["Band 0"]);
    assert!(scratch.select("?x a fg:PredictedSection").is_empty());

    let predicted = scratch.rows(&["form", "tag"]).len();
    assert_eq!(scratch.select("?g a fg:Analysis. GRAPH ?g { ?x a fg:PredictedSection }").len(), predicted);
    assert_eq!(scratch.select("?x a fg:Section, oa:Annotation").len(), predicted + 5);
    scratch
        .write("songs.csv", "id,file,access\n1,charts/0/salami_chords.txt,restricted\n")
        .ok(&["import", "songs.csv"]);
    assert!(scratch.select("{ ?x fg:start ?t } UNION { ?x fg:progression ?p }").is_empty());
}

#[test]
fn progressions_of_choruses_become_concepts_of_parts() {
    let scratch = with_charts(12);
    scratch.ok(&["import", "charts"]);
    let rows = scratch.rows(&["mine", "patterns", "--scheme", "section"]);
    let found = rows.iter().find(|row| row["class"] == "chorus" && row["pattern"] == "chord[bVII]").unwrap();
    assert_eq!([&found["in_class"], &found["elsewhere"], &found["other_songs"]], ["12", "0", "24"]);
    let members = "?c fg:conjunct fg:chorusSection, [ rdfs:label 'chord[bVII]' ]. ?x a ?c; a fg:Part";
    assert_eq!(scratch.select(members).len(), 12);
    assert_eq!(scratch.select("?x a fg:Song; fg:containsPattern/rdfs:label 'chord[bVII]'").len(), 12);

    // Choruses hold both patterns too, but a concept without a section class is of songs.
    scratch.ok(&["concept", "chord[bVII]", "chord[IV]", "--name", "both"]);
    assert_eq!(scratch.select("?c dcterms:title 'both'. ?x a ?c").len(), 12);
    assert_eq!(scratch.rows(&["locate", "chord[IV,bVII]"]).len(), 48);
    scratch.ok(&["check"]);
}

#[test]
fn tunes_get_letters_and_their_chord_symbols_are_mined() {
    let scratch = Scratch::new();
    let [reel, air] = [r#"|: "C"CEGE | "G7"DFBd :: "F"cAFA | "C"G2C2 :|"#, r#""Am"A4 | "Em"E4 |"#];
    scratch
        .import_tunes((0..20).map(|song| if song % 2 == 0 { ("reel", "", reel) } else { ("air", "", air) }));
    assert_eq!(scratch.select("?s dcterms:identifier '1'; fg:letteredForm ?x"), ["AABB"]);
    assert_eq!(scratch.select("?s dcterms:identifier '2'; fg:progression ?x"), ["i v"]);
    assert_eq!(scratch.column(&["form", "letters", "book.abc"], "form")[0], "AABB");
    scratch.ok(&["analyse"]);
    assert_eq!(
        scratch.select("?c fg:conjunct [ fg:path 'air' ], [ rdfs:label 'chord[i]' ]. ?x a ?c").len(),
        10
    );
    assert!(
        scratch
            .fails(&["mine", "patterns", "--viewpoint", "chord+interval"])
            .contains("no viewpoint of notes")
    );
}
