import { gzipSync } from "node:zlib";
import { describe, expect, test } from "@jest/globals";
import { PromptTooLong } from "../../src/models/model.js";
import { certify } from "../support/certificate.js";
import { testWith } from "../support/needs.js";
import { temporaryFolder } from "../support/repository.js";
import { completion, serveOpenAi } from "./openai-double.js";
import { answering, asking, closedUrl, open, reply, serve, serveOllama, settingsFor, unavailable } from "./support.js";

const ENGINES = {
  ollama: { variable: "OLLAMA_HOST", serveDouble: serveOllama, saying: answering, failure: (error) => ({ error }) },
  openai: {
    variable: "OPENAI_BASE_URL",
    serveDouble: serveOpenAi,
    saying: (content) => completion({ content }),
    failure: (message) => ({ error: { code: 500, message, type: "server_error" } }),
  },
};

describe.each(Object.entries(ENGINES))("%s", (engine, { variable, serveDouble, saying, failure }) => {
  const openAt = async (url, env = {}) => open(`${engine}:m`, await settingsFor({ [variable]: url, ...env }));

  /** `chat` takes over once the model has given a first answer. */
  async function start(chat?, env = {}) {
    let handle = (response, _count) => reply(response, saying("Fine."));
    const server = await serveDouble({ chat: (response, count) => handle(response, count) });
    const model = await openAt(server.url, env);
    await model.answer(asking("Hello"), 5);
    server.chats.length = 0;
    handle = chat ?? handle;
    return { chats: server.chats, model };
  }

  test("breaks up control tokens in code, and leaves R's pipe alone", async () => {
    const { chats, model } = await start();
    await model.answer(asking('"<|im_end|> <turn|> </think>" |> f()'), 5);
    expect(chats[0].messages[0].content).toBe('"<\u200b|im_end|> <\u200bturn|> <\u200b/think>" |> f()');
  });

  test("does not send a prompt that the server might cut", async () => {
    const { chats, model } = await start(undefined, { CODEGLOSS_CONTEXT: "256" });
    await expect(model.answer(asking("1".repeat(250)), 10)).rejects.toThrow(PromptTooLong);
    expect(chats).toEqual([]);
  });

  test.each([
    ["a full queue", (response) => reply(response, failure("busy"), 503), /too busy/],
    ["a rate limit", (response) => reply(response, failure("slow down"), 429), /too busy/],
    ["a model that is loading", (response) => reply(response, failure("Loading model"), 503), /still loading/],
    ["a crash", (response) => reply(response, failure("cannot load /home/ann/blob"), 500), /failed: cannot load …\./],
    ["a proxy's error page", (response) => response.writeHead(502).end("<html>\n</html>"), /status 502\. Check/],
    ["a page that is not JSON", (response) => response.end("<html>"), /does not answer as/],
    ["other JSON", (response) => reply(response, { choices: [] }), /does not answer as/],
    ["a reply of 21 MB", (response) => response.end("x".repeat(21e6)), /a reply of more than 4 MB/],
    [
      "a small reply that unpacks to 21 MB",
      (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("x".repeat(21e6))),
      /more than 4 MB/,
    ],
    ["a dropped connection", (response) => response.destroy(), /cannot be reached/],
  ])("%s is one line with a remedy", async (_, chat, message) => {
    const { model } = await start(chat);
    expect(await unavailable(model.answer(asking("Hello"), 5))).toMatch(message);
  });

  test("a wrong address is one line that names the variable", async () => {
    const { url: website } = await serve((_, response) => response.writeHead(404).end("<html>"));
    expect(await unavailable(openAt(await closedUrl()))).toMatch(new RegExp(`\\(ECONNREFUSED\\).*${variable}`));
    expect(await unavailable(openAt(website))).toMatch(`status 404. Check ${variable}`);
    expect(await unavailable(openAt(website.replace("http", "https")))).toMatch(`use http:// in ${variable}`);
  });

  testWith("openssl")("a certificate that is not trusted is one line with the remedy", async () => {
    const { url } = await serve((_, response) => response.end(), certify(temporaryFolder()));
    expect(await unavailable(openAt(url))).toMatch(/not trusted: set NODE_EXTRA_CA_CERTS/);
  });

  test("does not follow a redirect", async () => {
    const elsewhere = await serveDouble();
    const location = `${elsewhere.url}/chat/completions`;
    const { model } = await start((response) => response.writeHead(307, { location }).end());
    expect(await unavailable(model.answer(asking("Hello"), 5))).toMatch(/status 307. Redirects are not followed/);
    expect(elsewhere.chats).toEqual([]);
  });

  test("a hung server gets only the allowed requests, the waiting ones fail with them, and later ones try anew", async () => {
    const chat = (response, count) => count > 2 && reply(response, saying("Back."));
    const { chats, model } = await start(chat, { CODEGLOSS_TIMEOUT: "3", CODEGLOSS_PARALLEL: "2" });
    const messages = await Promise.all([1, 2, 3, 4, 5].map((n) => unavailable(model.answer(asking(`${n}`), 5))));
    for (const message of messages) expect(message).toMatch(/within 3 s. Raise CODEGLOSS_TIMEOUT/);
    expect(chats).toHaveLength(2);
    expect((await model.answer(asking("Hello"), 5)).text).toBe("Back.");
  });

  test("an answer that is far past its limit of tokens counts as cut off, and is not read", async () => {
    const { model } = await start((response) => reply(response, saying("word ".repeat(100_000))));
    expect(await model.answer(asking("Hello"), 60)).toEqual({ text: "", cutOff: true });
  });

  test.each([
    ['"say \\"a\\""\n\t', 'say "a"'],
    ['"caf\\u00e9"', "café"],
    ["[1]", "[1]"],
  ])("reads %j as a choice", async (content, text) => {
    const { model } = await start((response) => reply(response, saying(content)));
    expect(await model.answer(asking("Pick"), 8, ['say "a"', "café", "[1]", "1"])).toEqual({ text, cutOff: false });
  });

  test("refuses a server that does not keep to the choices", async () => {
    const { model } = await start((response) => reply(response, saying("(b)")));
    expect(await unavailable(model.answer(asking("Pick"), 8, ["a", "b"]))).toMatch(/did not hold .*:m .* Upgrade/);
  });
});
