export const jsonFlag = { type: "boolean", description: "Print JSON" } as const;

export const nameArg = { type: "positional", description: "A worker's name or id", completes: "workers" } as const;

export const filterArg = {
  type: "positional",
  required: false,
  description: "A name, id or pattern",
  completes: "workers",
} as const;

export const allFlag = { type: "boolean", description: "Closed workers too" } as const;

export const patternsArg = {
  type: "positional",
  multiple: true,
  description: "Names, ids or patterns: * matches within a segment, ** at any depth",
  completes: "workers",
} as const;
