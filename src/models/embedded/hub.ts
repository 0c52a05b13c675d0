import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { cappedText, TooLarge } from "../capped.js";
import { ModelUnavailable } from "../model.js";
import type { ModelSettings } from "../settings.js";
import { DEFAULT_EMBEDDED } from "../spec.js";
import { Absent, hubClient, type Resolved, Transient } from "./hub-request.js";
import { type Source, UnusableModel } from "./source.js";

/** The pauses before each new try, while no byte arrives. */
const RETRY_MILLISECONDS = [250, 1000];
/** A text file is held in memory, and a repository's config may name any model. */
const MOST_TEXT_BYTES = 100_000_000;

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

export function hubSource(
  repository: string,
  settings: ModelSettings,
  pin: Pin = pinOf(repository),
): Source & { close(): Promise<void> } {
  const hub = hubClient(repository, settings);
  // A branch is read at one commit, or a push during the download would mix the files of two models.
  let commit: string | undefined;

  /** Where in the file the body of a reply to a range starts. A server may ignore the range and send it all. */
  function startOf({ response }: Resolved, received: number, etag: string | null): number {
    const start = /^bytes (\d+)-/.exec(response.headers.get("content-range") ?? "")?.[1];
    const from = response.status === 206 ? Number(start ?? received) : 0;
    const isSameFile = response.status === 206 || (etag !== null && response.headers.get("etag") === etag);
    if (!isSameFile || from > received) throw hub.failed("the connection dropped", "Try again.");
    return from;
  }

  /** A dropped connection goes on from the byte where it stopped. */
  async function* download(file: string, pinnedSha256?: string): AsyncGenerator<Uint8Array> {
    const hash = createHash("sha256");
    let received = 0;
    let first: Resolved | undefined;
    for (let failures = 0; received !== first?.size; failures++) {
      try {
        const etag = first?.response.headers.get("etag") ?? null;
        const resume = { range: `bytes=${received}-`, ...(etag && { "if-range": etag }) };
        const resolved = await hub.request(commit ?? pin.revision, file, received > 0 ? resume : {});
        commit ??= resolved.commit;
        if (received === 0) first = resolved;
        let at = received > 0 ? startOf(resolved, received, etag) : 0;
        for await (const chunk of resolved.response.body ?? []) {
          const fresh: Uint8Array = chunk.subarray(received - at);
          at += chunk.length;
          if (fresh.length === 0) continue;
          received += fresh.length;
          failures = 0;
          hash.update(fresh);
          yield fresh;
        }
        if (received >= (first?.size ?? 0)) break;
        throw new Error("the connection dropped");
      } catch (error) {
        if (error instanceof ModelUnavailable || error instanceof Absent) throw error;
        const pause = RETRY_MILLISECONDS[failures];
        const asked = (error instanceof Transient && error.seconds) || 0;
        if (pause === undefined || asked > settings.timeoutSeconds) throw hub.gaveUp(error);
        await sleep(pause + asked * 1000);
      }
    }
    const sha256 = pinnedSha256 ?? first?.sha256;
    if (sha256 && hash.digest("hex") !== sha256) throw hub.failed("wrong checksum", "Try again, or check HF_ENDPOINT.");
  }

  return {
    verb: "Downloading",
    text: (file) =>
      cappedText(download(file), MOST_TEXT_BYTES).catch((error: unknown) => {
        if (error instanceof Absent) return undefined;
        throw error instanceof TooLarge ? new UnusableModel(`${file} is over ${MOST_TEXT_BYTES / 1e6} MB`) : error;
      }),
    bytes: (file) => download(file, pin.sha256),
    close: hub.close,
  };
}
