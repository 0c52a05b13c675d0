import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { EnvHttpProxyAgent, fetch, type Response } from "undici";
import { causeOf } from "../cause.js";
import { ModelUnavailable } from "../model.js";
import type { ModelSettings } from "../settings.js";
import { DEFAULT_EMBEDDED } from "../spec.js";
import { type Source, UnusableModel } from "./source.js";

/** The pauses before each new try, while no byte arrives. */
const RETRY_MILLISECONDS = [250, 1000];

interface Pin {
  revision: string;
  sha256?: string;
}

/** These are the very models that were measured, whatever their publisher or a mirror serves later. */
const PINS = new Map<string, Pin>([
  [
    DEFAULT_EMBEDDED.repository,
    {
      revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
      sha256: "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
    },
  ],
  [
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    {
      revision: "31b70e2e869a7173562077fd711b654946d38674",
      sha256: "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
    },
  ],
]);

export function pinOf(repository: string): Pin {
  return PINS.get(repository) ?? { revision: "main" };
}

class Absent extends UnusableModel {}

export function hubSource(
  repository: string,
  settings: ModelSettings,
  { revision, sha256 }: Pin = pinOf(repository),
): Source & { close(): Promise<void> } {
  const { host } = new URL(settings.hubUrl);
  const silence = settings.timeoutSeconds * 1000;
  const failed = (cause: string, remedy: string): Error =>
    new ModelUnavailable(`${repository} could not be downloaded from ${host} (${cause}). ${remedy}`);
  const { httpProxy, httpsProxy } = settings.proxy;
  if ([httpProxy, httpsProxy].some((url) => url && !URL.canParse(url))) {
    throw failed("the proxy is not a URL", "Check HTTPS_PROXY and HTTP_PROXY.");
  }
  const dispatcher = new EnvHttpProxyAgent({ ...settings.proxy, headersTimeout: silence, bodyTimeout: silence });

  async function request(file: string, headers: Record<string, string>): Promise<Response> {
    // fetch drops the token when a redirect leaves the hub.
    const response = await fetch(`${settings.hubUrl}/${repository}/resolve/${revision}/${file}`, {
      dispatcher,
      headers: {
        ...headers,
        "accept-encoding": "identity",
        ...(settings.hubToken && { authorization: `Bearer ${settings.hubToken}` }),
      },
    });
    if (response.ok) return response;
    await response.body?.cancel();
    const { status } = response;
    if (status === 404 && file !== "config.json") throw new Absent(`it has no ${file}`);
    if (status === 429 || status >= 500) throw new Error(`status ${status}`);
    throw failed(`status ${status}`, "Check the name, and set HF_TOKEN if the model is gated or private.");
  }

  /** A dropped connection goes on from the byte where it stopped. */
  async function* download(file: string): AsyncGenerator<Uint8Array> {
    let received = 0;
    let version: string | null = null;
    for (let failures = 0; ; failures++) {
      try {
        const resume = { range: `bytes=${received}-`, ...(version && { "if-range": version }) };
        const response: Response = await request(file, received > 0 ? resume : {});
        if (received > 0 && response.status !== 206) throw failed("the connection dropped", "Try again.");
        version ??= response.headers.get("etag");
        for await (const chunk of response.body ?? []) {
          received += chunk.length;
          failures = 0;
          yield chunk;
        }
        return;
      } catch (error) {
        if (error instanceof ModelUnavailable || error instanceof Absent) throw error;
        const pause = RETRY_MILLISECONDS[failures];
        if (pause === undefined) throw failed(causeOf(error), "Check the network or HF_ENDPOINT, or use Ollama.");
        await sleep(pause);
      }
    }
  }

  return {
    verb: "Downloading",
    async text(file) {
      const chunks: Uint8Array[] = [];
      try {
        for await (const chunk of download(file)) chunks.push(chunk);
      } catch (error) {
        if (error instanceof Absent) return undefined;
        throw error;
      }
      return Buffer.concat(chunks).toString("utf8");
    },
    async *bytes(file) {
      const hash = createHash("sha256");
      for await (const chunk of download(file)) {
        if (sha256) hash.update(chunk);
        yield chunk;
      }
      if (sha256 && hash.digest("hex") !== sha256) throw failed("wrong checksum", "Try again, or check HF_ENDPOINT.");
    },
    close: () => dispatcher.destroy(),
  };
}
