import { gzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { parquetWriteBuffer } from "hyparquet-writer";
import { compareFiles } from "../../src/results/compare/files.js";
import { readTable } from "../../src/results/tables/read.js";
import { vocabularyOf } from "../../src/results/vocabulary.js";

const RULES = {
  tolerance: undefined,
  show: "statistics",
  vocabulary: vocabularyOf([]),
  reworded: new Set(),
  isRecord: () => false,
  isPrivate: () => false,
  isCoarse: false,
  keepsPictures: false,
};
const loaded = (content) => async () => Buffer.from(content);
const compared = (before, after, rules = {}, path = "t.csv") =>
  compareFiles(path, [before, after].map(loaded), { ...RULES, ...rules });
const noteOf = (difference, type) => difference.notes.find((note) => note.type === type);
const lines = (header, count, row) => `${header}\n${Array.from({ length: count }, (_, at) => row(at)).join("\n")}\n`;

const CLEAN = "site,age,score\nnorth,34,1.5\nsouth,41,1002.25\n";

test.each([
  ["CRLF and a byte-order mark", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["mixed line ends", "site,age,score\r\nnorth,34,1.5\nsouth,41,1002.25\r"],
  ["semicolons and decimal commas", "site;age;score\nnorth;34;1,5\nsouth;41;1.002,25\n"],
  ["tabs", CLEAN.replaceAll(",", "\t")],
  ["a comma after each line, and a line of spaces", `${CLEAN.replaceAll("\n", ",\n")}   \n`],
  ["commas between thousands", CLEAN.replace("1002.25", '"1,002.25"')],
  ["spaces between thousands", "site;age;score\nnorth;34;1,5\nsouth;41;1\u00A0002,25\n"],
  ["a title row", `Survey results\n\n${CLEAN}`],
  ["a title that a spreadsheet padded", `Survey results,,\n,,\n${CLEAN},,\n`],
  ["Excel's line that names the delimiter", `sep=;\n${CLEAN.replaceAll(",", ";")}`],
  ["a note at the foot", `${CLEAN}Source: our survey\n`],
  ["quotes and spaces", '"site", age ,"score"\n"north", 34,"1.50"\nsouth,41.0,1002.25'],
  ["UTF-16", Buffer.from(`\uFEFF${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
])("a table saved with %s is the same table", async (_, saved) => {
  expect(await compared(CLEAN, saved)).toMatchObject({
    status: "same",
    notes: [],
    values: [{ after: 2 }, { after: 3 }],
  });
});

test.each([
  ["a,b\n1,2\n3,4,5\n6,7\n", "row 2 has 3 fields, and the table has 2 columns"],
  ['a,b\n1,"2\n3,4\n', "a quote in it is never closed"],
  ["a,b\n<<<<<<< ours\n1,2\n", "it has merge conflict markers"],
  ["version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "it is a Git LFS pointer"],
  ["a\0b", "it is not text in UTF-8"],
])("one that cannot be read says why, and gives no size: %j", async (saved, reason) => {
  expect(await compared(CLEAN, saved)).toMatchObject({
    status: "changed",
    values: [],
    notes: [{ type: "unread", reason }],
  });
});

test("a first row of data is not taken for the names of the columns", async () => {
  const { rows, columns } = await readTable("t.csv", loaded("Canaryson,34\nSmith,41\n"));
  expect([rows, columns.map(({ name }) => name)]).toEqual([2, ["column 1", "column 2"]]);
  expect((await readTable("t.csv", loaded("country,2019,2020\nPeru,1,2\n"))).rows).toBe(1);
});

test("rows that look appended are found to have changed, by a key of two columns", async () => {
  const row = (scale) => (at) =>
    `c${at % 10},${2000 + Math.floor(at / 10)},${(at < 15 ? scale : Math.abs(scale)) * (at + 0.5)}`;
  const difference = await compared(lines("country,year,index", 40, row(1)), lines("country,year,index", 60, row(-2)));
  expect(noteOf(difference, "rows")).toEqual({
    type: "rows",
    added: 20,
    removed: 0,
    changed: 40,
    key: ["country", "year"],
  });
  expect(noteOf(difference, "moved")).toEqual({ type: "moved", column: "index", cells: 40, signs: 15, share: 1 });
});

test("with no key, rows are compared as a multiset", async () => {
  const difference = await compared("x,y\n1.5,2.5\n1.5,2.5\n3.5,4.5\n", "x,y\n3.5,4.5\n1.5,2.5\n7.5,8.5\n9.5,0.5\n");
  expect(noteOf(difference, "rows")).toMatchObject({ added: 2, removed: 1, changed: 0, key: [] });
});

test.each([
  ["reordered", "k,v\na,1.5\nb,2.5\n", "k,v\nb,2.5\na,1.5\n"],
  ["reordered", '"","k","v"\n"1","a",1.5\n"2","b",2.5\n', '"","k","v"\n"1","b",2.5\n"2","a",1.5\n'],
  ["reordered", "k,v\na,1.5\n", "v,k\n1.5,a\n"],
  ["lost its index", ",k,v\n17,a,1.5\n4,b,2.5\n", "k,v\na,1.5\nb,2.5\n"],
  ["gained an index", "k,v\na,1.5\nb,2.5\n", "Unnamed: 0,k,v\n0,a,1.5\n1,b,2.5\n"],
])("a table only %s is the same", async (what, before, after) => {
  expect(await compared(before, after)).toMatchObject({ status: "same", notes: [{ type: "only", what }] });
});

test("noise in the last digits is told as such, and a small true change is not hidden", async () => {
  const table = (value) => `k,v\na,${value}\nb,0.25\n`;
  expect(await compared(table(0.3), table(0.30000000000000004))).toMatchObject({
    status: "same",
    notes: [{ type: "noise" }],
  });
  expect((await compared(table(0), table(1e-17))).status).toBe("same");
  expect((await compared(table(556263527.999992), table(556263527))).status).toBe("changed");
  expect((await compared(table(900000000000001), table(900000000000002))).status).toBe("changed");
  expect((await compared(table(100), table(100.05), { tolerance: 0.001 })).status).toBe("same");
});

test("columns that come, go or are renamed are named", async () => {
  const difference = await compared("k,old,gone\na,1.5,7\nb,2.5,8\n", "k,fresh,come\na,1.5,1\nb,2.5,2\n");
  expect(noteOf(difference, "columns")).toEqual({
    type: "columns",
    added: ["come"],
    removed: ["gone"],
    renamed: [["old", "fresh"]],
  });
});

test("Parquet and gzip are read like CSV", async () => {
  const parquet = (values) =>
    parquetWriteBuffer({
      columnData: [
        { name: "k", data: ["a", "b", "c"] },
        { name: "v", data: values },
      ],
    });
  const expected = { type: "moved", column: "v", cells: 1, signs: 1 };
  expect(
    noteOf(await compared(parquet([1.5, 2.5, null]), parquet([1.5, -2.5, null]), {}, "t.parquet"), "moved"),
  ).toMatchObject(expected);
  expect(
    noteOf(await compared(gzipSync("k,v\na,1.5\n"), gzipSync("k,v\na,-1.5\n"), {}, "t.csv.gz"), "moved"),
  ).toMatchObject(expected);
  expect(noteOf(await compared(parquet([1.5, 2.5, 1]), "PAR1 and no more", {}, "t.parquet"), "unread").reason).toMatch(
    /not a Parquet/,
  );
});

test.each([
  ["records", "name,income\nCanaryson,«987654.32¦987654.33»\nSmith,5.5\n"],
  ["a row that is called like a statistic", "site,age,score\nN,34,«987654.32¦1.5»\nS,41,2.5\n"],
  ["a column that is called like one", "name,age,weight,hr\nCanaryson,34,80,«987654.32¦70»\n"],
  ["the mean of a small group", "term,n,mean\nintercept,3,«987654.32¦1.5»\n"],
])("the cells of %s are told only on request", async (_, marked) => {
  const [before, after] = ["$1", "$2"].map((side) => marked.replace(/«(.*?)¦(.*?)»/, side));
  expect(JSON.stringify(await compared(before, after))).not.toMatch(/Canary|98765/);
  expect(JSON.stringify(await compared(before, after, { show: "values" }))).toContain("987654.32");
});

test("a small table of statistics is told by default", async () => {
  const { values } = await compared(
    "metric,value\naccuracy,0.96\nrecall,0.5\n",
    "metric,value\naccuracy,0.87\nrecall,0.5\n",
  );
  expect(values).toContainEqual({ name: "accuracy", before: 0.96, after: 0.87 });
});
