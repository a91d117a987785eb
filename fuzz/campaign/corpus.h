// A corpus is a folder with a genome in each file, as libFuzzer and AFL++ keep theirs.
//
// Any bytes are a genome, so a file that a crash cut short does no harm. Other processes may add
// and remove files at any time.
#pragma once

#include "fuzz/support/listing.h"

// Appends the paths in a folder, newest first. A folder that cannot be read has none.
void corpus_list(struct arena *arena, const char *folder, struct listing *list);
// Reads the start of a file. Returns its size, or 0 if it is gone.
size_t corpus_read(const char *path, uint8_t *genome, size_t capacity);
// Adds a genome, under a name made from its bytes.
bool corpus_add(const char *folder, const uint8_t *genome, size_t size, struct error *error);
// Adds each of these files to a folder, which is created if need be.
bool corpus_copy(const struct listing *files, const char *folder, struct error *error);
