import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { UsageError } from "../errors.js";

export const DEFAULT_OLLAMA_MODEL = "qwen2.5-coder:7b";
export const DEFAULT_EMBEDDED = { kind: "hub", repository: "HuggingFaceTB/SmolLM2-360M-Instruct" } as const;

export type EmbeddedSpec = { kind: "hub"; repository: string } | { kind: "folder"; path: string };
export type ModelSpec =
  { kind: "none" } | { kind: "ollama"; name: string } | { kind: "openai"; name: string } | EmbeddedSpec;

export function parseSpec(spec: string): ModelSpec {
  if (spec === "none") return { kind: "none" };
  if (spec === "ollama") return { kind: "ollama", name: DEFAULT_OLLAMA_MODEL };
  if (spec === "embedded") return DEFAULT_EMBEDDED;
  const name = /^ollama:(\w[\w./:-]*)$/.exec(spec)?.[1];
  if (name) return { kind: "ollama", name };
  // Unless they are given a name, vLLM and llama.cpp call a model by its path.
  const served = /^openai:([\w./][\w./:@+-]*)$/.exec(spec)?.[1];
  if (served) return { kind: "openai", name: served };
  // OWNER/NAME is never a folder, even if one exists: a repository may name its model, and could supply the folder too.
  const repository = /^embedded:(\w[\w-]*\/\w[\w.-]*)$/.exec(spec)?.[1];
  if (repository) return { kind: "hub", repository };
  const path = /^embedded:(.+)$/.exec(spec)?.[1];
  if (path && (isAbsolute(path) || path.startsWith(".") || existsSync(path))) {
    return { kind: "folder", path: resolve(path) };
  }
  throw new UsageError(
    `${JSON.stringify(spec)} is not a model. Use ollama:NAME, openai:NAME, embedded, embedded:OWNER/NAME, embedded:./FOLDER or none.`,
  );
}
