export const VERSION = "0.8.2";
export const PROTOCOL = 20;
export const CAPABILITIES = { live_handoff: true, detached_server_daemon: false };

export function socketPath(sessionFlag?: string): string {
  const { HERDR_SOCKET_PATH, HERDR_SESSION, XDG_CONFIG_HOME, HOME } = process.env;
  if (HERDR_SOCKET_PATH && !sessionFlag) return HERDR_SOCKET_PATH;
  const config = `${XDG_CONFIG_HOME || `${HOME}/.config`}/herdr`;
  const session = sessionFlag || HERDR_SESSION || "default";
  return session === "default" ? `${config}/herdr.sock` : `${config}/sessions/${session}/herdr.sock`;
}
