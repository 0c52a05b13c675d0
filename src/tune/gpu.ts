import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Base } from "./trainer.js";

const ON_CPU = "To train on the CPU all the same, set CUDA_VISIBLE_DEVICES=-1.";

/** The driver's own account of the first card. Undefined where there is no card, or no driver. */
async function cardOn(env: NodeJS.ProcessEnv): Promise<{ name: string; driver: string } | undefined> {
  const query = ["--query-gpu=name,driver_version", "--format=csv,noheader"];
  const said = await promisify(execFile)("nvidia-smi", query, { env, timeout: 30_000 }).catch(() => undefined);
  const [, name, driver] = /^(.+), ([\d.]+)$/m.exec(said?.stdout ?? "") ?? [];
  return name && driver ? { name, driver } : undefined;
}

/**
 * PyTorch falls back on the CPU without a word, where a run takes many times as long. So a card that it cannot use is
 * an error, and for a machine with none this resolves with a warning.
 */
export async function checkGpu(
  { gpuBytes, cuda }: Pick<Base, "gpuBytes" | "cuda">,
  python: string,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const visible = env.CUDA_VISIBLE_DEVICES?.trim();
  if (gpuBytes !== null || visible === "" || visible === "-1") return undefined;
  const card = await cardOn(env);
  if (!card) return "No NVIDIA GPU was found, so the model is trained on the CPU.";
  const build = cuda ? `is built for CUDA ${cuda}` : "is built without CUDA";
  const orVisible = visible ? `Check CUDA_VISIBLE_DEVICES, which is ${visible}. Or ` : "";
  throw new Error(
    `PyTorch cannot use this machine's ${card.name}: it ${build}, and the driver is ${card.driver}. ${orVisible}` +
      `${orVisible ? "install" : "Install"} a build that fits the driver, such as for CUDA 12: ` +
      `"${python} -m pip install --force-reinstall torch --index-url https://download.pytorch.org/whl/cu126". ${ON_CPU}`,
  );
}
