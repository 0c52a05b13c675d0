const { TestEnvironment } = require("jest-environment-node");

// Tests get a copy of process.env, so the engine's own setting would not reach the native library.
process.env.ORT_DISABLE_TELEMETRY = "1";

// ONNX Runtime checks tensors with instanceof, which fails on the typed arrays of jest's own realm.
module.exports = class extends TestEnvironment {
  async setup() {
    await super.setup();
    Object.assign(this.global, { Float32Array, Float64Array, BigInt64Array, Int32Array, Uint8Array, ArrayBuffer });
  }
};
