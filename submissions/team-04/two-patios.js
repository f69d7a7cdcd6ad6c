/** @type {(n: number) => string} */
function patios(n) {
  for (let a = 0; a * a <= n; a++) {
    const b = Math.sqrt(n - a * a);
    if (Number.isInteger(b)) return `${a} ${b}`;
  }
  return "impossible";
}

const [, ...questions] = require("fs").readFileSync(0, "utf8").trim().split("\n").map(Number);
console.log(questions.map(patios).join("\n"));
