import { expect, test } from "@jest/globals";
import { parseEvent } from "../../src/forges/github/event.js";
import { isCommand, parseCommand } from "../../src/jobs/command.js";

test("only a comment that starts with /gloss is a command", () => {
  expect(["/gloss", "/Gloss why", "\n/gloss\ndocs"].filter(isCommand)).toHaveLength(3);
  expect(
    ["/glossary", "try /gloss why", "> /gloss apply", "`/gloss apply`", "Hi\n/gloss apply"].filter(isCommand),
  ).toEqual([]);
});

const HELP = { verb: "help" };
test.each([
  ["/gloss explain", { verb: "explain" }],
  ["/gloss WHY?", { verb: "why" }],
  ["/gloss usage `Survey.load()`", { verb: "usage", name: "Survey.load()" }],
  ["/gloss explain R/clean.R:drop.na.", { verb: "explain", name: "R/clean.R:drop.na" }],
  ["/gloss ignore `my file.R:fit`\r\nToo noisy", { verb: "ignore", name: "my file.R:fit" }],
  ["/gloss apply\n\nThanks", { verb: "apply" }],
  ["/gloss why is it 21", { verb: "ask", question: "why is it 21" }],
  ["/gloss why 21?", { verb: "ask", question: "why 21?" }],
  ["/gloss is `-x` kept?", { verb: "ask", question: "is `-x` kept?" }],
  ["/gloss", HELP],
  ["/gloss explian", HELP],
  ["/gloss apply?", HELP],
  ["/gloss apply main", HELP],
  ["/gloss ignore this and that", HELP],
  ["/gloss explain f --model ollama:big", HELP],
  ["/gloss examples --unsandboxed", HELP],
])("%j is read as %j", (body, command) => {
  expect(parseCommand(body)).toEqual(command);
});

const comment = { id: 5, body: "/gloss", user: { login: "ada", type: "User" } };
const onRequest = { action: "created", comment, issue: { number: 7, pull_request: {} } };

test("a new comment on a pull request is a remark, in the thread of its root", () => {
  const inline = (fields) => ({ action: "created", comment: { ...comment, ...fields }, pull_request: { number: 7 } });
  const remark = (thread) => ({
    kind: "remark",
    number: 7,
    remark: { id: "5", author: "ada", body: "/gloss", thread },
  });
  expect(parseEvent("issue_comment", onRequest)).toEqual(remark(null));
  expect(parseEvent("pull_request_review_comment", inline({ in_reply_to_id: 2 }))).toEqual(remark("2"));
  expect(parseEvent("pull_request_review_comment", inline({}))).toEqual(remark("5"));
});

test.each([
  ["an edit", { action: "edited" }],
  ["a comment on an issue", { issue: { number: 7 } }],
  ["a bot's comment", { comment: { ...comment, user: { login: "Copilot", type: "Bot" } } }],
  ["a deleted user's comment", { comment: { ...comment, user: null } }],
])("%s is no remark", (_, fields) => {
  expect(parseEvent("issue_comment", { ...onRequest, ...fields }).kind).toBe("ignored");
});
