//! Kills, full disks, rival writers and damage: a clear message, and nothing lost.

use std::process::{Command, Stdio};
use std::time::Instant;

use folkgraph::archive::FORMAT_VERSION;

use crate::findings::mined;
use crate::server::Served;
use crate::support::Scratch;

fn catalogue(songs: usize, genre: &str) -> String {
    format!(
        "id,genre\n{}",
        (0..songs).map(|song| format!("{song},{genre} > {}\n", song % 7)).collect::<String>()
    )
}

fn size(scratch: &Scratch) -> u64 {
    std::fs::metadata(scratch.path("folkgraph-store/data.mdb")).unwrap().len()
}

/// `FOLKGRAPH_KILLS` sets another number of kills.
#[test]
fn a_killed_command_leaves_the_state_before_or_after() {
    let kills: usize = std::env::var("FOLKGRAPH_KILLS").map_or(200, |kills| kills.parse().unwrap());
    let (scratch, mut random) = (mined(), fastrand::Rng::with_seed(9));
    scratch.write("more.csv", catalogue(600, "new")).ok(&["set", "2", "genre", "--clear"]);
    scratch.ok(&["suggest", "genre"]);
    scratch.ok(&["backup", "start"]);
    let commands: [&[&str]; 4] = [
        &["import", "more.csv"],
        &["analyse"],
        &["update", "-e", "DELETE WHERE { ?song fg:annotatedPlace ?place }"],
        &["review", "accept", "--above", "0"],
    ];
    let state = |store: &str| {
        scratch.triples(store).into_iter().filter(|line| !line.contains("#dateTime")).collect::<Vec<_>>()
    };
    let start = |command: &[&str]| {
        _ = std::fs::remove_dir_all(scratch.path("trial"));
        scratch.ok(&["--store", "start", "backup", "trial"]);
        scratch
            .command(&[&["--store", "trial"], command].concat())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for command in commands {
        let (mut whole_run, began) = (start(command), Instant::now());
        assert!(whole_run.wait().unwrap().success(), "{command:?}");
        let (length, before, after) = (began.elapsed(), state("start"), state("trial"));
        assert_ne!(before, after);
        for _ in 0..kills / commands.len() {
            let mut process = start(command);
            std::thread::sleep(length.mul_f64(1.2 * random.f64()));
            process.kill().unwrap();
            let (was_acknowledged, found) = (process.wait().unwrap().success(), state("trial"));
            assert!(found == after || found == before && !was_acknowledged, "{command:?}");
            scratch.ok(&["--store", "trial", "check"]);
            scratch.ok(&["--store", "trial", "set", "songs/1", "title", "Still writable"]);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing() {
    let scratch = Scratch::new();
    scratch.import(&catalogue(5, "old")).write("songs.csv", catalogue(20_000, "new"));
    let limited =
        format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" import songs.csv", size(&scratch) / 512 + 64);
    let output = Command::new("sh")
        .args(["-c", &limited, env!("CARGO_BIN_EXE_folkgraph")])
        .current_dir(scratch.path(""))
        .env_remove("FOLKGRAPH_STORE")
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("full disk"),
        "{output:?}"
    );
    assert_eq!(scratch.select("?x a fg:Song").len(), 5);
    scratch.ok(&["check"]);
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let scratch = Scratch::new();
    let message =
        scratch.write("songs.csv", "id\n1\n").fails(&["--store", "songs.csv/store", "import", "songs.csv"]);
    assert!(message.contains("cannot use the store at songs.csv/store"), "{message}");
    assert!(scratch.fails(&["stats"]).contains("there is no store"));
}

#[cfg(unix)]
#[test]
fn a_store_in_a_read_only_folder_can_be_read_but_not_changed() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    let scratch = Scratch::new();
    scratch.import(&catalogue(5, "old"));
    // Root may write anywhere, so it runs a copy of the program as nobody.
    let is_root = std::fs::metadata(scratch.path("")).unwrap().uid() == 0;
    let shell = |script: &str| {
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_folkgraph")]).current_dir(scratch.path(""));
        command.env_remove("FOLKGRAPH_STORE");
        command
    };
    let protect = "cp \"$0\" program && chmod -R a+rX . && chmod -R a-w folkgraph-store";
    assert!(shell(protect).status().unwrap().success());
    let run = |arguments: &str| {
        let mut command = shell(&format!("./program {arguments}"));
        let output = if is_root { command.uid(65534).output() } else { command.output() }.unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (read, refusals) = (run("query genres"), ["import songs.csv", "set 1 title New"].map(run));
    assert!(shell("chmod -R u+w folkgraph-store").status().unwrap().success());

    assert!(read.0 == Some(0) && read.1.contains("old,5"), "{read:?}");
    for (status, message) in refusals {
        assert!(status == Some(1) && message.contains("you must be allowed to write"), "{message}");
    }
    scratch.ok(&["check"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_says_that_nothing_is_half_written() {
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::process::ExitStatusExt;

    let scratch = Scratch::new();
    scratch.import(&catalogue(5, "old")).write("songs.csv", catalogue(50, "new"));
    // Holding the writers' lock keeps the import from finishing first.
    let turn = std::fs::File::open(scratch.path("folkgraph-store/writer.lock")).unwrap();
    turn.lock().unwrap();
    let mut process = scratch.command(&["import", "songs.csv"]).stderr(Stdio::piped()).spawn().unwrap();
    let (mut errors, mut said) = (BufReader::new(process.stderr.take().unwrap()), String::new());
    errors.read_line(&mut said).unwrap();
    assert!(said.contains("Waiting for another folkgraph"), "{said}");
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", process.id())]).status().unwrap().success()
    );
    errors.read_to_string(&mut said).unwrap();
    assert!(
        process.wait().unwrap().signal() == Some(2) && said.contains("Nothing is half-written"),
        "{said}"
    );
    drop(turn);
    assert_eq!(scratch.select("?x a fg:Song").len(), 5);
    scratch.ok(&["check"]);
}

#[test]
fn writers_take_turns() {
    let scratch = Scratch::new();
    let names = ["a.csv", "b.csv", "c.csv"];
    let writers = names.map(|name| {
        scratch
            .write(name, catalogue(500, "shared"))
            .command(&["import", name])
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    });
    assert!(writers.into_iter().all(|mut writer| writer.wait().unwrap().success()));
    assert_eq!(scratch.column(&["query", "genres"], "songs")[0], "1500");
    scratch.ok(&["check"]);
}

#[test]
fn a_truncated_store_is_refused_and_left_alone() {
    let scratch = Scratch::new();
    scratch.import(&catalogue(500, "dance"));
    for length in [size(&scratch) / 2, 5000, 0] {
        std::fs::File::options()
            .write(true)
            .open(scratch.path("folkgraph-store/data.mdb"))
            .unwrap()
            .set_len(length)
            .unwrap();
        for command in [&["stats"][..], &["import", "songs.csv"]] {
            assert!(scratch.fails(command).contains("restore it from a backup"), "{length}");
        }
        assert_eq!(size(&scratch), length);
    }
}

/// Each archive in `tests/stores` holds a store of one format version, and its export at the time.
#[test]
fn stores_of_every_format_version_open_whole() {
    for version in 1..=FORMAT_VERSION {
        let scratch = Scratch::new();
        scratch.unzip(&format!("format-{version}.zip"));
        let (found, export) =
            (scratch.triples("store"), std::fs::read_to_string(scratch.path("export.nq")).unwrap());
        let stated = export
            .lines()
            .filter(|line| !["/graph/ontology> .", "/activity> <"].iter().any(|part| line.contains(part)));
        assert_eq!(
            stated
                .filter(|line| found.binary_search_by(|held| held.as_str().cmp(line)).is_err())
                .collect::<Vec<_>>(),
            [""; 0]
        );
        scratch.ok(&["--store", "store", "set", "1", "title", "Still writable"]);
        scratch.ok(&["--store", "store", "check"]);
        assert_eq!(scratch.column(&["--store", "store", "search", "E C D E"], "song"), ["1"]);
    }
}

#[test]
fn a_backup_made_while_serving_is_whole() {
    let scratch = mined();
    let _served = Served::start(&scratch, &[]);
    scratch.ok(&["backup", "copy"]);
    assert_eq!(scratch.triples("copy"), scratch.triples("folkgraph-store"));
    assert!(scratch.fails(&["backup", "copy"]).contains("already holds a store"));
}

#[test]
fn analysing_again_and_again_does_not_grow_the_store() {
    let scratch = mined();
    let size_after = |rounds| {
        for round in 0..rounds {
            scratch.ok(&["analyse", "--keep", ["1", "20"][round % 2]]);
        }
        size(&scratch)
    };
    let settled = size_after(10);
    assert!(size_after(90) <= settled * 5 / 4);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = Scratch::new();
    scratch.import(&catalogue(2000, "dance"));
    for command in [&["export"][..], &["query", "-e", "SELECT * { ?s ?p ?o }"]] {
        let mut process =
            scratch.command(command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(process.stdout.take());
        let output = process.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
