import type { Json } from "../model/steps.ts";

export class ApiError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function refuse(code: string, message: string): never {
  throw new ApiError(code, message);
}

export function required(params: Json, field: string): Json {
  return params[field] ?? refuse("invalid_request", `invalid request: missing field \`${field}\``);
}
