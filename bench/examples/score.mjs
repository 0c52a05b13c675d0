// Prints the figures of a replay. node bench/examples/score.mjs FILE
import { rowsOf } from "./commits.mjs";

const rows = rowsOf(process.argv[2]);
const SHOWS = /^(fails|differs|works)$/;
/** From the easiest to make up to the hardest. A call counts under its hardest argument. */
const ARGUMENTS = {
  primitives: /^(none|flag|number|string)$/,
  "vectors and lists": /^(strings|factor|array|sequence|iterator|mapping)$/,
  "dates and times": /^(date|time|duration)$/,
  tables: /^table$/,
  objects: /^object$/,
  callbacks: /^function$/,
};

const share = (some, all) =>
  `${some.length} of ${all.length}${all.length ? ` (${Math.round((100 * some.length) / all.length)}%)` : ""}`;
const where = (all, test) => share(all.filter(test), all);
const shown = (pattern) => (row) =>
  row.units.some(({ examples }) => examples.some(({ verdict }) => pattern.test(verdict)));
const table = (head, lines) =>
  console.log(`${[head, head.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);

const behaviour = rows.filter(({ label }) => label === "behaviour");
const refactorings = rows.filter(({ label }) => label === "refactoring");
const unitsOf = (some) => some.flatMap(({ units }) => units);
const hasExample = ({ examples }) => examples.length > 0;
const measures = [
  ["Changed functions with an example", behaviour, (some) => where(unitsOf(some), hasExample)],
  ["Commits with a difference", behaviour, (some) => where(some, shown(SHOWS))],
  ["…or with a new parameter in use", behaviour, (some) => where(some, shown(/^(?!same|new)/))],
  ["Refactorings with a difference", refactorings, (some) => where(some, shown(/^(?!same|new)/))],
  ["Their functions with an example", refactorings, (some) => where(unitsOf(some), hasExample)],
  [
    "Median seconds",
    rows,
    (some) =>
      some
        .map(({ seconds }) => seconds)
        .sort((a, b) => a - b)
        [some.length >> 1]?.toFixed(0),
  ],
];
table(
  ["", "R", "Python", "Both"],
  measures.map(([title, some, measure]) => [
    title,
    ...["r", "python", undefined].map((only) =>
      measure(some.filter(({ language }) => language === (only ?? language))),
    ),
  ]),
);

const origins = ["mined", "varied", "synthetic", "generated"];
const runs = unitsOf(behaviour).flatMap((unit) => unit.runs);
const kinds = Object.keys(ARGUMENTS);
const hardest = (inputs) => kinds.findLast((kind) => inputs.some((input) => ARGUMENTS[kind].test(input))) ?? kinds[0];
const ran = (origin, kind) => runs.filter(([from, inputs]) => from === origin && hardest(inputs) === kind);
const has = (origin, pattern) => (unit) =>
  unit.runs.some(([from, , verdict]) => from === origin && pattern.test(verdict ?? ""));
table(
  ["", ...origins],
  [
    ...kinds.map((kind) => [
      `Calls that reach the change: ${kind}`,
      ...origins.map((origin) => where(ran(origin, kind), (run) => run[2])),
    ]),
    ["Functions reached", ...origins.map((origin) => unitsOf(behaviour).filter(has(origin, /./)).length)],
    [
      "Commits with a difference",
      ...origins.map((origin) => behaviour.filter(({ units }) => units.some(has(origin, SHOWS))).length),
    ],
  ],
);
