// To read the description and compile its schemas takes longer than many a test file.
export const { operationOf } = globalThis.requireOnce("./github/openapi.cjs");
