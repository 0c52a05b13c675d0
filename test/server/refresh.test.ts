import { expect, test } from "@jest/globals";
import { DOCS_BRANCH } from "../../src/forges/proposals.js";
import { startApp } from "../support/server/app.js";
import { serve } from "../support/server/serve.js";
import { cutting, dosing, TRUE_DOCS } from "../support/stale-docs.js";

test("two pushes at once give one documentation request, which the app does not review", async () => {
  const app = await startApp();
  const [server, github] = await Promise.all([
    serve({ ...app.env, CODEGLOSS_CONCURRENCY: "2" }),
    app.repository(TRUE_DOCS, {}),
  ]);
  github.appPushes = true;
  const pushed = (files) =>
    github.delivery("push", github.pushEvent("refs/heads/main", github.tip("main"), github.pushToMain(files)));
  const [older, newer] = [pushed(cutting(21)), pushed(dosing("mass"))];
  expect([await server.send(newer), await server.send(older), await server.send(older)]).toEqual([202, 202, 200]);
  await server.idle();
  const refreshes = server.logs.filter(({ task, msg }) => task === "refresh" && /^(Started|Finished)/.test(msg));
  expect(refreshes.map(({ msg }) => msg)).toEqual(["Started.", "Finished.", "Started.", "Finished."]);
  expect(github.proposals).toMatchObject([{ body: expect.stringMatching(/`clean.R`.*`dose.py`/s) }]);
  expect(github.checks).toHaveLength(2);

  github.pull.branch = DOCS_BRANCH;
  const own = github.pushEvent(`refs/heads/${DOCS_BRANCH}`, "0".repeat(40), github.tip(DOCS_BRANCH));
  expect([await server.send(github.delivery()), await server.send(github.delivery("push", own))]).toEqual([200, 200]);
  github.pull.fork = true;
  expect(await server.send(github.delivery())).toBe(202);
  await server.idle();
});
