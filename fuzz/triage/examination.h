// What the parts of an examination share. Each sends its failures to the parent as it finds them.
#pragma once

#include "fuzz/findings/finding.h"

struct examination {
    struct arena *arena;
    struct settings settings;
    const char *ir;    // that the MIR under examination was cut from, or NULL
    uint32_t log_line; // of the report that led to the file under examination, or 0
    bool llc_passes;   // with the tuning flags of its RUN line, which the subjects run without
    unsigned judged, rejected, failures; // counts of cases
    struct error trouble;                // the first
};

// examine_cases.c

void note_trouble(struct examination *exam, const char *message);
// `function` may be NULL, and `line` 0.
void send_sighting(struct examination *exam, const struct finding *finding, const char *function,
                   uint32_t line);

// Whether a file's name says that it is MIR, IR or another subject's case.
bool is_case_name(const char *path);
// `command` stands in for the file's RUN line, unless it is NULL.
void examine_case_file(struct examination *exam, struct source source, const char *command);
// Takes an artifact of libFuzzer or AFL++.
void examine_artifact(struct examination *exam, struct source source);

// examine_log.c

// Says whether the file holds a failure of LLVM's.
bool examine_log(struct examination *exam, struct source source);
