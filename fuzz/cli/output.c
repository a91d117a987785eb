#include "fuzz/cli/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum exit_status complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("mirfuzz: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_UNUSABLE;
}

void print_json_line(json_t *value) {
    json_dumpf(value, stdout, 0);
    putchar('\n');
    json_decref(value);
}

enum exit_status deliver(const struct invocation *invocation, struct text *result) {
    struct error error;
    bool ok = true;
    if (invocation->output && strcmp(invocation->output, "-") != 0)
        ok = file_write(invocation->output, result->chars, result->length, &error);
    else if (invocation->json)
        print_json_line(json_pack("{s:o}", "text", json_text(text_string(result))));
    else
        fputs(text_string(result), stdout);
    text_free(result);
    return ok ? EXIT_CLEAN : complain("%s", error.message);
}

void print_notice(const struct session *session) {
    if (session->notice)
        fprintf(stderr, "%s\n", session->notice);
}
