import { test } from "@jest/globals";
import { testWith } from "../support/needs.js";
import { startApp } from "../support/server/app.js";
import { survivesKills } from "../support/server/chaos.js";
import { startPostgres } from "../support/server/postgres.js";

const TIMEOUT = 600_000;

testWith("initdb")(
  "on PostgreSQL, a receiver and two workers that are killed lose no head and repeat no comment",
  async () => {
    const { url } = await startPostgres();
    await survivesKills(await startApp(), { DATABASE_URL: url }, ["receiver", "worker", "worker"]);
  },
  TIMEOUT,
);

test("the embedded queue survives the same kills", async () => survivesKills(await startApp(), {}, ["both"]), TIMEOUT);
