import { statSync } from "node:fs";
import { dirname } from "node:path";
import { watchFile } from "../base/watch";
import type { Worker } from "../store/types";
import { restoreReportFolder } from "../workers/report-folder";

/** Returns the function that starts the watch, and starts it again if the folder has since been deleted. */
export function reportWatch(worker: Worker, changed: () => void): () => void {
  let watch: Disposable | undefined;
  let watched: string | undefined;
  const identity = (): string | undefined => {
    const stats = statSync(dirname(worker.reportPath), { throwIfNoEntry: false });
    // A new folder often gets the inode of the one just deleted.
    return stats && `${stats.ino} ${stats.birthtimeMs}`;
  };
  return () => {
    if (watched && watched === identity()) return;
    watch?.[Symbol.dispose]();
    restoreReportFolder(worker);
    watched = identity();
    watch = watchFile(worker.reportPath, changed);
  };
}
