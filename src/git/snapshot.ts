import { LIMITS } from "../limits.js";
import { fetchBlobs, promisorOf, sizesAtHand, sizesOf, unreachable } from "./partial-clone.js";
import { git, gitBytes, gitBytesNow, gitOrNull } from "./run.js";

export interface Entry {
  path: string;
  type: "file" | "symlink" | "submodule";
  size: number;
  /** Undefined for a file of the working tree whose content is not in the commit that it stands on. */
  blob?: string;
  /** A partial clone has yet to download it, so its size is unknown and given as 0. Reading it downloads it. */
  absent?: true;
}

/** The files of a commit, or of the working tree. */
export interface Snapshot {
  entries: Map<string, Entry>;
  /** What is read only `once` is not kept in memory. */
  read(entries: Entry[], once?: "once"): Promise<(Buffer | Error)[]>;
  /** As `read`, for entries that have a blob. A clone that may have to download them has none. */
  readNow?(entries: Entry[]): (Buffer | Error)[];
  /** The file as it was before each of the last few commits that added or removed the word, the latest first. */
  before?(path: string, word: string): AsyncIterable<Buffer>;
}

const MOST_VERSIONS = 5;
const TYPES: Record<string, Entry["type"]> = { "120000": "symlink", "160000": "submodule" };

export function records(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

/** The entries of one side that the other lacks, or has with other content. */
export function differing(side: Snapshot, other: Snapshot): Entry[] {
  return [...side.entries.values()].filter(({ path, blob, type }) => {
    const twin = other.entries.get(path);
    return !twin || twin.blob !== blob || twin.type !== type;
  });
}

export async function commitSnapshot(repo: string, commit: string): Promise<Snapshot> {
  const remote = await promisorOf(repo);
  if (remote) return partialSnapshot(repo, commit, remote);
  return {
    entries: new Map(await listingOf(repo, commit)),
    read: (wanted) => readBlobs(repo, wanted),
    readNow: (wanted) => (wanted.length > 0 ? blobsIn(gitBytesNow(repo, BATCH, requestFor(wanted)), wanted) : []),
    before: (path, word) => versionsBefore(repo, commit, path, word),
  };
}

/** A review lists its base for the config, and again for the code. A commit's id always names the same files. */
const listings = new Map<string, { repo: string; entries: Map<string, Entry> }>();
const MOST_LISTINGS = 3;
/** Git opens each blob to learn its size. With this many, that costs more than starting it again for the new ones. */
const MANY_FILES = 500;

async function listingOf(repo: string, commit: string): Promise<Map<string, Entry>> {
  const key = `${commit} ${repo}`;
  const like = [...listings.values()].findLast((other) => other.repo === repo && other.entries.size > MANY_FILES);
  const entries =
    listings.get(key)?.entries ??
    (await (like ? listingLike(like.entries, repo, commit) : entriesOf(repo, ["--long", commit])));
  if (/^[\da-f]{40,}$/.test(commit)) listings.set(key, { repo, entries });
  for (const old of [...listings.keys()].slice(0, -MOST_LISTINGS)) listings.delete(old);
  return entries;
}

async function listingLike(known: Map<string, Entry>, repo: string, commit: string): Promise<Map<string, Entry>> {
  const entries = await entriesOf(repo, [commit]);
  const fresh: Entry[] = [];
  for (const entry of entries.values()) {
    const twin = known.get(entry.path);
    if (twin && twin.blob === entry.blob) entry.size = twin.size;
    else if (entry.type !== "submodule") fresh.push(entry);
  }
  const sizes = await sizesOf(repo, requestFor(fresh));
  for (const entry of fresh) entry.size = sizes.get(entry.blob ?? "") || 0;
  return entries;
}

async function* versionsBefore(repo: string, commit: string, path: string, word: string): AsyncGenerator<Buffer> {
  const search = [
    "log",
    `--max-count=${MOST_VERSIONS}`,
    "--format=%H",
    "--no-textconv",
    "--no-show-signature",
    `-S${word}`,
  ];
  const commits = (await gitOrNull(repo, [...search, commit, "--", `:(top,literal)${path}`])) ?? "";
  for (const hash of commits.split("\n").filter(Boolean)) {
    const content = await gitBytes(repo, ["cat-file", "blob", `${hash}^:${path}`]).catch(() => undefined);
    if (content) yield content;
  }
}

async function entriesOf(repo: string, args: string[]): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (const record of records(await git(repo, ["ls-tree", "-r", "-z", "--full-tree", ...args]))) {
    const [, mode = "", blob, size, path = ""] = record.match(/^(\d+) \w+ (\w+) *(\S*)\t(.*)$/s) ?? [];
    entries.set(path, { path, type: TYPES[mode] ?? "file", size: Number(size) || 0, blob });
  }
  return entries;
}

async function partialSnapshot(repo: string, commit: string, remote: string): Promise<Snapshot> {
  const entries = await entriesOf(repo, [commit]).catch(unreachable(remote, `the folders of ${commit.slice(0, 7)}`));
  const sizes = await sizesAtHand(repo, commit);
  for (const entry of entries.values()) {
    const size = sizes.get(entry.blob ?? "");
    if (entry.type !== "submodule") Object.assign(entry, size === undefined ? { absent: true } : { size });
  }
  const fetched = new Set<string | undefined>();
  async function read(wanted: Entry[]): Promise<(Buffer | Error)[]> {
    const lacking = wanted.filter(({ absent, blob }) => absent && !fetched.has(blob));
    if (lacking.length > 0) await fetchBlobs(repo, remote, lacking);
    for (const { blob } of lacking) fetched.add(blob);
    return readBlobs(repo, wanted);
  }
  return { entries, read };
}

const BATCH = ["cat-file", "--batch", "--buffer"];
const requestFor = (entries: Entry[]): string => entries.map((entry) => `${entry.blob}\n`).join("");

export async function readBlobs(repo: string, entries: Entry[]): Promise<(Buffer | Error)[]> {
  return entries.length > 0 ? blobsIn(await gitBytes(repo, BATCH, { input: requestFor(entries) }), entries) : [];
}

function blobsIn(output: Buffer, entries: Entry[]): (Buffer | Error)[] {
  let offset = 0;
  return entries.map(() => {
    const start = output.indexOf("\n", offset) + 1;
    const size = Number(output.toString("latin1", offset, start).split(" ")[2]);
    offset = Number.isNaN(size) ? start : start + size + 1;
    return Number.isNaN(size)
      ? new Error("its content is missing from this clone")
      : output.subarray(start, start + size);
  });
}

/** The texts of small files, by path. A path that is no regular file of the snapshot, or a huge one, is left out. */
export async function readTexts(snapshot: Snapshot, paths: string[]): Promise<Map<string, string>> {
  const entries = paths
    .flatMap((path) => snapshot.entries.get(path) ?? [])
    .filter(({ type, size }) => type === "file" && size <= LIMITS.notebookBytes);
  const contents = await snapshot.read(entries);
  return new Map(
    entries.flatMap(({ path }, index) => {
      const content = contents[index];
      return content && !(content instanceof Error) ? [[path, new TextDecoder().decode(content)]] : [];
    }),
  );
}

export async function readText(snapshot: Snapshot, path: string): Promise<string | undefined> {
  return (await readTexts(snapshot, [path])).get(path);
}

/** The snapshot, reading no blob that is in `kept` and adding those that it reads. Two sides of a change share most. */
export function keepingBlobs(snapshot: Snapshot, kept: Map<string, Buffer>): Snapshot {
  const unreadOf = (entries: Entry[]): Entry[] => entries.filter(({ blob }) => !blob || !kept.has(blob));
  function merged(entries: Entry[], unread: Entry[], contents: (Buffer | Error)[]): (Buffer | Error)[] {
    const read = new Map(contents.map((content, index) => [unread[index], content]));
    for (const [entry, content] of read) if (entry?.blob && content instanceof Buffer) kept.set(entry.blob, content);
    return entries.map((entry) => read.get(entry) ?? (kept.get(entry.blob ?? "") as Buffer));
  }
  const { readNow } = snapshot;
  return {
    ...snapshot,
    async read(entries, once) {
      const unread = unreadOf(entries);
      if (once && unread.length > 0) return snapshot.read(entries);
      return merged(entries, unread, await snapshot.read(unread));
    },
    readNow: readNow && ((entries) => merged(entries, unreadOf(entries), readNow(unreadOf(entries)))),
  };
}
