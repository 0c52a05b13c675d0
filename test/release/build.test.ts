import { expect, test } from "@jest/globals";
import { noticesOf } from "../../scripts/build/notices.mjs";
import { libraryFilesOf } from "../../src/program/catalogue/files.js";
import { temporaryRepository } from "../support/repository.js";

test.each(["r", "python"])(
  "the catalogue of %s loses nothing as JSON, which is how the bundle holds it",
  (language) => {
    const files = [...libraryFilesOf(language)];
    expect(files.length).toBeGreaterThan(5);
    expect(JSON.parse(JSON.stringify(files))).toEqual(files);
  },
);

function noticeFor(license) {
  const { dir, write } = temporaryRepository();
  const folder = "node_modules/outer/node_modules/@lab/inner";
  write({
    [`${folder}/package.json`]: JSON.stringify({ name: "@lab/inner", version: "1.0.0", license }),
    [`${folder}/LICENSE.md`]: "The terms",
    [`${folder}/NOTICE`]: "The notice",
  });
  return noticesOf(dir, ["src/own.ts", `${folder}/lib/index.js`]);
}

test("a bundled package's licence and notice go with it", () => {
  expect(noticeFor("(GPL-3.0 OR MIT)")).toContain("@lab/inner 1.0.0 ((GPL-3.0 OR MIT))\n\nThe terms\n\nThe notice");
});

test.each(["GPL-3.0", "(MIT AND GPL-3.0)", undefined])("a package under %s stops the build", (license) => {
  expect(() => noticeFor(license)).toThrow(`@lab/inner has the licence ${license}`);
});
