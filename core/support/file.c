#include "core/support/file.h"

#include "core/support/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_stream(FILE *stream, const char *name, struct text *contents,
                        struct error *error) {
    struct stat status;
    bool too_large = fstat(fileno(stream), &status) == 0 && status.st_size > FILE_SIZE_LIMIT;
    char block[1 << 16];
    while (!too_large && !feof(stream)) {
        text_append(contents, block, fread(block, 1, sizeof block, stream));
        if (ferror(stream))
            return fail(error, "%s: cannot read: %s", name, strerror(errno));
        too_large = contents->length > FILE_SIZE_LIMIT;
    }
    return !too_large ||
           fail(error, "%s: larger than the limit of %d MiB", name, FILE_SIZE_LIMIT >> 20);
}

bool file_read(struct arena *arena, const char *path, struct source *source, struct error *error) {
    bool is_stdin = strcmp(path, "-") == 0;
    FILE *stream = is_stdin ? stdin : fopen(path, "rbe");
    if (!stream)
        return fail(error, "%s: cannot read: %s", path, strerror(errno));

    const char *name = arena_strdup(arena, is_stdin ? "<stdin>" : path);
    struct text contents = {0};
    bool ok = read_stream(stream, name, &contents, error);
    if (ok)
        *source = (struct source){name, arena_strndup(arena, contents.chars, contents.length),
                                  contents.length};
    text_free(&contents);
    if (!is_stdin)
        fclose(stream);
    return ok;
}

bool source_clean(struct arena *arena, struct source *source, struct error *error) {
    const char *in = source->chars, *end = in + source->length;
    if (memchr(in, '\0', source->length))
        return fail_at(error, source->name, 1, 1,
                       "the file holds NUL bytes; it is binary or UTF-16, and UTF-8 is expected");
    if (strncmp(in, "\xef\xbb\xbf", 3) == 0)
        in += 3;
    else if (!strchr(in, '\r') && (in == end || end[-1] == '\n'))
        return true;

    char *cleaned = arena_alloc(arena, source->length + 2), *out = cleaned;
    for (; in < end; in++)
        if (*in != '\r')
            *out++ = *in;
        else if (in[1] != '\n')
            *out++ = '\n';
    if (out > cleaned && out[-1] != '\n')
        *out++ = '\n';
    source->chars = cleaned;
    source->length = (size_t)(out - cleaned);
    return true;
}

static bool write_and_close(FILE *stream, const void *bytes, size_t length, bool sync) {
    if (!stream)
        return false;
    bool ok = (!length || fwrite(bytes, length, 1, stream) == 1) && fflush(stream) == 0 &&
              (!sync || fsync(fileno(stream)) == 0);
    return fclose(stream) == 0 && ok;
}

static bool replace_file(const char *path, const void *bytes, size_t length) {
    struct text draft = {0};
    text_printf(&draft, "%s.%d.tmp", path, (int)getpid());
    bool ok = write_and_close(fopen(draft.chars, "wbe"), bytes, length, true) &&
              rename(draft.chars, path) == 0;
    int cause = errno;
    if (!ok)
        unlink(draft.chars);
    text_free(&draft);
    errno = cause;
    return ok;
}

bool file_write(const char *path, const void *bytes, size_t length, struct error *error) {
    // A device, a pipe or a link such as /dev/stdout is written through, never renamed over.
    struct stat status;
    bool special = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    bool ok = special ? write_and_close(fopen(path, "wbe"), bytes, length, false)
                      : replace_file(path, bytes, length);
    return ok || fail(error, "%s: cannot write: %s", path, strerror(errno));
}

bool folder_create(const char *path, struct error *error) {
    struct text prefix = {0};
    bool ok = true;
    for (const char *c = path; ok && *c; c++) {
        text_putc(&prefix, *c);
        if (c[1] == '/' || c[1] == '\0')
            ok = mkdir(prefix.chars, 0777) == 0 || errno == EEXIST;
    }
    struct stat status;
    if (!ok || stat(path, &status) != 0)
        ok = fail(error, "%s: cannot create the folder: %s", path, strerror(errno));
    else if (!S_ISDIR(status.st_mode))
        ok = fail(error, "%s: exists and is not a folder", path);
    text_free(&prefix);
    return ok;
}
