const field = (name: string): string => `json_extract(doc, '$.${name}')`;

/**
 * One entry for each format version. Entries only add, and a released one never changes: keepers of an older herd go on
 * writing to the store after an upgrade. Records are JSON, which those keepers copy with the keys they do not know.
 */
export const MIGRATIONS: string[] = [
  `
  CREATE TABLE workers (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT AS (${field("id")}) STORED UNIQUE,
    name TEXT AS (${field("name")}) STORED,
    phase TEXT AS (${field("phase")}) STORED,
    parent TEXT AS (${field("parent")}) STORED,
    closed_at INTEGER AS (${field("closedAt")}) STORED,
    doc TEXT NOT NULL
  );
  CREATE INDEX workers_name ON workers (name);
  CREATE INDEX workers_phase ON workers (phase, closed_at);
  CREATE INDEX workers_parent ON workers (parent) WHERE parent IS NOT NULL;
  CREATE UNIQUE INDEX workers_open_name ON workers (name) WHERE phase != 'closed';

  CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    worker TEXT AS (${field("workerId")}) STORED REFERENCES workers (id) ON DELETE CASCADE,
    state TEXT AS (${field("state")}) STORED,
    kind TEXT AS (${field("kind")}) STORED,
    owner TEXT AS (${field("owner")}) STORED,
    ready INTEGER AS (${field("ready")}) STORED,
    unread INTEGER AS (${field("news")} > ${field("seen")}) STORED,
    doc TEXT NOT NULL
  );
  CREATE INDEX tasks_worker ON tasks (worker);
  CREATE INDEX tasks_state ON tasks (state, owner);
  CREATE INDEX tasks_ready ON tasks (kind) WHERE ready;
  CREATE INDEX tasks_unread ON tasks (owner) WHERE unread;

  CREATE TABLE needs (
    task INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    needs INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    success INTEGER NOT NULL,
    PRIMARY KEY (task, needs)
  ) WITHOUT ROWID;
  CREATE INDEX needs_needs ON needs (needs);

  CREATE TABLE texts (
    task INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    field TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (task, field)
  );

  CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    worker TEXT NOT NULL REFERENCES workers (id) ON DELETE CASCADE,
    doc TEXT NOT NULL
  );
  CREATE INDEX events_worker ON events (worker);

  CREATE TABLE records (space TEXT NOT NULL, key TEXT NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (space, key));
  `,
];
