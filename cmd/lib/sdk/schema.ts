import { oneLine } from "../base/text";

/** The part of Standard Schema (standardschema.dev) that herd uses. zod, Valibot and ArkType schemas all fit. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    readonly validate: (value: unknown) => SchemaResult<Output> | Promise<SchemaResult<Output>>;
    readonly jsonSchema?: { readonly input: (options: { readonly target: "draft-2020-12" }) => unknown };
  };
}

export type SchemaResult<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly SchemaIssue[] };

export interface SchemaIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

const ISSUES_SHOWN = 20;

/** What to add to a question, so that its answer can be checked. */
export function formatRequest(schema: StandardSchema): string {
  const request = "Your final message must be one JSON value, with no other text.";
  try {
    const shape = schema["~standard"].jsonSchema?.input({ target: "draft-2020-12" });
    return shape ? `${request} It must fit this JSON Schema:\n${JSON.stringify(shape)}` : request;
  } catch {
    // Not every schema can be written as JSON Schema. The question, and then the issues, must say what is wanted.
    return request;
  }
}

/** The checked value in an answer, or what is wrong with it. */
export async function checkAnswer<T>(
  answer: string,
  schema: StandardSchema<T>,
): Promise<{ value: T } | { problems: string }> {
  const json = jsonIn(answer);
  if (!json) return { problems: "- It is not one JSON value." };
  const result = await schema["~standard"].validate(json.value);
  if (!result.issues) return { value: result.value };
  const lines = result.issues.slice(0, ISSUES_SHOWN).map(({ message, path = [] }) => {
    const place = Array.from(path, (part) => String(typeof part === "object" ? part.key : part)).join(".");
    return `- ${oneLine(place ? `${place}: ${message}` : message, 300)}`;
  });
  return { problems: lines.join("\n") };
}

/** Models often wrap JSON in a code fence or a sentence. Of two fenced values neither is taken, as one may be a draft. */
function jsonIn(answer: string): { value: unknown } | null {
  const whole = parsed(answer);
  if (whole) return whole;
  const fenced = answer.split(/^[ \t]*```.*$/m).flatMap((part, index) => (index % 2 === 1 && parsed(part)) || []);
  if (fenced.length > 0) return fenced.length === 1 ? (fenced[0] ?? null) : null;
  const end = Math.max(answer.lastIndexOf("}"), answer.lastIndexOf("]"));
  return parsed(answer.slice(Math.max(0, answer.search(/[{[]/)), end + 1));
}

function parsed(text: string): { value: unknown } | null {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return null;
  }
}
