import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { ignoredIn } from "../../src/forges/ignored.js";
import {
  readReplyMarker,
  readSuggestionMarker,
  readSummaryMarker,
  readThreadMarker,
  writeMarker,
} from "../../src/forges/marker.js";
import { readRefreshMarker, writeRefreshMarker } from "../../src/forges/refresh-marker.js";
import { markerIn, withMarker } from "../../src/guide/marker.js";
import { isCommand, parseCommand } from "../../src/jobs/command.js";
import { hostileText, runs } from "./hostile-text.js";

const VERBS = ["explain", "why", "usage", "examples", "docs", "apply", "ignore", "resume"];
const space = fc.constantFrom(" ", "  ", "\t", "\u00a0");

test("any comment is a command or not, and only the verb itself, alone on its line, applies a commit", () => {
  const word = fc.oneof(hostileText, space, fc.constantFrom("/gloss", "--force", "?", ".", ...VERBS));
  const holds = (words) => {
    const body = `/gloss ${words.join("")}`;
    const command: any = parseCommand(body);
    expect([isCommand(body), isCommand(`> ${body}`), isCommand(`${writeMarker("reply", {})}\n${body}`)]).toEqual([
      true,
      false,
      false,
    ]);
    expect([...VERBS, "ask", "help"]).toContain(command.verb);
    expect(body).toContain(command.name ?? command.question ?? "");
    if (command.verb === "apply") expect(body).toMatch(/^\/gloss\s+apply[.!]?\s*$/m);
  };
  fc.assert(fc.property(fc.array(word, { maxLength: 4 }), holds), runs(1000));
});

test("a command means the same in any letter case, spacing and line ends, and whatever stands under it", () => {
  const verb = fc.constantFrom(...VERBS.filter((verb) => verb !== "apply"));
  const name = fc.constantFrom("drop_minors", "Survey.load", "R/étude.R:f", "f<-", "a b");
  const holds = (verb, name, [prefix, typed], gap, end, below) => {
    const spelt = name.includes(" ") ? `\`${name}\`` : name;
    const body = `${gap}${prefix}${gap}${typed ? verb.toUpperCase() : verb}${gap}${spelt}${gap}${end}${below}`;
    expect([isCommand(body), parseCommand(body)]).toEqual([true, { verb, name }]);
  };
  const spelling = fc.tuple(fc.mixedCase(fc.constant("/gloss")), fc.boolean());
  fc.assert(fc.property(verb, name, spelling, space, fc.constantFrom("\n", "\r\n"), hostileText, holds), runs(300));
});

test("a marker is read back as it was written, whatever text it holds or is followed by", () => {
  const holds = (text, below) => {
    const outcome = { explanation: { text, model: "model" }, withheld: null };
    const thread = { id: text, base: "", head: "", topic: "", facts: "", layers: [text], outcome };
    const stored = (body) => Buffer.from(body).toString();
    expect(readThreadMarker(stored(`${writeMarker("thread", thread)}\n${below}`))).toEqual(thread);
    const refresh = { mends: [], models: [], words: { key: text } };
    expect(readRefreshMarker(stored(`${writeRefreshMarker(refresh, 32_000)}\n${below}`))).toEqual(refresh);
    const notes = [{ id: text, explained: { key: "key", text, model: "model" } }];
    expect(markerIn(stored(withMarker(below, text, { notes })))).toMatchObject({ source: text, isNewer: false, notes });
  };
  fc.assert(fc.property(hostileText, hostileText, holds), runs(200));
});

test("a marker that holds any JSON, or is cut anywhere, gives only fields of the right kind", () => {
  const fields = "id base head topic layers outcome outcomes refused words offered to ignore resume mends __proto__";
  const data = fc.dictionary(
    fc.constantFrom(...fields.split(" ")),
    fc.oneof(fc.constant("all"), fc.jsonValue({ maxDepth: 2 })),
  );
  const kind = fc.constantFrom("thread", "suggestion", "summary", "reply", "refresh", "guide");
  const holds = (kind, data, cut) => {
    const body = `<!-- codegloss:${kind} v1 ${JSON.stringify(data).slice(0, cut)} -->\n`;
    const [thread, summary, refresh] = [readThreadMarker(body), readSummaryMarker(body), readRefreshMarker(body)];
    const read = {
      thread,
      summary,
      refresh,
      suggestion: readSuggestionMarker(body),
      reply: readReplyMarker(body),
      guide: markerIn(body),
    };
    expect(Object.keys(read).filter((name) => read[name] && name !== kind)).toEqual([]);
    // A summary that went unseen would be posted a second time.
    expect([summary !== null, refresh !== null]).toEqual([kind === "summary", kind === "refresh"]);
    const texts = [thread?.layers, summary?.refused, refresh?.mends, [...ignoredIn([{ body } as any]).units]];
    expect(texts.flatMap((list) => list ?? []).filter((item) => typeof item !== "string")).toEqual([]);
    expect(Object.getPrototypeOf(summary?.outcomes ?? {}).explanation).toBeUndefined();
  };
  fc.assert(fc.property(kind, data, fc.option(fc.nat(60), { nil: undefined, freq: 2 }), holds), runs(400));
});
