import { ModelUnavailable } from "./model.js";
import type { ModelSettings } from "./settings.js";
import { DEFAULT_OLLAMA_MODEL, parseSpec } from "./spec.js";

export interface Check {
  ok: boolean;
  text: string;
}

/** What `chooseModel` would use, and what to mend. Downloads and loads no weights. */
export async function checkModel(spec: string | undefined, settings: ModelSettings): Promise<Check[]> {
  const parsed = parseSpec(spec ?? "ollama");
  if (parsed.kind === "none") return [{ ok: true, text: "No model is used: reports hold facts, but no explanations." }];
  return checkOllama(parsed.kind === "ollama" ? parsed.name : DEFAULT_OLLAMA_MODEL, settings);
}

async function checkOllama(name: string, settings: ModelSettings): Promise<Check[]> {
  const server = (await import("./ollama/server.js")).connectOllama(settings);
  try {
    await server.find(name);
    const version = await server.version();
    const found = { ok: true, text: `${server.label} (version ${version}) has the model "${name}".` };
    // A build from source calls itself 0.0.0.
    if (version === "0.0.0" || version.localeCompare("0.12.4", "en", { numeric: true }) >= 0) return [found];
    return [found, { ok: false, text: "Ollama before 0.12.4 cuts long prompts without saying so. Upgrade it." }];
  } catch (error) {
    if (!(error instanceof ModelUnavailable)) throw error;
    return [{ ok: false, text: error.message }];
  } finally {
    await server.close();
  }
}
