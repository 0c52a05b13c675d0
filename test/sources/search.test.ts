import { expect, test } from "@jest/globals";
import { openPack } from "../../src/cache/pack.js";
import { defaultConfig } from "../../src/config/schema.js";
import { commitSnapshot } from "../../src/git/snapshot.js";
import { classifierFor } from "../../src/sources/classify.js";
import { searchOf } from "../../src/sources/search.js";
import { temporaryRepository } from "../support/repository.js";

/** `searched(commit)` gives a search, and the paths that it has read. */
async function repository() {
  const { dir, commit } = temporaryRepository();
  const pack = await openPack(undefined, "words");
  async function searched(id) {
    const snapshot = await commitSnapshot(dir, id);
    const read = [];
    const noting = (reader) => (entries) => {
      read.push(...entries.map(({ path }) => path));
      return reader(entries);
    };
    const watched = { ...snapshot, read: noting(snapshot.read), readNow: noting(snapshot.readNow) };
    return { search: await searchOf(watched, await classifierFor(snapshot, defaultConfig), pack), read };
  }
  return { commit, searched };
}

const FILES = {
  "a.R": 'total <- add_up(x) # sums\nread.csv("my_raw_rows.csv")',
  "b.R": "  # add_up is not used here\r\nother(x)",
  "c.ipynb": '{"source": ["import os\\nadd_up(2)"]}',
  "d.R": "# a comment\radd_up_all(größe)",
  "e.qmd": "```{r}\n#| file: setup.R\n```\n",
  "copy/b.R": "  # add_up is not used here\r\nother(x)",
};

test.each([
  ["whole, outside comment lines, and after an escape in a notebook", "add_up", ["a.R", "c.ipynb"]],
  ["nowhere if it is only a part", "add", []],
  ["after a comment line with any line end, and in each copy of a file", "other", ["b.R", "copy/b.R"]],
  ["with its accents", "größe", ["d.R"]],
  ["in a chunk's options", "setup.R", ["e.qmd"]],
])("a word is found %s", async (_, word, paths) => {
  const { commit, searched } = await repository();
  const id = commit(FILES);
  for (const { search } of [await searched(id), await searched(id)]) expect(search.mentioning([word])).toEqual(paths);
});

test("text is found from the middle of one word to the middle of another", async () => {
  const { commit, searched } = await repository();
  const { search } = await searched(commit(FILES));
  for (const text of ["y_raw_rows.cs", "raw_ro", "ws.c", '("my_']) expect(search.containing(text)).toEqual(["a.R"]);
  expect(search.containing("my_row_rows")).toEqual([]);
});

test.each([
  'open("out_1.csv")',
  'open("data/out_1.csv")',
  String.raw`open(r"data\out_1.csv")`,
  String.raw`open("data\\out_1.csv")`,
  'open("%sout_1.csv" % folder)',
])("the file's name is found in %s", async (code) => {
  const { commit, searched } = await repository();
  const { search } = await searched(commit({ "a.py": code, "b.py": 'open("layout_1.csv")' }));
  expect(search.naming("out_1.csv")).toEqual(["a.py"]);
});

test("a file that has both words of a name, but apart, is not among those to read", async () => {
  const { commit, searched } = await repository();
  const { search } = await searched(commit({ "a.py": 'run("x.rows.py")', "b.py": "rows = py.rows.python" }));
  expect(["a.py", "b.py"].map((path) => search.mayMention(path, "rows.py"))).toEqual([true, false]);
});

test("a later search reads only the files that are new, and then those near what it is asked for", async () => {
  const { commit, searched } = await repository();
  const long = (name) => `${name}_of_it <- 1\n${"# filler\n".repeat(1000)}`;
  const many = Array.from({ length: 300 }, (_, at) => [`f${String(at).padStart(3, "0")}.R`, long(`n${at}`)]);
  await searched(commit(Object.fromEntries(many)));

  const { search, read } = await searched(commit({ "f000.R": long("renamed") }));
  expect([search.mentioning(["n0_of_it"]), search.mentioning(["renamed_of_it"])]).toEqual([[], ["f000.R"]]);
  expect(search.mentioning(["n280_of_it"], (path) => path !== "f280.R")).toEqual([]);
  expect(read).toEqual(["f000.R"]);
  expect([search.mentioning(["n299_of_it"]), search.containing("99_of_i")]).toEqual([
    ["f299.R"],
    ["f099.R", "f199.R", "f299.R"],
  ]);
  expect(new Set(read).size).toBe(read.length);
});
