//! What is withheld appears nowhere without `--private` or the token.

use crate::findings::mined;
use crate::server::{Served, TOKEN};
use crate::support::Scratch;

const SECRETS: &str = "file,id,title,genre,place,singer,access,lyrics\n\
    book.abc#1,secret-id,secret title,secret rite,Araba > secret grove,,Elders only,secret words\n\
    book.abc#1,open,Open title,dance,Araba,secret singer,Public,\n";

fn with_secrets() -> Scratch {
    let scratch = mined();
    scratch.write("more.csv", SECRETS).ok(&["import", "more.csv", "--private-column", "Singer"]);
    scratch.ok(&["set", "secret-id", "genre", "secret other", "--reason", "secret reason"]);
    scratch.ok(&["set", "open", "singer", "secret correction"]);
    scratch.ok(&["analyse"]);
    scratch.ok(&["suggest", "genre", "--private"]);
    scratch
}

#[test]
fn commands_show_nothing_that_is_withheld() {
    let scratch = with_secrets();
    let commands: [&[&str]; 9] = [
        &["query", "-e", "SELECT * { GRAPH ?g { ?s ?p ?o } }"],
        &["export"],
        &["export", "--as", "csv"],
        &["export", "--as", "abc"],
        &["labels", "list", "place"],
        &["locate", "[-4]"],
        &["mine", "associations", "--alpha", "1"],
        &["search", "[-4,+2]"],
        &["similar", "--top", "70"],
    ];
    for command in commands {
        assert!(!scratch.ok(command).contains("secret"), "{command:?}");
        assert!(scratch.ok(&[command, &["--private"]].concat()).contains("secret"), "{command:?}");
    }
    assert!(!scratch.ok(&["export"]).contains("secret"));
    assert!(scratch.fails(&["query", "song", "secret-id"]).contains("there is no song"));
}

#[test]
fn pages_show_nothing_that_is_withheld() {
    let scratch = with_secrets();
    let served = Served::start(&scratch, &["--token", TOKEN]);
    let pages = [
        "/places",
        "/genres",
        "/place/araba",
        "/heatmap",
        "/songs?page=3",
        "/search?words=title",
        "/song/more/open",
        "/song/more/open?format=ttl",
        "/store",
    ];
    for page in pages {
        assert!(!served.get(page, &[]).body.contains("secret"), "{page}");
        assert!(
            served.get(page, &[("authorization", &format!("Bearer {TOKEN}"))]).body.contains("secret"),
            "{page}"
        );
    }
    for page in ["/song/more/secret-id", "/song/more/secret-id?format=mid", "/place/araba/secret_grove"] {
        assert_eq!(served.get(page, &[]).status, 404, "{page}");
    }
    let folder = scratch.path("").display().to_string();
    assert!(!served.get("/store", &[("authorization", &format!("Bearer {TOKEN}"))]).body.contains(&folder));
}

#[test]
fn a_private_column_stays_so_until_it_is_released() {
    let scratch = Scratch::new();
    scratch.import("id,singer\n1,secret one\n2,secret two\n").write("songs.csv", "id,singer\n1,secret one\n");
    assert!(scratch.fails(&["import", "songs.csv", "--private-column", "singr"]).contains("no column"));
    for options in [&["--private-column", "singer"][..], &[]] {
        scratch.ok(&[&["import", "songs.csv"], options].concat());
        assert!(!scratch.ok(&["export"]).contains("secret"), "{options:?}");
    }
    scratch.ok(&["import", "songs.csv", "--public-column", "singer"]);
    assert_eq!(scratch.select("?song fg:singer ?x"), ["secret one", "secret two"]);
}
