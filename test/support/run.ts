export interface RunOptions {
  cwd?: string;
  /** Laid over the world's environment; `undefined` unsets. */
  env?: Record<string, string | undefined>;
  stdin?: string | Uint8Array;
}

export interface Result {
  /** 128 plus the signal's number, if a signal ended it. */
  code: number;
  stdout: string;
  stderr: string;
}

/** The subprocess, with `result` for when it has ended and `output` for what it has printed so far. */
export function start(argv: string[], { cwd, env, stdin }: RunOptions) {
  const child = Bun.spawn(argv, {
    cwd,
    env,
    stdin: stdin === undefined ? "ignore" : Buffer.from(stdin),
    stdout: "pipe",
    stderr: "pipe",
  });
  const output = { stdout: "", stderr: "" };

  async function collect(name: keyof typeof output) {
    for await (const text of child[name].pipeThrough(new TextDecoderStream())) output[name] += text;
  }

  const ended = Promise.all([child.exited, collect("stdout"), collect("stderr")]);
  return Object.assign(child, { output, result: ended.then(([code]): Result => ({ code, ...output })) });
}

export function stdoutOf({ code, stdout, stderr }: Result, argv: string[]): string {
  if (code !== 0) throw new Error(`${argv.join(" ")} exited with ${code}:\n${stderr}${stdout}`);
  return stdout;
}
