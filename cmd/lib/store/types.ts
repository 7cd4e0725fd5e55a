export type State = "queued" | "starting" | "working" | "blocked" | "question" | "stalled" | "done" | "failed";
export type Reason = "reported" | "check" | "exited" | "timeout" | "killed" | "lost" | "dependency";
export type GcPolicy = "auto" | "immediate" | "never";

/** `terminal` is a head that runs where `herd-up` was typed. */
export type HostRef = { type: "headless" | "terminal" } | { type: "herdr"; socket: string; workspace: string | null };

export interface PaneRef {
  socket: string;
  paneId: string;
  tabId: string;
}

/** Something that an agent is waiting for a person to deal with. */
export interface Request {
  id: string;
  /** `dialog` is one that herd can only show; `draft` is a person's unsent text in the input box. */
  type: "permission" | "question" | "dialog" | "draft";
  tool: string | null;
  /** What is asked: the whole command, the tool and its file, or the question. */
  summary: string;
  /** The rest, such as the content of a write. */
  detail: string | null;
  options: string[];
}

/** What every launch of a worker repeats. Fixed at spawn, so that a later change of settings cannot alter it. */
export interface Flags {
  command: string[];
  args: string[];
  model: string | null;
  effort: string | null;
  allow: string[];
  gc: GcPolicy;
  gcAfterMs: number;
  retryPauseMs: number;
  timeoutMs: number | null;
  check: string | null;
  attempts: number;
}

export interface Ending {
  reason: Reason;
  detail: string;
}

export interface Worktree {
  path: string;
  branch: string;
  /** The commit that the worker's unlanded work starts from. */
  base: string;
  /** The branch that it lands on. Null if it came from none. */
  target: string | null;
  /** The repository's git folder, and this worktree's own within it. */
  repo: string;
  gitDir: string;
  /** The user's checkout that it was spawned from. */
  origin: string;
  setup: string | null;
  /** The worker whose result is to become its base. */
  follows: string | null;
  /** `empty` has a branch and a folder, `filled` its files, and `ready` has been set up. */
  stage: "planned" | "empty" | "filled" | "ready" | "removed";
  /** A commit in its history whose changes the target has, but only as a squash. */
  squashed: string | null;
  /** What a merge left to resolve, after which task, and the label on its markers. */
  conflict: { taskId: number; files: string[]; label: string } | null;
  /** The target's commit before and after it last landed. */
  landed: { from: string; to: string } | null;
}

/** Files changed, and lines added and removed. */
export interface Changes {
  files: number;
  added: number;
  removed: number;
}

export interface Worker {
  id: string;
  name: string;
  kind: string;
  head: boolean;
  cwd: string;
  project: string;
  /** `worker:<id>`, `pane:<pane id>@<socket>`, `project:<path>`, or what $HERD_OWNER says. */
  owner: string;
  /** The head or worker that spawned it. */
  parent: string | null;
  depth: number;
  flags: Flags;
  worktree?: Worktree;
  host: HostRef;
  dataDir: string;
  reportPath: string;
  /** `launching`: a keeper was asked for and has not claimed the record yet. `running`: it has. */
  phase: "queued" | "launching" | "running" | "closed";
  /** Counts launches. Only the keeper of the newest may claim the record. */
  launch: number;
  launchedAt: number | null;
  /** Launches in a row whose keeper never came. */
  missedLaunches: number;
  keeperPid: number | null;
  /** Whether its agent is in a turn, which can go on after the report. */
  inTurn?: boolean;
  /** Set to ask the keeper to stop. */
  closing: Ending | null;
  pane: PaneRef | null;
  /** Its last few panes. A herdr that was killed can bring back any that it had saved. */
  panes?: PaneRef[];
  /** herdr's name for the agent, once it has one. */
  agentName: string | null;
  session: string | null;
  transcript: string | null;
  createdAt: number;
  closedAt: number | null;
}

export interface Tokens {
  /** Includes `cached`. */
  input: number;
  output: number;
  cached: number;
}

export interface Check {
  command: string;
  /** How often it has run, of at most `limit` times. */
  attempts: number;
  limit: number;
  passed: boolean | null;
  output: string | null;
}

export interface Task {
  id: number;
  workerId: string;
  kind: string;
  owner: string;
  /** The project of whoever asked for it. */
  project: string;
  title: string;
  /** `reply`: the final message is the result. `ask`: so too, and every request is denied. */
  mode: "report" | "reply" | "ask";
  state: State;
  reason: Reason | null;
  /** Why it is in this state, in words. */
  detail: string | null;
  /** How far its newest message has got. Only a report that comes after `sent` can answer it. */
  stage: "unsent" | "sent" | "taken" | "checking";
  /** Whether the agent may have seen the task. */
  delivered: boolean;
  /** Whether the unsent message is to interrupt the turn. */
  steer: boolean;
  /** Queued, and waiting for nothing but a slot. */
  ready: boolean;
  requests: Request[];
  screen: string | null;
  /** Counts results and requests; `seen` and `announced` say which were printed, and which woke the owner. */
  news: number;
  seen: number;
  announced: number;
  /** A task ends once, so `herd resume` marks the old one `resumed` and adds one that `carriesOn`. */
  resumed: boolean;
  carriesOn: boolean;
  reminded: boolean;
  retries: number;
  timeoutMs: number | null;
  check: Check | null;
  /** Absent until they are counted, and null if they could not be. */
  changes?: Changes | null;
  /** A commit of what it left in its worktree, kept if another task was to change that before a dependant had started. */
  result?: string;
  tokens: Tokens | null;
  activity: string | null;
  /** Requests that were denied for want of anyone to ask. */
  denied: string[];
  createdAt: number;
  startedAt: number | null;
  endedAt: number | null;
}

export interface HerdEvent {
  seq: number;
  ts: string;
  event: string;
  name: string;
  id: string;
  taskId?: number;
  [field: string]: unknown;
}
