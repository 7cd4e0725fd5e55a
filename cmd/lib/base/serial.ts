export type Serial = <T>(work: () => Promise<T>) => Promise<T>;

/** Returns a function that runs each piece of work once the one before it has ended, however it ended. */
export function serial(): Serial {
  let queue: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  };
}
