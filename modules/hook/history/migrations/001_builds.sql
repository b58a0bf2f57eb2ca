-- One row for each build that has ended. seq orders them by start.
CREATE TABLE builds (
  seq INTEGER PRIMARY KEY,
  id TEXT UNIQUE,
  command TEXT, tool TEXT, dir TEXT, project TEXT, branch TEXT, git_commit TEXT, session TEXT,
  started_ns INT, duration_ns INT, exit_status INT, verdict TEXT,
  errors INT, warnings INT, tests INT, tests_failed INT, tests_skipped INT, lines INT, output_bytes INT,
  log_bytes INT, pinned INT, problem TEXT, change TEXT,
  day TEXT, disk_bytes INT, digest INT, baseline INT, shown INT, read_back INT, reruns INT,
  ranked BLOB
);
CREATE INDEX builds_by_size ON builds (log_bytes) WHERE log_bytes >= 100000;

-- Full text, by seq. tags holds a token for each value that a list can be filtered by.
CREATE VIRTUAL TABLE words USING fts5(text, tags, content='', contentless_delete=1, tokenize='porter unicode61');

-- Sums over builds, so that no question has to visit them all.
CREATE TABLE days (
  day TEXT, project TEXT, verdict TEXT, pinned INT,
  builds INT, duration_ms INT, disk_bytes INT,
  digests INT, baseline INT, shown INT, read_back INT, followed_by_show INT, followed_by_rerun INT,
  PRIMARY KEY (day, project, verdict, pinned)
) WITHOUT ROWID;

-- Commands, failures, tests and filter values, counted over builds. builds.ranked lists what each one added.
CREATE TABLE ranks (
  hash INTEGER PRIMARY KEY,
  kind TEXT, project TEXT, key TEXT, label TEXT, last_id TEXT, last_seq INT, count INT, total_us INT
);
CREATE INDEX ranks_by_score ON ranks (kind, iif(kind = 'slow', total_us / count, count), project);

-- complete is 0 until every record in the folder has been read.
CREATE TABLE state (complete INT);
INSERT INTO state VALUES (0);
