#include "fuzz/campaign/merge.h"
#include "fuzz/cli/output.h"
#include "fuzz/report/figures.h"
#include "fuzz/report/summary.h"
#include "fuzz/support/listing.h"

#include <stdio.h>

static void print_result(const struct invocation *invocation, struct ledger *ledger) {
    uint64_t cases = store_cases(ledger->store);
    if (invocation->json) {
        print_json_line(json_pack("{sI so}", "cases", (json_int_t)cases, "findings",
                                  findings_to_json(&ledger->list)));
        return;
    }
    struct text text = {0};
    summary_print_findings(&ledger->list, invocation->out, &text);
    printf("%s now holds the results of %s case%s\n%s", invocation->out, count_figure(cases).chars,
           plural(cases), text.chars);
    text_free(&text);
}

enum exit_status command_merge(const struct invocation *invocation) {
    const char *out = invocation->out;
    struct error error;
    if (!out)
        return complain("merge needs --out DIR");
    LIST_EACH (source, &invocation->arguments)
        if (!check_campaign_folder(*source, &error))
            return complain("%s", error.message);

    struct ledger ledger = {0};
    struct store *store = store_open_for_writing(out, &error);
    bool ok = store && ledger_open(&ledger, store, out, invocation->baseline, &error);
    LIST_EACH (source, &invocation->arguments)
        ok = ok && (is_same_file(*source, out) || merge_campaign(&ledger, out, *source, &error));
    if (ok)
        print_result(invocation, &ledger);
    ledger_close(&ledger);
    store_close(store);
    return ok ? EXIT_CLEAN : complain("%s", error.message);
}
