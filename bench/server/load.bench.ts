// Sends pushes to a real server until it has finished 1,000 reviews, and prints how fast it answered and what it held.
// It runs under Jest for the sake of the GitHub double. npm run bench:server
import { setTimeout } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { BASE, CLEAN_BEFORE } from "../../test/support/github/samples.js";
import { runProgram } from "../../test/support/process.js";
import { startApp } from "../../test/support/server/app.js";
import { startPostgres } from "../../test/support/server/postgres.js";
import { serve } from "../../test/support/server/serve.js";

const JOBS = Number(process.env.JOBS ?? 1000);
const REPOSITORIES = 12;
const withAge = (age) => ({ "R/clean.R": CLEAN_BEFORE.replace("18", age) });

/** In milliseconds, by curl's clock, since this process blocks on git for the double. */
async function timeToAcknowledge(server, { headers, body }) {
  const fields = Object.entries(headers).flatMap(([name, value]) => ["--header", `${name}: ${value}`]);
  const flags = ["--silent", "--noproxy", "*", "--write-out", "%{http_code} %{time_total}", "--data-binary", body];
  const { stdout } = await runProgram("curl", [...flags, ...fields, `${server.url}/api/github/webhooks`], {});
  const [status, seconds] = stdout.split("\n").at(-1).split(" ");
  expect(status).toBe("202");
  return Math.round(Number(seconds) * 1000);
}

test.each(["embedded", "PostgreSQL"])(
  "%s",
  async (queue) => {
    const app = await startApp();
    const repositories = [];
    while (repositories.length < REPOSITORIES) repositories.push(await app.repository(BASE, withAge(19)));
    const DATABASE_URL = queue === "embedded" ? "" : (await startPostgres()).url;
    const server = await serve({ ...app.env, DATABASE_URL, CODEGLOSS_CONCURRENCY: "4" });
    const published = (logs) => logs.filter(({ outcome }) => outcome === "published").length;
    const finished = (github) => published(server.logs.filter(({ repository }) => repository === `lab/${github.name}`));
    const megabytes = async (name) => Math.round((await server.metric(name)) / 1e6);

    const sent = new Map(repositories.map((github) => [github, 0]));
    const memory = [];
    const times = [];
    while (memory.length < 10) {
      // Each request is pushed to once its last review is done, so the workers are never idle and no job is skipped.
      for (const github of repositories.filter((github) => finished(github) === sent.get(github))) {
        sent.set(github, sent.get(github) + 1);
        github.push(withAge(20 + times.length));
        times.push(await timeToAcknowledge(server, github.delivery()));
      }
      if (published(server.logs) >= ((memory.length + 1) * JOBS) / 10) {
        const [resident, heap] = ["process_resident_memory_bytes", "nodejs_heap_size_used_bytes"];
        memory.push(`${await megabytes(resident)} (${await megabytes(heap)})`);
      }
      await setTimeout(100);
    }

    times.sort((a, b) => a - b);
    const at = (share) => times[Math.ceil(share * times.length) - 1];
    process.stdout.write(
      `${queue}: ${times.length} deliveries; median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms, most ${at(1)} ms\n` +
        `Resident (heap) MB after each tenth of ${JOBS} reviews: ${memory.join(", ")}\n`,
    );
    expect(server.outcomes().filter((outcome) => outcome !== "published")).toEqual([]);
  },
  7_200_000,
);
