import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Glob } from "bun";

const MODULES = realpathSync(join(import.meta.dir, "../../node_modules"));
const tarballs = new Map<string, Promise<Uint8Array>>();

/** An npm registry on loopback, with this checkout's installed packages and those in the `extra` folders. */
export function startRegistry(...extra: string[]) {
  const installed = ["", "*/node_modules/", "@*/*/node_modules/"]
    .flatMap((parent) => [`${parent}*`, `${parent}@*/*`])
    .flatMap((pattern) => [...new Glob(`${pattern}/package.json`).scanSync({ cwd: MODULES, absolute: true })]);
  const packages = [...installed.map(dirname), ...extra].map((dir) => ({
    dir,
    manifest: JSON.parse(readFileSync(join(dir, "package.json"), "utf8")),
  }));
  const downloaded: string[] = [];

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { origin, pathname } = new URL(request.url);
      const [name = "", file] = decodeURIComponent(pathname.slice(1)).split("/-/");
      const found = packages.filter(({ manifest }) => manifest.name === name);
      const fileOf = (version: string) => `${basename(name)}-${version}.tgz`;
      const wanted = found.find(({ manifest }) => fileOf(manifest.version) === file);
      if (wanted) {
        downloaded.push(name);
        return new Response(await pack(wanted.dir));
      }
      if (file || found.length === 0) return new Response("Not found", { status: 404 });
      const versions = found.map(({ manifest }) => [
        manifest.version,
        { ...manifest, dist: { tarball: `${origin}/${name}/-/${fileOf(manifest.version)}` } },
      ]);
      const latest = found[0].manifest.version;
      return Response.json({ name, "dist-tags": { latest }, versions: Object.fromEntries(versions) });
    },
  });

  return {
    downloaded,
    env: { npm_config_registry: server.url.href, npm_config_offline: "false" },
    [Symbol.asyncDispose]: () => server.stop(true),
  };
}

function pack(dir: string) {
  if (!tarballs.has(dir)) {
    const tar = Bun.$`COPYFILE_DISABLE=1 tar -cf - --exclude node_modules -C ${dirname(dir)} ${basename(dir)}`;
    tarballs.set(
      dir,
      tar.bytes().then((bytes) => Bun.gzipSync(bytes, { level: 0 })),
    );
  }
  return tarballs.get(dir);
}
