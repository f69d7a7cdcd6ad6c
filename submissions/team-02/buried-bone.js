const lines = require("readline").createInterface({ input: process.stdin });

/** @type {number[]} W, H, and then each distance */
const heard = [];
lines.on("line", (/** @type {string} */ line) => {
  heard.push(...line.split(" ").map(Number));
  const [w, , left, right] = heard;
  if (heard.length === 2) console.log("sniff 1 1");
  if (heard.length === 3) console.log(`sniff ${w} 1`);
  if (heard.length === 4) {
    const x = (left - right + w + 1) / 2;
    console.log(`dig ${x} ${left - x + 2}`);
    process.exit(0);
  }
});
