// The demo, served by the real binary for as long as the tests run.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

const FOLKGRAPH = process.env.FOLKGRAPH ?? new URL("../../target/release/folkgraph", import.meta.url).pathname;

export const TOKEN = "a-token-for-tests";

/** Makes a store with `fill`, which is given a way to run folkgraph and a scratch folder, and serves it. */
export async function serve(fill) {
  const folder = mkdtempSync(join(tmpdir(), "folkgraph-"));
  const store = ["--store", join(folder, "store")];
  const run = (...command) => execFileSync(FOLKGRAPH, [...store, ...command], { encoding: "utf8", stdio: "pipe" });
  fill(run, folder);
  const server = spawn(FOLKGRAPH, [...store, "serve", "--bind", "127.0.0.1:0", "--token", TOKEN]);
  after(() => {
    server.kill();
    rmSync(folder, { recursive: true });
  });
  const [line] = await once(createInterface(server.stderr), "line");
  return { url: line.match(/http:\/\/[^/]+/)[0], run };
}
