/** Names each skipped test. With CODEGLOSS_NO_SKIPS set, as in CI, a skip fails the run. */
module.exports = class {
  skipped = [];

  onRunComplete(_contexts, run) {
    this.skipped = run.testResults.flatMap((file) => file.testResults).filter((test) => test.status === "pending");
    for (const test of this.skipped) console.log(`Skipped: ${test.fullName}`);
    const failed = run.numFailedTests + run.numRuntimeErrorTestSuites;
    console.log(`${run.numPassedTests} passed, ${failed} failed, ${this.skipped.length} skipped`);
  }

  getLastError() {
    if (process.env.CODEGLOSS_NO_SKIPS && this.skipped.length > 0) return new Error("Tests were skipped.");
  }
};
