//! Random SPARQL.

use fastrand::Rng;

/// Makes random SPARQL over a small vocabulary, so that joins meet.
pub struct Maker(pub Rng);

impl Maker {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.0.usize(..choices.len())].to_owned()
    }

    fn node(&mut self) -> String {
        format!("<http://e/n{}>", self.0.u8(..12))
    }

    fn predicate(&mut self) -> String {
        format!("<http://e/p{}>", self.0.u8(..4))
    }

    fn graph(&mut self) -> String {
        format!("<http://e/g{}>", self.0.u8(..3))
    }

    fn object(&mut self) -> String {
        if self.0.u8(..3) > 0 {
            self.node()
        } else {
            self.pick(&["1", "2", "30", "2.5", "\"a\"", "\"Ab\"", "\"a\"@eu", "true"])
        }
    }

    fn quads(&mut self, count: usize) -> String {
        (0..count)
            .map(|_| {
                format!(
                    "GRAPH {} {{ {} {} {} }} ",
                    self.graph(),
                    self.node(),
                    self.predicate(),
                    self.object()
                )
            })
            .collect()
    }

    fn variable(&mut self) -> String {
        self.pick(&["?a", "?b", "?c"])
    }

    fn triple(&mut self) -> String {
        let subject = if self.0.u8(..5) > 0 { self.variable() } else { self.node() };
        let predicate = if self.0.u8(..8) > 0 { self.predicate() } else { self.pick(&["?p", "?p", "?a"]) };
        let object = if self.0.u8(..4) > 0 { self.variable() } else { self.object() };
        format!("{subject} {predicate} {object} . ")
    }

    fn triples(&mut self) -> String {
        (0..self.0.u8(1..4)).map(|_| self.triple()).collect()
    }

    fn path(&mut self, depth: u8) -> String {
        match if depth == 0 { 0 } else { self.0.u8(..6) } {
            0 => self.predicate(),
            1 => format!("(^{})", self.path(depth - 1)),
            2 => format!("({}/{})", self.path(depth - 1), self.path(depth - 1)),
            3 => format!("({}|{})", self.path(depth - 1), self.path(depth - 1)),
            _ => format!("({}{})", self.path(depth - 1), self.pick(&["+", "*", "?"])),
        }
    }

    fn value(&mut self) -> String {
        let (one, other) = (self.variable(), self.variable());
        match self.0.u8(..9) {
            0 => self.object(),
            1 => format!("{one} + 1"),
            2 => format!("STR({one})"),
            3 => format!("COALESCE({one}, {other} * 2, \"none\")"),
            4 => format!("IF({}, {one}, {})", self.condition(0), self.object()),
            5 => format!("CONCAT(LANG({one}), COALESCE(STR({other}), \"-\"))"),
            6 => format!("IRI(REPLACE(STR({one}), \"n1\", \"n2\"))"),
            7 => format!("DATATYPE({one})"),
            _ => one,
        }
    }

    fn condition(&mut self, depth: u8) -> String {
        let (one, other, constant) = (self.variable(), self.variable(), self.object());
        match self.0.u8(..if depth == 0 { 11 } else { 16 }) {
            0 => format!("{one} != {constant}"),
            1 => format!("{one} > 1"),
            2 => format!("{one} = {other} || !BOUND(?c)"),
            3 => format!("CONTAINS(LCASE(STR({one})), \"a\")"),
            4 => format!("isIRI({one}) && {other} != {one}"),
            5 => format!("{one} = {constant}"),
            6 => format!("{one} IN ({constant}, {})", self.node()),
            7 => format!("{one} NOT IN ({constant}, {})", self.node()),
            8 => format!("sameTerm({one}, {other})"),
            9 => one,
            10 => format!("EXISTS {{ {} }}", self.triple()),
            11 => format!("!({})", self.condition(depth - 1)),
            12 => format!("({}) || ({})", self.condition(depth - 1), self.condition(depth - 1)),
            13 => format!("({}) && ({})", self.condition(depth - 1), self.condition(depth - 1)),
            14 => format!("NOT EXISTS {{ {} FILTER ({}) }}", self.triple(), self.condition(depth - 1)),
            _ => format!("NOT EXISTS {{ {} }}", self.triples()),
        }
    }

    fn pattern(&mut self, depth: u8) -> String {
        let mut pattern = if depth == 0 || self.0.bool() { self.triple() } else { self.triples() };
        let mut has_bind = false;
        for _ in 0..if depth == 0 { 0 } else { self.0.u8(..4) } {
            let mut within = || self.pattern(depth - 1);
            let (first, second) = (within(), within());
            pattern += &match self.0.u8(..15) {
                0 | 1 => format!("OPTIONAL {{ {first} }} "),
                2 => format!("{{ {first} }} UNION {{ {second} }} "),
                3 => format!("MINUS {{ {first} }} "),
                4 => {
                    let graph = if self.0.bool() { "?g".into() } else { self.graph() };
                    format!("GRAPH {graph} {{ {} OPTIONAL {{ {} }} }} ", self.triple(), self.triple())
                }
                5 => {
                    let [from, to] =
                        [(); 2].map(|()| if self.0.u8(..3) > 0 { self.variable() } else { self.node() });
                    format!("{from} {} {to} . ", self.path(2))
                }
                6 => format!("VALUES ?a {{ {} {} <http://e/absent> }} ", self.node(), self.node()),
                7 => format!(
                    "VALUES (?b ?c) {{ ({} UNDEF) ({} {}) }} ",
                    self.node(),
                    self.node(),
                    self.object()
                ),
                8 => format!("{{ {first} }} "),
                9 => format!("{{ SELECT {} ?a ?b {{ {first} }} }} ", self.pick(&["", "DISTINCT"])),
                10 => format!("{{ SELECT ?a (COUNT(*) AS ?n) {{ {first} }} GROUP BY ?a }} "),
                11 if !pattern.contains("?d") && !std::mem::replace(&mut has_bind, true) => {
                    let uses = format!("?c {} ?d . ", self.predicate());
                    format!("BIND ({} AS ?d) {}", self.value(), self.pick(&["", &uses]))
                }
                12 => self.triple(),
                _ => format!("FILTER ({}) ", self.condition(1)),
            };
        }
        pattern
    }

    pub fn query(&mut self) -> String {
        let pattern = self.pattern(2);
        match self.0.u8(..16) {
            0 => format!("ASK {{ {pattern} }}"),
            1 => format!("SELECT DISTINCT ?a ?b {{ {pattern} }}"),
            2 => {
                format!("SELECT ?a (COUNT(?b) AS ?k) (COUNT(DISTINCT ?c) AS ?m) {{ {pattern} }} GROUP BY ?a")
            }
            3 => format!("SELECT (COUNT(*) AS ?k) {{ {pattern} }}"),
            4 => format!(
                "SELECT ?a (COUNT(*) AS ?k) {{ {pattern} FILTER isIRI(?a) }} GROUP BY ?a ORDER BY DESC(?k) STR(?a) LIMIT 3"
            ),
            5 => format!("CONSTRUCT {{ ?a <http://e/to> ?b . ?b ?c ?d }} WHERE {{ {pattern} }}"),
            6 => format!(
                "SELECT ?b {{ {pattern} FILTER (isIRI(?b) || isNumeric(?b)) }} ORDER BY DESC(?b) OFFSET 2 LIMIT 5"
            ),
            7 => format!("SELECT (COUNT({} ?a) AS ?k) {{ {} }}", self.pick(&["", "DISTINCT"]), self.triple()),
            8 => format!("SELECT ?b (COUNT(*) * 2 AS ?k) {{ {pattern} }} GROUP BY ?b HAVING (COUNT(?a) > 1)"),
            9 => format!(
                "SELECT (SUM(?b) AS ?sum) (AVG(DISTINCT ?b * 2) AS ?mean) (MIN(?b) AS ?least) (MAX(?c + 0) AS ?most) \
                 (STRLEN(GROUP_CONCAT(STR(?a))) AS ?length) {{ {pattern} FILTER isNumeric(?b) }} {}",
                self.pick(&["", "GROUP BY ?a", "GROUP BY ?a (isIRI(?c))"])
            ),
            10 => format!("SELECT ?a ({} AS ?value) {{ {pattern} }}", self.value()),
            11 => format!(
                "SELECT DISTINCT ?a {{ {pattern} FILTER isIRI(?a) }} ORDER BY STRLEN(STR(?b)) DESC(?a) LIMIT 4"
            ),
            _ => format!("SELECT ?a ?b ?c ?d ?n ?p ?g {{ {pattern} }}"),
        }
    }

    pub fn update(&mut self) -> String {
        match self.0.u8(..8) {
            0 => format!("DELETE DATA {{ {} }}", self.quads(40)),
            1 => format!(
                "DELETE {{ GRAPH ?g {{ ?a {0} ?b }} }} INSERT {{ GRAPH ?g {{ ?b {0} ?a }} }} WHERE {{ GRAPH ?g {{ ?a {0} ?b }} }}",
                self.predicate()
            ),
            2 => {
                format!("{} SILENT {} TO {}", self.pick(&["COPY", "MOVE", "ADD"]), self.graph(), self.graph())
            }
            3 => format!("DELETE WHERE {{ GRAPH ?g {{ {} }} }}", self.triple()),
            _ => format!("INSERT DATA {{ {} }}", self.quads(110)),
        }
    }
}
