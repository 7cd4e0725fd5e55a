import type { ArgDef } from "citty";

/** citty's definition of an argument, and what herd's parser, help and completions add. */
export type Arg = ArgDef & {
  /** A flag that can be repeated, or a last positional that takes all the remaining words. */
  multiple?: boolean;
  /** A positional that is someone's free text, and so may start with a dash. */
  text?: boolean;
  /** The positional that takes the words after `--`, and no others. */
  afterDashes?: boolean;
  /** What a shell should offer for it. */
  completes?: string[] | "workers" | "loops" | "kinds" | "folders" | "files";
};

export type Args = Record<string, Arg>;

type Value<A extends Arg> = A extends { multiple: true } | { afterDashes: true }
  ? string[]
  : A extends { type: "boolean" }
    ? boolean
    : A extends { type: "enum"; options: (infer Option)[] }
      ? Option | undefined
      : A extends { type: "positional"; required: false }
        ? string | undefined
        : A extends { type: "positional" } | { default: string }
          ? string
          : string | undefined;

export type Parsed<A extends Args> = { [Name in keyof A]: Value<A[Name]> };

export interface Meta {
  name: string;
  description: string;
  /** Whole command lines, shown by `--help`. */
  examples: string[];
  hidden?: boolean;
}

export interface Command<A extends Args = Args> {
  meta: Meta;
  args: A;
  /** What to add to the error for a word or a flag that it does not take. */
  strayHint?: string;
  /** After `run`, the process goes on until it has nothing left to do, as a script would. */
  lingers?: boolean;
  /** Returns the exit code, if that is not 0. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands return nothing
  run(context: { args: Parsed<A> }): Promise<number | void>;
}

/** Commands under one name. Each is loaded only when it runs. */
export interface Group {
  meta: Meta;
  subCommands: Record<string, () => Promise<{ default: Command | Group }>>;
}

export function command<const A extends Args>(definition: Command<A>): Command {
  return definition as unknown as Command;
}
