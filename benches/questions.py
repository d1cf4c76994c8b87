"""Queries of other kinds than the built-in ones, for any analysed archive."""

PREFIXES = """PREFIX fg: <https://w3id.org/folkgraph#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX dcterms: <http://purl.org/dc/terms/>
"""

QUESTIONS = {
    "a page of titles": "SELECT ?song ?title { ?song a fg:Song ; dcterms:title ?title } "
    "ORDER BY ?title STR(?song) LIMIT 50 OFFSET 500",
    "a regular expression": 'SELECT ?song { ?song dcterms:title ?title FILTER REGEX(?title, "^d.*r$", "i") }',
    "shared titles": "SELECT ?title (COUNT(*) AS ?n) { ?song a fg:Song ; dcterms:title ?title } "
    "GROUP BY ?title HAVING (COUNT(*) > 3)",
    "a computed key": "SELECT ?letter (COUNT(*) AS ?n) { ?song a fg:Song ; dcterms:title ?title "
    "BIND (UCASE(SUBSTR(?title, 1, 1)) AS ?letter) } GROUP BY ?letter",
    "means and extremes": "SELECT ?class (SUM(?support) AS ?sum) (MAX(?confidence) AS ?best) "
    "{ ?rule fg:consequent ?class ; fg:support ?support ; fg:confidence ?confidence } GROUP BY ?class",
    "a range": "SELECT ?rule ?n { ?rule fg:support ?n ; fg:confidence ?c FILTER (?n >= 100 && ?c > 0.9) }",
    "a path": "SELECT ?top (COUNT(DISTINCT ?song) AS ?n) { ?song fg:annotatedPlace/skos:broader* ?top "
    "FILTER NOT EXISTS { ?top skos:broader [] } } GROUP BY ?top",
    "a union": "SELECT ?name (COUNT(*) AS ?n) { { ?song fg:annotatedGenre ?class } UNION "
    "{ ?song fg:annotatedPlace ?class } ?class fg:path ?name } GROUP BY ?name ORDER BY DESC(?n) ?name LIMIT 20",
    "a difference": "SELECT (COUNT(*) AS ?n) { ?song a fg:Song MINUS { ?song fg:place/skos:broader ?place } }",
    "a subquery": "SELECT ?notes ?n { { SELECT ?pattern (COUNT(*) AS ?n) { ?song fg:containsPattern ?pattern } "
    "GROUP BY ?pattern } ?pattern fg:expression ?notes } ORDER BY DESC(?n) ?notes LIMIT 25",
    "a join of a table with itself": "SELECT ?a ?b (COUNT(*) AS ?n) { ?song fg:annotatedGenre ?a, ?b "
    "FILTER (STR(?a) < STR(?b)) } GROUP BY ?a ?b HAVING (COUNT(*) > 10)",
    "a graph": "CONSTRUCT { ?class rdfs:label ?name ; skos:broader ?above } "
    "WHERE { ?class a fg:Place ; fg:path ?name OPTIONAL { ?class skos:broader ?above } }",
}
