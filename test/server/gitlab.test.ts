import { expect, test } from "@jest/globals";
import { BASE, HEAD } from "../support/github/samples.js";
import { startGitLab } from "../support/gitlab/double.js";
import { serve } from "../support/server/serve.js";

const SECRET = "a webhook secret";

test("a merge request is reviewed once its diff is there, and a command in its thread is answered", async () => {
  const gitlab = await startGitLab(BASE, HEAD);
  const server = await serve({ ...gitlab.env, GITLAB_WEBHOOK_SECRET: SECRET });
  const send = (event, key, payload, token = SECRET) => {
    const headers = { "x-gitlab-event": event, "x-gitlab-token": token, "idempotency-key": key };
    return server.send({ method: "POST", headers, body: JSON.stringify(payload) }, "/api/gitlab/webhooks");
  };
  gitlab.lateReads = 2;
  const opened = ["Merge Request Hook", "one", gitlab.mergeEvent()] as const;
  expect([await send(...opened, "a guess"), await send(...opened), await send(...opened)]).toEqual([401, 202, 200]);
  expect(await send("Issue Hook", "two", { object_kind: "issue" })).toBe(200);
  await server.idle();
  const [comment] = gitlab.inline();
  expect(comment).toMatchObject({ position: { new_path: "R/clean.R", new_line: 1 } });

  // The queue can store neither of these two characters.
  const command = `/gloss explain\n\0\ud800${"x".repeat(1_000_000)}`;
  expect(await send("Note Hook", "three", gitlab.comment(command, { below: comment }))).toBe(202);
  await server.idle();
  const { notes } = gitlab.discussions.find(({ notes }) => notes.includes(comment));
  expect(notes.at(-1).body).toMatch(/codegloss:reply[\s\S]*`21` \(was `18`\)/);
  expect(gitlab.quickActions).toEqual([]);
});
