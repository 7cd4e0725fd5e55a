import { asHerdError } from "../base/errors";

export interface Finding {
  subject: string;
  /** With a `warning`, some part of herd is of no use. With a `problem`, a plain spawn fails. */
  status: "ok" | "warning" | "problem";
  detail: string;
  cure: string | null;
}

export const ok = (subject: string, detail: string): Finding => ({ subject, status: "ok", detail, cure: null });

export function warning(subject: string, detail: string, cure: string): Finding {
  return { subject, status: "warning", detail, cure };
}

export function problem(subject: string, detail: string, cure: string): Finding {
  return { subject, status: "problem", detail, cure };
}

/** What `check` finds. Whatever it throws is a finding too, so that one fault hides no other. */
export async function examine(subject: string, check: () => Finding | Promise<Finding>): Promise<Finding> {
  try {
    return await check();
  } catch (error) {
    const { message, hint } = asHerdError(error);
    return problem(subject, message, hint);
  }
}
