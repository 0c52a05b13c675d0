# The instruction of `codegloss eval`. It is the same for every strategy and model, so that only the shots differ.
system: >-
  You document LANGUAGE code. Reply with one short line that says what the code does.
