// Times first reviews with a model in Ollama against the time that the server reports, by the clock.
// Usage: node bench/scale/model.mjs OLLAMA_URL MODEL CLONE:COMMIT...
import { join } from "node:path";
import { measure } from "../measure.mjs";
import { startMeter } from "../side-by-side/meter.mjs";
import { cliOf, reviewing, workFolder } from "./cpu.mjs";

const [url, model, ...commits] = process.argv.slice(2);
const meter = await startMeter(url);
const work = workFolder();
for (const [index, given] of commits.entries()) {
  const [, repo, head] = /^(.*):([^:]+)$/.exec(given);
  const args = [cliOf(), ...reviewing(repo, head, join(work, `${index}`), `ollama:${model}`)];
  const { seconds, status, stderr } = await measure(process.execPath, args, {
    env: { ...process.env, OLLAMA_HOST: meter.url },
  });
  const { calls, serverSeconds } = meter.take();
  if (status !== 0 || calls === 0) throw new Error(`${given} asked the model nothing. ${stderr}`);
  const times = `${seconds.toFixed(1)} s, ${serverSeconds.toFixed(1)} s in the server`;
  console.log(`${given}: ${calls} calls, ${times}, ${(seconds / serverSeconds).toFixed(2)}`);
}
meter.close();
