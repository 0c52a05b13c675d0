# Sourced by .ci/run, with ollama on the PATH and WORK set to a scratch folder.
# Gives the tests one small real model, as a folder and in a running Ollama, and a hub for the embedding model.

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

CODEGLOSS_TEST_OLLAMA_HOST=127.0.0.1:$(node -e '
  const server = net.createServer().listen(0, "127.0.0.1", () => {
    process.stdout.write(`${server.address().port}`);
    server.close();
  });')
export CODEGLOSS_TEST_OLLAMA_HOST

# Ollama keeps a key under HOME.
ollama_env=(HOME="$WORK" OLLAMA_HOST="$CODEGLOSS_TEST_OLLAMA_HOST" OLLAMA_MODELS="$WORK/ollama-models" OLLAMA_NO_CLOUD=1)
env "${ollama_env[@]}" ollama serve >"$WORK/ollama.log" 2>&1 &
ollama_pid=$!
# A new trap replaces the caller's, so that one is run too.
eval "earlier_trap=($(trap -p EXIT))"
trap 'kill "$ollama_pid" 2>/dev/null || true; eval "${earlier_trap[2]:-}"' EXIT

curl --fail --silent --retry 30 --retry-delay 1 --retry-connrefused --output /dev/null \
  "http://$CODEGLOSS_TEST_OLLAMA_HOST/api/version" || { cat "$WORK/ollama.log"; exit 1; }

{
  echo "FROM $CODEGLOSS_TEST_MODEL_DIR"
  # Threads that wait on each other crawl when other tests hold the cores.
  echo "PARAMETER num_thread 1"
  cat "$(dirname "${BASH_SOURCE[0]}")/../fixtures/models/chatml.Modelfile"
} >"$WORK/Modelfile"
env "${ollama_env[@]}" ollama create smollm2-135m --quantize q8_0 --file "$WORK/Modelfile" >"$WORK/import.log" 2>&1 ||
  { cat "$WORK/import.log"; exit 1; }
