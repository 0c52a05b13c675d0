const vm = require("node:vm");
const { TestEnvironment } = require("jest-environment-node");

// Tests get a copy of process.env, so the engine's own setting would not reach the native library.
process.env.ORT_DISABLE_TELEMETRY = "1";

module.exports = class extends TestEnvironment {
  // Jest puts its global object behind a proxy, which makes each use of `Math` or `Map` many times slower.
  constructor(...given) {
    const { createContext } = vm;
    vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
    super(...given);
    vm.createContext = createContext;
    // ONNX Runtime checks tensors with instanceof, which fails on the typed arrays of jest's own realm.
    Object.assign(this.global, { Float32Array, Float64Array, BigInt64Array, Int32Array, Uint8Array, ArrayBuffer });
  }
};
