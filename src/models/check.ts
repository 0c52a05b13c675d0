import { ModelUnavailable } from "./model.js";
import type { ModelSettings } from "./settings.js";
import { DEFAULT_EMBEDDED, DEFAULT_OLLAMA_MODEL, type EmbeddedSpec, parseSpec } from "./spec.js";

export interface Check {
  ok: boolean;
  text: string;
}

/** What `chooseModel` would use, and what to mend. Downloads and loads no weights. */
export async function checkModel(spec: string | undefined, settings: ModelSettings): Promise<Check[]> {
  if (spec === undefined) return checkDefault(settings);
  const parsed = parseSpec(spec);
  if (parsed.kind === "none") return [{ ok: true, text: "No model is used: reports hold facts, but no explanations." }];
  return parsed.kind === "ollama" ? checkOllama(parsed.name, settings) : checkEmbedded(parsed, settings);
}

async function checkDefault(settings: ModelSettings): Promise<Check[]> {
  const ollama = await checkOllama(DEFAULT_OLLAMA_MODEL, settings);
  if (ollama[0]?.ok) return ollama;
  return [
    ...(await checkEmbedded(DEFAULT_EMBEDDED, settings)),
    {
      ok: true,
      text: `That is for the terminal: a posted review gets explanations only from Ollama, or if you name "embedded". ${ollama[0]?.text}`,
    },
  ];
}

async function checkEmbedded(spec: EmbeddedSpec, settings: ModelSettings): Promise<Check[]> {
  const { describeEmbedded } = await import("./embedded/describe.js");
  return [await describeEmbedded(spec, settings).then((text) => ({ ok: true, text }), failed)];
}

function failed(error: unknown): Check {
  if (!(error instanceof ModelUnavailable)) throw error;
  return { ok: false, text: error.message };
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
    return [failed(error)];
  } finally {
    await server.close();
  }
}
