import { reply, serve } from "./support.js";

export const completion = (message, finish_reason = "stop", usage?) => ({
  choices: [{ message: { role: "assistant", ...message }, finish_reason }],
  usage,
});

/**
 * A server with OpenAI's protocol and the model `m`. It tells its context where its `kind` does: vllm, llama (an older
 * llama.cpp, by /props), lmstudio (which loads the model at the first chat) or gateway (nowhere).
 */
export async function serveOpenAi({ kind = "vllm", context = 16_384, models, key, chat, tls }: any = {}) {
  const chats = [];
  const pages = () => ({
    "/v1/models": {
      data: models ?? [{ id: "m", created: Math.random(), ...(kind === "vllm" && { max_model_len: context }) }],
    },
    "/props": kind === "llama" && { default_generation_settings: { n_ctx: context } },
    "/api/v1/models": kind === "lmstudio" && {
      models: [
        {
          key: "m",
          max_context_length: 131_072,
          loaded_instances: chats.length > 0 ? [{ id: "m", config: { context_length: context } }] : [],
          capabilities: { reasoning: { allowed_options: ["off", "on"], default: "on" } },
        },
      ],
    },
  });
  const server = await serve(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const { authorization } = request.headers;
    if (key && authorization !== `Bearer ${key}`) return reply(response, { error: `Bad key ${authorization}` }, 401);
    if (request.url === "/v1/chat/completions") {
      const asked = { ...JSON.parse(body), authorization };
      chats.push(asked);
      if (chat) return chat(response, chats.length, asked);
      const choice = asked.response_format?.json_schema.schema.enum.at(-1);
      return reply(response, completion({ content: choice ? JSON.stringify(choice) : "Gives a result." }));
    }
    const page = pages()[request.url.split("?")[0]];
    if (page) return reply(response, page);
    return kind === "lmstudio"
      ? reply(response, { error: "Unexpected endpoint or method." })
      : reply(response, { detail: "Not Found" }, 404);
  }, tls);
  return { ...server, url: `${server.url}/v1`, chats };
}
