import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { expect } from "@jest/globals";
import { BASE, CLEAN_BEFORE, NO_STAGES } from "../github/samples.js";
import { temporaryFolder } from "../repository.js";
import { launch, until } from "./serve.js";

const DELIVERIES = 200;
const REPOSITORIES = 2;
const FIRST_AGE = 20;
const FAST = { CODEGLOSS_LOCK_SECONDS: "4", CODEGLOSS_CONCURRENCY: "2" };

/** The minimal standard generator, so that the same things are sent and killed in each run. */
function randomFrom(seed) {
  let state = seed;
  return (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
}

/** A server that starts again in the same folder when it is killed. */
function supervised(env, role, logs) {
  const home = temporaryFolder();
  const start = () => {
    const server = launch({ ...env, ...FAST }, { args: ["--role", role], home });
    logs.push(server.logs);
    return server;
  };
  const self = {
    now: start(),
    async restart() {
      await self.now.ready;
      await self.now.kill();
      self.now = start();
    },
  };
  return self;
}

const withAge = (age) => CLEAN_BEFORE.replace("18", age);

/**
 * Makes all of a request's commits with one run of git, and gives a function that pushes the one for an age. Pushing
 * with git would take most of the test's time, which the workers would spend on jobs that the next push kills.
 */
function preparedPushes(github) {
  const commits = Array.from({ length: DELIVERIES }, (_, index) => {
    const [age, code] = [FIRST_AGE + index, withAge(FIRST_AGE + index)];
    const header = `commit refs/prepared\nmark :${age}\ncommitter Test <test@example.org> 1 +0000\ndata 0\n`;
    const parent = index === 0 ? `from ${github.pull.head}\n` : "";
    return `${header}${parent}M 100644 inline R/clean.R\ndata ${code.length}\n${code}\nget-mark :${age}\n`;
  });
  const options = { cwd: github.dir, input: commits.join(""), encoding: "utf8" } as const;
  const ids = execFileSync("git", ["fast-import", "--quiet"], options).split("\n");
  return (age) => {
    github.pull.head = ids[age - FIRST_AGE];
  };
}

const markerOf = ({ body }) => body.split("\n")[0].replace(/,"base".*| \{"base".*/, "");

/**
 * Sends pushes, duplicates and late deliveries while processes are killed. The first role takes the webhooks.
 * Then every last head must have been reviewed, and no comment may ever have stood twice.
 */
export async function survivesKills(app, env, roles) {
  const random = randomFrom(7);
  const logs = [];
  const processes = roles.map((role) => supervised({ ...app.env, ...env }, role, logs));
  const [receiver] = processes;
  const repositories = [];
  for (let count = 0; count < REPOSITORIES; count++)
    repositories.push(await app.repository({ ...BASE, ...NO_STAGES }, { "R/clean.R": withAge(19) }));

  const pushes = new Map(repositories.map((github) => [github, preparedPushes(github)]));

  const twins = new Set();
  const watch = setInterval(() => {
    for (const { name, inline, conversation } of repositories) {
      // A push outdates the thread before, so threads count for each commit.
      const markers = [...inline.map((comment) => comment.commit + markerOf(comment)), ...conversation.map(markerOf)];
      if (new Set(markers).size < markers.length) twins.add(name);
    }
  }, 10);

  const acknowledged = [];
  const held = [];
  const ages = new Map(repositories.map((github) => [github, 19]));
  const deliver = async (delivery) => {
    // As an operator would, from the forge's list of failed deliveries.
    await until(async () => (await receiver.now.send(delivery).catch(() => 0)) in { 200: 1, 202: 1 });
    acknowledged.push(delivery);
  };
  const writes = () => repositories.reduce((sum, github) => sum + github.writes.length, 0);
  let kills = 0;
  try {
    for (const github of repositories) await deliver(github.delivery());
    while (acknowledged.length + held.length < DELIVERIES) {
      const github = repositories[random(REPOSITORIES)];
      const move = random(10);
      if (move < 3) await deliver(acknowledged[random(acknowledged.length)]);
      else if (move < 4 && held.length > 0) await deliver(held.shift());
      else {
        ages.set(github, FIRST_AGE + acknowledged.length + held.length);
        pushes.get(github)(ages.get(github));
        if (move < 5) held.push(github.delivery());
        else await deliver(github.delivery());
      }
      if ((acknowledged.length + held.length) % 30 !== 0) continue;
      // Kills fall just after a write to the forge, or while a delivery is being stored, where they can do most harm.
      const before = writes();
      await until(() => writes() > before);
      const storing = deliver(github.delivery());
      await setTimeout(random(30));
      await processes[kills++ % processes.length].restart();
      await storing;
    }
    for (const delivery of held) await deliver(delivery);
    await receiver.now.idle();
  } finally {
    clearInterval(watch);
  }

  expect(acknowledged.length).toBeGreaterThanOrEqual(DELIVERIES);
  expect(kills).toBeGreaterThanOrEqual(6);
  expect([...twins]).toEqual([]);
  for (const github of repositories) {
    const { head } = github.pull;
    expect(github.conversation).toMatchObject([{ body: expect.stringContaining(`"head":"${head}"`) }]);
    expect(github.inline).toMatchObject([{ body: expect.stringContaining(`\`${ages.get(github)}\``) }]);
    const checks = github.checks.filter(({ head_sha }) => head_sha === head);
    expect(checks).toMatchObject([{ output: { summary: expect.stringContaining("drop_minors") } }]);
  }
  expect(logs.flat().filter(({ outcome }) => outcome === "failed")).toEqual([]);
}
