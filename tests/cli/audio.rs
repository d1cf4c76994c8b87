//! The audio commands, and recordings in the archive. All sound here is synthetic.

use std::f32::consts::TAU;
use std::io::Cursor;

use crate::server::Served;
use crate::support::Scratch;

const RATE: u32 = 8000;

/// Notes as (MIDI pitch, seconds), in which pitch 0 is a rest.
type Tune = Vec<(f32, f32)>;

fn hertz(pitch: f32) -> f32 {
    if pitch == 0.0 { 0.0 } else { 440.0 * ((pitch - 69.0) / 12.0).exp2() }
}

fn wav(samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    samples.into_iter().for_each(|sample| writer.write_sample((8000.0 * sample) as i16).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

fn played(tune: &[(f32, f32)]) -> Vec<u8> {
    let steps =
        tune.iter().flat_map(|&(pitch, seconds)| vec![hertz(pitch); (seconds * RATE as f32) as usize]);
    wav(steps.scan(0.0, |phase, hertz| {
        *phase = if hertz == 0.0 { 0.0 } else { (*phase + TAU * hertz / RATE as f32) % TAU };
        Some(phase.sin() + 0.5 * (2.0 * *phase).sin())
    }))
}

/// Two songs of ten seconds, from 0 s and from 18 s.
fn tape() -> Vec<u8> {
    let song = |pitches: [f32; 4]| pitches.map(|pitch| (pitch, 0.5)).repeat(5);
    played(&[song([64.0, 67.0, 62.0, 60.0]), vec![(0.0, 8.0)], song([72.0, 76.0, 71.0, 69.0])].concat())
}

fn contour(tune: &Tune) -> String {
    let frames = tune.iter().flat_map(|&(pitch, seconds)| vec![hertz(pitch); (seconds * 20.0) as usize]);
    frames.zip(0..).map(|(hertz, index)| format!("{},{hertz}\n", f64::from(index) / 20.0)).collect()
}

fn numbers(cells: Vec<String>) -> Vec<f64> {
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn pitch_and_notes_come_from_sound_or_a_saved_contour() {
    let scratch = Scratch::new();
    scratch.write("song.wav", played(&[(69.0, 0.5), (0.0, 0.5), (72.0, 0.5), (76.0, 0.5)]));
    let frequencies = numbers(scratch.column(&["pitch", "song.wav"], "frequency"));
    assert!(frequencies.len() == 200 && (frequencies[25] - 440.0).abs() < 1.0 && frequencies[75] == 0.0);
    scratch.write("song.f0.csv", scratch.ok(&["pitch", "song.wav"]));
    for file in ["song.wav", "song.f0.csv"] {
        let pitches = numbers(scratch.column(&["transcribe", file], "pitch"));
        assert_eq!(pitches.iter().map(|pitch| pitch.round()).collect::<Vec<_>>(), [69.0, 72.0, 76.0]);
    }
    assert!(!scratch.path("folkgraph-store").exists());
}

#[test]
fn files_without_melody_say_so() {
    let scratch = Scratch::new();
    let mut random = fastrand::Rng::with_seed(1);
    scratch.write("hiss.wav", wav((0..2 * RATE).map(|_| random.f32() - 0.5)));
    scratch.write("silent.wav", wav([0.0; 8000])).write("empty.mp3", "").write("text.flac", "no sound here");
    for command in ["segment", "pitch", "transcribe", "import"] {
        for (file, why) in [("silent.wav", "is silent"), ("empty.mp3", "is empty"), ("text.flac", "damaged")]
        {
            let message = scratch.fails(&[command, file]);
            assert!(message.contains(file) && message.contains(why), "{message}");
        }
    }
    assert!(scratch.says(&["import", "hiss.wav"]).contains("not solo melody"));
    assert_eq!(
        scratch.select("?song fg:segment/fg:texture ?x FILTER NOT EXISTS { ?song fg:melody [] }"),
        ["unpitched"]
    );
}

#[test]
fn a_tape_is_listed_labelled_and_split_without_overwriting() {
    let scratch = Scratch::new();
    scratch.write("tape.wav", tape());
    assert_eq!(scratch.ok(&["segment", "tape.wav"]), "start,end,song\n0,10.5,1\n17.5,28,2\n");
    scratch.write("labels.txt", scratch.ok(&["segment", "tape.wav", "--audacity"]));
    scratch.ok(&["segment", "tape.wav", "--boundaries", "labels.txt", "--split", "out"]);
    let samples = |name| hound::WavReader::open(scratch.path(name)).unwrap().into_samples::<i32>().flatten();
    assert!(samples("out/tape-02.wav").eq(samples("tape.wav").skip(140_000).map(|sample| sample << 8)));
    assert!(scratch.fails(&["segment", "tape.wav", "--split", "out"]).contains("exists already"));

    scratch.write("marks.csv", "start,end,state\n0,28,same song\n9,12,changing song\n16,19,changing song\n");
    assert_eq!(scratch.rows(&["segment", "tape.wav", "--train", "tape.wav", "marks.csv"]).len(), 3);
}

#[test]
fn a_tape_becomes_songs_whose_ids_outlast_corrections() {
    let scratch = Scratch::new();
    let spans = || {
        scratch.select(
            "?s dcterms:identifier ?id; fg:machineTranscribed true; fg:segment ?g.
             ?g oa:hasSource/rdfs:label 'tape.wav'; oa:hasSelector/rdf:value ?t; fg:machineCut ?cut
             BIND(CONCAT(?id, ' ', ?t, ' ', STR(?cut)) AS ?x)",
        )
    };
    scratch.write("field/tape.wav", tape()).ok(&["import", "field"]);
    assert_eq!(spans(), ["tape#1 t=0,10.5 true", "tape#2 t=17.5,28 true"]);
    let tonics = numbers(scratch.select("[] fg:estimatedTonic ?x"));
    assert!((tonics[0] - 261.6).abs() < 1.0 && (tonics[1] - 440.0).abs() < 1.5, "{tonics:?}");
    assert!(scratch.says(&["import", "field"]).contains("2 unchanged"));

    scratch.write("field/tape.songs.csv", "start,end,song\n0,4,1\n4,10,1\n0:18,0:28,2 Lullaby\n");
    assert!(!scratch.says(&["import", "field"]).contains("warning"));
    assert_eq!(spans(), ["tape#1 t=0,4 false", "tape#2 t=18,28 false", "tape#3 t=4,10 false"]);
    assert_eq!(scratch.select("?s dcterms:title 'Lullaby'; dcterms:identifier ?x"), ["tape#2"]);
    assert_eq!(scratch.select("?x a fg:Recording").len(), 1);
    assert!(!scratch.ok(&["export"]).contains(scratch.path("").to_str().unwrap()));
}

#[test]
fn rows_name_parts_of_a_tape_and_a_restricted_one_withholds_the_file() {
    let scratch = Scratch::new();
    scratch.write("tape.wav", tape()).write("whole.wav", tape());
    scratch.write(
        "songs.csv",
        "id,file,start,end,access\na,tape.wav,1,9,\nb,tape.wav#2,,,restricted\nc,whole.wav,,,\nd,tape.wav,90,99,\n",
    );
    assert!(scratch.fails(&["import", "songs.csv"]).contains("songs.csv:5: 90 s to 99 s is no part"));
    assert_eq!(scratch.select("[] oa:hasSelector/rdf:value ?x"), ["t=0,28", "t=1,9"]);
    assert_eq!(scratch.select("[] a fg:Recording; rdfs:label ?x"), ["whole.wav"]);
}

/// Three songs of five seconds, each on a note of its own.
fn three_songs() -> Vec<u8> {
    played(&[(60.0, 5.0), (67.0, 5.0), (72.0, 5.0)])
}

#[test]
fn a_song_is_its_stretch_of_tape_however_that_is_numbered_or_named() {
    let scratch = Scratch::new();
    scratch
        .write("field/tape.wav", three_songs())
        .write("field/tape.songs.txt", "5\t10\tOpen\n10\t15\tSecret\n");
    scratch.ok(&["import", "field"]);
    scratch.ok(&["set", "tape#2", "access", "sacred"]);
    for table in
        ["0\t5\tNew\n5\t10\tOpen\n10\t15\tSecret\n", "0\t5\t1 New\n5\t9.5\t2 Open\n9.5\t15\t3 Secret\n"]
    {
        scratch.write("field/tape.songs.txt", table).ok(&["import", "field", "--prune"]);
        assert_eq!(
            scratch.songs(&["id", "title", "access"]),
            ["tape#1,Open,", "tape#2,Secret,sacred", "tape#3,New,"]
        );
    }
    scratch.rename("field/tape.wav", "field/reel.wav").delete("field/tape.songs.txt");
    scratch.write("field/reel.songs.txt", "0\t5\tNew\n5\t10\tOpen\n10\t13\tSecret\n13\t15\tSecret end\n");
    assert!(scratch.says(&["import", "field"]).contains("withheld before: reel#4."));
    assert_eq!(scratch.select("?s a fg:Song; dcterms:identifier ?x"), ["tape#1", "tape#3"]);

    scratch.ok(&["remove", "tape#2", "reel#4"]);
    scratch
        .write("field/reel.songs.txt", "0\t5\tNew\n5\t10\tOpen\n11\t15\tSecret again\n")
        .ok(&["import", "field"]);
    scratch.assert_safe();
}

#[test]
fn a_songs_sound_is_its_own_stretch_and_nothing_that_is_withheld() {
    let scratch = Scratch::new();
    let rows =
        "id,file,start,end,access\nopen,tape.wav,5,10,\nlong,tape.wav,6,11,\nsecret,tape.wav,10,15,sacred\n";
    scratch.write("tape.wav", three_songs()).import(rows);
    let served = Served::start(&scratch, &[]);
    let get = |song: &str, headers| served.get(&format!("/song/songs/{song}?format=audio"), headers);
    let samples = |bytes: &[u8]| {
        hound::WavReader::new(bytes).unwrap().into_samples::<i16>().flatten().collect::<Vec<_>>()
    };
    let (tape, second) = (samples(&three_songs()), RATE as usize);

    let open = get("open", &[]);
    assert_eq!(samples(&open.bytes), tape[5 * second..10 * second]);
    let part = get("open", &[("range", "bytes=100-199")]);
    assert_eq!((part.status, &part.bytes[..]), (206, &open.bytes[100..200]));
    assert_eq!([get("open", &[("range", "bytes=9999999-")]).status, get("secret", &[]).status], [416, 404]);
    let silenced = [&tape[6 * second..10 * second], &vec![0; second]].concat();
    assert_eq!(samples(&get("long", &[]).bytes), silenced);
    scratch.ok(&["remove", "secret"]);
    assert_eq!(samples(&get("long", &[]).bytes), silenced);

    // The same stretch of another tape is another song.
    scratch.write("tape.wav", played(&[(72.0, 15.0)]));
    assert_eq!(get("open", &[]).status, 404);
}

#[test]
fn a_tape_that_comes_alone_is_cut_as_its_rows_said() {
    let scratch = Scratch::new();
    scratch
        .write("tape.wav", three_songs())
        .import("id,file,start,end,access\na,tape.wav,1,4,\nb,tape.wav,10,15,sacred\n");
    assert!(scratch.says(&["import", "tape.wav"]).contains("songs: 0 songs added, 0 updated, 2 unchanged"));
}

#[test]
fn contours_take_the_tori_and_train_an_encoder() {
    let scratch = Scratch::new();
    let mut random = fastrand::Rng::with_seed(1);
    let mut catalogue = String::from("file,mode,place\n");
    for song in 0..8 {
        let (mode, scale) =
            [("Gyeong", [0.0, 2.0, 5.0, 9.0]), ("menari-tori", [0.0, 3.0, 5.0, 10.0])][song % 2];
        let degrees: Vec<f32> = (0..30).map(|_| scale[random.usize(..4)]).chain([0.0; 3]).collect();
        let tune = degrees.iter().map(|degree| (55.0 + song as f32 + degree, 0.5)).collect();
        scratch.write(&format!("{song}.f0.csv"), contour(&tune));
        catalogue += &format!("{song}.f0.csv,{mode},Korea > Region {}\n", song % 2);
    }
    scratch.import(&catalogue);
    assert_eq!(scratch.select("?x fg:mode fg:menari. fg:menari skos:inScheme fg:tori").len(), 4);
    assert!(scratch.fails(&["encoder", "embed"]).contains("encoder train"));
    scratch.ok(&["encoder", "train", "--recipe", "region", "--steps", "2"]);
    assert_eq!(scratch.rows(&["encoder", "embed", "--recipe", "region"]).len(), 8);
    let table = scratch.rows(&["encoder", "evaluate"]);
    let names: Vec<_> = table.iter().map(|row| &row["representation"]).collect();
    assert_eq!(names, ["histogram, 25 bins", "histogram, 124 bins", "encoder, region", "profile"]);
    assert_eq!([&table[3]["ndcg"], &table[3]["ridge_accuracy"]], ["1", "1"]);

    scratch.ok(&["set", "7", "access", "sacred"]);
    let embed = ["encoder", "embed", "--recipe", "region"];
    assert!(scratch.fails(&embed).contains("encoder train"));
    scratch.ok(&["encoder", "train", "--recipe", "region", "--steps", "2"]);
    let public = scratch.ok(&embed);
    scratch.ok(&["encoder", "train", "--recipe", "region", "--steps", "2", "--private"]);
    assert_eq!(scratch.ok(&embed), public);
    assert_ne!(scratch.rows(&[&embed[..], &["--private"]].concat())[0], scratch.rows(&embed)[0]);
}
