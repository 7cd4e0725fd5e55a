import { HerdError } from "../base/errors";
import { type Env, isDirectory } from "../base/paths";
import { lastLines } from "../base/text";

/** Where git runs. */
export interface Place {
  path: string;
  /** Named outright for a worker's folder, whose `.git` file the worker could point anywhere. */
  gitDir?: string;
  env?: Env;
}

export interface GitOptions {
  stdin?: string;
  env?: Env;
  /** The folder of hooks to run. By default none runs, as they can be files of the repository. */
  hooks?: string;
  /** Exit codes that are an answer, and no failure. */
  accept?: number[];
  signal?: AbortSignal;
}

export interface Ran {
  code: number;
  /** Less the final newline. */
  out: string;
}

/** Set inside git's hooks and aliases. They would send every command to the caller's checkout. */
const REDIRECTS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY)$/;
/** An editor's `git status` holds the index for a moment, and a worktree being added is unreadable for one. */
const PASSING = /\.lock': File exists|failed to read .*commondir/;
const PAUSES_MS = [20, 50, 100, 300, 600, 1000];

export class GitError extends HerdError {
  constructor(
    args: string[],
    readonly output: string,
  ) {
    super("environment", `git ${args[0]} failed: ${output}`, "Deal with what git says, and try again.");
  }
}

export function withoutRedirects(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !REDIRECTS.test(name)));
}

/** For git that changes something or takes long. It has a group of its own, so it finishes even if herd is killed. */
export async function git(place: Place, args: string[], options: GitOptions = {}): Promise<Ran> {
  for (let tries = 0; ; tries++) {
    options.signal?.throwIfAborted();
    const child = Bun.spawn({ ...invocation(place, args, options), detached: true, signal: options.signal });
    const [code, out, errors] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
    options.signal?.throwIfAborted();
    const pause = code !== 0 && PASSING.test(errors) && PAUSES_MS[tries];
    if (!pause) return outcome(args, options, code, out, errors);
    await Bun.sleep(pause);
  }
}

/** For quick questions. Returns the answer. */
export function ask(place: Place, args: string[], options: GitOptions & { timeoutMs?: number } = {}): string {
  const { exitCode, stdout, stderr } = Bun.spawnSync({
    ...invocation(place, args, options),
    timeout: options.timeoutMs,
  });
  return outcome(args, options, exitCode ?? -1, stdout.toString(), stderr.toString()).out;
}

/** The commit that `name` means, if any. */
export function commitOf(place: Place, name: string): string | null {
  return ask(place, ["rev-parse", "-q", "--verify", "--end-of-options", `${name}^{commit}`], { accept: [1] }) || null;
}

export function currentBranch(place: Place): string | null {
  return ask(place, ["branch", "--show-current"]) || null;
}

export function contains(place: Place, descendant: string, ancestor: string): boolean {
  return descendant === ancestor || ask(place, ["rev-list", "-n1", ancestor, `^${descendant}`, "--"]) === "";
}

export const branchRef = (branch: string): string => `refs/heads/${branch}`;

/** The items of git's `-z` output. */
export const items = (output: string): string[] => output.split("\0").filter(Boolean);

export function gitArgv({ path, gitDir, env = process.env }: Place, hooks = "/dev/null"): string[] {
  const program = Bun.which("git", { PATH: env.PATH ?? "" });
  if (!program) throw new HerdError("environment", "git is not on the PATH.", "Install git 2.38 or later.");
  if (!isDirectory(path)) throw new HerdError("environment", `The folder ${path} is gone.`, "Put it back there.");
  const settings = [
    `core.hooksPath=${hooks}`,
    "core.fsmonitor=false",
    "maintenance.auto=false",
    "submodule.recurse=false",
  ];
  const where = gitDir ? [`--git-dir=${gitDir}`, `--work-tree=${path}`] : [];
  return [program, ...settings.flatMap((setting) => ["-c", setting]), ...where];
}

function invocation(place: Place, args: string[], { stdin, env, hooks }: GitOptions) {
  return {
    cmd: gitArgv(place, hooks).concat(args),
    cwd: place.path,
    // In English, as some of what git says is read here.
    env: { ...withoutRedirects(place.env ?? process.env), LANGUAGE: "en", GIT_OPTIONAL_LOCKS: "0", ...env },
    stdin: stdin ? Buffer.from(stdin) : "ignore",
    stdout: "pipe",
    stderr: "pipe",
  } as const;
}

function outcome(args: string[], { accept = [] }: GitOptions, code: number, out: string, errors: string): Ran {
  if (code === 0 || accept.includes(code)) return { code, out: out.replace(/\n$/, "") };
  throw new GitError(args, lastLines(errors + out, 40) || `exit code ${code}`);
}
