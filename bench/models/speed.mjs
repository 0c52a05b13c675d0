// Usage: node bench/models/speed.mjs MODEL CACHE_DIR
import { readFileSync } from "node:fs";
import { chooseModel } from "../../dist/src/models/choose.js";
import { modelSettingsFrom } from "../../dist/src/models/settings.js";

const [spec, cacheRoot] = process.argv.slice(2);
const code = readFileSync(new URL("../../src/models/embedded/graph.ts", import.meta.url), "utf8").slice(0, 3300);

async function timed(label, work) {
  const start = performance.now();
  const result = await work();
  console.log(`${label}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
  return result;
}

const model = await timed("Open and warm up", async () => {
  const opened = await chooseModel(spec, modelSettingsFrom(process.env, cacheRoot), { posting: false })();
  await opened.answer([{ role: "user", content: "Hello." }], 1);
  return opened;
});
const ask = (maxTokens) => model.answer([{ role: "user", content: `${code}\n\nExplain this at length.` }], maxTokens);
await timed(`Read a new prompt of ${model.countTokens(code)} tokens`, () => ask(1));
await timed("Read it again", () => ask(1));
const { cutOff } = await timed("Read it again and write 60 tokens", () => ask(60));
if (!cutOff) console.log("The answer ended before 60 tokens.");
console.log(`Peak memory of this process: ${(process.resourceUsage().maxRSS / 1e6).toFixed(1)} GB`);
await model.close();
