// Takes docs/screenshot.png: the review of fixtures/sample, as a real Gitea shows it.
// Needs a build, gitea, chromium (or its path in CHROMIUM), bubblewrap and R. Other arguments go to `codegloss review`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openPage } from "./screenshot/chromium.mjs";
import { eventually, startGitea } from "./screenshot/gitea.mjs";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const TITLE = "Tighten the exclusion rules";

async function openRequest(gitea, folder) {
  const settings = ["user.name=lab", "user.email=lab@example.org", "commit.gpgsign=false"].flatMap((one) => [
    "-c",
    one,
  ]);
  const git = (...args) => execFileSync("git", [...settings, ...args], { cwd: folder, stdio: "pipe" });
  await eventually(() => gitea.api("POST", "/user/repos", { name: "survey" }));
  await gitea.api("PUT", "/repos/lab/survey/collaborators/codegloss", { permission: "write" });
  git("init", "--quiet");
  for (const [version, branch, message] of [
    ["before", "main", "Analyse the survey"],
    ["after", "exclusions", TITLE],
  ]) {
    git("read-tree", "--empty");
    git("--work-tree", join(ROOT, "fixtures/sample", version), "add", "--all", "--force");
    git("commit", "--message", message);
    git(
      "push",
      `${gitea.url.replace("://", `://lab:${gitea.tokens.lab}@`)}/lab/survey.git`,
      `HEAD:refs/heads/${branch}`,
    );
  }
  await eventually(() =>
    gitea.api("POST", "/repos/lab/survey/pulls", { title: TITLE, base: "main", head: "exclusions" }),
  );
}

function postReview(gitea, folder) {
  const forge = { GITEA_URL: gitea.url, GITEA_TOKEN: gitea.tokens.codegloss, GITEA_REPOSITORY: "lab/survey" };
  const flags = ["--post", "--pr", "1", "--results", "--model", "none", "--cache-dir", join(folder, "cache")];
  execFileSync(process.execPath, [join(ROOT, "dist/src/cli/main.js"), "review", ...flags, ...process.argv.slice(2)], {
    cwd: folder,
    env: { ...process.env, ...forge, no_proxy: "127.0.0.1" },
    stdio: "inherit",
  });
}

/** Runs in the page. Leaves the summary, then the comment on the edit that changed results, and gives their box. */
async function framed() {
  await document.fonts.ready;
  const summary = [...document.querySelectorAll(".timeline-item.comment")].find((one) =>
    one.querySelector(".markup")?.textContent.trim().startsWith("codegloss"),
  );
  const threads = [...document.querySelectorAll(".conversation-holder")];
  if (document.readyState !== "complete" || !summary) return null;
  const thread = threads.find((one) => one.querySelector(".markup table")) ?? threads[0];
  const frame = Object.assign(document.createElement("div"), { className: "timeline-item" });
  if (thread) summary.after(frame);
  if (thread) frame.append(thread);
  const [top, bottom] = [summary, thread ?? summary].map((element) => element.getBoundingClientRect());
  const left = summary.querySelector(".timeline-avatar").getBoundingClientRect().left;
  const margin = 8;
  const size = { width: top.right - left + 2 * margin, height: bottom.bottom - top.top + margin };
  return { x: left + scrollX - margin, y: top.top + scrollY, ...size, scale: 1 };
}

async function photograph(page, url) {
  await page.send("Emulation.setDeviceMetricsOverride", {
    width: 1280,
    height: 2400,
    deviceScaleFactor: 1.5,
    mobile: false,
  });
  await page.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: "light" }] });
  await page.send("Page.navigate", { url });
  const clip = await eventually(async () => {
    const { result } = await page.send("Runtime.evaluate", {
      expression: `(${framed})()`,
      awaitPromise: true,
      returnByValue: true,
    });
    if (!result.value?.width)
      throw new Error(`${url} shows no summary. Gitea's page may have changed: ${result.description ?? ""}`);
    return result.value;
  });
  return Buffer.from((await page.send("Page.captureScreenshot", { clip, captureBeyondViewport: true })).data, "base64");
}

const scratch = mkdtempSync(join(tmpdir(), "codegloss-screenshot-"));
const folder = () => mkdtempSync(join(scratch, "part-"));
let gitea;
let page;
try {
  gitea = await startGitea(folder());
  await openRequest(gitea, folder());
  postReview(gitea, folder());
  page = await openPage(folder());
  writeFileSync(join(ROOT, "docs/screenshot.png"), await photograph(page, `${gitea.url}/lab/survey/pulls/1`));
} finally {
  await Promise.all([page?.close(), gitea?.stop()]);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
