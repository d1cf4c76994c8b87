import assert from "node:assert/strict";
import { test } from "node:test";

import { QueryEngine } from "@comunica/query-sparql";

import { serve } from "./served.js";

const SONG = "http://localhost:8390/song/synthetic-demo/synthetic-0001";
const archive = await serve((run, folder) => run("demo", `${folder}/demo`, "--songs", "40"));
const library = await serve((run) => run("update", "-e", `INSERT DATA { <${SONG}> <http://example.org/shelf> "B7" }`));

async function values(query, sources) {
  const rows = await (await new QueryEngine().queryBindings(query, { sources })).toArray();
  return rows.map((row) => [...row.values()].map((term) => term.value).sort());
}

test("Comunica recognises the endpoint by its service description", async () => {
  const query = "SELECT (COUNT(*) AS ?n) { ?song a <https://w3id.org/folkgraph#Song> }";
  assert.deepEqual(await values(query, [`${archive.url}/sparql`]), [["40"]]);
});

test("Comunica joins the archive to a second endpoint", async () => {
  const query = "SELECT ?id ?shelf { ?song <http://purl.org/dc/terms/identifier> ?id ; <http://example.org/shelf> ?shelf }";
  assert.deepEqual(await values(query, [`${archive.url}/sparql`, `${library.url}/sparql`]), [["B7", "synthetic-0001"]]);
});
