// Prints the Khronos validator's findings for each GLB named on the command line, as one JSON list.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

const reports = process.argv.slice(2).map((path) => validateBytes(new Uint8Array(readFileSync(path))));
Promise.all(reports).then((all) => console.log(JSON.stringify(all.map((report) => report.issues.messages))));
