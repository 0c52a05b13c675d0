import { expect, test } from "@jest/globals";
import { UsageError } from "../../src/errors.js";
import { modelSettingsFrom } from "../../src/models/settings.js";

test.each([
  [undefined, "http://127.0.0.1:11434"],
  ["", "http://127.0.0.1:11434"],
  ["gpu", "http://gpu:11434"],
  ['"gpu:80"', "http://gpu:80"],
  ["gpu/ollama/", "http://gpu:11434/ollama"],
  [":9000", "http://127.0.0.1:9000"],
  ["0.0.0.0", "http://127.0.0.1:11434"],
  ["::1", "http://[::1]:11434"],
  ["[::]:9000", "http://[::1]:9000"],
  ["http://gpu", "http://gpu"],
  ["https://ann:pw@gpu/ollama", "https://ann:pw@gpu/ollama"],
])("OLLAMA_HOST=%s means %s", (host, url) => {
  expect(modelSettingsFrom({ OLLAMA_HOST: host }, "cache").ollamaUrl).toBe(url);
});

test.each([
  ["OLLAMA_HOST", "ftp://gpu"],
  ["OLLAMA_HOST", "gpu:99999"],
  ["HF_ENDPOINT", "mirror"],
  ["HF_TOKEN", "two words"],
  ["HF_HUB_OFFLINE", "perhaps"],
  ["CODEGLOSS_TIMEOUT", "soon"],
  ["CODEGLOSS_PARALLEL", "-3"],
  ["CODEGLOSS_CONTEXT", "1024.5"],
  ["CODEGLOSS_DEVICE", "tpu"],
])("%s=%s is a usage error that names the variable and keeps its value private", (name, value) => {
  const read = () => modelSettingsFrom({ [name]: value }, "cache");
  expect(read).toThrow(UsageError);
  expect(read).toThrow(new RegExp(`^${name} must be [^\n]+\\.$`));
  expect(read).not.toThrow(value);
});

test("a proxy may be a bare host and port", () => {
  expect(modelSettingsFrom({ HTTPS_PROXY: "proxy:3128" }, "cache").proxy.proxies.https.url).toBe("http://proxy:3128");
});
