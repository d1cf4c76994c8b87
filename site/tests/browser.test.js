import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

import { TOKEN, serve } from "./served.js";

const { url, run } = await serve((run, folder) => run("demo", `${folder}/demo`));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
});
after(() => browser.close());

/** Runs a test on a page that may log no error and ask no other server for anything. */
function browse(name, steps, viewport = { width: 1200, height: 900 }) {
  test(name, async () => {
    const page = await browser.newPage({ baseURL: url, viewport });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(url) || faults.push(request.url()));
    await steps(page);
    assert.deepEqual(faults, []);
    await page.close();
  });
}

browse("from the overview to a rule, a pattern and a song", async (page) => {
  await page.goto("/");
  await page.getByRole("link", { name: /religiosa.* hold \[/ }).first().click();
  await page.getByRole("heading", { name: /Counterexamples/ }).waitFor();
  await page.locator("table.counts tbody a").click();
  await page.getByRole("heading", { name: /^Pattern \[/ }).waitFor();
  await page.locator(".excerpt p a").last().click();
  await page.locator(".score svg .marked").first().waitFor();
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByRole("button", { name: "Stop" }).click();
});

browse("from the heat map to songs, and from a fragment to its notes", async (page) => {
  await page.goto("/heatmap");
  await page.locator("td a.rule").first().click();
  await page.locator(".findings a").first().waitFor();
  await page.getByRole("link", { name: "Search" }).click();
  await page.getByLabel("A fragment of melody").fill("-3 +1 -3 +2");
  await page.keyboard.press("Enter");
  await page.locator("table.songs a").first().click();
  await page.locator(".score svg .marked").first().waitFor();
  assert.equal(await page.locator(".score svg .marked").count(), 5);
});

browse("the editor runs a built-in query", async (page) => {
  await page.goto("/sparql");
  await page.getByLabel("Start from").selectOption({ label: "How many songs does each genre have, with those below it?" });
  await page.locator(".yasqe_queryButton").click();
  await page.locator(".yasr").getByText("Dance > danza").waitFor();
});

browse("a curator accepts a suggestion with one key, and takes it back", async (page) => {
  const unlabelled = () => run("query", "songs-without-genre").split("\n").length;
  const before = unlabelled();
  await page.goto("/review");
  await page.getByLabel("The curator's token").fill(TOKEN);
  await page.keyboard.press("Enter");
  await page.locator(".score svg").waitFor();
  await page.keyboard.press("a");
  await page.getByRole("status").filter({ hasText: "Accepted" }).waitFor();
  assert.equal(unlabelled(), before - 1);
  await page.waitForLoadState();
  await page.keyboard.press("u");
  await page.getByRole("status").waitFor({ state: "detached" });
  assert.equal(unlabelled(), before);
});

browse(
  "no page is wider than a phone",
  async (page) => {
    run("labels", "rename", "place", "Lapurdi", "Lapurdi and the coast of the Euskalherrikoiparraldekoeskualdea");
    const paths = ["", "genres", "places", "place/nafarroa", "heatmap", "songs", "search?words=izarra", "sparql", "ontology"];
    for (const path of [...paths, "song/synthetic-demo/synthetic-0001"]) {
      await page.goto(`/${path}`, { waitUntil: "networkidle" });
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), path);
    }
  },
  { width: 375, height: 700 },
);
