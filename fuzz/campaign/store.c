#include "fuzz/campaign/store.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

enum { BUSY_MILLISECONDS = 20000, LOCK_TRIES = 20, LOCK_PAUSE_MICROSECONDS = 10000 };

static const char schema[] =
    "CREATE TABLE runs(id INT PRIMARY KEY, started REAL, engine TEXT, seed INT, jobs INT);"
    "CREATE TABLE progress(run INT, subject TEXT, step INT, reference TEXT, seconds REAL,"
    "  cases INT, instructions INT, executed INT, changed INT, invalid INT, edges INT,"
    "  PRIMARY KEY(run, subject, step)) WITHOUT ROWID;"
    "CREATE TABLE counts(finding TEXT, run INT, count INT, PRIMARY KEY(finding, run));";

struct store {
    struct arena arena;
    const char *path;
    sqlite3 *database;
    int lock;
    int64_t run;
    bool failed;
    struct error error; // the first, if it has failed
};

static bool note_result(struct store *store, int result) {
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE && !store->failed) {
        int cause = sqlite3_system_errno(store->database);
        bool from_system = cause && (result == SQLITE_IOERR || result == SQLITE_CANTOPEN);
        store->failed = !fail(&store->error, "%s: %s", store->path,
                              from_system ? strerror(cause) : sqlite3_errmsg(store->database));
    }
    return !store->failed;
}

static bool report(const struct store *store, struct error *error) {
    if (store->failed)
        *error = store->error;
    return !store->failed;
}

// The SQL of these is a format for sqlite3_mprintf, where %Q quotes a string.
static sqlite3_stmt *prepare_with(struct store *store, const char *format, va_list arguments) {
    char *sql = sqlite3_vmprintf(format, arguments);
    sqlite3_stmt *statement = NULL;
    if (!store->failed)
        note_result(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL));
    sqlite3_free(sql);
    return statement;
}

static sqlite3_stmt *prepare(struct store *store, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sqlite3_stmt *statement = prepare_with(store, format, arguments);
    va_end(arguments);
    return statement;
}

static bool next_row(struct store *store, sqlite3_stmt *statement) {
    int result = statement ? sqlite3_step(statement) : SQLITE_DONE;
    return note_result(store, result) && result == SQLITE_ROW;
}

// Runs one statement, and returns the first number that it gives, or 0.
static int64_t run(struct store *store, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sqlite3_stmt *statement = prepare_with(store, format, arguments);
    va_end(arguments);
    int64_t number = next_row(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return number;
}

static void begin(struct store *store) {
    if (sqlite3_get_autocommit(store->database))
        run(store, "BEGIN IMMEDIATE");
}

bool store_commit(struct store *store, struct error *error) {
    if (!sqlite3_get_autocommit(store->database))
        run(store, "COMMIT");
    return report(store, error);
}

// A supervisor that was just killed may hold the lock a moment longer.
static bool take_lock(struct store *store, const char *folder, struct error *error) {
    const char *path = arena_printf(&store->arena, "%s/lock", folder);
    store->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (store->lock < 0)
        return fail(error, "%s: cannot write: %s", path, strerror(errno));
    for (int tries = 0; tries < LOCK_TRIES; tries++) {
        if (flock(store->lock, LOCK_EX | LOCK_NB) == 0)
            return true;
        if (errno != EWOULDBLOCK)
            return fail(error, "%s: cannot lock: %s", path, strerror(errno));
        usleep(LOCK_PAUSE_MICROSECONDS);
    }
    return fail(error, "%s: another mirfuzz is using this folder; stop it, or give another --out",
                folder);
}

// Even a reader asks to write, because it may have to roll back what a killed writer left.
static bool connect(struct store *store, const char *folder, bool writing, struct error *error) {
    int flags = SQLITE_OPEN_READWRITE | (writing ? SQLITE_OPEN_CREATE : 0);
    if (note_result(store, sqlite3_open_v2(store->path, &store->database, flags, NULL)))
        sqlite3_busy_timeout(store->database, BUSY_MILLISECONDS);
    int64_t format = run(store, "PRAGMA user_version");
    if (format > STORE_FORMAT)
        return fail(error,
                    "%s: a newer mirfuzz made this campaign (format %lld; this one reads %d)",
                    folder, (long long)format, STORE_FORMAT);
    if (!format && !store->failed) {
        begin(store);
        if (!run(store, "PRAGMA user_version"))
            note_result(store, sqlite3_exec(store->database, schema, NULL, NULL, NULL));
        run(store, "PRAGMA user_version = %d", STORE_FORMAT);
        return store_commit(store, error);
    }
    return report(store, error);
}

static const char *database_path(struct arena *arena, const char *folder) {
    // SQLite would take a name that starts with "file:" for a URI.
    return arena_printf(arena, "%s%s/campaign.db", strncmp(folder, "file:", 5) ? "" : "./", folder);
}

static struct store *open_store(const char *folder, bool writing, struct error *error) {
    struct arena arena = {0};
    struct store *store = ARENA_NEW(&arena, struct store);
    *store = (struct store){.arena = arena, .lock = -1};
    store->path = database_path(&store->arena, folder);
    if ((!writing || (folder_create(folder, error) && take_lock(store, folder, error))) &&
        connect(store, folder, writing, error))
        return store;
    store_close(store);
    return NULL;
}

// A campaign deletes files in these, so they must not be someone else's.
static bool may_claim(const char *folder, struct error *error) {
    struct arena arena = {0};
    const char *parts[] = {corpus_folder(&arena, folder, ""), queue_folder(&arena, folder, ""),
                           scratch_folder(&arena, folder)};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++)
        ok = access(parts[i], F_OK) != 0 || store_exists(folder) ||
             fail(error, "%s is no campaign's folder, and %s is in the way; give another --out",
                  folder, parts[i]);
    arena_free(&arena);
    return ok;
}

struct store *store_open_for_writing(const char *folder, struct error *error) {
    return may_claim(folder, error) ? open_store(folder, true, error) : NULL;
}

struct store *store_open_for_reading(const char *folder, struct error *error) {
    return open_store(folder, false, error);
}

bool store_exists(const char *folder) {
    struct arena arena = {0};
    bool exists = access(database_path(&arena, folder), F_OK) == 0;
    arena_free(&arena);
    return exists;
}

void store_close(struct store *store) {
    if (!store)
        return;
    sqlite3_close(store->database);
    if (store->lock >= 0)
        close(store->lock);
    struct arena arena = store->arena;
    arena_free(&arena);
}

void store_begin_run(struct store *store, const struct plan *plan) {
    begin(store);
    store->run = run(store, "SELECT random()");
    run(store, "INSERT INTO runs VALUES(%lld, (julianday() - 2440587.5) * 86400, %Q, %lld, %u)",
        store->run, plan->engine, plan->seed, plan->jobs);
}

// Steps are a second apart at first, and then each is 2% longer than the last.
static int step_at(double seconds) {
    return (int)(50 * log1p(seconds / 50));
}

void store_note_progress(struct store *store, const struct status *status) {
    begin(store);
    for (uint32_t i = 0; i < status->plan->subjects.count; i++) {
        const struct subject_status *s = &status->subjects[i];
        const struct tally *t = &s->tally;
        if (t->cases)
            run(store,
                "REPLACE INTO progress VALUES(%lld, %Q, %d, %Q, %f, %lld, %lld, %lld, %lld, %lld, "
                "%u)",
                store->run, s->subject->name, step_at(status->seconds), s->reference,
                status->seconds, t->cases, t->instructions, t->executed, t->changed, t->invalid,
                s->edges);
    }
}

void store_add_count(struct store *store, const char *finding, uint64_t count) {
    begin(store);
    run(store,
        "INSERT INTO counts VALUES(%Q, %lld, %lld)"
        " ON CONFLICT DO UPDATE SET count = count + excluded.count",
        finding, store->run, count);
}

// The example stands in for a run's id, so the same finding is adopted only once.
void store_adopt(struct store *store, const struct finding *finding) {
    const char *example = finding->original ? finding->original : "";
    begin(store);
    run(store,
        "INSERT INTO counts VALUES(%Q, %lld, %lld)"
        " ON CONFLICT DO UPDATE SET count = max(count, excluded.count)",
        finding->id, XXH3_64bits(example, strlen(example)), finding->count);
}

static void copy_rows(struct store *store, struct store *source, const char *select,
                      const char *insert) {
    sqlite3_stmt *rows = prepare(source, select), *insertion = prepare(store, insert);
    while (insertion && next_row(source, rows)) {
        for (int i = 0; i < sqlite3_column_count(rows); i++)
            sqlite3_bind_value(insertion, i + 1, sqlite3_column_value(rows, i));
        next_row(store, insertion);
        sqlite3_reset(insertion);
    }
    sqlite3_finalize(rows);
    sqlite3_finalize(insertion);
}

void store_merge(struct store *store, struct store *source) {
    begin(store);
    run(source, "BEGIN");
    copy_rows(store, source, "SELECT * FROM runs", "INSERT OR IGNORE INTO runs VALUES(?,?,?,?,?)");
    copy_rows(
        store, source, "SELECT * FROM progress",
        "REPLACE INTO progress SELECT ?1,?2,?3,?4,?5,?6,?7,?8,?9,?10,?11 WHERE NOT EXISTS"
        " (SELECT 1 FROM progress WHERE (run, subject, step) = (?1,?2,?3) AND seconds >= ?5)");
    copy_rows(store, source, "SELECT * FROM counts",
              "INSERT INTO counts VALUES(?,?,?)"
              " ON CONFLICT DO UPDATE SET count = excluded.count WHERE excluded.count > count");
    if (!store->failed)
        store->failed = !store_commit(source, &store->error);
}

uint64_t store_count(struct store *store, const char *finding) {
    return (uint64_t)run(store, "SELECT sum(count) FROM counts WHERE finding = %Q", finding);
}

uint64_t store_cases(struct store *store) {
    return (uint64_t)run(
        store, "SELECT sum(n) FROM (SELECT max(cases) n FROM progress GROUP BY run, subject)");
}

uint64_t store_cases_with_seed(struct store *store, const char *subject, uint64_t seed) {
    return (uint64_t)run(store,
                         "SELECT sum(n) FROM (SELECT max(cases) n FROM progress JOIN runs"
                         " ON run = id WHERE subject = %Q AND seed = %lld GROUP BY run)",
                         subject, seed);
}

static const char *text_at(struct arena *arena, sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return arena_strdup(arena, text ? (const char *)text : "");
}

static uint64_t number_at(sqlite3_stmt *row, int column) {
    return (uint64_t)sqlite3_column_int64(row, column);
}

bool store_read_history(struct store *store, struct arena *arena, struct history *history,
                        struct error *error) {
    sqlite3_stmt *row =
        prepare(store, "SELECT row_number() OVER (PARTITION BY run, subject ORDER BY step) = 1,"
                       " subject, engine, reference, seed, started + seconds, seconds,"
                       " cases, instructions, executed, changed, invalid, edges"
                       " FROM progress JOIN runs ON run = id ORDER BY subject, started, run, step");
    while (next_row(store, row)) {
        if (number_at(row, 0))
            LIST_PUSH(arena, &history->series,
                      (struct series){text_at(arena, row, 1), text_at(arena, row, 2),
                                      text_at(arena, row, 3), number_at(row, 4)});
        LIST_PUSH(arena, &history->series.items[history->series.count - 1].moments,
                  (struct moment){sqlite3_column_double(row, 5), sqlite3_column_double(row, 6),
                                  number_at(row, 7), number_at(row, 8), number_at(row, 9),
                                  number_at(row, 10), number_at(row, 11), number_at(row, 12)});
    }
    sqlite3_finalize(row);
    history->runs = (uint64_t)run(store, "SELECT count(DISTINCT run) FROM progress");
    history->seconds = (double)run(
        store, "SELECT round(sum(s)) FROM (SELECT max(seconds) s FROM progress GROUP BY run)");
    return report(store, error);
}
