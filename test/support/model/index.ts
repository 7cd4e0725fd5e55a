export { type Model, startModel } from "./server.ts";
export { ask, bash, fail, gate, type ModelRequest, read, type Step, say, tool, write } from "./steps.ts";
