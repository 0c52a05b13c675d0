const { join } = require("node:path");
const vm = require("node:vm");
const { TestEnvironment } = require("jest-environment-node");

// Tests get a copy of process.env, so the engine's own setting would not reach the native library.
process.env.ORT_DISABLE_TELEMETRY = "1";
// Threads that wait on each other crawl when other tests hold the cores.
process.env.OMP_NUM_THREADS = "1";
process.env.OPENBLAS_NUM_THREADS = "1";
process.env.GIT_CONFIG_GLOBAL = join(__dirname, "gitconfig");

// Jest replaces a worker whose heap passes workerIdleMemoryLimit. But it is the memory outside the heap, such as a
// model leaves behind, that is copied for each program that a test starts, so all of it is counted.
const { memoryUsage } = process;
process.memoryUsage = Object.assign(() => ({ ...memoryUsage(), heapUsed: memoryUsage.rss() }), memoryUsage);

module.exports = class extends TestEnvironment {
  // Jest puts its global object behind a proxy, which makes each use of `Math` or `Map` many times slower.
  constructor(...given) {
    const { createContext } = vm;
    vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
    super(...given);
    vm.createContext = createContext;
    // ONNX Runtime checks tensors with instanceof, which fails on the typed arrays of jest's own realm.
    Object.assign(this.global, { Float32Array, Float64Array, BigInt64Array, Int32Array, Uint8Array, ArrayBuffer });
    // For what is slow to load and holds no state: a worker loads it once, and not again for each file.
    this.global.requireOnce = require;
  }

  async setup() {
    await super.setup();
    // Each file compiles its code anew and is soon over, as a run of the command is.
    (await import("../../dist/src/launch/v8.js")).optimiseLater();
  }
};
