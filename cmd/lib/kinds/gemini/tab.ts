import type { Dialect } from "../followed-tab";
import { tagged } from "../journal";
import { fitMessage } from "../message";
import type { Launch } from "../types";
import { geminiArgv } from "./argv";
import { scratchDir } from "./home";
import { Memory } from "./memory";
import { failure, look } from "./screen";
import { format } from "./transcript";

export function dialect(launch: Launch): Dialect {
  const memory = new Memory(launch);
  const resumes = !memory.isEmpty;
  return {
    argv: [...geminiArgv(launch), ...(resumes ? [`--resume=${launch.session}`] : [])],
    format,
    transcript: resumes ? launch.transcript : null,
    // A prompt given as an argument runs behind the trust dialog and again after it, and on a resume, without the history.
    given: null,
    look,
    failure,
    noted: (note) => memory.noted(note),
    compose(text) {
      const message = memory.isEmpty ? tagged(memory.compose(text), launch) : memory.compose(text);
      return fitMessage(message, "exactPaste", scratchDir(launch) ?? launch.dataDir);
    },
  };
}
