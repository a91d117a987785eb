#include "oracles/symptom.h"

#include "core/support/list.h"
#include "core/support/strings.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum { FRAMES_SHOWN = 3, LINE_LIMIT = 4096 };

static const char *const reporting_frames[] = {
    "sys::",
    "SignalHandler",
    "CrashRecovery",
    "CleanupOnSignal",
    "_",
    "raise",
    "abort",
    "gsignal",
    "pthread_kill",
    "guard_",
    "llvm_unreachable",
    "report_fatal_error",
    "reportFatal",
};

static bool is_word_char(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

// Numbers that stand alone become N; those inside a name such as V_MOV_B32 stay.
static void add_masked(struct text *symptom, const char *chars, size_t length) {
    for (size_t i = 0; i < length;) {
        size_t end = i + 1;
        while (is_word_char(chars[i]) && end < length && is_word_char(chars[end]))
            end++;
        if (isdigit((unsigned char)chars[i]))
            text_putc(symptom, 'N');
        else
            text_append(symptom, chars + i, end - i);
        i = end;
    }
}

static const char *after(const char *log, const char *marker) {
    const char *found = strstr(log, marker);
    return found ? found + strlen(marker) : NULL;
}

size_t log_line_length(const char *line) {
    size_t length = strcspn(line, "\r\n");
    while (length && (line[length - 1] == ' ' || line[length - 1] == '\t'))
        length--;
    return length < LINE_LIMIT ? length : LINE_LIMIT;
}

const char *symptom_of_verifier_log(struct arena *arena, const char *log) {
    const char *message = after(log, "*** Bad machine code: ");
    if (!message)
        return NULL;
    const char *end = memmem(message, log_line_length(message), " ***", strlen(" ***"));
    size_t length = end ? (size_t)(end - message) : log_line_length(message);
    while (length && strchr("* ", message[length - 1]))
        length--;
    struct text symptom = {0};
    add_masked(&symptom, message, length);
    return text_keep(arena, &symptom);
}

// A selector prints the node or instruction that it fails on. Only its operation is the cause's:
// "Cannot select: t5: i32 = bswap t4", "cannot select: %1:_(s8) = G_ABS %0 (in function: f)".
static const char *find_operation(const char *subject, size_t length) {
    const char *generic = memmem(subject, length, " G_", strlen(" G_"));
    const char *equals = memmem(subject, length, " = ", strlen(" = "));
    return generic ? generic + 1 : equals ? equals + strlen(" = ") : NULL;
}

void symptom_add_fatal_error(struct text *symptom, const char *reason) {
    size_t length = log_line_length(reason);
    const char *place = memmem(reason, length, " (in function: ", strlen(" (in function: "));
    length = place ? (size_t)(place - reason) : length;
    const char *colon = memchr(reason, ':', length);
    bool names_node = colon && (place || starts_with(reason, "Cannot select"));
    const char *operation =
        names_node ? find_operation(colon, (size_t)(reason + length - colon)) : NULL;
    text_puts(symptom, "fatal error: ");
    add_masked(symptom, reason, operation ? (size_t)(colon - reason) : length);
    if (operation) {
        text_puts(symptom, ": ");
        add_masked(symptom, operation, strcspn(operation, " <\r\n"));
    }
}

struct stack_symptom stack_symptom_start(int signal) {
    struct stack_symptom symptom = {0};
    const char *name = signal ? sigabbrev_np(signal) : NULL;
    text_printf(&symptom.text, "%s%s", name ? "SIG" : "crash", name ? name : "");
    return symptom;
}

// Keeps the qualified name: no return type, LLVM's namespace, template arguments or parameters.
static void shorten_function(struct text *name, const char *function) {
    static const char *const dropped[] = {"(anonymous namespace)::", "llvm::"};
    unsigned depth = 0;
    for (const char *c = function; *c && *c != '\n'; c++) {
        for (size_t i = 0; i < COUNT_OF(dropped); i++)
            if (starts_with(c, dropped[i]))
                c += strlen(dropped[i]);
        if (!*c || *c == '\n' ||
            (!depth && (*c == '(' || starts_with(c, " +") || starts_with(c, " /"))))
            break;
        if (*c == '<' || (*c == '>' && depth))
            depth += *c == '<' ? 1 : -1;
        else if (!depth && *c == ' ')
            text_truncate(name, 0);
        else if (!depth)
            text_putc(name, *c);
    }
}

bool stack_symptom_add(struct stack_symptom *symptom, const char *function) {
    struct text name = {0};
    shorten_function(&name, function);
    bool shown = name.length;
    for (size_t i = 0; shown && i < COUNT_OF(reporting_frames); i++)
        shown = !starts_with(name.chars, reporting_frames[i]);
    if (shown)
        text_printf(&symptom->text, "%s%s", symptom->frames++ ? " < " : " in ", name.chars);
    text_free(&name);
    return symptom->frames < FRAMES_SHOWN;
}

// A frame is "#4 0x7f12 NAME (place)" with a symbolizer, and "4 library 0x7f12 NAME + 8" without.
static const char *function_of_frame(const char *line) {
    const char *address = memmem(line, log_line_length(line), " 0x0000", 7);
    if (!address)
        return NULL;
    const char *end = address + 1 + strcspn(address + 1, " \n");
    return *end == ' ' ? end + 1 : NULL;
}

const char *symptom_of_crash_log(struct arena *arena, const char *log, int signal) {
    struct text symptom = {0};
    const char *assertion = strstr(log, "Assertion `");
    const char *unreachable = after(log, "UNREACHABLE executed");
    const char *fatal = after(log, "LLVM ERROR: ");
    const char *stack = strstr(log, "Stack dump");
    if (assertion) {
        text_append(&symptom, assertion, log_line_length(assertion));
    } else if (fatal) {
        symptom_add_fatal_error(&symptom, fatal);
    } else if (stack || signal || unreachable) {
        struct stack_symptom frames = stack_symptom_start(signal);
        for (const char *line = stack; line; line = after(line, "\n")) {
            const char *function = function_of_frame(line);
            if (function && !stack_symptom_add(&frames, function))
                break;
        }
        symptom = frames.text;
    }
    return symptom.length ? text_keep(arena, &symptom) : NULL;
}

bool symptom_matches(const char *symptom, const char *patterns) {
    while (patterns && *patterns) {
        char pattern[512];
        size_t length = strcspn(patterns, "|");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
        if (fnmatch(pattern, symptom, 0) == 0)
            return true;
        patterns += length + (patterns[length] == '|');
    }
    return false;
}
