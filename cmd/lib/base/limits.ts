export const LIMITS = {
  taskBytes: 2 ** 20,
  reportBytes: 16 * 2 ** 20,
  queuedTasks: 10_000,
  depth: 3,
  nameSegments: 8,
  segmentLength: 64,
  /** Finished workers that `--gc auto` leaves open. Each holds an agent's memory. */
  idleWorkers: 25,
} as const;
