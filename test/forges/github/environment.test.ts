import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { UsageError } from "../../../src/errors.js";
import { parseEvent, workflowEvent } from "../../../src/forges/github/event.js";
import { githubProject } from "../../../src/forges/github/project.js";
import { githubSettingsFrom } from "../../../src/forges/github/settings.js";
import { logLine } from "../../../src/render/escape.js";
import { temporaryFolder } from "../../support/repository.js";

const required = { GITHUB_TOKEN: "secret", GITHUB_REPOSITORY: "lab/survey" };

describe("settings", () => {
  const enterprise = ["https://git.example", "https://git.example/api/v3", "https://git.example/api/graphql"];

  test.each([
    [{ GITHUB_API_URL: "" }, ["https://github.com", "https://api.github.com", "https://api.github.com/graphql"]],
    [{ GITHUB_SERVER_URL: "https://git.example/" }, enterprise],
    [{ GITHUB_API_URL: "https://git.example/api/v3" }, enterprise],
    [
      { GITHUB_SERVER_URL: "https://lab.ghe.com" },
      ["https://lab.ghe.com", "https://api.lab.ghe.com", "https://api.lab.ghe.com/graphql"],
    ],
  ])("URLs that are not given follow from %j", (env, urls) => {
    const { serverUrl, apiUrl, graphqlUrl } = githubSettingsFrom({ ...required, ...env });
    expect([serverUrl, apiUrl, graphqlUrl]).toEqual(urls);
  });

  test.each([
    [{}, /^GITHUB_TOKEN must be set.* GITHUB_REPOSITORY must be set/],
    [{ ...required, GITHUB_REPOSITORY: "lab/.." }, /OWNER\/NAME/],
    [{ ...required, GITHUB_API_URL: "git.example" }, /^GITHUB_API_URL must be an http/],
    [
      { ...required, GITHUB_SERVER_URL: "https://me:secret@git.example" },
      /^GITHUB_SERVER_URL must not hold credentials\.$/,
    ],
  ])("what is wrong with %j is named", (env, message) => {
    expect(() => githubSettingsFrom(env)).toThrow(UsageError);
    expect(() => githubSettingsFrom(env)).toThrow(message);
  });
});

test.each([
  ["head", "R/my file #2.R", "new/R/my%20file%20%232.R#L3"],
  ["base", "étude (v2)/[a]*?.py", "old/%C3%A9tude%20%28v2%29/%5Ba%5D%2A%3F.py#L3"],
  ["head", "100%2F.Rmd", "new/100%252F.Rmd?plain=1#L3"],
] as const)("a link to %s's %s is encoded", (side, path, end) => {
  const links = githubProject(githubSettingsFrom(required)).links({ base: "old", head: "new" });
  expect(links(side, path, 3)).toBe(`https://github.com/lab/survey/blob/${end}`);
});

describe("events", () => {
  const [none, a, b] = ["0", "a", "b"].map((digit) => digit.repeat(40));
  const push = (ref, before, after) => ({ ref, before, after, repository: { default_branch: "main" } });

  test.each([
    ["a new branch", push("refs/heads/fix/x", none, b), { kind: "push", push: { branch: "fix/x", before: null } }],
    ["a push", push("refs/heads/main", a, b), { kind: "push", push: { before: a, after: b } }],
    ["a deleted branch", push("refs/heads/old", a, none), { kind: "ignored" }],
    ["a tag", push("refs/tags/v1", none, b), { kind: "ignored" }],
  ])("%s is told apart", (_name, payload, expected) => {
    expect(parseEvent("push", payload)).toMatchObject(expected);
  });

  test.each([
    [{ full_name: "lab/survey" }, false],
    [{ full_name: "outsider/survey" }, true],
    [null, true],
  ])("a head in %j is a fork's: %s", (repo, fromFork) => {
    const base = { sha: a, ref: "main", repo: { full_name: "lab/survey" } };
    const payload = { pull_request: { number: 7, state: "open", base, head: { sha: b, ref: "x", repo } } };
    expect(parseEvent("pull_request_target", payload)).toMatchObject({ number: 7, request: { head: b, fromFork } });
  });

  test.each(["{", '{"pull_request":{}}'])("the payload %s is a usage error of one line", (text) => {
    const GITHUB_EVENT_PATH = join(temporaryFolder(), "event.json");
    writeFileSync(GITHUB_EVENT_PATH, text);
    expect(() => workflowEvent({ GITHUB_EVENT_PATH })).toThrow(/^The event in GITHUB_EVENT_PATH cannot be read .*$/);
  });
});

test.each(["::error::x", "a\n::error::x", "a\r  ::error::x", "a ##[error]x", "##\u0000[error]x"])(
  "%j is no workflow command in the log",
  (text) => {
    expect(logLine(text)).not.toMatch(/^\s*::|##\[|[\r\n]/);
  },
);
