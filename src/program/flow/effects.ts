import { posix } from "node:path";
import { UNKNOWN } from "../paths.js";
import type { Argument, Node } from "../tree.js";
import { argumentsIn, isLiteralOf, rootOf, stringOf, valueIn } from "../walk.js";
import type { Visit } from "./calls.js";
import { type Cell, cellOf, cellOfAll, feed } from "./cells.js";
import { atSite, type Context } from "./context.js";
import { evaluate, inputCell, madeOf } from "./expressions.js";
import type { Access, Result } from "./findings.js";
import { setSlot, slotsOf, topOf } from "./frames.js";
import { runAt } from "./modules.js";
import { tableOf, through, type Value } from "./values.js";
import { define, forgetAll, lookUp, whole } from "./variables.js";

// What a library's function does besides giving a value: to files, figures, the seed and the variables.

/** Prints a value, as R does with one that stands by itself. */
export function show(value: Value, context: Context, isText = true): void {
  const { pass } = context;
  const target = value.plotted ? pass.device : isText ? (pass.sink ?? pass.device) : undefined;
  if (target && !value.closure) feed(cellOf(value.cell, context.own), target.cell);
  if (value.plotted) pass.canvas = { cell: value.cell };
}

/** Code that runs once the code around it has, as a target's command or a reactive does. */
export function defer(node: Node, context: Context): Value {
  const cell = cellOf(context.own);
  context.frame.later.push(() => {
    const within = { ...atSite(node, context), isDeferred: true };
    const first = context.pass.results.length;
    const value = through(evaluate(node, within), within.own);
    feed(whole(value, within), cell);
    // What an app computes on the way is told by the outputs that show it.
    for (const result of context.pass.results.slice(first)) result.isInFunction = true;
  });
  return { cell };
}

function nameIn(argument: Argument | undefined, isBare = true): string | undefined {
  return isBare && argument?.value?.kind === "variable" ? argument.value.name : stringOf(argument?.value);
}

function pathsOf({ call, valueFor }: Visit): Value[] {
  const given = argumentsIn(call, "path").map((argument) => valueFor(argument));
  const usual = call.signature?.formals.find(({ role }) => role === "path")?.default;
  if (given.length === 0 && usual?.startsWith('"') && usual.length > 2 && call.entry?.does !== "figure")
    return [{ cell: cellOf(), text: usual.slice(1, -1) }];
  return given.flatMap((value) => (call.entry?.library === "snakemake" ? (value.items ?? value) : value));
}

function noteAccesses(visit: Visit, value: Value, effect: Access["effect"]): Value {
  const { call, context, subject, valueFor } = visit;
  const { pass, file } = context;
  const [folder] = argumentsIn(call, "folder").map((argument) => valueFor(argument).text ?? UNKNOWN);
  const opens = call.entry?.effect === "opens";
  const canvas =
    (subject && valueFor(subject).canvas) ?? (subject && call.style === "function" ? undefined : pass.canvas);
  const drawn = effect === "figure" && !opens ? canvas?.cell : undefined;
  const cell =
    effect === "read"
      ? value.cell
      : cellOf(value.cell, drawn, pass.settingsOfSession, effect === "figure" ? pass.style : undefined);
  const isHeadless =
    call.entry?.isHeadless === true ||
    ["false", "nothing"].some((type) => isLiteralOf(valueIn(call, "header"), type as "false"));
  const accesses = pathsOf(visit).flatMap((path): Access[] => {
    if (path.stream && effect !== "read") feed(cell, path.stream.cell);
    if (path.stream) return [];
    const text = [folder, path.text ?? UNKNOWN].filter(Boolean).join("/");
    return [
      {
        file,
        node: call,
        effect,
        text,
        cell,
        script: (context.files.at(-1) ?? file).path,
        isHeadless,
        runs: !context.isInspected,
        isInOrder: !context.isDeferred,
      },
    ];
  });
  pass.accesses.push(...accesses);
  const [first] = accesses;
  if (opens && context.file.language.program.isLazy && effect !== "read")
    pass[effect === "figure" ? "device" : "sink"] = first;
  if (!first && call.entry?.effect === "prints") show(value, context);
  if (call.entry?.table !== "read")
    return {
      ...value,
      stream: opens || effect === "read" ? (first ?? value.stream) : undefined,
      input: effect === "read" ? "" : undefined,
    };
  const isAsWritten = call.arguments.every(
    ({ keyword, role }) =>
      !/^(header|names|col[._]names|skip|skiprows|new_columns|\.name_repair|name_repair|id|parse_dates)$/.test(
        keyword,
      ) &&
      (keyword || role),
  );
  const keys = argumentsIn(call, "index").length > 0 ? undefined : [];
  const sources = first && isAsWritten ? [{ text: first.text, file }] : undefined;
  return { cell, table: { ...tableOf({ cell }), keys, isStrict: call.entry.isStrict, sources } };
}

function noteResult({ call, context }: Visit, kind: Result["kind"], cell: Cell): Result {
  const { pass, file, frame } = context;
  const result = {
    file,
    node: call,
    kind,
    value: cell,
    cell: cellOf(cell),
    name: undefined,
    isInFunction: frame.parent !== undefined,
  };
  pass.results.push(result);
  return result;
}

function paint(visit: Visit, value: Value): Value {
  const { call, context } = visit;
  const { pass } = context;
  if (call.entry?.effect === "clears") pass.canvas = { cell: cellOf() };
  const canvas = value.canvas ?? pass.canvas;
  const cell = cellOf(value.cell, pass.style);
  if (call.entry?.does === "plot") pass.lastPlot = noteResult(visit, "figure", cell);
  else if (pass.lastPlot && call.entry?.effect === "paints") feed(cell, pass.lastPlot.cell);
  if (value.plotted) pass.canvas = { cell };
  else if (pass.device) feed(cell, pass.device.cell);
  canvas.cell = cellOf(canvas.cell, cell);
  return { ...value, cell, canvas: context.file.language.program.sharesObjects ? canvas : undefined };
}

function noteSplit({ call, context, valueFor }: Visit, value: Value): Value {
  const inputs = argumentsIn(call, "data").map((argument) => valueFor(argument));
  const [training, test] = [cellOf(value.cell), cellOf(value.cell)];
  const split = {
    file: context.file,
    node: call,
    inputs: inputs.map(({ cell }) => cell),
    origins: inputs.map(({ identity, cell }) => identity ?? cell),
    training,
    test,
  };
  context.pass.splits.push(split);
  const half = (of: Value, cell: Cell): Value => ({ ...through(of, cell), identity: undefined, isShared: false });
  const items =
    call.entry?.gives === "halves" ? inputs.flatMap((input) => [half(input, training), half(input, test)]) : undefined;
  return { ...value, items, split: inputs[0] && { ...split, of: inputs[0] } };
}

function notePreparation({ call, context, valueFor }: Visit, value: Value): void {
  const data = argumentsIn(call, "data").find(({ isSubject }) => !isSubject || call.style === "function");
  if (!data) return;
  const root = rootOf(data.value);
  const origin = (root && lookUp(root.name, context)) ?? valueFor(data);
  const object = call.style === "method" ? call.arguments[0]?.value : undefined;
  const name = object?.kind === "variable" ? object.name : `${object?.kind === "call" ? object.name : call.name}()`;
  context.pass.preparations.push({
    file: context.file,
    node: call,
    name,
    data: valueFor(data).cell,
    origin: origin.identity ?? origin.cell,
    learnt: value.cell,
  });
}

function applyToNames(visit: Visit, value: Value): Value {
  const { call, context, valueFor } = visit;
  const { pass, frame, file } = context;
  const named = argumentsIn(call, "name");
  const isBare = call.name !== "assign" && call.entry?.effect !== "looks";
  const name = nameIn(named[0], isBare);
  switch (call.entry?.effect) {
    case "runs":
      for (const { text = UNKNOWN } of pathsOf(visit)) {
        pass.runs.push({ file, node: call, text, isSure: !context.isCaught && !context.guard });
        runAt(text, context);
      }
      return value;
    case "hides":
    case "looks": {
      const known = name && lookUp(name, context);
      if (name) return known ? through(known, value.cell) : value;
      const all = [...slotsOf(topOf(frame)).keys(), ...slotsOf(frame).keys()].map((one) => lookUp(one, context)?.cell);
      const isRead = call.entry.does === "read";
      const cell = cellOfAll([value.cell, ...(isRead ? [] : all)]);
      if (call.entry.effect === "hides")
        forgetAll(call.entry.library === "builtins" ? topOf(frame) : frame, isRead ? cell : undefined);
      return { ...value, cell };
    }
    case "assigns":
      for (const one of named.map((argument) => nameIn(argument, isBare))) {
        const old = one && lookUp(one, context);
        if (one) pass.updates.push({ file, node: call, name: one, scope: "" });
        if (one)
          setSlot(topOf(frame), one, { value: { cell: cellOf(value.cell, old ? old.cell : undefined), input: one } });
        else forgetAll(topOf(frame), value.cell);
      }
      if (named.length === 0) forgetAll(topOf(frame));
      return value;
    case "fetches":
      return madeOf([value, (name && lookUp(name, context)) || value], context);
    case "declares": {
      const [command] = argumentsIn(call, "later");
      if (!name || !command) return value;
      const { cell } = valueFor(command);
      define(name, { cell: cellOf(cell, context.own), input: name }, call, { ...context, frame: topOf(frame) });
      pass.results.push({ file, node: call, kind: "output", value: cell, cell, name, isInFunction: false });
      return value;
    }
    default:
      return value;
  }
}

export function applyEffects(visit: Visit, given: Value): Value {
  const { call, context, valueFor } = visit;
  const { pass, file } = context;
  const { does, effect, gives } = call.entry ?? {};
  const hasOwnSeed = argumentsIn(call, "seed").some(({ value }) => !isLiteralOf(value, "nothing"));
  const isRandom = /^(draws|shuffles|seeded|learns)$/.test(effect ?? "") && !hasOwnSeed;
  let value = applyToNames(visit, isRandom && pass.seed ? through(given, pass.seed) : given);
  // Each draw leaves the generator in another state.
  if (isRandom && pass.seed && /^(draws|shuffles)$/.test(effect ?? "")) pass.seed = cellOf(pass.seed, given.cell);
  if (does === "seed" && !gives) pass.seed = value.cell;
  if (effect === "styles") pass.style = cellOf(pass.style, value.cell);
  if (effect === "configures") pass.settingsOfSession = cellOf(pass.settingsOfSession, value.cell);
  if (effect === "closes") pass.device = undefined;
  if (effect === "prints" && !does) show(value, context);
  for (const id of argumentsIn(call, "id")) feed(value.cell, inputCell(stringOf(id.value) ?? "", context));

  if (does === "read" || does === "write" || does === "figure") value = noteAccesses(visit, value, does);
  if (does === "plot" || effect === "paints" || effect === "clears") value = paint(visit, value);
  if (does === "model" || does === "test") {
    const result = noteResult(visit, "model", value.cell);
    const object = effect === "learns" ? call.arguments[0]?.value : undefined;
    if (object?.kind === "variable") result.fallbackName = object.name;
  }
  if (does === "prepare") notePreparation(visit, value);
  if ((does === "split" && argumentsIn(call, "data").length > 0) || gives === "scores") return noteSplit(visit, value);
  const split =
    /^(training|test) rows$/.test(gives ?? "") && call.arguments[0] ? valueFor(call.arguments[0]).split : undefined;
  if (split)
    return {
      ...through(split.of, cellOf(value.cell, gives === "test rows" ? split.test : split.training)),
      identity: undefined,
    };
  if (gives !== "settings" && gives !== "profile") return value;

  const text = value.stream?.text;
  if (!text) return value;
  const chosen = gives === "profile" ? nameIn(argumentsIn(call, "name")[0], false) : undefined;
  const key = gives === "profile" ? [UNKNOWN, ...(chosen ? [chosen] : [])] : [];
  const setting: Value = { cell: cellOf(value.cell), setting: { text: posix.normalize(text), key, code: value.cell } };
  pass.settings.push({ file, node: call, text, key, cell: setting.cell });
  // Snakemake's `configfile:`.
  if (effect === "configures") setSlot(topOf(context.frame), "config", { value: setting });
  return setting;
}
