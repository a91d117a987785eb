#include "fuzz/findings/errand.h"

#include "fuzz/support/json_text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool errand_start(struct errand *errand, const char *step, json_t *request, struct error *error) {
    char *input = json_dumps(request, JSON_COMPACT);
    json_decref(request);
    errand->arguments[0] = process_self();
    errand->arguments[1] = "investigate";
    errand->arguments[2] = step;
    errand->arguments[3] = NULL;
    errand->process.arguments = errand->arguments;
    errand->process.input = input;
    errand->process.input_length = strlen(input);
    bool ok = process_start(&errand->process, error);
    free(input);
    return ok;
}

json_t *errand_finish(struct errand *errand, struct error *trouble) {
    struct process *process = &errand->process;
    process_wait(process);
    *trouble = (struct error){""};
    if (process->signal)
        fail(trouble, "SIG%s", sigabbrev_np(process->signal));
    else if (process->status)
        fail(trouble, "exit status %d", process->status);

    json_t *replies = json_array();
    for (const char *line = text_string(&process->output), *end; (end = strchr(line, '\n'));
         line = end + 1) {
        json_t *reply = json_loadb(line, (size_t)(end - line), 0, NULL);
        const char *message = json_string_value(json_object_get(reply, "error"));
        if (message)
            fail(trouble, "%s", message);
        json_array_append_new(replies, reply);
    }
    process_free(process);
    return replies;
}

void errand_reply(json_t *reply) {
    json_dumpf(reply, stdout, JSON_COMPACT);
    putchar('\n');
    fflush(stdout);
    json_decref(reply);
}

json_t *errand_pack(const struct finding *finding) {
    json_t *message = finding_to_json(finding);
    json_set_text(message, "original", finding->original);
    json_set_text(message, "reduced", finding->reduced);
    json_set_text(message, "ir", finding->ir);
    return message;
}

bool errand_unpack(struct arena *arena, const json_t *message, struct finding *finding) {
    struct finding unpacked;
    struct error ignored;
    if (!finding_from_json(arena, "message", message, &unpacked, &ignored))
        return false;
    unpacked.original = json_get_text(arena, message, "original");
    unpacked.reduced = json_get_text(arena, message, "reduced");
    unpacked.ir = json_get_text(arena, message, "ir");
    *finding = unpacked;
    return true;
}

bool errand_unpack_case(struct arena *arena, const json_t *request, struct finding *finding,
                        struct error *error) {
    return (errand_unpack(arena, request, finding) && finding->reduced) ||
           fail(error, "the request holds no case");
}

bool errand_unpack_last(struct arena *arena, const json_t *replies, struct finding *finding) {
    for (size_t i = json_array_size(replies); i--;)
        if (errand_unpack(arena, json_array_get(replies, i), finding))
            return true;
    return false;
}
