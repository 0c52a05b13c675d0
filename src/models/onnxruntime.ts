import { createRequire } from "node:module";
import type { Env, InferenceSession, InferenceSessionFactory, TensorConstructor } from "onnxruntime-common";
import { packagePath } from "../package-files.js";
import { causeOf } from "./cause.js";
import { ModelUnavailable } from "./model.js";
import type { ModelSettings } from "./settings.js";

const require = createRequire(import.meta.url);
const OLDEST_VERSION = "1.31.0";

export interface Runtime {
  InferenceSession: InferenceSessionFactory;
  Tensor: TensorConstructor;
  version: string;
  /** The copy that ships with codegloss, which has no CUDA libraries. */
  bundled: boolean;
}

/** Prefers an onnxruntime-node that the user installed, since that is how one gets CUDA. */
export function loadRuntime(): Runtime {
  // The native library reads this once, as it loads. Without it, it reports usage to Microsoft.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  let failure: unknown;
  for (const location of ["onnxruntime-node", packagePath("vendor", "onnxruntime")]) {
    try {
      const { version } = require(`${location}/package.json`) as { version: string };
      if (version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0) continue;
      const { InferenceSession, Tensor, env } = require(location) as Runtime & { env: Env };
      // Its errors reach us as exceptions. Left alone, it also prints them in red, even the expected lack of CUDA.
      env.logLevel = "fatal";
      return { InferenceSession, Tensor, version, bundled: location !== "onnxruntime-node" };
    } catch (error) {
      failure = error;
    }
  }
  throw new ModelUnavailable(
    `ONNX Runtime does not load on ${process.platform}/${process.arch} (${causeOf(failure)}). ` +
      "Install onnxruntime-node beside codegloss, or use Ollama.",
  );
}

export async function openSession(
  runtime: Runtime,
  path: string,
  settings: ModelSettings,
  options: InferenceSession.SessionOptions = {},
): Promise<InferenceSession> {
  const open = (executionProviders: string[]): Promise<InferenceSession> =>
    runtime.InferenceSession.create(path, {
      ...options,
      executionProviders,
      intraOpNumThreads: settings.threads ?? 0,
    });
  if (settings.device === "cuda" || (settings.device === "auto" && !runtime.bundled)) {
    try {
      return await open(["cuda", "cpu"]);
    } catch {
      // Without the CUDA libraries the runtime throws, rather than going on to the next provider.
      if (settings.device === "cuda") {
        throw new ModelUnavailable(
          "CUDA did not start. Install CUDA and onnxruntime-node beside codegloss, or unset CODEGLOSS_DEVICE.",
        );
      }
    }
  }
  return open(["cpu"]);
}
