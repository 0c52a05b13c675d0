import { posix } from "node:path";
import type { FilePair } from "../changes/files.js";
import { linkedTo } from "../changes/reach.js";
import { isCredential, MASK, suspicionOf } from "../credentials/names.js";
import { readTexts, type Snapshot } from "../git/snapshot.js";
import { holdsCode } from "../languages/document.js";
import { nodesOfFile } from "../languages/files.js";
import { languageOf, languages } from "../languages/index.js";
import type { ParsedFile } from "../languages/language.js";
import { connectionsIn } from "../program/connections.js";
import { covers, isSameFile, type Location, locate, namersOf } from "../program/paths.js";
import { statementsIn } from "../program/program.js";
import type { Project } from "../program/project.js";
import { allOfKind, runsAtOnce } from "../program/walk.js";
import { isDocument } from "./run/instrument.js";
import { DOCUMENT_RUNNER, quoted } from "./run/shell.js";

// What to run: the operator's commands, or the scripts and documents that lie downstream of the change.

export interface Step {
  /** For the reader. */
  title: string;
  /** It reads arguments, and none were found for it. */
  lacksArguments?: boolean;
  /** The first whose file a side has is run there. */
  versions: { command: string; needs?: string }[];
}

export interface Setting {
  head: Snapshot;
  project: Project;
  pairs: FilePair[];
}

interface Script {
  file: ParsedFile;
  /** The code that it runs or imports. */
  uses: Set<string>;
  /** The folders whose files it may all take in. */
  folders: Set<string>;
  reads: Location[];
  writes: Location[];
  /** The relative paths that it spells. */
  paths: string[];
  /** Those that it makes its working folder. */
  moves: string[];
}

const MOVES = /^[^#\n]*\b(?:setwd|chdir)\(["']([^/~"':][^"':]*)["']\)/gm;
const INSTRUCTIONS = /(^|\/)(readme[^/]*|(gnu)?makefile|dvc\.yaml|[^/]+\.sh)$/i;

function scriptOf(file: ParsedFile, project: Project): Script {
  const { accesses, uses } = connectionsIn(file, project);
  const strings = nodesOfFile(file).flatMap(({ type, value }) =>
    type === "string" && value.length < 200 && !value.includes("\n") ? value : [],
  );
  const named = strings
    .flatMap((text) => (/\.\w+$/.test(text) && locate(text, file.path, project)) || [])
    .filter(({ committed }) => committed);
  const writes = accesses.flatMap(({ effect, location }) => (effect !== "read" && location) || []);
  const reads = accesses.flatMap(({ effect, location }) => (effect === "read" && location) || []);
  const lists = file.language.analysis.listsFiles.test(file.source.text);
  return {
    file,
    uses: new Set([...uses, ...named.map(({ name }) => name).filter((name) => holdsCode(name) && name !== file.path)]),
    folders: new Set(
      lists
        ? strings.flatMap((text) => locate(text.replace(/\/(\*.*)?$/, ""), file.path, project)?.candidates ?? [])
        : [],
    ),
    reads: [...reads, ...named.filter((one) => !writes.some((write) => isSameFile(one, write)))],
    writes,
    moves: [...file.source.text.matchAll(MOVES)].map(([, path = ""]) => path),
    paths: [...accesses.map(({ text }) => text), ...strings.filter(holdsCode)].filter(
      (text) => !/^([*/~]|\w+:)/.test(text),
    ),
  };
}

function sourcesAll({ language, source }: ParsedFile, path: string): boolean {
  return languageOf(path) === language && /source/i.test(source.text) && language.program.sharesWorkspace;
}

function takes({ file, reads, folders, uses }: Script, location: Location): boolean {
  const isRead = (read: Location): boolean =>
    isSameFile(read, location) || read.candidates.some((pattern) => covers(pattern, location.name));
  // Code that lists notebooks or other code is a tool, unless it runs what it finds.
  const isListed =
    folders.has(posix.dirname(location.name)) && (!holdsCode(location.name) || sourcesAll(file, location.name));
  return uses.has(location.name) || reads.some(isRead) || isListed;
}

/** It computes something when it is run, and then ends. */
function isEntry({ file }: Script, isUsed: boolean, project: Project): boolean {
  const { analysis, program, isDeclaration } = file.language;
  if (analysis.neverEnds.test(project.textOf(file.path) ?? "") || !holdsCode(file.path)) return false;
  const statements = statementsIn(file, project);
  if (statements.some((one) => one.kind === "branch" && one.isMain)) return true;
  if (isUsed || (!isDocument(file) && program.isInPackage(file.path, project))) return false;
  if (isDocument(file)) return true;
  const calls = statements.flatMap((one) =>
    allOfKind(one, "call", (node) => runsAtOnce(node) && node.kind !== "class"),
  );
  return calls.some((call) => !isDeclaration(call.written) && (!call.entry?.isPure || call.entry.does !== undefined));
}

/** The folder from which most of a script's paths lead somewhere. */
function folderOf(scripts: Script[], path: string, project: Project): string {
  const parts = posix.dirname(path).split("/");
  const folders = [".", ...parts.map((_, at) => parts.slice(0, parts.length - at).join("/"))];
  const [move = "."] = scripts[0]?.moves ?? [];
  const fitOf = (folder: string): number =>
    scripts
      .flatMap(({ paths }) => [...paths, ...(move === "." ? [] : paths.map((text) => posix.join(move, text)))])
      .reduce((sum, text) => {
        const whole = posix.join(folder, text);
        if (whole.startsWith("..")) return sum - 1;
        return (
          sum +
          (project.has(whole) ? 4 : Number(text.includes("/") && project.pathsIn(posix.dirname(whole)).length > 0))
        );
      }, 0);
  return folders.reduce((best, folder) => (fitOf(folder) > fitOf(best) ? folder : best));
}

/** The line with which a README, a Makefile or the script's own comments run it. */
async function writtenCommandFor({ path, source }: ParsedFile, head: Snapshot): Promise<string | undefined> {
  const programs = languageOf(path)?.analysis.programs.join("|");
  const texts = await readTexts(
    head,
    [...head.entries.keys()].filter((one) => INSTRUCTIONS.test(one) && !one.includes("/")),
  );
  const lines = [...texts.values(), source.text].flatMap(
    (text) => text.replace(/ *\\\r?\n\s*/g, " ").match(new RegExp(`\\b(${programs}) [^\`\\r\\n]+`, "g")) ?? [],
  );
  return lines
    .find(
      (line) =>
        line.split(/\s+/).some((word, at, all) => posix.normalize(word) === path && at < all.length - 1) &&
        !/[$<]/.test(line),
    )
    ?.trim();
}

function commandFor(path: string, folder: string): string {
  const program = languageOf(path)?.analysis.programs[0];
  const name = posix.relative(folder, path).replace(/^-/, "./-");
  if (!program) return `${DOCUMENT_RUNNER} ${quoted(`./${path}`)}`;
  return `${folder === "." ? "" : `cd ${quoted(folder.replace(/^-/, "./-"))} && `}${program} ${quoted(name)}`;
}

/** A command without the credentials that it passes, as in `--password x` or `TOKEN=x`. */
export function titleOf(command: string): string {
  return command.replace(/(?<![\w-])(--?[\w-]+ +|[\w-]+=)("[^"]*"|'[^']*'|[^\s-]\S*)/g, (whole, name, value) =>
    isCredential(suspicionOf(name.replace(/^-+|[ =]+$/g, "")), value.replace(/^["']|["']$/g, "")) ? name + MASK : whole,
  );
}

function stepOf(path: string, command: string, { pairs }: Setting): Step {
  const former = pairs.find(({ after }) => after?.path === path)?.before?.path ?? path;
  const old = command.includes(path)
    ? command.replace(path, () => former)
    : commandFor(former, command.startsWith("cd ") ? posix.dirname(former) : ".");
  return {
    title: command.startsWith(DOCUMENT_RUNNER) ? path : titleOf(command),
    versions: [{ command, needs: path }, ...(former === path ? [] : [{ command: old, needs: former }])],
  };
}

/** A command may also be the path of a script or a document. */
export function givenSteps(commands: string[], setting: Setting): Step[] {
  const { head, project } = setting;
  return commands.map((command) => {
    const whole = posix.normalize(command.trim().replace(/^(["'])(.*)\1$/, "$2"));
    if (head.entries.has(whole) && holdsCode(whole)) {
      const scripts = project.filesAt(whole).map((file) => scriptOf(file, project));
      return stepOf(whole, commandFor(whole, folderOf(scripts, whole, project)), setting);
    }
    const folder = /^\s*cd +["']?([^"'&;]+?)["']? *(&&|;)/.exec(command)?.[1] ?? ".";
    const words = command
      .match(/"[^"]*"|'[^']*'|[^\s"'();&]+/g)
      ?.map((word) => posix.join(folder, word.replace(/^["']|["']$/g, "")));
    const named = words?.filter((word) => head.entries.has(word) && holdsCode(word)) ?? [];
    const [path] = named;
    return path && named.length === 1
      ? stepOf(path, command, setting)
      : { title: titleOf(command), versions: [{ command }] };
  });
}

/** Each script after those that write what it reads. */
function inOrder(scripts: Script[], feeds: (writer: Script, reader: Script) => boolean): Script[] {
  const [ordered, seen] = [[] as Script[], new Set<Script>()];
  function place(script: Script): void {
    if (seen.has(script)) return;
    seen.add(script);
    for (const writer of scripts) if (feeds(writer, script)) place(writer);
    ordered.push(script);
  }
  for (const script of scripts) place(script);
  return ordered;
}

export async function inferredSteps(changed: string[], setting: Setting): Promise<Step[]> {
  const { project, head } = setting;
  const known = new Map<string, Script | undefined>();
  function scriptAt(path: string): Script | undefined {
    const [file] = known.has(path) || project.isTest(path) ? [] : project.filesAt(path);
    if (!known.has(path)) known.set(path, file && scriptOf(file, project));
    return known.get(path);
  }
  const mentioning = (location: Location): Script[] => {
    const linked = project.filesAt(location.name).flatMap((file) => linkedTo(file, project));
    const folder = posix.basename(posix.dirname(location.name));
    const listing =
      folder === "."
        ? []
        : project
            .containing(folder)
            .filter((path) => languages.some(({ analysis }) => analysis.listsFiles.test(project.textOf(path) ?? "")));
    return [...new Set([...namersOf(location, project), ...linked, ...listing])].flatMap(
      (path) => scriptAt(path) ?? [],
    );
  };
  const at = (name: string): Location => ({ name, committed: true, candidates: [name] });
  const reached = new Set(changed.flatMap((path) => scriptAt(path) ?? []));
  const follow = (location: Location): void => {
    for (const script of mentioning(location)) if (takes(script, location)) reached.add(script);
  };
  for (const path of changed) follow(at(path));
  for (const script of reached) for (const location of [at(script.file.path), ...script.writes]) follow(location);

  /** A script with all that it runs. */
  function wholeOf(script: Script): Script[] {
    const whole = new Set([script]);
    for (const { uses } of whole)
      for (const other of [...uses].flatMap((path) => scriptAt(path) ?? [])) whole.add(other);
    return [...whole];
  }
  // What a script reads and nobody committed must first be made.
  for (const script of reached) {
    for (const read of wholeOf(script)
      .flatMap(({ reads }) => reads)
      .filter(({ committed }) => !committed)) {
      const writer = mentioning(read).find(({ writes }) => writes.some((write) => isSameFile(write, read)));
      if (writer) reached.add(writer);
    }
  }

  const all = [...reached].sort((a, b) => a.file.path.localeCompare(b.file.path, "en", { numeric: true }));
  const pipelines = languages.flatMap(({ analysis }) =>
    analysis.pipeline && project.has(analysis.pipeline.file) ? analysis.pipeline : [],
  );
  const isUsed = ({ file: { path } }: Script): boolean =>
    all.some(
      (other) =>
        other.file.path !== path &&
        (other.uses.has(path) || (other.folders.has(posix.dirname(path)) && sourcesAll(other.file, path))),
    );
  const entries = all.filter(
    (script) => !pipelines.some(({ file }) => file === script.file.path) && isEntry(script, isUsed(script), project),
  );
  const feeds = (writer: Script, reader: Script): boolean =>
    wholeOf(writer).some(({ writes }) => writes.some((write) => wholeOf(reader).some((one) => takes(one, write))));
  const steps = inOrder(entries, feeds).map(async (script) => {
    const { path, language, source } = script.file;
    const takesArguments = language.analysis.takesArguments.test(source.text);
    const written = takesArguments ? await writtenCommandFor(script.file, head) : undefined;
    const step = stepOf(path, written ?? commandFor(path, folderOf(wholeOf(script), path, project)), setting);
    return { ...step, lacksArguments: takesArguments && !written };
  });
  // A pipeline finds its functions and its data in ways of its own.
  const isPiped = ({ file }: { file: string }): boolean =>
    all.some((one) => one.file.path === file) || entries.length === 0;
  return [
    ...pipelines.filter(isPiped).map(({ file, command }) => ({ title: command, versions: [{ command, needs: file }] })),
    ...(await Promise.all(steps)),
  ];
}
