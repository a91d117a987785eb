#include "oracles/exec/hexagon/parameters.h"

#include <stdlib.h>
#include <string.h>

static size_t parameter_length(const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length] && (depth || !strchr(",)", text[length])); length++)
        depth += (strchr("([{<", text[length]) != NULL) - (strchr(")]}>", text[length]) != NULL);
    return length;
}

static bool mentions(const char *parameter, size_t length, const char *attribute) {
    return memmem(parameter, length, attribute, strlen(attribute));
}

// Like LLVM's bit tracker, it stops at the first parameter that is no integer or pointer.
void read_extensions(const char *parameters, struct extension extensions[ARGUMENT_REGISTERS]) {
    uint32_t next = 0;
    for (size_t length; parameters && *parameters; parameters += length) {
        parameters += strspn(parameters, ", \n");
        length = parameter_length(parameters);
        unsigned long bits = *parameters == 'i' ? strtoul(parameters + 1, NULL, 10) : 0;
        bits = strncmp(parameters, "ptr", 3) == 0 ? 32 : bits;
        if (mentions(parameters, length, " byval"))
            continue;
        // A pair starts at an even register, and its upper word is the one that is extended.
        uint32_t top = bits > 32 ? next + next % 2 + 1 : next;
        if (!bits || bits > 64 || top >= ARGUMENT_REGISTERS)
            return;
        bool is_signed = mentions(parameters, length, " signext");
        if (is_signed || mentions(parameters, length, " zeroext"))
            extensions[top] = (struct extension){(uint8_t)(-bits % 32), is_signed};
        next = top + 1;
    }
}
