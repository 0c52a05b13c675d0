import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { z } from "zod";
import { openCache } from "../../src/cache/store.js";
import { temporaryFolder } from "../support/repository.js";

test("one repository never sees another's entries, and a read-only cache writes none", async () => {
  const root = temporaryFolder();
  await openCache({ root, repository: "a" }).set("kind", "key", 1);
  const fork = openCache({ root, repository: "a", readOnly: true });
  await fork.set("kind", "key", 2);
  expect(await fork.get("kind", "key", z.number())).toBe(1);
  expect(await openCache({ root, repository: "b" }).get("kind", "key", z.number())).toBeUndefined();
});

test.each(['{"cut', '"another shape"'])("the damaged entry %s is a miss", async (content) => {
  const root = temporaryFolder();
  const cache = openCache({ root, repository: "a" });
  await cache.set("kind", "key", 1);
  writeFileSync(
    join(
      root,
      readdirSync(root, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith(".json")),
    ),
    content,
  );
  expect(await cache.get("kind", "key", z.number())).toBeUndefined();
});

test("a cache that cannot be written costs only the entry", async () => {
  const root = join(temporaryFolder(), "file");
  writeFileSync(root, "");
  const cache = openCache({ root, repository: "a" });
  await cache.set("kind", "key", 1);
  expect(await cache.get("kind", "key", z.number())).toBeUndefined();
});

test("the cache stays under its cap, and what was used longest ago goes first", async () => {
  const root = temporaryFolder();
  const open = (repository) => openCache({ root, repository, mostBytes: 20 * 4096 });
  await open("a").set("kind", "used", 1);
  await open("a").set("kind", "unused", 1);
  for (let index = 0; index < 60; index++) {
    await open("b").set("kind", String(index), index);
    await open("a").get("kind", "used", z.number());
  }
  const kept = (repository, key) => open(repository).get("kind", key, z.number());
  expect([await kept("a", "used"), await kept("a", "unused"), await kept("b", "59")]).toEqual([1, undefined, 59]);
  expect(
    readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json")).length,
  ).toBeLessThanOrEqual(20);
});

test("entries from before credentials were masked are removed", async () => {
  const root = temporaryFolder();
  mkdirSync(join(root, "results/v1/a/shots"), { recursive: true });
  await openCache({ root, repository: "a" }).set("kind", "key", 1);
  expect(readdirSync(join(root, "results"))).toEqual(["v2"]);
});
