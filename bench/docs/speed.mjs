// Times `docs --check` and pydoclint on one package, taking turns. It needs GNU time.
// node bench/docs/speed.mjs FOLDER [STYLE]    FOLDER holds the package without its tests, so both read the same files
import { CLI, run } from "./tools.mjs";

const [folder, style = "numpy"] = process.argv.slice(2);
const commands = {
  codegloss: [process.execPath, CLI, "docs", "--check"],
  pydoclint: ["pydoclint", "--quiet", "--style", style, "."],
};
const runs = { codegloss: [], pydoclint: [] };
for (let turn = 0; turn < 3; turn++) {
  for (const [name, command] of Object.entries(commands)) {
    const { stderr } = run("/usr/bin/time", ["--format", "%e %M", ...command], folder);
    runs[name].push(stderr.trim().split("\n").at(-1).split(" ").map(Number));
  }
}
for (const [name, results] of Object.entries(runs)) {
  const [seconds, kilobytes] = results.sort(([a], [b]) => a - b)[1];
  console.log(`${name}: ${seconds} s, ${Math.round(kilobytes / 1000)} MB`);
}
