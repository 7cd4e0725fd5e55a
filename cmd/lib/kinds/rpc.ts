import { messageOf } from "../base/errors";
import { parseJson } from "../base/files";
import { describeExit, endGroup, within } from "../base/process";
import { streamLines } from "../base/tail";
import type { Request } from "../store/types";
import { type PipedChild, startPiped } from "./child";
import { alreadyAnswered, newRequest, type RequestFields } from "./requests";
import type { Answer, Launch, Listener } from "./types";

export type RpcId = number | string;

interface Message {
  id?: RpcId;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string; data?: { details?: unknown } };
}

/** The agent's refusal of a call. */
export class RpcError extends Error {
  readonly code: number;

  constructor({ code, message, data }: NonNullable<Message["error"]>) {
    super(typeof data?.details === "string" ? `${message}: ${data.details}` : message);
    this.code = code;
  }
}

/** What the agent asks a person, and how to word the answer for it. */
export interface Asking {
  request: RequestFields;
  result(answer: Answer, request: Request): object | Promise<object>;
}

export interface Handlers {
  notice(method: string, params: unknown): void;
  /** Null for a request that herd does not support. */
  request(method: string, params: unknown): Asking | { now: object } | null;
}

/** A headless agent that speaks JSON-RPC on its standard streams, one message a line. */
export class RpcAgent {
  readonly #child: PipedChild;
  readonly #calls = new Map<RpcId, PromiseWithResolvers<unknown>>();
  readonly #open = new Map<RpcId, Asking & { request: Request }>();
  #lastId = 0;
  #fault: string | null = null;

  constructor(
    argv: string[],
    private readonly launch: Launch,
    private readonly listener: Listener,
    private readonly handlers: Handlers,
  ) {
    const child = startPiped(argv, launch);
    this.#child = child;
    const reading = (async () => {
      for await (const line of streamLines(child.process.stdout)) this.#receive(parseJson<Message>(line) ?? {});
    })().catch((error) => this.abandon(error));
    child.ended.then(async () => {
      await within(100, reading);
      if (this.#fault === null) listener.exited(describeExit(child.process), child.stderr());
      else listener.exited("could not go on", this.#fault);
    });
  }

  call<T>(method: string, params: object): Promise<T> {
    const reply = Promise.withResolvers<unknown>();
    this.#calls.set(++this.#lastId, reply);
    this.#write({ id: this.#lastId, method, params });
    return reply.promise as Promise<T>;
  }

  notify(method: string, params?: object): void {
    this.#write({ method, params });
  }

  async answer(request: Request, answer: Answer): Promise<void> {
    const [id, open] = [...this.#open].find(([, each]) => each.request.id === request.id) ?? [];
    if (id === undefined || !open) throw alreadyAnswered(this.launch.name);
    this.#write({ id, result: await open.result(answer, request) });
    this.withdraw(id);
  }

  /** Forgets one request, or all. With `result`, the agent is told that. */
  withdraw(only?: RpcId, result?: object): void {
    for (const id of only === undefined ? [...this.#open.keys()] : [only]) {
      if (!this.#open.delete(id)) continue;
      if (result) this.#write({ id, result });
      this.#publish();
    }
  }

  /** Ends the agent, with `error` as its last words. */
  abandon(error: unknown): void {
    this.#fault ??= messageOf(error);
    void this.stop();
  }

  stop(): Promise<void> {
    return endGroup(this.#child.process);
  }

  #receive({ id, method, params, result, error }: Message): void {
    if (id === undefined) {
      if (method) this.handlers.notice(method, params);
    } else if (method === undefined) {
      if (error) this.#calls.get(id)?.reject(new RpcError(error));
      else this.#calls.get(id)?.resolve(result);
      this.#calls.delete(id);
    } else {
      const asking = this.handlers.request(method, params);
      if (!asking) this.#write({ id, error: { code: -32601, message: "Not supported" } });
      else if ("now" in asking) this.#write({ id, result: asking.now });
      else {
        this.#open.set(id, { ...asking, request: newRequest(asking.request) });
        this.#publish();
      }
    }
  }

  #publish(): void {
    const requests = [...this.#open.values()].map(({ request }) => request);
    this.listener.requests(requests, null);
  }

  #write(message: Message): void {
    this.#child.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}
