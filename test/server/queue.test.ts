import { once } from "node:events";
import { afterAll, afterEach, beforeAll, expect, test } from "@jest/globals";
import { pino } from "pino";
import { openDatabase } from "../../src/server/queue/database.js";
import { openIntake } from "../../src/server/queue/intake.js";
import { startWorker } from "../../src/server/queue/worker.js";
import { temporaryFolder } from "../support/repository.js";
import { until } from "../support/server/serve.js";

const log = pino({ level: "silent" });
const DONE = { kind: "done", status: "published" };
let database;
let intake;
let serial = 0;
const workers = [];

beforeAll(async () => {
  database = await openDatabase(undefined, temporaryFolder(), log);
  intake = openIntake(database.pool, log);
});
afterEach(() => Promise.all(workers.splice(0).map((worker) => worker.stop(0))));
afterAll(async () => {
  await intake.close();
  await database.close();
});

const order = (id, task, delivery = `delivery-${serial++}`) => ({
  delivery,
  forge: "gitea",
  repository: { id, path: `lab/${id}` },
  task,
});
const review = (number, head = "a") => ({ kind: "request", number, head });
const remark = (number) => ({ kind: "remark", number, remark: { id: "1", author: "a", body: "/gloss", thread: null } });
const untilKilled = ({ signal }) => once(signal, "abort").then(() => ({ kind: "killed" }));

function work(run, settings = {}) {
  const outcomes = [];
  const onEnding = (_work, outcome) => outcomes.push(outcome);
  const defaults = { concurrency: 1, lockSeconds: 5, firstPauseSeconds: 0.001 };
  workers.push(startWorker(database.pool, { ...defaults, log, run, onEnding, ...settings }));
  return outcomes;
}

const drained = () => until(async () => Object.values({ ...(await intake.counts()), failed: 0 }).every((n) => n === 0));

test("repositories take turns, however many jobs one of them has queued", async () => {
  for (const number of [1, 2, 3, 4]) await intake.add(order(1, review(number)));
  for (const number of [1, 2]) await intake.add(order(2, review(number)));
  const served = [];
  work(async ({ work }) => {
    served.push(work.repository.id);
    if (served.length === 5) for (const number of [1, 2, 3]) await intake.add(order(3, review(number)));
    return DONE;
  });
  await drained();
  expect(served).toEqual([1, 2, 1, 2, 1, 1, 3, 3, 3]);
});

test("a full queue takes no new job, commands fill only half of it, and a repeat is still known", async () => {
  const small = openIntake(database.pool, log, 2);
  const first = order(90, remark(1));
  expect(await small.add(first)).toBe(true);
  await expect(small.add(order(90, remark(2)))).rejects.toThrow("CODEGLOSS_QUEUE_LENGTH");
  expect(await small.add(order(90, review(3)))).toBe(true);
  await expect(small.add(order(90, review(4)))).rejects.toThrow("The queue is full");
  expect(await small.add(first)).toBe(false);
  work(async () => DONE);
  await drained();
  await small.close();
});

test("a command that waits for the model gives way to a new head of its request, and then runs again", async () => {
  const served = [];
  await intake.add(order(91, remark(1)));
  work(
    async (attempt) => {
      if (served.push(attempt.work.task.kind) > 1) return DONE;
      attempt.mayLinger();
      await intake.add(order(91, review(1)));
      return untilKilled(attempt);
    },
    { firstPauseSeconds: 4 },
  );
  await drained();
  expect(served).toEqual(["remark", "request", "remark"]);
});

test("a delivery that comes again is dropped, before its job ran and after, and supersedes nothing", async () => {
  const [first, second] = [order(4, review(1, "a")), order(4, review(1, "b"))];
  expect([await intake.add(first), await intake.add(second), await intake.add(first)]).toEqual([true, true, false]);
  const heads = [];
  const outcomes = work(async ({ work }) => heads.push(work.task.head) && DONE);
  await drained();
  expect(await intake.add(second)).toBe(false);
  expect([heads, outcomes]).toEqual([["b"], ["superseded", "published"]]);
});

test("a newer head stops the review that is running", async () => {
  await intake.add(order(5, review(1, "a")));
  const outcomes = work(async (attempt) => {
    if (attempt.work.task.head === "b") return DONE;
    await intake.add(order(5, review(1, "b")));
    return untilKilled(attempt);
  });
  await drained();
  expect(outcomes).toEqual(["superseded", "published"]);
});

test("two workers never hold one request at once, and a command supersedes no review", async () => {
  for (const task of [review(1), remark(1), remark(1)]) await intake.add(order(6, task));
  let [inside, most] = [0, 0];
  const run = async () => {
    most = Math.max(most, ++inside);
    await until(async () => (await intake.counts()).waiting === 0);
    inside--;
    return DONE;
  };
  const outcomes = [work(run, { concurrency: 2 }), work(run)];
  await drained();
  expect([most, outcomes.flat()]).toEqual([1, ["published", "published", "published"]]);
});

test("a job whose lock has gone to another may not write, is stopped, and runs again", async () => {
  await intake.add(order(7, review(1)));
  const seen = [];
  const outcomes = work(async ({ mayWrite, signal }) => {
    if (seen.push(await mayWrite()) > 1) return DONE;
    await database.pool.query("UPDATE codegloss_v1.subjects SET holder = 'another', held_until = now()");
    seen.push(await mayWrite(), signal.aborted);
    return { kind: "killed" };
  });
  await drained();
  expect([seen, outcomes]).toEqual([[true, false, true, true], ["published"]]);
});

test("an outage does not use up a job's tries, failures do, and a redelivery revives it", async () => {
  const job = order(8, review(1));
  await intake.add(job);
  const endings = [...Array(2).fill("outage"), ...Array(10).fill("failure")];
  const outcomes = work(async () => (endings.length > 0 ? { kind: endings.shift(), cause: "Cause" } : DONE));
  await drained();
  expect(outcomes).toEqual([...Array(11).fill("delayed"), "failed"]);
  expect(await intake.add(job)).toBe(true);
  await drained();
  expect(outcomes.at(-1)).toBe("published");
});

test("a job that a stop cut short is taken by the next worker", async () => {
  await intake.add(order(9, review(1)));
  let started = false;
  work((attempt) => {
    started = true;
    return untilKilled(attempt);
  });
  await until(() => started);
  await workers.pop().stop(0);
  const outcomes = work(async () => DONE);
  await drained();
  expect(outcomes).toEqual(["published"]);
});

test("a job of a later version is kept for a worker that knows it", async () => {
  await intake.add(order(10, review(1)));
  await database.pool.query(`UPDATE job SET data = '{"version": 2}' WHERE state = 'waiting'`);
  const outcomes = work(async () => DONE);
  await until(async () => (await intake.counts()).delayed === 1);
  expect(outcomes).toEqual([]);
});
