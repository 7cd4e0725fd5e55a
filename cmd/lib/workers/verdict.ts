import { currentTask, tasksOf } from "../store/tasks";
import type { Task } from "../store/types";

/** The task that says how a worker's work stands. A chat in its tab ends `done`, and does not undo a failure before it. */
export function verdictOf(workerId: string, task: Task | null = currentTask(workerId)): Task | null {
  if (task?.mode !== "reply" || task.state !== "done") return task;
  const given = tasksOf(workerId).findLast(({ mode }) => mode !== "reply");
  return given?.state === "failed" ? given : task;
}
