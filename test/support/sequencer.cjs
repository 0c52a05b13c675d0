const { default: Sequencer } = require("@jest/test-sequencer");

/** These mostly wait, for minutes. Started last, as their small size would have it, they would run on alone. */
const LONGEST = /server.(kills|gitea|reviews)|contract|tune.chain/;

module.exports = class extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => Number(LONGEST.test(b.path)) - Number(LONGEST.test(a.path)));
  }
};
