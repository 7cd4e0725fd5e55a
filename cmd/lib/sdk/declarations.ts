import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

// The SDK's types are copied out of its source, so they cannot drift, and the build needs no compiler. That rests on the
// formatter: a top-level statement starts in the first column, and its other lines are indented or close a bracket.

interface Source {
  /** Top-level types, and constants that can be read as types, by name. */
  declared: Map<string, { comment: string; code: string; exported: boolean }>;
  /** What it imports or exports from another file: the name here, and the file and the name there. */
  linked: Map<string, { path: string; name: string; exported: boolean }>;
}

const STATEMENT = /^(\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n)?([a-z].*(?:\n+[ )\]}>].*)*)/gm;
const LINK = /^(import|export) (?:type )?\{([^}]*)\} from "(\.[^"]*)";$/;
/** Comments, strings and properties are matched too, so that no name is found in them. */
const TOKEN = /\/\*[\s\S]*?\*\/|\/\/.*|"[^"\n]*"|\.\w+|\w+\??:|\b[A-Z]\w*/g;

declare const BUILT_DECLARATIONS: string | undefined;

/** What herd's build put into its binary, which holds no source. Null anywhere else. */
export function builtDeclarations(): string | null {
  return typeof BUILT_DECLARATIONS === "string" ? BUILT_DECLARATIONS : null;
}

/** A file that declares the module `herd-toolkit`, and needs no other. */
export function declarationsFromSource(entry: string = join(import.meta.dir, "../index.ts")): string {
  const sources = new Map<string, Source>();
  const sourceOf = (path: string): Source => sources.getOrInsertComputed(path, parse);
  const root = sourceOf(entry);
  const exported = new Set(
    [...root.linked, ...root.declared].filter(([, each]) => each.exported).map(([name]) => name),
  );
  const names = new Map<string, string>();
  const parts: string[] = [];

  /** Copies a declaration with all that it mentions. Returns its name in the copy, or null for a global. */
  function copy(path: string, name: string): string | null {
    const { declared, linked } = sourceOf(path);
    const link = linked.get(name);
    const found = declared.get(name);
    if (!found) return link ? copy(link.path, link.name) : null;
    const known = names.get(`${path} ${name}`);
    if (known) return known;
    const isPublic = exported.has(name) && origin(entry, name) === path;
    const taken = new Set([...exported, ...names.values()]);
    let free = name;
    while (!isPublic && taken.has(free)) free += "_";
    names.set(`${path} ${name}`, free);
    const slot = parts.push("") - 1;
    const code = found.code.replace(TOKEN, (token) => (/^[A-Z]\w*$/.test(token) && copy(path, token)) || token);
    const named = code.replace(new RegExp(`^const ${name}:`, "m"), `const ${free}:`);
    parts[slot] = found.comment + (isPublic ? named.replace(/^(?=[a-z])/gm, "export ") : named);
    return free;
  }

  function origin(path: string, name: string): string {
    const { declared, linked } = sourceOf(path);
    const link = declared.has(name) ? undefined : linked.get(name);
    return link ? origin(link.path, link.name) : path;
  }

  for (const name of [...root.declared.keys(), ...exported]) if (exported.has(name)) copy(entry, name);
  // Without the empty export, TypeScript would export the rest as well.
  const body = [...parts, "export {};"].join("\n\n").replace(/^(?=.)/gm, "  ");
  return `declare module "herd-toolkit" {\n${body}\n}\n`;
}

function parse(path: string): Source {
  const source: Source = { declared: new Map(), linked: new Map() };
  for (const [, comment = "", statement = ""] of readFileSync(path, "utf8").replaceAll("\r", "").matchAll(STATEMENT)) {
    const [, verb, list, from = ""] = LINK.exec(statement) ?? [];
    for (const [, name = "", alias = name] of list?.matchAll(/(?:type )?(\w+)(?: as (\w+))?/g) ?? []) {
      const file = join(dirname(path), from);
      const linked = existsSync(`${file}.ts`) ? `${file}.ts` : join(file, "index.ts");
      source.linked.set(alias, { path: linked, name, exported: verb === "export" });
    }
    const code = declarationOf(statement.replace(/^export /, ""));
    const name = code && /^\w+ (\w+)/.exec(code)?.[1];
    if (!name) continue;
    // A value and a type may share a name.
    const twin = source.declared.get(name);
    const whole = twin ? `${twin.code}\n${comment}${code}` : code;
    source.declared.set(name, {
      comment: twin?.comment ?? comment,
      code: whole,
      exported: statement.startsWith("export "),
    });
  }
  return source;
}

function declarationOf(statement: string): string | null {
  if (/^(interface|type) /.test(statement)) return statement;
  const [, name, type, literal] =
    /^const (\w+)(?:: ([\s\S]*?) =\s[\s\S]*| = ([\s\S]*) as const;)$/.exec(statement) ?? [];
  return name ? `const ${name}: ${type ?? literal};` : null;
}
