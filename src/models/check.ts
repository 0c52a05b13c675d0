import { type Message, type Model, ModelUnavailable, PromptTooLong } from "./model.js";
import type { ModelSettings } from "./settings.js";
import { DEFAULT_EMBEDDED, DEFAULT_OLLAMA_MODEL, type EmbeddedSpec, parseSpec } from "./spec.js";

export interface Check {
  ok: boolean;
  /** It did not pass, but the set-up works without it. */
  optional?: true;
  text: string;
}

/** The choices are not in the question, so only a constraint that works gets one of them. */
const QUESTION: Message[] = [{ role: "user", content: "Say hello." }];
const CHOICES = ["Hello from codegloss", "Greetings from codegloss"];
const ANSWER_TOKENS = 24;

/** What `chooseModel` would use, and what to mend. It gets one answer from the model, but downloads no weights. */
export async function checkModel(spec: string | undefined, settings: ModelSettings): Promise<Check[]> {
  if (spec === undefined) return checkDefault(settings);
  const parsed = parseSpec(spec);
  if (parsed.kind === "none") return [{ ok: true, text: "No model is used: reports hold facts, but no explanations." }];
  if (parsed.kind === "ollama") return checkOllama(parsed.name, settings).catch(failed);
  if (parsed.kind === "openai") return checkOpenAi(parsed.name, settings).catch(failed);
  return checkEmbedded(parsed, settings, { asksHub: true }).catch(failed);
}

function failed(error: unknown): Check[] {
  if (error instanceof ModelUnavailable) return [{ ok: false, text: error.message }];
  if (!(error instanceof PromptTooLong)) throw error;
  return [{ ok: false, text: "The model's context is too small for any prompt. Raise it, and CODEGLOSS_CONTEXT." }];
}

async function proofOf(opening: Promise<Model>): Promise<Check[]> {
  const prove = async (model: Model): Promise<Check[]> => {
    const { text } = await model.answer(QUESTION, ANSWER_TOKENS, CHOICES).finally(() => model.close());
    const remedy = "Choose a model that can answer without thinking, or upgrade its server.";
    return CHOICES.includes(text)
      ? [{ ok: true, text: `${model.name} answers, and keeps to the choices that it is given.` }]
      : [{ ok: false, text: `${model.name} ran out of tokens before it answered. ${remedy}` }];
  };
  return opening.then(prove).catch(failed);
}

async function checkDefault(settings: ModelSettings): Promise<Check[]> {
  try {
    return await checkOllama(DEFAULT_OLLAMA_MODEL, settings);
  } catch (error) {
    const [ollama] = failed(error);
    return [
      ...(await checkEmbedded(DEFAULT_EMBEDDED, settings, { asksHub: false }).catch(failed)),
      {
        ok: false,
        optional: true,
        text: `That is for the terminal: a posted review gets explanations only from Ollama, or from a model that you name. ${ollama?.text}`,
      },
    ];
  }
}

async function checkEmbedded(spec: EmbeddedSpec, settings: ModelSettings, how: { asksHub: boolean }): Promise<Check[]> {
  const { describeEmbedded } = await import("./embedded/describe.js");
  const { openEmbedded } = await import("./embedded/engine.js");
  const { text, isAtHand } = await describeEmbedded(spec, settings, how);
  if (!isAtHand) return [{ ok: false, optional: true, text }];
  return [{ ok: true, text }, ...(await proofOf(openEmbedded(spec, settings)))];
}

/** Throws ModelUnavailable where a run with no model named would turn to another engine. */
async function checkOllama(name: string, settings: ModelSettings): Promise<Check[]> {
  const server = (await import("./ollama/server.js")).connectOllama(settings);
  const version = await server
    .find(name)
    .then(() => server.version())
    .finally(server.close);
  // A build from source calls itself 0.0.0.
  const cuts = version !== "0.0.0" && version.localeCompare("0.12.4", "en", { numeric: true }) < 0;
  return [
    { ok: true, text: `${server.label} (version ${version}) has the model "${name}".` },
    ...(cuts ? [{ ok: false, text: "Ollama before 0.12.4 cuts long prompts without saying so. Upgrade it." }] : []),
    ...(await proofOf((await import("./ollama/engine.js")).openOllama(name, settings))),
  ];
}

async function checkOpenAi(name: string, settings: ModelSettings): Promise<Check[]> {
  const { openOpenAi, ASSUMED_WINDOW } = await import("./openai/engine.js");
  const model = await openOpenAi(name, settings);
  const assumed: Check = {
    ok: false,
    optional: true,
    text: `It does not tell the size of its context, so ${ASSUMED_WINDOW} tokens are assumed. Set CODEGLOSS_CONTEXT to the real size.`,
  };
  return [
    { ok: true, text: `${model.label} has the model "${name}". Prompts may take ${model.contextTokens} tokens.` },
    ...(model.isContextAssumed ? [assumed] : []),
    ...(await proofOf(Promise.resolve(model))),
  ];
}
