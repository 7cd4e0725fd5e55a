export const SIGNAL_EXITS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

export class Interrupted extends Error {
  constructor(readonly exitCode: number) {
    super("Interrupted.");
  }
}

/** Aborts at Ctrl-C, SIGTERM or a hang-up, so that a command can tidy up. The same signal again ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const [signal, code] of Object.entries(SIGNAL_EXITS))
    process.once(signal, () => controller.abort(new Interrupted(code)));
  return controller.signal;
}
