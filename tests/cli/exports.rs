//! Exports that harm no file, and come back without change.

use crate::findings::mined;
use crate::support::{Scratch, tune};

const MASTER: &str = "Nº;Archivo;Provincia;Pueblo;Género;Informante;Notas\n\
    1;a.abc;Araba;Agurain;danza/jota;Secret one;=1+1\n\
    2;b.abc;Araba;;cuna;Secret two;\n\
    3;;Bizkaia;Bermeo;cuna;;Sin música\n";

const SETTINGS: &str = "private = ['Informante']\n[several]\ngenre = '/'\n\
    [column]\nid = 'Nº'\nfile = 'Archivo'\nplace = 'Provincia,Pueblo'\ngenre = 'Género'\nsinger = 'Informante'\n";

fn corrected() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("a.abc", tune("One", "CDEF"))
        .write("b.abc", tune("Secret", "GABc"))
        .write("folkgraph.toml", SETTINGS);
    scratch.import(MASTER).ok(&["set", "1", "place", "Gipuzkoa > Tolosa"]);
    scratch.ok(&["set", "2", "access", "sacred"]);
    scratch.ok(&["labels", "rename", "genre", "cuna", "nana"]);
    scratch
}

#[test]
fn an_export_never_replaces_a_file_that_was_imported() {
    let scratch = corrected();
    scratch.write("places.ttl", "<http://e/a> <http://e/b> <http://e/c> .").ok(&["import", "places.ttl"]);
    scratch.write("sub/x", "").rename("songs.csv", "renamed.csv");
    for name in ["renamed.csv", "sub/../a.abc", "places.ttl"] {
        let before = scratch.read(name);
        assert!(scratch.fails(&["export", name]).contains("was imported from"), "{name}");
        assert_eq!(scratch.read(name), before);
    }
    scratch.ok(&["export", "new.csv"]);
    scratch.ok(&["export", "new.csv"]);
}

#[cfg(unix)]
#[test]
fn an_export_keeps_a_files_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let scratch = corrected();
    scratch.write("all.trig", "");
    std::fs::set_permissions(scratch.path("all.trig"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("all.trig", scratch.path("latest.trig")).unwrap();
    symlink("songs.csv", scratch.path("link.csv")).unwrap();
    scratch.ok(&["export", "--private", "latest.trig"]);
    assert!(scratch.path("latest.trig").is_symlink() && scratch.read("all.trig").contains("Secret"));
    assert_eq!(scratch.path("all.trig").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    scratch.fails(&["export", "link.csv"]);
}

#[test]
fn an_exported_catalogue_comes_back_with_only_what_was_changed_in_it() {
    let scratch = corrected();
    scratch
        .write("other/more.csv", "id,singer,collection\n1,Public singer,Box 3\n")
        .ok(&["import", "other/more.csv"]);
    let before = scratch.triples("folkgraph-store");
    for (name, options) in [("a.csv", &[][..]), ("b.tsv", &["--private"]), ("c.json", &["--private"])] {
        scratch.ok(&[&["export", name], options].concat());
        scratch.ok(&["import", name, "--prune"]);
        assert_eq!(scratch.triples("folkgraph-store"), before, "{name}");
    }
    scratch
        .write(
            "a.csv",
            scratch.read("a.csv").replace("Sin música", "").replace("danza | jota", "jota | vals"),
        )
        .ok(&["import", "a.csv"]);
    scratch.write("a.abc", tune("One, corrected", "CDEF")).ok(&["import", "a.abc"]);
    assert_eq!(
        scratch.songs(&["title", "genre", "Notas"])[1..],
        ["One, corrected,jota | vals,'=1+1", "Secret,nana,", ",nana,"]
    );

    scratch.ok(&["--store", "new", "import", "b.tsv"]);
    assert_eq!(scratch.ok(&["--store", "new", "export", "--private", "--as", "tsv"]), scratch.read("b.tsv"));
    assert!(!scratch.ok(&["--store", "new", "export"]).contains("Secret"));
}

#[test]
fn a_collection_can_be_had_in_its_own_columns_with_the_corrections() {
    let scratch = corrected();
    assert_eq!(
        scratch.ok(&["export", "--collection", "songs", "--as", "csv"]),
        "Nº,Archivo,Provincia,Pueblo,Género,Notas\n\
         1,a.abc,Gipuzkoa,Tolosa,danza/jota,'=1+1\n\
         3,,Bizkaia,Bermeo,nana,Sin música\n"
    );
    let before = scratch.songs(&["collection", "id", "title", "genre", "place", "Informante", "access"]);
    scratch.write("out/x", "").ok(&["export", "--private", "--collection", "songs", "out/corrected.csv"]);
    assert!(
        scratch.read("out/corrected.csv").contains("\n2,b.abc,Araba,,nana,Secret two,,sacred,Informante\n")
    );
    assert!(
        scratch
            .says(&["import", "out/corrected.csv"])
            .contains("songs: 0 songs added, 0 updated, 3 unchanged")
    );
    assert_eq!(
        scratch.songs(&["collection", "id", "title", "genre", "place", "Informante", "access"]),
        before
    );
    scratch.assert_safe();
}

#[test]
fn an_archive_restored_from_any_syntax_lives_on_as_it_was() {
    let scratch = mined();
    scratch
        .write("more.csv", "id,title,singer,access\na,Secret,,sacred\nb,Open,Secret one,\nc,Secret too,,\n");
    scratch.ok(&["import", "more.csv", "--private-column", "singer"]);
    scratch.ok(&["set", "c", "access", "sacred"]);
    scratch.ok(&["remove", "c"]);
    scratch.ok(&["set", "1", "genre", "dance"]);
    scratch.ok(&["config", "--base", "https://songs.example.org/"]);
    let named = |store: &str| {
        scratch
            .triples(store)
            .into_iter()
            .filter(|line| !["_:", "/source/", "#Entity>"].iter().any(|part| line.contains(part)))
            .collect::<Vec<_>>()
    };
    scratch.write("more.csv", "id,title,singer\na,Secret,\nb,Open,Secret two\nc,Secret too,\n");
    for file in ["all.ttl", "all.nt", "all.rdf", "all.n3", "all.jsonld", "all.trig"] {
        let store = format!("{file}-store");
        let run = |command: &[&str]| scratch.says(&[&["--store", &store], command].concat());
        scratch.ok(&["export", "--private", file]);
        run(&["import", file]);
        let (restored, original) = (named(&store), named("folkgraph-store"));
        let differences: Vec<_> = restored
            .iter()
            .filter(|it| !original.contains(it))
            .chain(original.iter().filter(|it| !restored.contains(it)))
            .take(5)
            .collect();
        assert_eq!(differences, [""; 0], "{file}");
        run(&["import", file]);
        assert!(run(&["import", "songs.csv"]).contains("60 unchanged"), "{file}");
        run(&["import", "more.csv"]);
        assert!(!scratch.ok(&["--store", &store, "export"]).contains("Secret"), "{file}");
        assert!(run(&["set", "a", "access", "public"]).contains("Released to the public: song a"), "{file}");
        run(&["check"]);
    }
}

#[test]
fn an_older_export_does_not_mix_with_the_store() {
    let scratch = Scratch::new();
    scratch.import("id,title\n1,Secret\n").ok(&["export", "old.ttl"]);
    scratch.ok(&["set", "1", "access", "sacred"]);
    scratch.import("id,title\n1,Secret corrected\n");
    for base in ["http://localhost:8390/", "https://songs.example.org/"] {
        scratch.ok(&["config", "--base", base]);
        assert!(scratch.fails(&["import", "old.ttl"]).contains("restore it into a new store"));
    }
    scratch.ok(&["remove", "1"]);
    assert!(scratch.says(&["import", "old.ttl"]).contains("Still withheld"));
    scratch.assert_safe();
}
