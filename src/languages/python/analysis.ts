import type { AnalysisRules } from "../analysis.js";

const PROBES = "$CODEGLOSS_HARNESS/analysis/python";

export const analysis: AnalysisRules = {
  probe: (kind) => `__cg_${kind}__`,
  mayWrap: (code) => !/^(yield\b|\*)/.test(code),
  programs: ["python", "python3"],
  pathOf: (_, interpreter) => interpreter,
  // The project's own modules must come from the copy, and not from where they are installed.
  setUp: `export PYTHONPATH="${PROBES}\${PYTHONPATH:+:$PYTHONPATH}:$CODEGLOSS_TREE:$CODEGLOSS_TREE/src" PYTHONDONTWRITEBYTECODE=1`,
  documentRunner: `python "${PROBES}/cg_document.py" "$1"`,
  neverEnds: /^\s*(import|from) +(streamlit|dash|flask|fastapi|gradio|shiny|setuptools|distutils)\b/m,
  takesArguments: /\b(argparse|click|typer|docopt|fire|sys\.argv)\b/,
  listsFiles: /\b(r?glob|listdir|iterdir|scandir|walk)\(/,
  echo: /\b0x[\da-f]{6,}\b|\bnp\.(?:float|int)\d+(?=\()|^(Name: .*)?dtype: .*\n/gm,
  failureIn(stderr) {
    const last = stderr.slice(Math.max(stderr.lastIndexOf("Traceback (most recent call last):"), 0));
    const [message] = /^[\w.]*(Error|Exception|Interrupt)\b[\s\S]*/m.exec(last) ?? [];
    const frames = [...last.matchAll(/^ {2}File "(.+)", line (\d+)/gm)];
    return message
      ? { message, frames: frames.map(([, path = "", line]) => ({ path, line: Number(line) })) }
      : undefined;
  },
  missingPackage: /No module named '([\w.]+)'|Missing optional dependency '([\w.-]+)'/,
};
