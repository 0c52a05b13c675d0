import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";

/** A proxy on loopback that notes what Ollama itself reports of each answer. */
export async function startMeter(ollamaUrl) {
  let answers = [];
  const server = createServer(async (incoming, outgoing) => {
    const onward = request(new URL(incoming.url, ollamaUrl), { method: incoming.method });
    const [reply] = await once(onward.end(await buffer(incoming)), "response");
    const body = await buffer(reply);
    if (reply.statusCode === 200 && /^\/api\/(chat|generate)/.test(incoming.url)) {
      answers.push({ ...JSON.parse(body.toString().trim().split("\n").at(-1)), end: performance.now() / 1000 });
    }
    outgoing.writeHead(reply.statusCode, { "content-type": reply.headers["content-type"] }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The totals since it was last asked. */
    take() {
      const taken = answers;
      answers = [];
      const total = (field) => taken.reduce((sum, answer) => sum + (answer[field] ?? 0), 0);
      return {
        calls: taken.length,
        promptTokens: total("prompt_eval_count"),
        answerTokens: total("eval_count"),
        serverSeconds: busySeconds(taken),
      };
    },
    close: () => server.close().closeAllConnections(),
  };
}

/** A request's duration includes its wait for the one before, so time that two share counts once. */
function busySeconds(answers) {
  const spans = answers.map(({ end, total_duration = 0 }) => [end - total_duration / 1e9, end]);
  let [busy, until] = [0, 0];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    busy += Math.max(0, end - Math.max(start, until));
    until = Math.max(until, end);
  }
  return busy;
}
