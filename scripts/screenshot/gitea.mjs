import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

/** Gitea does much of its work after it has answered. */
export async function eventually(attempt) {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === 300) throw error;
      await setTimeout(200);
    }
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A Gitea on loopback that keeps all it has in `home`. */
export async function startGitea(home) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = `RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = error
`;
  writeFileSync(join(home, "app.ini"), config);
  const flags = ["--work-path", home, "--config", join(home, "app.ini")];
  const env = { PATH: process.env.PATH, HOME: home, USER: userInfo().username };
  execFileSync("gitea", [...flags, "migrate"], { env });

  /** Gives the new user's token. */
  function user(name) {
    const account = ["--username", name, "--email", `${name}@example.org`, "--random-password"];
    const args = [...flags, "admin", "user", "create", ...account, "--must-change-password=false", "--access-token"];
    return /\b[\da-f]{40}\b/.exec(execFileSync("gitea", args, { env, encoding: "utf8" }))[0];
  }
  const tokens = { lab: user("lab"), codegloss: user("codegloss") };

  const server = spawn("gitea", [...flags, "web"], { env, stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(server, "exit");
  return {
    url,
    tokens,
    /** As the user `lab`. */
    async api(method, path, body) {
      const headers = { authorization: `token ${tokens.lab}`, "content-type": "application/json" };
      const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
      if (!response.ok) throw new Error(`Gitea answered ${response.status} to ${path}: ${await response.text()}`);
    },
    stop: () => server.kill("SIGKILL") && exited,
  };
}
