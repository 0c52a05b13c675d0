import { spawn } from "node:child_process";
import { once } from "node:events";

/** A page of headless Chromium, driven by its DevTools protocol. It can reach only loopback. */
export async function openPage(profile) {
  const flags = [
    ...["--headless", "--remote-debugging-pipe", `--user-data-dir=${profile}`, "--hide-scrollbars", "--lang=en-US"],
    ...[
      "--disable-background-networking",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
    // Chromium refuses to start as root with its sandbox.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  const browser = spawn(process.env.CHROMIUM || "chromium", flags, {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  await once(browser, "spawn");
  const exited = once(browser, "exit");
  const [, , , commands, replies] = browser.stdio;
  let [unread, lastId] = ["", 0];
  replies.setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    for (const message of messages.map((json) => JSON.parse(json))) replies.emit(`reply ${message.id}`, message);
  });

  async function send(method, params, sessionId) {
    const id = ++lastId;
    commands.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const ended = exited.then(() => [{ error: { message: "it has stopped" } }]);
    const [{ result, error }] = await Promise.race([once(replies, `reply ${id}`), ended]);
    if (error) throw new Error(`Chromium did not carry out ${method}: ${error.message}`);
    return result;
  }
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
  return {
    send: (method, params) => send(method, params, sessionId),
    async close() {
      await send("Browser.close").catch(() => {});
      await exited;
    },
  };
}
