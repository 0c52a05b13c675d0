// Plants drift in a checkout, and counts what each tool catches.
// node bench/docs/drift.mjs CHECKOUT [STYLE]    STYLE is pydoclint's, for Python
import { checkDocFiles, commitAll, docs, git, here, isR, pydoclint, run, withCopy } from "./tools.mjs";

const [source, style = "google"] = process.argv.slice(2);

withCopy(source, (dir) => {
  const r = isR(dir);
  const keyOf = ({ path, name, text }) => `${path} ${name} ${text}`;
  const theirs = () => (r ? checkDocFiles(dir).pages.map((page) => ({ page, text: page })) : pydoclint(dir, style));
  const ours = () => docs(dir, "--no-missing").findings;
  const known = new Set([...ours(), ...theirs()].map(keyOf));
  commitAll(dir);
  const start = git(dir, "rev-parse", "HEAD").trim();

  console.log(
    "| Drift | Planted | With the old code | Without | The other tool | With the old code, and no question |\n|---|---|---|---|---|---|",
  );
  for (const kind of ["added", "dropped", "renamed", "default", ...(r ? [] : ["returns", "raises"])]) {
    const { stdout, stderr } = run(r ? "Rscript" : "python3", [here(r ? "plant.R" : "plant.py"), dir, kind]);
    if (!stdout) throw new Error(stderr);
    const planted = JSON.parse(stdout);
    const missedBy = (findings) => {
      const fresh = findings.filter((finding) => !known.has(keyOf(finding)));
      const isOf = (plant, { path, name, page }) =>
        page ? page === plant.page : path === plant.path && name === plant.name;
      return planted.filter((plant) => !fresh.some((finding) => isOf(plant, finding)));
    };
    const withOldCode = ours();
    const uncommitted = missedBy(withOldCode);
    const unsure = missedBy(withOldCode.filter(({ kind }) => kind !== "question"));
    commitAll(dir);
    const missed = [uncommitted, missedBy(ours()), missedBy(theirs()), unsure];
    console.log(`| ${[kind, planted.length, ...missed.map(({ length }) => planted.length - length)].join(" | ")} |`);
    for (const plant of missed[1]) {
      console.error(
        `missed ${kind}${uncommitted.some((other) => other === plant) ? "" : " without the old code"}: ${plant.path} ${plant.name}`,
      );
    }
    git(dir, "reset", "--quiet", "--hard", start);
  }
});
