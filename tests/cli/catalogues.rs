//! Importing catalogues and folders as people really keep them.

use std::io::Write;

use crate::support::Scratch;

const TUNE: &str = "X:1\nT:Own title\nR:jig, reel\nO:Ireland; Clare\nM:4/4\nL:1/4\nK:C\nE C D E|\n";
const CLEAN: &str = "file,id,title,genre,place,year,latitude\n\
    mélodie.abc,007,\"Ene maitea, ene\",Danza,Araba > L'Añana,2008?,42.8\n\
    mélodie.abc,8,Bigarrena,Danza|Amorosa,Araba > L'Añana,-,\n\
    ,9,Hirugarrena,Danza,Araba,1912,\n";

fn graph_of(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.write("mélodie.abc", TUNE).write(name, content).ok(&["import", name]);
    scratch.triples("folkgraph-store")
}

/// A workbook with a sheet of notes, and then the clean table below a title.
fn workbook(is_excel: bool) -> Vec<u8> {
    let mut rows = vec![vec!["Songs of Araba".to_owned()], vec![]];
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(CLEAN.as_bytes()).into_records();
    rows.extend(records.map(|row| row.unwrap().iter().map(|cell| cell.replace('>', "&gt;")).collect()));
    let cell = |text: &String| match (is_excel, text.parse::<f64>().is_ok() && !text.starts_with('0')) {
        (true, true) => format!("<c><v>{text}</v></c>"),
        (true, false) => format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>"),
        (false, true) => format!("<table:table-cell office:value-type=\"float\" office:value=\"{text}\"/>"),
        (false, false) => format!(
            "<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>"
        ),
    };
    let tag = if is_excel { "row" } else { "table:table-row" };
    let sheet = |rows: &[Vec<String>]| {
        rows.iter()
            .map(|row| format!("<{tag}>{}</{tag}>", row.iter().map(cell).collect::<String>()))
            .collect::<String>()
    };
    let (notes, songs) = (sheet(&[vec!["Typed in 1999".into()]]), sheet(&rows));
    let link = |id, kind, target| {
        format!(
            r#"<Relationship Id="{id}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{target}"/>"#
        )
    };
    let parts = match is_excel {
        true => vec![
            ("_rels/.rels", format!("<Relationships>{}</Relationships>", link("w", "officeDocument", "xl/workbook.xml"))),
            ("xl/workbook.xml", r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="Notes" sheetId="1" r:id="a"/><sheet name="Songs" sheetId="2" r:id="b"/></sheets></workbook>"#.into()),
            ("xl/_rels/workbook.xml.rels", format!("<Relationships>{}{}</Relationships>", link("a", "worksheet", "worksheets/a.xml"), link("b", "worksheet", "worksheets/b.xml"))),
            ("xl/worksheets/a.xml", format!("<worksheet><sheetData>{notes}</sheetData></worksheet>")),
            ("xl/worksheets/b.xml", format!("<worksheet><sheetData>{songs}</sheetData></worksheet>")),
        ],
        false => vec![
            ("mimetype", "application/vnd.oasis.opendocument.spreadsheet".into()),
            ("META-INF/manifest.xml", "<manifest:manifest/>".into()),
            ("content.xml", format!(r#"<office:spreadsheet><table:table table:name="Notes">{notes}</table:table><table:table table:name="Songs">{songs}</table:table></office:spreadsheet>"#)),
        ],
    };
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn an_untidy_table_gives_the_graph_of_a_clean_one() {
    let clean = graph_of("songs.csv", CLEAN);
    let untidy = "\u{feff}Songs of Araba;;\r\n\r\nFile Name; ID ;TITLE;Genre;Place;Year;Lat;\r\n;;;\r\n\
        ME\u{301}LODIE;007;Ene maitea, ene ;DANZA;Araba>L’An\u{303}ana;2008?;42,80\r\n\r\n\
        .\\mélodie.abc;8;Bigarrena;danza | Amorosa;Araba > L'Añana >;-\r\n;9;Hirugarrena;Danza ;Araba;1912.0\r\n";
    let json = r#"{"songs": [
        {"file": "mélodie.abc", "id": "007", "title": "Ene maitea, ene", "genre": "Danza", "place": [["Araba", "L'Añana"]], "year": "2008?", "latitude": 42.8},
        {"file": "mélodie.abc", "id": 8, "title": "Bigarrena", "genre": ["Danza", "Amorosa"], "place": "Araba > L'Añana", "year": "-"},
        {"id": 9, "title": "Hirugarrena", "genre": "Danza", "place": "Araba", "year": 1912, "latitude": null}]}"#;
    let tabs = CLEAN.replace(',', "\t").replace("maitea\t", "maitea,");
    let utf16: Vec<u8> = format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        ("songs.csv", untidy.as_bytes().to_vec()),
        ("songs.csv", encoding_rs::WINDOWS_1252.encode(CLEAN).0.into()),
        ("songs.txt", utf16),
        ("songs.json", json.into()),
        ("songs.xlsx", workbook(true)),
        ("songs.ods", workbook(false)),
    ];
    for (name, content) in forms {
        let differing: Vec<_> = graph_of(name, content)
            .into_iter()
            .zip(&clean)
            .filter(|(found, clean)| found != *clean)
            .take(2)
            .collect();
        assert!(differing.is_empty(), "{name}: {differing:#?}");
    }
    for kept in ["\"007\" <", "\"2008?\" <", "\"-\" <", "\"1912\"^^"] {
        assert!(clean.iter().any(|line| line.contains(kept)), "{kept}");
    }
}

#[test]
fn importing_twice_changes_nothing() {
    let scratch = Scratch::new();
    scratch.write("mélodie.abc", TUNE).import(CLEAN);
    let before = std::fs::read(scratch.path("folkgraph-store/data.mdb")).unwrap();
    assert!(scratch.says(&["import", "songs.csv"]).contains("0 songs added, 0 updated, 3 unchanged"));
    assert!(before == std::fs::read(scratch.path("folkgraph-store/data.mdb")).unwrap());
}

#[test]
fn bad_rows_are_named_and_the_others_go_in() {
    let scratch = Scratch::new();
    scratch.write("bad.mid", "not MIDI").write("songs.csv", "id,file,place\n1,,A > B\n2,,C\n2,,D\n3,gone.mid,C\n4,bad.mid,C\n5,,B > A\n6,,C,extra\n7,,\"C\n8,,C\n");
    let errors = scratch.fails(&["import", "songs.csv"]);
    for expected in [
        "rows 3 and 4 have the same id",
        "songs.csv:5: the file gone.mid is missing",
        "bad.mid: ",
        "cycle in rows 2 and 7",
        "songs.csv:8: the row has 4 cells",
        "songs.csv:9: a quotation mark",
    ] {
        assert!(errors.contains(expected), "{expected}: {errors}");
    }
    assert_eq!(scratch.select("?song dcterms:identifier ?x"), ["1", "5"]);
}

#[test]
fn a_corrected_catalogue_updates_and_lists_what_vanished() {
    let scratch = Scratch::new();
    scratch
        .import("id,genre\n1,dance > jgi\n2,lullaby\n3,lullaby\n")
        .write("songs.csv", "id,genre\n1,dance > jig\n2,lullaby\n");
    assert!(scratch.ok(&["import", "songs.csv", "--dry-run"]).contains("song,1,updated"));
    assert_eq!(scratch.labels("1", "genre"), ["dance", "dance > jgi"]);
    let report = scratch.says(&["import", "songs.csv"]);
    assert!(
        report.contains("1 updated, 1 unchanged") && report.contains("--prune removes them): 3."),
        "{report}"
    );
    assert_eq!(scratch.column(&["labels", "list", "genre"], "label"), ["dance", "dance > jig", "lullaby"]);
    scratch.ok(&["import", "songs.csv", "--prune"]);
    assert_eq!(scratch.select("?song dcterms:identifier ?x"), ["1", "2"]);
}

#[test]
fn columns_map_level_by_level_and_language_by_language() {
    let scratch = Scratch::new();
    scratch.write("songs.csv", "num,territorio,municipio,nucleo,genre@eu,género,tempo\n1,Araba,Aramaio,Ibarra,dantza,danza,fast\n2,Gipuzkoa,,Ibarra,dantza,,\n");
    assert!(scratch.fails(&["import", "songs.csv"]).contains("--column id=NAME"));
    scratch.write("folkgraph.toml", "[column]\nid = 'num'\nplace = ['territorio', 'municipio', 'nucleo']\n");
    assert!(
        scratch
            .fails(&["import", "songs.csv", "--column", "genre@es=genero"])
            .contains("no column or header field is named `genero`")
    );
    scratch.ok(&["import", "songs.csv", "--column", "genre@es=Género"]);
    assert_eq!(scratch.labels("2", "place"), ["Gipuzkoa", "Gipuzkoa > Ibarra"]);
    assert_eq!(scratch.select("?x skos:prefLabel 'Ibarra'").len(), 2);
    assert_eq!(scratch.select("?x skos:prefLabel 'dantza'@eu, 'danza'@es").len(), 1);
    assert_eq!(scratch.select("?song ?column ?x . ?column rdfs:label 'tempo'"), ["fast"]);
}

#[test]
fn a_dry_run_shows_columns_and_slips_and_makes_no_store() {
    let scratch = Scratch::new();
    let preview = scratch.write("songs.csv", "id,genre,notes\n1,amorosa,x\n2,amorsa,\n3,danza,\n").ok(&[
        "import",
        "songs.csv",
        "--dry-run",
    ]);
    assert!(
        preview.contains("column,notes,kept as it is") && preview.contains("genre,amorosa,like amorsa"),
        "{preview}"
    );
    assert!(!scratch.path("folkgraph-store").exists());
}

#[test]
fn a_folder_takes_ids_from_paths_and_labels_from_headers() {
    let scratch = Scratch::new();
    scratch
        .write("tunes/a/one.abc", TUNE)
        .write("tunes/b/one.abc", TUNE)
        .write("tunes/book.abc", format!("{TUNE}\n{}", TUNE.replace("X:1", "X:5")));
    scratch
        .write("tunes/kern.krn", "!!!REG: Plains / Dakota\n**kern\n4c\n*-\n")
        .write("tunes/._one.abc", "litter")
        .ok(&["import", "tunes"]);
    assert_eq!(scratch.select("?song dcterms:identifier ?x"), ["a/one", "b/one", "book#1", "book#5", "kern"]);
    assert_eq!(scratch.labels("book#5", "genre"), ["jig", "reel"]);
    assert_eq!(scratch.labels("a/one", "place"), ["Ireland", "Ireland > Clare"]);
    scratch.ok(&["import", "tunes/kern.krn", "--column", "place=REG", "--levels", "place=/"]);
    assert_eq!(scratch.labels("kern", "place"), ["Plains", "Plains > Dakota"]);
    assert_eq!(scratch.column(&["notes", "tunes/a/one.abc"], "pitch"), ["64", "60", "62", "64"]);
}

#[test]
fn another_folder_of_the_same_name_overwrites_nothing() {
    let scratch = Scratch::new();
    scratch
        .write("a/songs.csv", "id,title\n1,First\n")
        .write("b/songs.csv", "id,title\n1,Second\n")
        .ok(&["import", "a/songs.csv"]);
    assert!(scratch.fails(&["import", "b/songs.csv"]).contains("--collection"));
    scratch.ok(&["import", "b/songs.csv", "--collection", "other"]);
    assert!(scratch.fails(&["remove", "1"]).contains("`songs/1`"));
    scratch.ok(&["remove", "other/1"]);
    assert_eq!(scratch.select("?song a fg:Song ; dcterms:title ?x"), ["First"]);
}

#[test]
fn text_stays_text_in_spreadsheets_and_queries() {
    let scratch = Scratch::new();
    scratch.import("id,title,genre\n1,=1+1,\"\"\"} DROP ALL\"\n");
    assert_eq!(scratch.column(&["query", "songs-of-genre", "genre=\"} DROP ALL"], "title"), ["'=1+1"]);
    scratch.ok(&["export", "again.csv"]);
    scratch.ok(&["--store", "again", "import", "again.csv"]);
    assert!(scratch.ok(&["--store", "again", "query", "song", "--format", "json"]).contains("\"=1+1\""));
}
