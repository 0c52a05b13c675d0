import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach } from "@jest/globals";
import { temporaryFolder } from "../repository.js";
import { until } from "./serve.js";

const running = [];
afterEach(() => Promise.all(running.splice(0).map((database) => database.stop())));

/** A real PostgreSQL, on a socket in its own folder. It refuses to run as root. */
export async function startPostgres() {
  const dir = temporaryFolder();
  const user = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  if (user.uid) chownSync(dir, user.uid, user.gid);
  const bin = dirname(realpathSync(execFileSync("sh", ["-c", "command -v initdb"], { encoding: "utf8" }).trim()));
  const options = { ...user, cwd: dir, env: { LC_ALL: "C" } };
  execFileSync(
    join(bin, "initdb"),
    ["--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "data"],
    options,
  );

  const database = {
    url: `postgres://test@/postgres?host=${dir}`,
    stop: async () => {},
    async start() {
      const server = spawn(join(bin, "postgres"), ["-D", "data", "-k", dir, "-h", ""], options);
      const exited = once(server, "close");
      let log = "";
      server.stderr.on("data", (text) => (log += text));
      database.stop = async () => void (server.kill("SIGQUIT") && (await exited));
      await until(() => log.includes("ready to accept connections"));
    },
  };
  running.push(database);
  await database.start();
  return database;
}
