import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliDecompressSync } from "node:zlib";
import { describe, expect, test } from "@jest/globals";
import { pino } from "pino";
import { parseConfig } from "../../src/config/load.js";
import { defaultConfig } from "../../src/config/schema.js";
import { readPosted, settledBy } from "../../src/forges/posted.js";
import { readRefreshMarker } from "../../src/forges/refresh-marker.js";
import { commitSnapshot } from "../../src/git/snapshot.js";
import { markerIn } from "../../src/guide/marker.js";
import { packagePath } from "../../src/package-files.js";
import { completeReview } from "../../src/review/pipeline.js";
import { openDatabase } from "../../src/server/queue/database.js";
import { openIntake } from "../../src/server/queue/intake.js";
import { startWorker } from "../../src/server/queue/worker.js";
import { classifierFor } from "../../src/sources/classify.js";
import { readCode } from "../../src/tune/code.js";
import { driftOf, originOf } from "../../src/tune/origin.js";
import { requestOf } from "../support/changes.js";
import { temporaryFolder } from "../support/repository.js";
import { until } from "../support/server/serve.js";

// Each folder was written by that release itself, through scripts/write-released.mjs.
const RELEASES = packagePath("fixtures", "released");

describe.each(readdirSync(RELEASES))("what %s stored", (release) => {
  const pathOf = (name) => join(RELEASES, release, name);
  const read = (name) => readFileSync(pathOf(name), "utf8");
  const filesIn = (folder) =>
    Object.fromEntries(
      readdirSync(pathOf(folder), { recursive: true, encoding: "utf8" })
        .filter((path) => statSync(pathOf(join(folder, path))).isFile())
        .map((path) => [path, read(join(folder, path))]),
    );
  function sampleRequest(options = {}) {
    const before = filesIn("code/before");
    const gone = Object.fromEntries(Object.keys(before).map((path) => [path, null]));
    return requestOf(before, { ...gone, ...filesIn("code/after") }, options);
  }
  const { threads, comments, refresh, ignored, explained } = JSON.parse(read("comments.json"));
  const forge: any = { threads: async () => threads, comments: async () => comments };

  test("the config that init wrote means today's defaults", () => {
    expect(parseConfig(read("init.yml"))).toEqual(defaultConfig);
  });

  test("a config that sets every key keeps each value", () => {
    expect(parseConfig(read("defaults.yml"))).toMatchObject(JSON.parse(read("defaults.yml")));
  });

  test("each comment is known as ours, and its marker names a change by today's id and hashes", async () => {
    const posted = await readPosted(forge);
    const { changes } = await completeReview(sampleRequest());
    expect([posted.threads.length + posted.suggestions.length, posted.summaries.length]).toEqual([threads.length, 1]);
    expect(posted.threads.length).toBeGreaterThan(1);
    expect(changes.map(({ id, baseHash, headHash }) => [id, baseHash, headHash])).toEqual(
      expect.arrayContaining(posted.threads.map(({ marker }) => [marker.id, marker.base, marker.head])),
    );
    expect([...posted.ignored.units]).toEqual([ignored]);
  });

  test("what the model said in those comments is not asked again", async () => {
    const settled = settledBy(await readPosted(forge));
    const { changes } = await completeReview(sampleRequest({ config: { prose: "free" }, settled }));
    const said = changes.flatMap(({ id, explanation }) => (explanation ? [[id, explanation.text]] : []));
    expect(said.length).toBeGreaterThan(1);
    expect(explained).toMatchObject(Object.fromEntries(said));
  });

  test("the marker of the documentation pull request keeps its words", () => {
    expect(readRefreshMarker(refresh)).toMatchObject({
      base: expect.stringMatching(/^\w{40}$/),
      mends: ["a1"],
      words: { "0123456789ab": "The rows to keep.", ba9876543210: null },
    });
  });

  test("each page of the guide is known as ours, and as unedited", () => {
    const markers = Object.values(filesIn("guide")).map(markerIn);
    for (const marker of markers) expect(marker).toMatchObject({ isNewer: false, isEdited: false });
    expect(markers.map((marker) => marker.source)).toContain("analysis.R");
  });

  test("its queue opens, knows a repeated delivery, and hands out each waiting job", async () => {
    const folder = temporaryFolder();
    const input = brotliDecompressSync(readFileSync(pathOf("queue.tar.br")));
    execFileSync("tar", ["-C", folder, "--no-same-owner", "-xf", "-"], { input });
    const log = pino({ level: "silent" });
    const orders = JSON.parse(read("orders.json"));
    const database = await openDatabase(undefined, folder, log);
    const intake = openIntake(database.pool, log);
    const isNew = await intake.add(orders[0]);
    const served = [];
    const run: any = async ({ work }) => served.push(work) && { kind: "done", status: "published" };
    const settings = { concurrency: 1, lockSeconds: 5, firstPauseSeconds: 0.001, onEnding: () => {} };
    const worker = startWorker(database.pool, { ...settings, log, run });
    try {
      await until(async () => served.length === orders.length);
    } finally {
      await worker.stop(1);
      await intake.close();
      await database.close();
    }
    expect(isNew).toBe(false);
    for (const { delivery: _, ...order } of orders) expect(served).toContainEqual(expect.objectContaining(order));
  });

  test("a tuned model's record shows no drift on the code that it learnt from, and some on other code", async () => {
    const origin = originOf(JSON.parse(read("tuned-model.json")));
    const { repo, base, head } = sampleRequest();
    async function driftAt(commit) {
      const snapshot = await commitSnapshot(repo, commit);
      return driftOf(origin, (await readCode(snapshot, await classifierFor(snapshot, defaultConfig))).functions);
    }
    expect(await driftAt(head)).toBe(0);
    expect(await driftAt(base)).toBeGreaterThan(0);
  });

  test("the trainer reads the stage labels that segment printed, with a stage for every line of code", () => {
    const script = `import { labelledFiles } from "${pathToFileURL(packagePath("training", "labelled.mjs"))}";
      for await (const { path, outline, truth } of labelledFiles(process.argv[1]))
        console.log(path, truth.size === outline.pieces.flatMap(({ lines }) => lines).length);`;
    const args = ["--input-type=module", "--eval", script, pathOf("code/after/labels.json")];
    const { files } = JSON.parse(read("code/after/labels.json"));
    expect(files.length).toBeGreaterThan(1);
    expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toBe(
      files.map(({ path }) => `${path} true\n`).join(""),
    );
  });
});
