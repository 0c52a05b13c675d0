# The bot, beside Ollama on an NVIDIA GPU. The forge's variables go in .env: see docs/deployment.md.
services:
  codegloss:
    build: .
    env_file: .env
    environment:
      # Whatever .env says, since the published port leads here.
      HOST: 0.0.0.0
      PORT: "3000"
      OLLAMA_HOST: ollama:11434
      CODEGLOSS_MODEL: ollama:${OLLAMA_MODEL:-qwen2.5-coder:7b}
    ports:
      # Put a proxy with TLS in front.
      - 127.0.0.1:3000:3000
    volumes:
      - codegloss:/data
    restart: unless-stopped

  # Ollama asks for no password, so it publishes no port.
  ollama:
    image: ollama/ollama
    environment:
      OLLAMA_NO_CLOUD: "1"
      # For its downloads, if .env or the shell names one.
      HTTPS_PROXY:
    volumes:
      - ollama:/root/.ollama
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
    restart: unless-stopped

  # Reviews that come before the model is there get their facts at once, and their explanations after.
  pull:
    image: ollama/ollama
    command: [pull, "${OLLAMA_MODEL:-qwen2.5-coder:7b}"]
    environment:
      OLLAMA_HOST: ollama:11434
      # Docker may give every container a proxy, which does not know this name.
      NO_PROXY: ollama
    depends_on: [ollama]
    restart: on-failure

volumes:
  codegloss:
  ollama:
