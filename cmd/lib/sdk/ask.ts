import { HerdError } from "../base/errors";
import { plural } from "../base/text";
import { answerOf, asSpawn } from "../workers/ask";
import type { Caller } from "../workers/caller";
import { checkText } from "../workers/create";
import type { WorkerView } from "../workers/view";
import type { QuestionOptions } from "./api";
import { checkAnswer, formatRequest, type StandardSchema } from "./schema";
import { startTask, startWorker } from "./start";
import { untilNews } from "./watch";

export async function ask<T>(
  task: string,
  { schema, retries = 2, signal, ...options }: QuestionOptions & { schema?: StandardSchema<T> },
  caller: Caller,
): Promise<T | string> {
  checkText(task, "task");
  if (schema !== undefined && typeof schema?.["~standard"]?.validate !== "function") {
    throw new HerdError("usage", "schema is not a Standard Schema.", "Give a zod, Valibot or ArkType schema.");
  }
  if (!Number.isInteger(retries) || retries < 0) {
    throw new HerdError("usage", "retries must be a whole number from 0 up.", "Leave it out for 2.");
  }
  signal?.throwIfAborted();
  const question = schema ? `${task}\n\n${formatRequest(schema)}` : task;
  const worker = await startWorker(asSpawn(question, options), caller);
  let answer = await answerTo(worker, caller, signal);
  if (!schema) return answer;

  for (let sentBack = 0; ; sentBack++) {
    const checked = await checkAnswer(answer, schema);
    if ("value" in checked) return checked.value;
    if (sentBack === retries) {
      throw new HerdError(
        "failed",
        `${worker.kind}'s answer did not fit the schema, after ${plural(retries + 1, "attempt")}:\n${checked.problems}`,
        `See what it said: herd logs /${worker.name}`,
      );
    }
    const correction = `Your answer cannot be used:\n${checked.problems}\n\nAnswer again, in full. ${formatRequest(schema)}`;
    answer = await answerTo(await startTask(worker, correction, { mode: "ask" }, caller), caller, signal);
  }
}

async function answerTo(started: WorkerView, caller: Caller, signal?: AbortSignal): Promise<string> {
  // If this is aborted, so is `answerOf`, which then stops the worker.
  await untilNews([started.taskId ?? 0], { any: false, attention: true, signal }).catch(() => {});
  return ((await answerOf(started, { caller, signal })).report ?? "").trimEnd();
}
