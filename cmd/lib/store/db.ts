import { Database, type SQLQueryBindings } from "bun:sqlite";
import { join } from "node:path";
import { HerdError } from "../base/errors";
import { privateDir } from "../base/files";
import { lockPath, tryLock } from "../base/lock";
import { stateDir } from "../base/paths";
import { ringPending } from "./bells";
import { MIGRATIONS } from "./schema";

const BUSY_MS = 30_000;

let opened: { dir: string; database: Database } | undefined;

export function db(): Database {
  const dir = stateDir();
  if (opened?.dir !== dir) opened = { dir, database: open(join(privateDir(dir), "herd.db")) };
  return opened.database;
}

/** Runs `change` in one transaction, or as part of the one under way, and then wakes those it concerns. */
export function write<T>(change: () => T): T {
  const database = db();
  if (database.inTransaction) return change();
  const result = database.transaction(change).immediate();
  ringPending();
  return result;
}

export function run(sql: string, ...values: SQLQueryBindings[]): number {
  return Number(
    db()
      .query(sql)
      .run(...values).lastInsertRowid,
  );
}

/** The first column of each row. */
export function column<T>(sql: string, ...values: SQLQueryBindings[]): T[] {
  return db()
    .query(sql)
    .values(...values)
    .map((row) => row[0] as T);
}

/** The first column of each row, read as JSON. */
export function docs<T>(sql: string, ...values: SQLQueryBindings[]): T[] {
  return column<string>(sql, ...values).map((doc) => JSON.parse(doc));
}

function open(path: string): Database {
  const database = new Database(path);
  database.run(`PRAGMA busy_timeout = ${BUSY_MS}`);
  if (versionOf(database) < MIGRATIONS.length) migrate(database);
  database.run("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
  return database;
}

function versionOf(database: Database): number {
  const version = Number(database.query("PRAGMA user_version").values()[0]?.[0]);
  if (version <= MIGRATIONS.length) return version;
  throw new HerdError(
    "environment",
    `${database.filename} was written by a newer herd (format ${version}; this one reads up to ${MIGRATIONS.length}).`,
    "Upgrade herd, or set HERD_HOME to another folder.",
  );
}

function migrate(database: Database): void {
  // SQLite does not wait its turn to change the journal mode, and many first commands may start together.
  using _ = tryLock(lockPath("migrate", ""), { waitMs: BUSY_MS });
  database.run("PRAGMA journal_mode = WAL");
  database
    .transaction(() => {
      for (const migration of MIGRATIONS.slice(versionOf(database))) database.run(migration);
      database.run(`PRAGMA user_version = ${MIGRATIONS.length}`);
    })
    .immediate();
}
