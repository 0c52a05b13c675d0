import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagePath } from "../../dist/src/package-files.js";
import { measure } from "../measure.mjs";

/** LiteLLM's copy of the vocabulary that PR-Agent would otherwise download. */
function vocabularies(program) {
  const script = "import importlib.util as u; print(u.find_spec('litellm').submodule_search_locations[0])";
  const litellm = execFileSync(join(dirname(program), "python"), ["-c", script], { encoding: "utf8" });
  return join(litellm.trim(), "litellm_core_utils", "tokenizers");
}

/** Each step gives its cost, how many answers it `wanted`, and the `answers` that it would post. */
export function stepsFor({ model, url, program }) {
  const env = { PATH: process.env.PATH };

  async function codegloss(repo, home) {
    const flags = [
      "--base",
      "base",
      "--head",
      "HEAD",
      "--model",
      `ollama:${model}`,
      "--prose",
      "free",
      "--format",
      "json",
    ];
    const options = { cwd: repo, env: { ...env, HOME: home, OLLAMA_HOST: url } };
    const run = await measure(process.execPath, [packagePath("dist/src/cli/main.js"), "review", ...flags], options);
    if (run.status !== 0) throw new Error(run.stderr);
    const asked = JSON.parse(run.stdout).changes.filter(({ explanation, withheld }) => explanation || withheld);
    const answers = asked.flatMap(({ id, explanation }) => (explanation ? `${id}: ${explanation.text}` : []));
    return { seconds: run.seconds, megabytes: run.megabytes, wanted: asked.length, answers };
  }

  if (!program) return { codegloss };

  const settings = {
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
    TIKTOKEN_CACHE_DIR: vocabularies(program),
    CONFIG__GIT_PROVIDER: "local",
    CONFIG__MODEL: `ollama/${model}`,
    // The default falls back on a hosted model.
    CONFIG__FALLBACK_MODELS: JSON.stringify([`ollama/${model}`]),
    CONFIG__CUSTOM_MODEL_MAX_TOKENS: "8192",
    CONFIG__AI_TIMEOUT: "900",
    OLLAMA__API_BASE: url,
    OLLAMA_API_BASE: url,
  };
  const prAgent = (command, file) => async (repo, home) => {
    const options = { cwd: repo, env: { ...env, ...settings, HOME: home } };
    const { seconds, megabytes, stdout, stderr } = await measure(program, ["--pr_url", "base", command], options);
    const path = join(repo, file);
    const text = existsSync(path) ? readFileSync(path, "utf8") : "";
    rmSync(path, { force: true });
    const answers = /^\s*$|^Failed/.test(text) ? [] : [text];
    return { seconds, megabytes, wanted: 1, answers, log: (stdout + stderr).slice(-2000) };
  };

  return {
    codegloss,
    "PR-Agent describe": prAgent("describe", "description.md"),
    "PR-Agent review": prAgent("review", "review.md"),
  };
}
