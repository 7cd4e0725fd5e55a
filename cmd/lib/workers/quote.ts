import { oneLine, shellQuote } from "../base/text";
import type { Request } from "../store/types";

const WIDTH = 200;

/** The words that `--expect` takes. Where they cannot be the whole request, a digest stands for the rest. */
export function quoteOf({ summary, detail }: Request): string {
  const line = oneLine(summary, WIDTH);
  if (line === summary && detail === null) return line;
  return `${line} #${Bun.SHA256.hash(JSON.stringify([summary, detail]), "hex").slice(0, 12)}`;
}

/** A part of the request is not enough: `git push` must not approve `git push --force`. */
export function isQuoteOf(request: Request, text: string): boolean {
  return text.trim() === quoteOf(request) || (request.detail === null && text.trim() === request.summary.trim());
}

/** What the worker is waiting for, to follow its name in a sentence. */
export function describeRequest(request: Request): string {
  const what = oneLine(request.summary, 120);
  switch (request.type) {
    case "permission":
      return `is waiting for permission to run \`${what}\``;
    case "question":
      return `is asking: ${what}`;
    case "dialog":
      return `is showing a dialog (${what})`;
    case "draft":
      return "has someone's unsent text in its input box";
  }
}

/** The commands that deal with a request, the likeliest first. */
export function answerCommands(name: string, request: Request): string[] {
  const expect = `--expect ${shellQuote(quoteOf(request))}`;
  switch (request.type) {
    case "permission":
      return [`herd answer ${name} allow ${expect}`, `herd answer ${name} deny ${expect} --message '<why>'`];
    case "question":
      return [`herd answer ${name} '<reply>' ${expect}`];
    case "dialog":
      return [`herd attach ${name}`, `herd answer ${name} ${expect} --keys <key>…`];
    case "draft":
      return [`herd attach ${name}`];
  }
}
