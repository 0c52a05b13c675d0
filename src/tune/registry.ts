import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import { UsageError } from "../errors.js";
import { NoSuchModel, type OllamaServer } from "../models/ollama/server.js";
import { type Origin, originOf } from "./origin.js";
import type { Base } from "./trainer.js";

/** For sending a model's file to a server on another machine. */
const UPLOAD_SECONDS = 3600;
const SECONDS = 600;

/** The origin of the model with this name, if there is one. Anyone else's model is refused, so that none is replaced. */
export async function ownModel(server: OllamaServer, name: string): Promise<Origin | undefined> {
  try {
    const origin = originOf(await server.find(name));
    if (origin) return origin;
  } catch (error) {
    if (error instanceof NoSuchModel) return undefined;
    throw error;
  }
  throw new UsageError(`${server.label} has a model "${name}" that tune did not make. Choose another --name.`);
}

/** Through the API, so the server may be on another machine. Ollama lists a model only once it is whole. */
export async function register(server: OllamaServer, model: string, file: string, base: Base): Promise<void> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(file), hash);
  const blob = `sha256:${hash.digest("hex")}`;
  await server.ask(
    (_, send) => send(`/api/blobs/${blob}`, { method: "POST", body: createReadStream(file), duplex: "half" }),
    z.unknown(),
    UPLOAD_SECONDS,
  );
  const request = { model, files: { "model.gguf": blob }, template: base.template, parameters: { stop: [base.stop] } };
  await server.ask(
    (client) => client.create({ ...request, stream: false }),
    z.object({ status: z.literal("success") }),
    SECONDS,
  );
}

/** Whether Ollama makes as many tokens of a conversation as the trainer did. If not, one of them misreads prompts. */
export async function readsAlike(server: OllamaServer, model: string, { probe }: Base): Promise<boolean> {
  const { prompt_eval_count: tokens } = await server.ask(
    (client) => client.chat({ model, messages: probe.messages, options: { num_predict: 1 }, keep_alive: 0 }),
    z.object({ prompt_eval_count: z.number().optional() }),
    SECONDS,
  );
  return tokens === probe.tokens;
}

export async function rename(server: OllamaServer, source: string, destination: string): Promise<void> {
  await server.ask((client) => client.copy({ source, destination }), z.unknown(), SECONDS);
  await remove(server, source);
}

export async function remove(server: OllamaServer, model: string): Promise<void> {
  await server.ask((client) => client.delete({ model }), z.unknown(), SECONDS);
}

/** Frees the memory that the model holds, which training on the same GPU needs. */
export async function unload(server: OllamaServer, model: string): Promise<void> {
  await server.ask((client) => client.generate({ model, prompt: "", keep_alive: 0 }), z.unknown(), SECONDS);
}
