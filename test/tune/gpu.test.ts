import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { checkGpu } from "../../src/tune/gpu.js";
import { temporaryFolder } from "../support/repository.js";

const UNSEEN = { gpuBytes: null, cuda: "13.0" };

function machineWith(answer) {
  const PATH = temporaryFolder();
  writeFileSync(join(PATH, "nvidia-smi"), `#!/bin/sh\n${answer}\n`, { mode: 0o755 });
  return { PATH };
}
const CARD = machineWith("echo 'NVIDIA A40, 550.54.15'");

test("a card that PyTorch cannot use stops the run, with both versions and the remedy", async () => {
  await expect(checkGpu(UNSEEN, "/env/python", CARD)).rejects.toThrow(
    /^.*NVIDIA A40: it is built for CUDA 13\.0, and the driver is 550\.54\.15\. Install.*"\/env\/python -m pip.*DEVICES=-1\.$/,
  );
  await expect(checkGpu({ gpuBytes: null, cuda: null }, "python", CARD)).rejects.toThrow("built without CUDA");
  await expect(checkGpu(UNSEEN, "python", { ...CARD, CUDA_VISIBLE_DEVICES: "7" })).rejects.toThrow("which is 7");
});

test("a machine with no card gets a warning, and nothing is said where the CPU was chosen or the card works", async () => {
  for (const env of [{ PATH: temporaryFolder() }, machineWith("echo 'No devices were found'; exit 6")]) {
    expect(await checkGpu(UNSEEN, "python", env)).toMatch(/trained on the CPU/);
  }
  for (const CUDA_VISIBLE_DEVICES of ["", "-1"]) {
    expect(await checkGpu(UNSEEN, "python", { ...CARD, CUDA_VISIBLE_DEVICES })).toBeUndefined();
  }
  expect(await checkGpu({ gpuBytes: 4e10, cuda: "12.6" }, "python", CARD)).toBeUndefined();
});
