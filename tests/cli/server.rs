//! The endpoint and the site, over HTTP on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::findings::mined;
use crate::support::Scratch;

pub const TOKEN: &str = "a-token-for-tests";
const BEARER: (&str, &str) = ("authorization", "Bearer a-token-for-tests");
const CSV: (&str, &str) = ("accept", "text/csv");
const UPDATE: (&str, &str) = ("content-type", "application/sparql-update");
const COUNT: &str = "SELECT (COUNT(*) AS ?n) { ?song a fg:Song }";

/// A running server, which stops when this is dropped.
pub struct Served {
    process: Child,
    address: String,
}

pub struct Answer {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub body: String,
    pub bytes: Vec<u8>,
}

impl Served {
    pub fn start(scratch: &Scratch, options: &[&str]) -> Self {
        let mut process = scratch
            .command(&[&["serve", "--bind", "127.0.0.1:0"], options].concat())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(process.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        Self { address: line.split('/').nth(2).unwrap().to_owned(), process }
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Answer {
        let agent: ureq::Agent = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .build()
            .into();
        let request =
            ureq::http::Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let (parts, mut body) = agent.run(request.body(body).unwrap()).unwrap().into_parts();
        let bytes = body.read_to_vec().unwrap();
        Answer {
            status: parts.status.as_u16(),
            headers: parts.headers,
            body: String::from_utf8_lossy(&bytes).into(),
            bytes,
        }
    }

    pub fn get(&self, path: &str, headers: &[(&str, &str)]) -> Answer {
        self.send("GET", path, headers, "")
    }

    fn query(&self, text: &str) -> Answer {
        self.send("POST", "/sparql", &[("content-type", "application/sparql-query"), CSV], text)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn cross_product(variables: usize) -> String {
    let numbers: String = (0..100).map(|number| format!("{number} ")).collect();
    (0..variables).map(|variable| format!("VALUES ?v{variable} {{ {numbers} }} ")).collect()
}

#[test]
fn speaks_the_protocol_and_sees_other_processes_commit() {
    let scratch = Scratch::new();
    let served = Served::start(scratch.import("id\n1\n"), &[]);
    let form = form_urlencoded::Serializer::new(String::new()).append_pair("query", COUNT).finish();
    assert_eq!(served.query(COUNT).body, "n\r\n1\r\n");
    scratch.import("id\n1\n2\n");
    assert_eq!(served.get(&format!("/sparql?{form}"), &[CSV]).body, "n\r\n2\r\n");
    assert_eq!(
        served
            .send(
                "POST",
                "/sparql?default-graph-uri=a:none",
                &[CSV, ("content-type", "application/x-www-form-urlencoded")],
                &form
            )
            .body,
        "n\r\n0\r\n"
    );
    for (accept, start) in [
        ("*/*", "{"),
        ("text/csv;q=0.1, application/sparql-results+xml", "<?xml"),
        ("text/tab-separated-values", "?n"),
    ] {
        assert!(
            served.get(&format!("/sparql?{form}"), &[("accept", accept)]).body.starts_with(start),
            "{accept}"
        );
    }
    assert_eq!(served.get(&format!("/sparql?{form}"), &[("accept", "image/png")]).status, 406);
    assert_eq!(served.get(&format!("/sparql?{form}&{form}"), &[]).status, 400);
    assert_eq!(served.query("SELECT").status, 400);
    assert!(served.get("/sparql", &[]).body.contains("sparql-service-description#Service"));
    assert!(served.get("/.well-known/void", &[]).body.contains("void:sparqlEndpoint"));
}

#[test]
fn every_iri_dereferences_under_the_archives_own_base() {
    let scratch = mined();
    scratch
        .write("odd.csv", "id,title,place\na/b #1?,<script>alert(1)</script>,Кам’янець\n")
        .ok(&["import", "odd.csv"]);
    scratch.ok(&["config", "--base", "https://songs.example.org/folk/"]);
    let served = Served::start(&scratch, &[]);
    for iri in
        scratch.select("{ SELECT DISTINCT ?x { ?x ?p ?o } } FILTER STRSTARTS(STR(?x), 'https://songs')")
    {
        let path = percent_encoding::utf8_percent_encode(
            &iri["https://songs.example.org".len()..],
            percent_encoding::CONTROLS,
        )
        .to_string();
        let page = served.get(&path, &[("host", "songs.example.org"), ("accept", "text/html")]);
        assert!(
            page.status == 200 && page.body.starts_with("<!DOCTYPE") && !page.body.contains("<script>alert"),
            "{iri}"
        );
        assert!(
            served
                .get(&path["/folk".len()..], &[("accept", "application/n-triples")])
                .body
                .contains(&format!("<{iri}> <")),
            "{iri}"
        );
    }
    for media_type in ["text/turtle", "application/ld+json", "application/rdf+xml"] {
        for path in ["/song/songs/1", "/ontology"] {
            assert!(
                served.get(path, &[("accept", media_type)]).headers["content-type"]
                    .to_str()
                    .unwrap()
                    .starts_with(media_type)
            );
        }
    }
    assert!(served.get("/folk/song/songs/1", &[]).body.contains("href=\"../../static/style.css\""));
}

#[test]
fn is_read_only_and_closed_to_other_sites_by_default() {
    let scratch = Scratch::new();
    let served = Served::start(scratch.import("id\n1\n"), &[]);
    assert_eq!(served.send("POST", "/sparql", &[UPDATE, BEARER], "DROP ALL").status, 403);
    assert_eq!(served.send("DELETE", "/store?graph=a:g", &[], "").status, 403);
    assert_eq!(served.get("/", &[("host", "rebound.example")]).status, 403);
    assert!(
        !served
            .get("/", &[("origin", "https://other.example")])
            .headers
            .contains_key("access-control-allow-origin")
    );
    let open = Served::start(&scratch, &["--cors", "https://other.example"]);
    assert_eq!(
        open.get("/", &[("origin", "https://other.example")]).headers["access-control-allow-origin"],
        "https://other.example"
    );
}

#[test]
fn writes_need_the_token_and_cannot_be_forged() {
    let scratch = Scratch::new();
    let served = Served::start(scratch.import("id\n1\n"), &["--token", TOKEN]);
    let insert = |headers: &[(&str, &str)]| {
        served.send("POST", "/sparql", &[headers, &[UPDATE]].concat(), "INSERT DATA { <a:s> <a:p> 1 }").status
    };
    let login = served.send(
        "POST",
        "/login",
        &[("content-type", "application/x-www-form-urlencoded")],
        &format!("token={TOKEN}"),
    );
    let cookie = ("cookie", login.headers["set-cookie"].to_str().unwrap().split(';').next().unwrap());
    assert_eq!(
        [
            insert(&[]),
            insert(&[("authorization", "Bearer wrong")]),
            insert(&[cookie]),
            insert(&[cookie, ("origin", "http://127.0.0.1:1")])
        ],
        [403, 401, 403, 403]
    );
    assert_eq!(served.get("/sparql?update=DROP%20ALL", &[BEARER]).status, 405);
    assert!(scratch.select("<a:s> ?p ?x").is_empty());
    assert_eq!(
        [insert(&[cookie, ("origin", &format!("http://{}", served.address))]), insert(&[BEARER])],
        [204, 204]
    );

    let store = |method, body| {
        served.send(method, "/store?graph=a:g", &[BEARER, ("content-type", "text/turtle")], body).status
    };
    assert_eq!(
        [
            store("GET", ""),
            store("PUT", "<a:s> <a:p> 2, [] ."),
            store("POST", "<a:s> <a:p> 3, [] ."),
            store("PUT", "broken")
        ],
        [404, 201, 204, 400]
    );
    assert_eq!(scratch.select("<a:s> ?p ?x").len(), 5);
    assert_eq!([store("GET", ""), store("DELETE", ""), store("DELETE", "")], [200, 204, 404]);
}

#[test]
fn fetches_nothing_that_a_query_or_file_names() {
    let (scratch, bait) = (Scratch::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/", bait.local_addr().unwrap());
    let served = Served::start(scratch.import("id\n1\n"), &["--token", TOKEN]);
    assert_eq!(served.query(&format!("SELECT * {{ SERVICE <{url}> {{ ?s ?p ?o }} }}")).status, 400);
    assert_eq!(served.query(&format!("SELECT * FROM <{url}> {{ ?s ?p ?o }}")).body.lines().count(), 1);
    assert_eq!(served.send("POST", "/sparql", &[UPDATE, BEARER], &format!("LOAD <{url}>")).status, 400);
    scratch
        .write("remote.jsonld", format!(r#"{{"@context": "{url}", "@id": "a:s"}}"#))
        .fails(&["import", "remote.jsonld"]);
    bait.set_nonblocking(true).unwrap();
    assert!(bait.accept().is_err());
}

#[test]
fn survives_queries_that_pass_its_limits() {
    let scratch = Scratch::new();
    let served = Served::start(scratch.import("id\n1\n"), &["--timeout", "1.5", "--memory", "128"]);
    let hogs = [
        format!(
            "SELECT (COUNT(*) AS ?n) {{ {} FILTER (?v0 + ?v1 + ?v2 + ?v3 + ?v4 + ?v5 < 0) }}",
            cross_product(6)
        ),
        format!("SELECT * {{ {} }} ORDER BY DESC(?v1 * ?v2) LIMIT 1", cross_product(5)),
        format!("SELECT * {{ {} }}", cross_product(5)),
        format!("ASK {{ FILTER {}1{} }}", "(".repeat(500_000), ")".repeat(500_000)),
    ];
    for hog in &hogs {
        let answer = served.query(hog);
        assert!(answer.status >= 400 && answer.body.len() < 1000, "{}: {}", &hog[..20], answer.status);
    }
    let patient = Served::start(&scratch, &["--timeout", "600", "--workers", "2"]);
    let start_hog = || {
        let mut client = TcpStream::connect(&patient.address).unwrap();
        write!(client, "POST /sparql HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/sparql-query\r\nContent-Length: {}\r\n\r\n{}", hogs[0].len(), hogs[0]).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(200));
        client
    };
    // One hog stays and one hangs up, so this is answered only if the second worker was freed.
    let _staying = start_hog();
    drop(start_hog());
    assert_eq!(patient.query(COUNT).body, "n\r\n1\r\n");
}

#[test]
fn publishes_its_graphs_and_withdraws_them() {
    let (source, mirror) = (Scratch::new(), Scratch::new());
    source
        .import("id,genre\n1,dance\n2,dance\n")
        .write("more.ttl", "<a:s> <a:p> 1 .")
        .ok(&["import", "more.ttl"]);
    mirror.ok(&["config", "--base", "https://mirror.example/"]);
    let served = Served::start(&mirror, &["--token", TOKEN]);
    let url = format!("http://{}/store", served.address);
    assert!(source.fails(&["publish", &url]).contains("403"));
    source.ok(&["publish", &url, "--token", TOKEN]);
    assert_eq!((mirror.select("?x fg:genre ?genre").len(), mirror.select("<a:s> ?p ?x").len()), (2, 1));
    source.ok(&["remove", "--collection", "more.ttl"]);
    source.ok(&["set", "2", "access", "closed"]);
    source.ok(&["publish", &url, "--user", &format!("anyone:{TOKEN}")]);
    assert_eq!((mirror.select("?x fg:genre ?genre").len(), mirror.select("<a:s> ?p ?x").len()), (1, 0));
}

#[test]
fn clients_that_stall_are_dropped() {
    let scratch = Scratch::new();
    let rows: String =
        (0..300).map(|song| format!("{song},{}\n", format!("word{song} ").repeat(10_000))).collect();
    scratch.import(&format!("id,lyrics\n{rows}"));
    let served = Served::start(&scratch, &["--timeout", "3"]);
    let send = |request: &str| {
        let mut stream = TcpStream::connect(&served.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    };
    let mut deaf = send("GET /store HTTP/1.1\r\nHost: localhost\r\n\r\n");
    let mut status = [0; 12];
    deaf.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");
    // Each of these ends only when the server hangs up.
    for unfinished in ["", "GET / HTTP/1.1\r\nHo"] {
        send(unfinished).read_to_end(&mut Vec::new()).unwrap();
    }
    let mut received = Vec::new();
    _ = deaf.read_to_end(&mut received);
    assert!(received.len() < 20_000_000, "the whole answer was kept for it");
}

#[test]
fn a_write_over_http_releases_nothing_in_passing_and_names_what_it_does() {
    let scratch = Scratch::new();
    scratch.import("id,title\n1,Secret\n").ok(&["set", "1", "access", "sacred"]);
    let served = Served::start(&scratch, &["--token", TOKEN]);
    let dropped = served.send("DELETE", "/store?graph=http://localhost:8390/graph/curation", &[BEARER], "");
    assert_eq!((dropped.status, dropped.body.as_str()), (200, "Still withheld: 1.\n"));
    scratch.assert_safe();
    let released =
        served.send("POST", "/sparql", &[BEARER, UPDATE], "DELETE WHERE { ?song fg:access ?word }");
    assert_eq!(released.body, "Released to the public: song 1; collection songs.\n");
    assert_eq!(scratch.column(&["history"], "action"), ["import", "set", "graph store", "update"]);
}
