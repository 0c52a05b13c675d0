// The package starts a grapheme segmenter as it loads, and runs it on every word. Most text needs neither.
const ONE_COLUMN_EACH = /^[ -~“”‘’•·→…–—]*$/;

export default function stringWidth(text) {
  return ONE_COLUMN_EACH.test(text) ? text.length : require("string-width").default(text);
}
