#include "fuzz/support/escape.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static const char replacement[] = "\xef\xbf\xbd";

// The length of the character that starts with a byte above ASCII, or 0 if it is malformed.
static size_t measure_character(const unsigned char *bytes) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = *bytes >= 0xf0 ? 4 : *bytes >= 0xe0 ? 3 : 2;
    if (*bytes < 0xc0 || *bytes > 0xf4)
        return 0;
    uint32_t code = *bytes & 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    bool is_banned_in_xml = code == 0xfffe || code == 0xffff;
    return code < smallest[length] || code > 0x10ffff || is_surrogate || is_banned_in_xml ? 0
                                                                                          : length;
}

static void escape_ascii(struct text *out, enum escape_style style, char c) {
    bool is_space = c == '\n' || c == '\t' || c == '\r';
    if (style == ESCAPE_XML && (is_space || strchr("<>&\"'", c)))
        text_printf(out, "&#%d;", c);
    else if (style != ESCAPE_UTF8 && iscntrl(c))
        text_puts(out, is_space ? " " : replacement);
    else if (style == ESCAPE_MARKDOWN && strchr("<>&", c))
        text_puts(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
    else if (style == ESCAPE_MARKDOWN && strchr("\\`*_[]|~$#!@", c))
        text_printf(out, "\\%c", c);
    else
        text_putc(out, c);
}

void escape(struct text *out, enum escape_style style, const char *string) {
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        size_t length = *at < 0x80 ? 1 : measure_character(at);
        if (length == 1)
            escape_ascii(out, style, (char)*at);
        else if (length)
            text_append(out, (const char *)at, length);
        else
            text_puts(out, replacement);
        at += length ? length : 1;
    }
}

static bool is_plain(char c, const char *punctuation) {
    return isalnum((unsigned char)c) || strchr(punctuation, c);
}

void escape_shell_word(struct text *out, const char *word) {
    bool needs_quotes = !*word;
    for (const char *c = word; *c; c++)
        needs_quotes |= !is_plain(*c, "%+,-./:=@_");
    if (!needs_quotes) {
        text_puts(out, word);
        return;
    }
    text_putc(out, '\'');
    for (const char *c = word; *c; c++)
        text_append(out, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    text_putc(out, '\'');
}

void escape_uri_path(struct text *out, const char *path) {
    if (*path == '/')
        text_puts(out, "file://");
    for (const char *c = path; *c; c++)
        if (is_plain(*c, "-./_~"))
            text_putc(out, *c);
        else
            text_printf(out, "%%%02X", (unsigned char)*c);
}

static void append_fence(struct text *out, const char *contents) {
    size_t length = 3;
    for (const char *c = contents; (c = strchr(c, '`'));) {
        size_t run = strspn(c, "`");
        length = run < length ? length : run + 1;
        c += run;
    }
    while (length--)
        text_putc(out, '`');
}

void escape_code_block(struct text *out, const char *language, const char *contents) {
    append_fence(out, contents);
    text_printf(out, "%s\n", language);
    escape(out, ESCAPE_UTF8, contents);
    if (out->chars[out->length - 1] != '\n')
        text_putc(out, '\n');
    append_fence(out, contents);
    text_putc(out, '\n');
}
