import { expect, test } from "@jest/globals";
import { createPatch } from "diff";
import fc from "fast-check";
import { anchorOf, changedLinesOf, rangeAnchor } from "../../src/forges/anchor.js";
import { filesIn } from "../../src/forges/diff.js";
import { completeReview } from "../../src/review/pipeline.js";
import { change } from "../forges/reports.js";
import { requestOf } from "../support/changes.js";
import { gitIn, hunkOf } from "../support/github/git.js";
import { hostileText, runs } from "./hostile-text.js";

const SIDES = { base: "LEFT", head: "RIGHT" };

/** Each is a line's text in base and in head, or null where it is absent. Most are alike on both sides. */
function editsOf(line, size) {
  const pair = fc.oneof(
    { weight: 6, arbitrary: line.map((same) => [same, same]) },
    { weight: 1, arbitrary: fc.tuple(fc.option(line, { freq: 2 }), fc.option(line, { freq: 2 })) },
  );
  return fc
    .array(pair, { minLength: 1, maxLength: size, size: "max" })
    .map((pairs) => [0, 1].map((side) => pairs.flatMap((both) => both[side] ?? [])));
}

/** Lines that look like a patch's own. */
const lines = editsOf(
  fc.constantFrom("a", "b", "", "-- x", "++ x", "@@ -1 +1 @@", "\\ x", "diff --git a b", "c\r"),
  40,
);
const range = fc.tuple(fc.integer({ min: 1, max: 40 }), fc.nat(6)).map(([startLine, more]) => ({
  startLine,
  endLine: startLine + more,
}));

test("whatever lines we take for changed, an anchor is on a line that the forge does, and a range is in one hunk", () => {
  const ours = fc.array(fc.nat(40), { maxLength: 3 });
  const unit = fc.record({ place: range, before: range, changedLines: fc.record({ base: ours, head: ours }) });
  const holds = ([base, head], end, { place, before, changedLines }) => {
    const patch =
      /^@@.*/ms.exec(createPatch("a.R", base.join("\n") + end, `${head.join("\n")}\n`))?.[0].slice(0, -1) ?? "";
    const file = { path: "a.R", basePath: "a.R", ...changedLinesOf(patch) };
    expect(file.added.length + file.deleted.length).toBe(patch.match(/^[+-]/gm)?.length ?? 0);

    const anchor = anchorOf(change(0, { ...place, before: { path: "a.R", ...before }, changedLines }), [file]);
    if (anchor) expect(hunkOf(patch, SIDES[anchor.side], anchor.line)).not.toBe(-1);

    const [first, last] = [place.startLine, place.endLine].map((line) => hunkOf(patch, "RIGHT", line));
    const spanning = rangeAnchor(file, { ...place, lines: [] });
    expect(spanning !== null).toBe(first >= 0 && first === last);
    if (spanning?.baseLine) expect(base[spanning.baseLine - 1] ?? "").toBe(head[spanning.line - 1] ?? "");
  };
  fc.assert(fc.property(lines, fc.constantFrom("\n", ""), unit, holds), runs(300));
});

test("every change that a review tells has an anchor inside git's own hunks, and inside its unit", async () => {
  const body = editsOf(
    fc.nat(5).map((n) => (n === 0 ? "" : `  x <- step(x, ${n})`)),
    12,
  );
  const name = fc.constantFrom("a b", "é", 'q"', "#1", "t\tb", "b\\c");
  const script = fc.tuple(name, fc.array(body, { minLength: 1, maxLength: 3 }), fc.constantFrom("\n", "\r\n"));
  const scripts = fc.sample(script, runs(25));
  const side = (which) =>
    Object.fromEntries(
      scripts.map(([name, bodies, end], file) => [
        `${name}${file}.R`,
        bodies.flatMap((both, at) => [`f${file}_${at} <- function(x) {`, ...both[which], "  x", "}"]).join(end),
      ]),
    );
  const request = requestOf(side(0), side(1));
  const diff = gitIn(request.repo, "diff", request.base, request.head);
  const [files, patches] = [filesIn(diff), diff.split(/^(?=diff --git )/m)];
  const changes = (await completeReview(request)).changes.filter(({ status }) => status === "modified");
  expect(changes.length).toBeGreaterThan(10);
  for (const one of changes) {
    const { path, side, line } = anchorOf(one, files);
    const { startLine, endLine } = side === "head" ? one : one.before;
    const patch = patches[files.findIndex((file) => file.path === path)];
    const fits = hunkOf(patch, SIDES[side], line) >= 0 && startLine <= line && line <= endLine;
    expect([one.id, path, fits]).toEqual([one.id, one.path, true]);
  }
});

test("a diff that is damaged anywhere costs only its own file's lines", () => {
  const patchOf = (path) =>
    `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1,2 +1,2 @@\n x\n-y\n+z\n`;
  const holds = (at, length, text) => {
    const damaged = patchOf("a.R").slice(0, at) + text + patchOf("a.R").slice(at + length);
    expect(filesIn(`${damaged}\n${patchOf("b.R")}`).at(-1)).toMatchObject({ path: "b.R", added: [2], deleted: [2] });
  };
  fc.assert(fc.property(fc.nat(70), fc.nat(30), hostileText, holds), runs(300));
});
