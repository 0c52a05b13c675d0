export default {
  testEnvironment: "./test/support/environment.cjs",
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  // The tests mostly wait on git and other programs, and each of those starts more slowly from a large process.
  maxWorkers: "100%",
  workerIdleMemoryLimit: "400MB",
  testTimeout: 180_000,
  testSequencer: "./test/support/sequencer.cjs",
  reporters: ["default", "./test/support/skip-reporter.cjs"],
  extensionsToTreatAsEsm: [".ts"],
  moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
  transform: { "\\.ts$": ["@swc/jest", { jsc: { parser: { syntax: "typescript" }, target: "es2023" } }] },
};
