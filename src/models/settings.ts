import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../errors.js";
import { type ProxyRules, proxyRulesFrom } from "../proxies.js";

export interface ModelSettings {
  /** May hold a user and password, so messages show only its host. */
  ollamaUrl: string;
  /** Why OLLAMA_HOST cannot be used, with the remedy. `ollamaUrl` is then empty. */
  ollamaFault?: string;
  /** As given, since they are checked only when used. The address has no default, so that code never leaves unasked. */
  openai: { url: string | undefined; key: string | undefined };
  hubUrl: string;
  hubToken: string | undefined;
  hubOffline: boolean;
  /** For the hub alone: prompts never pass through a proxy. */
  proxy: ProxyRules;
  /** Where converted models are kept. */
  modelsDir: string;
  /** What `stages.encoder` is relative to. */
  encoderRoot: string | undefined;
  /** The operator's choice of a model that writes example calls. */
  exampleModel: string | undefined;
  /** For one answer from a server, and for silence from the hub. */
  timeoutSeconds: number;
  /** Requests in flight to a server. */
  parallel: number;
  /** Each engine has its own default. */
  contextTokens: number | undefined;
  threads: number | undefined;
  device: "auto" | "cpu" | "cuda";
}

function wholeNumber(min: number, max: number): z.ZodType<number> {
  const expected = `a whole number from ${min} to ${max}`;
  return z.coerce.number(expected).int(expected).min(min, expected).max(max, expected);
}

/** As Ollama reads it: a bare host has port 11434, while a host with a scheme has that scheme's port. */
function withOllamaDefaults(host: string): string {
  if (host.includes("://")) return host;
  const [address = "", ...path] = host.split("/");
  const bracketed = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(address) ? `[${address}]` : address;
  const named = bracketed.startsWith(":") ? `127.0.0.1${bracketed}` : bracketed;
  return [`http://${named}${/:\d+$/.test(named) ? "" : ":11434"}`, ...path].join("/");
}

/** The same variable tells the server where to listen, and "every address" is not one that can be dialled. */
function dialable(url: string): string {
  return url.replace(/(?<=\/\/|@)0\.0\.0\.0\b/, "127.0.0.1").replace("[::]", "[::1]");
}

function httpUrl(expected: string): z.ZodType<string, string> {
  return z.url({ protocol: /^https?$/, error: expected }).transform((url) => url.replace(/\/+$/, ""));
}

const HOST_FORMS = "HOST, HOST:PORT or an http(s) URL";

const hostSchema = z
  .string()
  .default("127.0.0.1")
  .transform((host) => dialable(withOllamaDefaults(host.replace(/^["']|["']$/g, ""))))
  .pipe(httpUrl(HOST_FORMS));

const environmentSchema = z.object({
  OLLAMA_HOST: hostSchema,
  HF_ENDPOINT: httpUrl("an http(s) URL").default("https://huggingface.co"),
  HF_TOKEN: z
    .string()
    .regex(/^[!-~]+$/, "a token without spaces")
    .optional(),
  HF_HUB_OFFLINE: z.stringbool("1 or 0").default(false),
  CODEGLOSS_TIMEOUT: wholeNumber(1, 86_400).default(300),
  CODEGLOSS_PARALLEL: wholeNumber(1, 64).default(2),
  CODEGLOSS_CONTEXT: wholeNumber(256, 262_144).optional(),
  CODEGLOSS_THREADS: wholeNumber(1, 1024).optional(),
  CODEGLOSS_DEVICE: z.enum(["auto", "cpu", "cuda"], "auto, cpu or cuda").default("auto"),
});

export function modelSettingsFrom(env: Record<string, string | undefined>, cacheRoot: string): ModelSettings {
  // CI systems pass an unset input as an empty variable.
  const given = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value?.trim() || undefined]));
  const { data, error } = environmentSchema.safeParse(given);
  if (!data) throw new UsageError(`${String(error.issues[0]?.path[0])} must be ${error.issues[0]?.message}.`);
  return {
    ollamaUrl: data.OLLAMA_HOST,
    openai: { url: given.OPENAI_BASE_URL, key: given.OPENAI_API_KEY },
    hubUrl: data.HF_ENDPOINT,
    hubToken: data.HF_TOKEN,
    hubOffline: data.HF_HUB_OFFLINE,
    proxy: proxyRulesFrom(given),
    modelsDir: join(cacheRoot, "models"),
    encoderRoot: given.CODEGLOSS_ENCODER_ROOT,
    exampleModel: given.CODEGLOSS_EXAMPLE_MODEL,
    timeoutSeconds: data.CODEGLOSS_TIMEOUT,
    parallel: data.CODEGLOSS_PARALLEL,
    contextTokens: data.CODEGLOSS_CONTEXT,
    threads: data.CODEGLOSS_THREADS,
    device: data.CODEGLOSS_DEVICE,
  };
}

/** For a run that posts. The facts need no model, so a malformed OLLAMA_HOST costs only the explanations. */
export function modelSettingsForPosting(env: Record<string, string | undefined>, cacheRoot: string): ModelSettings {
  if (hostSchema.safeParse(env.OLLAMA_HOST?.trim() || undefined).success) return modelSettingsFrom(env, cacheRoot);
  return {
    ...modelSettingsFrom({ ...env, OLLAMA_HOST: undefined }, cacheRoot),
    ollamaUrl: "",
    ollamaFault: `OLLAMA_HOST is not an address. Set it to Ollama's, as ${HOST_FORMS}.`,
  };
}
