import { linksUnder } from "../../src/forges/shared/links.js";
import { suggestionsIn } from "../../src/forges/suggestions.js";
import { summaryBody } from "../../src/forges/summary.js";
import { withMarker } from "../../src/guide/marker.js";
import { whichOne } from "../../src/jobs/commands/subject.js";
import { renderCheck } from "../../src/render/check.js";
import { plainComment } from "../../src/render/comment.js";
import { renderDocsMarkdown, renderDocsTerminal } from "../../src/render/docs.js";
import { renderDocsRequest } from "../../src/render/docs-request.js";
import { renderEvalMarkdown, renderEvalTerminal } from "../../src/render/eval.js";
import { renderGuideIndex } from "../../src/render/guide/front-page.js";
import { renderGuidePage } from "../../src/render/guide/page.js";
import { renderMarkdown, renderUnitsMarkdown } from "../../src/render/markdown.js";
import { renderAnswer, renderDocFindings, renderExamples } from "../../src/render/replies.js";
import { renderSegmentsTerminal } from "../../src/render/stage-listing.js";
import { renderSegmentsMarkdown, renderSegmentsMermaid } from "../../src/render/stage-map.js";
import { renderTerminal, renderUnitsTerminal } from "../../src/render/terminal.js";
import { renderTuneMarkdown, renderTuneTerminal } from "../../src/render/tune.js";
import { changeGroupsOf } from "../../src/review/report.js";
import { code } from "../../src/text.js";
import { change, example, offer, reportOf } from "../forges/reports.js";

export const FORGE = "https://forge.test/";
const COMMITS = { base: "a".repeat(40), head: "b".repeat(40) };
const links = linksUnder(`${FORGE}blob`, "plain=1")(COMMITS);
const SEGMENTS = [
  { startLine: 1, endLine: 2, stage: "load" },
  { startLine: 3, endLine: 4, stage: "analysis" },
];

/** The input of every renderer, with `text` in each field that a repository, a model or the sandbox can fill. */
export function inputsWith(text): any {
  // Git's paths are bytes, which decode to no lone surrogate.
  const path = `${Buffer.from(text).toString().replaceAll("/", "")}.R`;
  const quoted = `${code(text)} ${text}`;
  const explanation = { text, model: text };
  const probes = [{ line: 1, code: text, values: [text] }];
  const called = { call: text, before: text, after: text, source: text, probes, alsoRuns: [text] };
  const unit = (index, fields) =>
    change(index, {
      name: text,
      path,
      variant: text,
      before: { path, name: text, startLine: 1, endLine: 2 },
      explanation,
      facts: [
        { kind: "default", text: quoted },
        { kind: "broken", text: `Breaks ${quoted}`, places: [{ path, line: 1 }] },
        { kind: "interface", text: quoted },
      ],
      downstream: [{ name: text, kind: "file" }],
      shots: [{ path, name: text, startLine: 1, score: 1, shared: [text], starter: false }],
      examples: [example({ ...called, verdict: "fails" }), example({ ...called, setup: [text, text, text] })],
      trial: { tried: 2, reached: 1, problems: [quoted] },
      ...fields,
    });
  const changes = [
    unit(0, {}),
    unit(1, { placement: "grouped", sameAs: "a.R:f0", path: `other${path}` }),
    unit(2, { placement: "summary", kind: "block", form: "statements" }),
    unit(3, { placement: "summary", explanation: null, withheld: quoted }),
    ...["test", "ignored", "silent"].map((placement) => unit(4, { placement })),
    ...["version", "moved", "renamed"].map((chore) => unit(4, { placement: "housekeeping", chore })),
  ];
  const finding = { path, name: text, line: 1, cell: null, kind: "stale", text: quoted, obstacle: text };
  const findings = [true, false].map((mended) => ({ ...finding, mended }));
  const mend = { ...offer("a.R", "old\n"), edits: [{ id: "edit", reasons: [quoted], ways: [] }] };
  const notes = {
    skipped: [
      { path, reason: text },
      { path, reason: text, broken: true },
    ],
    warnings: [text],
  };
  const report = reportOf({ pull: { baseWhenOpened: COMMITS.base, head: COMMITS.head } }, changes, {
    ...notes,
    gist: text,
    wholes: [],
    stageMaps: [{ path, segments: SEGMENTS, changedLines: [1] }],
    tests: [{ ...offer("test-a.R", null), names: [text] }, offer(`.git/${path}`, null)],
    docs: { findings, files: [mend], words: { key: text } },
  });

  const described = { name: text, language: "r", place: SEGMENTS[0], stage: "load", summary: text, explanation };
  const units = [
    { ...described, form: "function", parameters: text, step: null, example: [text] },
    { ...described, form: "statements", parameters: null, step: { makes: text, calls: [text] }, example: [] },
  ];
  const page = { path, summary: text, segments: SEGMENTS, reads: [`x${text}x`], writes: [], packages: [text], units };
  const feeds = [
    { from: path, to: `other${path}`, through: [`x${text}x`] },
    { from: `third${path}`, to: path, through: [] },
  ];
  const run = { model: text, strategy: "none", bleu: 0, rougeL: 0, meteor: 0, seconds: 1 };
  const claims = [{ model: text, asked: 1, explained: 1, backed: 1, unbacked: 0, contradicted: 0 }];
  const counts = { items: 1, written: 1, k: 1, baseline: "none", retrieval: [], generation: [run], claims };
  const data = { commit: COMMITS.head, functions: 1, dropped: {}, edges: {}, records: {}, heldOut: 1 };
  return {
    text,
    report,
    explained: { ...notes, units: changes.slice(2, 4) },
    docs: { ...notes, findings, checked: 1, written: [path], model: text },
    offer: { findings, manPages: [path], guidePages: [path], models: [text], warnings: [text] },
    segmented: { ...notes, files: [{ path, segments: SEGMENTS }] },
    guide: { folder: "guide", pages: [page], feeds, skipped: [{ path, reason: text, kept: true }], omitted: 0 },
    scored: { ...notes, ...counts, recommendation: { strategy: "none", model: text, reason: "Best." } },
    tuned: { ...notes, outcome: "exported", data, folder: text },
  };
}

/** What is posted on a forge, or printed with `--format markdown`. */
export function markdownOf({ text, report, explained, docs, offer, segmented, guide, scored, tuned }) {
  const route = { by: "branch", name: "codegloss/suggested/7", commit: COMMITS.head, url: FORGE } as const;
  const delivery = { suggested: new Map(), route };
  const [page] = guide.pages;
  const memory = { notes: [{ id: text, explained: { key: "key", text, model: text } }] };
  return {
    review: renderMarkdown(report),
    summary: summaryBody(report, [], { links, maxBodyLength: 500_000, refused: [], delivery }),
    suggestion: suggestionsIn(report)[0].lead,
    answer: renderAnswer(report.changes[0], { withFacts: true, warning: text, links }),
    "no answer": renderAnswer(report.changes[3], { withFacts: true, links }),
    examples: renderExamples({ ...report, changes: report.changes.slice(0, 1) }, delivery, { links, maxLength: 1e6 }),
    findings: renderDocFindings(docs.findings, 1, links),
    candidates: whichOne(report.changes.slice(0, 2)).message,
    "check run": renderCheck({ title: "Not reviewed", cause: code(`${text} ${"x".repeat(2000)}`) }, () => links)
      .summary,
    "docs request": renderDocsRequest(offer, 1e6),
    "guide page": withMarker(renderGuidePage(page, guide), page.path, memory),
    "guide index": withMarker(renderGuideIndex(guide), null),
    explain: renderUnitsMarkdown(explained),
    docs: renderDocsMarkdown(docs),
    segment: renderSegmentsMarkdown(segmented),
    eval: renderEvalMarkdown(scored),
    tune: renderTuneMarkdown(tuned),
  };
}

/** What is printed for a terminal or a CI log. */
export function plainTextOf({ text, report, explained, docs, segmented, scored, tuned }, terminal) {
  const brief = { ...report, changes: report.changes.slice(0, 2) };
  return {
    review: renderTerminal(brief, terminal),
    explain: renderUnitsTerminal(explained, terminal),
    docs: renderDocsTerminal(docs, terminal),
    segment: renderSegmentsTerminal(segmented, new Map([[segmented.files[0].path, [text]]]), terminal),
    mermaid: renderSegmentsMermaid(segmented),
    eval: renderEvalTerminal(scored, terminal),
    tune: renderTuneTerminal(tuned, terminal),
    annotation: Object.values(plainComment(changeGroupsOf(report, "inline")[0])).join("\n"),
  };
}
