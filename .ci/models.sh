# Sourced by .ci/run, with ollama and llama-server on the PATH and WORK set to a scratch folder.
# Gives the tests one small real model, as a folder, in Ollama and in llama-server, and a hub for the embedding model.

export CODEGLOSS_TEST_HUB="${HF_ENDPOINT:-https://huggingface.co}"
export CODEGLOSS_TEST_MODEL_DIR="$WORK/SmolLM2-135M-Instruct"
mkdir -p "$CODEGLOSS_TEST_MODEL_DIR"
for file in config.json generation_config.json tokenizer.json tokenizer_config.json special_tokens_map.json \
  model.safetensors; do
  [ -f "$CODEGLOSS_TEST_MODEL_DIR/$file" ] && continue
  curl --fail --silent --show-error --location --retry 3 --output "$WORK/download" \
    "$CODEGLOSS_TEST_HUB/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/12fd25f77366fa6b3b4b768ec3050bf629380bac/$file"
  mv "$WORK/download" "$CODEGLOSS_TEST_MODEL_DIR/$file"
done

free_address() {
  node -e '
    const server = net.createServer().listen(0, "127.0.0.1", () => {
      process.stdout.write(`127.0.0.1:${server.address().port}`);
      server.close();
    });'
}
# Waits for the URL, or else shows the log.
await_server() {
  curl --fail --silent --retry 30 --retry-delay 1 --retry-connrefused --output /dev/null "$1" || { cat "$2"; exit 1; }
}

CODEGLOSS_TEST_OLLAMA_HOST=$(free_address)
export CODEGLOSS_TEST_OLLAMA_HOST

# Ollama keeps a key under HOME.
ollama_env=(HOME="$WORK" OLLAMA_HOST="$CODEGLOSS_TEST_OLLAMA_HOST" OLLAMA_MODELS="$WORK/ollama-models" OLLAMA_NO_CLOUD=1)
env "${ollama_env[@]}" ollama serve >"$WORK/ollama.log" 2>&1 &
server_pids=($!)
# A new trap replaces the caller's, so that one is run too.
eval "earlier_trap=($(trap -p EXIT))"
trap 'kill "${server_pids[@]}" 2>/dev/null || true; eval "${earlier_trap[2]:-}"' EXIT

await_server "http://$CODEGLOSS_TEST_OLLAMA_HOST/api/version" "$WORK/ollama.log"

{
  echo "FROM $CODEGLOSS_TEST_MODEL_DIR"
  # Threads that wait on each other crawl when other tests hold the cores.
  echo "PARAMETER num_thread 1"
  cat "$(dirname "${BASH_SOURCE[0]}")/../fixtures/models/chatml.Modelfile"
} >"$WORK/Modelfile"
env "${ollama_env[@]}" ollama create smollm2-135m --quantize q8_0 --file "$WORK/Modelfile" >"$WORK/import.log" 2>&1 ||
  { cat "$WORK/import.log"; exit 1; }

# It serves the GGUF file that Ollama has just made.
gguf=$(env "${ollama_env[@]}" ollama show smollm2-135m --modelfile | sed -n 's/^FROM //p')
llama_address=$(free_address)
export CODEGLOSS_TEST_OPENAI_URL="http://$llama_address/v1"
llama-server --model "$gguf" --alias smollm2-135m --host 127.0.0.1 --port "${llama_address#*:}" \
  --ctx-size 1024 --parallel 1 --threads 1 --cache-ram 0 >"$WORK/llama.log" 2>&1 &
server_pids+=($!)
await_server "http://$llama_address/health" "$WORK/llama.log"
