// Runs the `main` of a module built for wasm32-unknown-unknown. A panic is a trap, which throws.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
