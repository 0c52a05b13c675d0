import type { Model } from "../model.js";
import { remoteModel, THINKING_TOKENS } from "../remote/engine.js";
import { DEFAULT_CONTEXT } from "../remote/tokens.js";
import type { ModelSettings } from "../settings.js";
import { connectOllama } from "./server.js";

export async function openOllama(name: string, settings: ModelSettings): Promise<Model> {
  const server = connectOllama(settings);
  const installed = await server.find(name).catch(async (error: unknown) => {
    await server.close();
    throw error;
  });
  const { digest, trainedContext = Infinity, leastThinking } = installed;
  const contextTokens = Math.min(settings.contextTokens ?? DEFAULT_CONTEXT, trainedContext);
  // Fixed for the model's life, since Ollama reloads the weights whenever it changes.
  const window = Math.min(contextTokens + (leastThinking ? THINKING_TOKENS : 0), trainedContext);
  return remoteModel(
    {
      name: `ollama:${name}`,
      digest,
      label: server.label,
      contextTokens,
      window,
      mayThink: leastThinking !== false,
      choicesRemedy: "Upgrade Ollama to 0.31.2 or later, or choose a model that does not think.",
      chat: (request) => server.chat(name, request, window, request.thinks && leastThinking),
      close: server.close,
    },
    settings.parallel,
  );
}
