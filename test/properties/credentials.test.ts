import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { openCache } from "../../src/cache/store.js";
import { commitSnapshot } from "../../src/git/snapshot.js";
import { writeGuide } from "../../src/guide/index.js";
import { renderMarkdown } from "../../src/render/markdown.js";
import { renderTerminal } from "../../src/render/terminal.js";
import { completeReview } from "../../src/review/pipeline.js";
import { explainStanding } from "../../src/review/standing.js";
import { requestOf } from "../support/changes.js";
import { mended, wordyModel } from "../support/docs.js";
import { R_PACKAGE, settings, testIn } from "../support/examples.js";
import { temporaryFolder } from "../support/repository.js";

const seed = Number(process.env.SEED ?? 15);

/** Statements that hold `§`. Each sets `v`, or stands beside code that does. */
const PLACES = {
  R: [
    ...['api_key <- "§"', '"§" -> db.password', 'cfg$token <- "§"', "cfg[[\"client_secret\"]] <- '§'"],
    ...['v <- list(user = "lab", pwd = "§")', 'v <- c("X-Api-Key" = "§")', 'v <- c(Authorization = "Bearer §")'],
    ...['v <- c(Authorization = paste("Token", "§"))', 'Sys.setenv(GITHUB_PAT = "§")', 'options(census.key = "§")'],
    ...[
      'v <- Sys.getenv("DB_PASSWORD", "§")',
      'v <- Sys.getenv("API_TOKEN", unset = "§")',
      'v <- authenticate("lab", "§")',
    ],
    ...['v <- "postgres://lab:§@db.invalid/study"', 'v <- "https://x.invalid/a.csv?format=csv&access_token=§"'],
    ...[
      'v <- "Driver=x;UID=lab;PWD=§;"',
      'v <- \'{"password": "§"}\'',
      'v <- function(token = "§") 1',
      'census_api_key("§")',
    ],
    ...['secret <- if (TRUE) "§" else NULL', 'v <- exists("password") && password == "§"', "v <- 1 # old password: §"],
    ...[
      'password <- r"(§)"',
      `v <- c("${"long ".repeat(14)}", password = "§")`,
      'v <- "curl -u lab:§ https://x.invalid"',
    ],
  ],
  py: [
    ...['API_KEY = "§"', "db_password: str = '§'", 'cfg = {}; cfg["authToken"] = "§"', 'user, password = "lab", "§"'],
    ...[
      'v = dict(user="lab", passwd="§")',
      'v = {"X-Api-Key": "§"}',
      'v = {"Authorization": "Bearer §"}',
      'SECRET_KEY = b"§"',
    ],
    ...[
      'v = {"Authorization": "Bearer " + "§"}',
      'os.environ["AWS_SECRET_ACCESS_KEY"] = "§"',
      'v = os.getenv("HF_TOKEN", "§")',
    ],
    ...['v = dict(auth=("lab", "§"))', 'v = f"mysql://lab:§@{os.name}/study"', 'v = "https://x.invalid/a?key=§#top"'],
    ...[
      'v = "host=db user=lab password=§"',
      'v = "{\\"secret\\": \\"§\\"}"',
      'v = lambda token="§": 1',
      'v = [("api_key", "§")]',
    ],
    ...['token = os.environ.get("T") or "§"', 'password = ("§" "")', 'v = 1  # token = "§"', 'API_KEYS = ["§"]'],
    ...['password = """§"""', `v = dict(note="${"long ".repeat(14)}", password="§")`, 'private_key = "§".encode()'],
  ],
};

const secret = fc
  .uint8Array({ minLength: 12, maxLength: 30 })
  .map(
    (bytes) => `Zq7${[...bytes].map((byte, at) => ((byte + at * 37) % 256).toString(16).padStart(2, "0")).join("")}x9K`,
  );

/** Any eight characters of one give it away, as does its base64. */
function leaksIn(text, secrets) {
  const pieces = secrets.flatMap((one) => [...one.slice(7)].map((_, at) => one.slice(at, at + 8)));
  return [...pieces, ...secrets.map((one) => btoa(one).slice(0, 16))].filter((piece) => text.includes(piece));
}

const FORMS = {
  R: {
    script: (line, age) => `${line}\nkept <- subset(d, age > ${age})\n`,
    function: (line, age) =>
      `#' Connect to the study\n#' @param age A limit.\nconnect <- function(age = ${age}) {\n  ${line}\n  age\n}\n`,
    bare: (line, age) => `connect <- function(age = ${age}) {\n  ${line}\n  age\n}\n`,
  },
  py: {
    script: (line, age) => `import os\n${line}\nkept = d[d.age > ${age}]\n`,
    function: (line, age) =>
      `import os\ndef connect(age=${age}):\n    """Connect to the study."""\n    ${line}\n    return age\n`,
    bare: (line, age) => `import os\ndef connect(age=${age}):\n    ${line}\n    return age\n`,
  },
};

/** What stands in base and in head, given the statement with two secrets. */
const FATES = {
  added: (one) => ["v = 0", one],
  removed: (one) => [one, "v = 0"],
  replaced: (one, other) => [one, other],
  kept: (one) => [one, one],
};

function planted(language, place, form, fate, secrets, index) {
  const lines = FATES[fate](...secrets.map((one) => place.replace("§", one)));
  const texts = lines.map((line, side) =>
    FORMS[language][form](line, 18 + 3 * side).replaceAll("connect", `connect${index}`),
  );
  const isNotebook = index % 3 === 2;
  const path = isNotebook ? `n${index}.qmd` : `f${index}.${language}`;
  return [
    path,
    texts.map((text) => (isNotebook ? `\`\`\`{${language === "R" ? "r" : "python"}}\n${text}\`\`\`\n` : text)),
  ];
}

function cachedIn(root) {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
}

/** All that a review, `explain`, the guide and `docs --write` say, send or keep. */
async function everythingFrom(base, head, options = {}) {
  const [model, root] = [wordyModel(), temporaryFolder()];
  const cache = openCache({ root, repository: "test" });
  const config = { maxExplanations: 100, shots: { forEdits: 3 }, examples: { maxUnits: 100 } };
  const request = requestOf(base, head, { model, cache, config, ...options });
  const report = await completeReview(request);
  const standing = { ...request, snapshot: await commitSnapshot(request.repo, request.head) };
  const explained = await explainStanding({
    ...standing,
    examples: undefined,
    targets: [{ path: "" }],
    intent: "what",
  });
  const guide = await writeGuide({ ...standing, folder: "guide" });
  const docs = await mended(head, { base, model, cache, examples: request.examples });
  const newLines = Object.entries<string>(docs.files).flatMap(([path, text]) =>
    text.split("\n").filter((line) => !head[path].includes(line)),
  );
  const shown = [renderMarkdown(report), renderTerminal(report, { colour: false, width: 999 })];
  const pages = guide.rewrites.map(({ after }) => String(after));
  const all = [report, shown, explained, pages, guide.warnings, docs.findings, newLines, model.prompts, cachedIn(root)];
  return { report, prompts: model.prompts, text: JSON.stringify(all) };
}

test.each(["R", "py"])(
  "%s: wherever a credential stands, it is in no output, prompt or cache entry",
  async (language) => {
    const plant = fc.tuple(
      fc.constantFrom("script", "function", "bare"),
      fc.constantFrom(...Object.keys(FATES)),
      secret,
      secret,
    );
    const plants = fc.tuple(...PLACES[language].map(() => plant));
    await fc.assert(
      fc.asyncProperty(plants, async (all: any) => {
        const files = all.map(([form, fate, ...secrets], at) =>
          planted(language, PLACES[language][at], form, fate, secrets, at),
        );
        const [base, head] = [0, 1].map((side) =>
          Object.fromEntries(files.map(([path, texts]) => [path, texts[side]])),
        );
        const { report, prompts, text } = await everythingFrom(base, head);
        const leaky = all.flatMap(([, , ...secrets], at) =>
          leaksIn(text, secrets).length > 0 ? PLACES[language][at] : [],
        );
        expect([leaky, report.skipped]).toEqual([[], []]);
        expect(JSON.stringify(prompts)).toContain("[credential]");
      }),
      { seed, numRuns: Number(process.env.FUZZ_RUNS ?? 6), endOnFailure: true },
    );
  },
);

/** What a changed function does with `key`, which an unchanged file holds. */
const USES = {
  R: [
    'paste("Bearer", key, n)',
    "substr(key, 1, 10 + n)",
    "toupper(paste(key, n))",
    'stop("refused ", key, n)',
    "{ message(key); warning(key); n }",
    "nchar(key) + n",
    "n + 1",
  ],
  py: [
    'f"Bearer {key} {n}"',
    "key[: 10 + n]",
    'base64.b64encode(key.encode()).decode() + "=" * n',
    "int(key) + n",
    "print(key) or n",
    "len(key) + n",
    "n + 1",
  ],
};
const PROJECTS = {
  R: (key, n) => ({
    ...R_PACKAGE,
    "R/config.R": `api_key <- "${key}"\n`,
    "R/client.R": `${USES.R.map((use, at) => `#' @export\nuse${at} <- function(n = ${n}) {\n  key <- api_key\n  ${use}\n}\n`).join("")}`,
  }),
  py: (key, n) => ({
    "config.py": `API_KEY = "${key}"\n`,
    "client.py": `import base64\nfrom config import API_KEY as key\n${USES.py.map((use, at) => `def use${at}(n=${n}):\n    return ${use}\n`).join("")}`,
  }),
};

for (const [language, name] of [
  ["R", "R"],
  ["py", "Python"],
]) {
  testIn(name)(
    `${name}: whatever code does with a credential, no example, test or doc example gives it away`,
    async () => {
      const [key] = fc.sample(secret, { seed, numRuns: 1 });
      const [base, head] = [1, 2].map((n) => PROJECTS[language](key, n));
      const { report, text } = await everythingFrom(base, head, { examples: settings() });
      expect(leaksIn(text.toLowerCase(), [key.toLowerCase()]).concat(leaksIn(text, [key]))).toEqual([]);

      const unit = (at) => report.changes.find((change) => change.name === `use${at}`);
      expect(unit(0).examples[0].after).toContain("Bearer [credential]");
      // Its length would be the mask's.
      expect(unit(5)).toMatchObject({
        examples: [],
        trial: { problems: [expect.stringContaining("computed from a credential")] },
      });
      const offered = report.tests.map(({ patch }) => patch).join();
      expect([offered.includes("use6("), offered.includes("[credential]"), offered.includes("use5(")]).toEqual([
        true,
        false,
        false,
      ]);
    },
  );
}
