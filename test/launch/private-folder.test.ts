import { chmodSync, mkdirSync, realpathSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { privateFolder } from "../../src/launch/private-folder.js";
import { temporaryFolder } from "../support/repository.js";

test("the folder is made for the user alone", () => {
  const path = join(realpathSync(temporaryFolder()), "cache/compiled");
  expect([privateFolder(path, {}), statSync(path).mode & 0o777]).toEqual([path, 0o700]);
});

test.each([
  ["cache/compiled", 0o770],
  ["cache/compiled", 0o755],
  ["cache", 0o777],
  ["cache", 0o775],
])("there is none when %s has been opened to others", (opened, mode) => {
  const home = temporaryFolder();
  mkdirSync(join(home, "cache/compiled"), { recursive: true, mode: 0o700 });
  chmodSync(join(home, opened), mode);
  expect(privateFolder(join(home, "cache/compiled"), {})).toBeUndefined();
});

test.each(["GITHUB_WORKSPACE", "CI_PROJECT_DIR"])("there is none inside %s, even through a link", (variable) => {
  const [checkout, home] = [temporaryFolder(), temporaryFolder()];
  symlinkSync(checkout, join(home, "link"));
  const inside = [join(checkout, "compiled"), join(home, "link/compiled")];
  const [beside, ...others] = [join(home, "compiled"), ...inside].map((path) =>
    privateFolder(path, { [variable]: checkout }),
  );
  expect([beside, others]).toEqual([expect.any(String), [undefined, undefined]]);
});

test("there is none where it cannot be made", () => {
  const file = join(temporaryFolder(), "file");
  writeFileSync(file, "");
  expect(privateFolder(join(file, "compiled"), {})).toBeUndefined();
});
