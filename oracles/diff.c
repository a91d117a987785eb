#include "oracles/diff.h"

#include "core/mir/print.h"
#include "oracles/compare.h"

enum { CONTEXT = 2, LOOK_AHEAD = 64, ANCHOR = 2, MOST_ROWS = 60 };

// A block's label, or one of its instructions.
struct line {
    const struct mir_block *block;
    const struct mir_instr *instr;
};

struct row {
    char mark; // ' ', '-' or '+'
    struct line line;
};

struct diff {
    struct arena *arena;
    struct correspondence pairing;
    LIST(struct line) sides[2];
    LIST(struct row) rows;
};

static void list_lines(struct diff *diff, int side) {
    MIR_EACH_BLOCK (block, diff->pairing.functions[side]) {
        LIST_PUSH(diff->arena, &diff->sides[side], (struct line){block});
        MIR_EACH_INSTR (instr, block)
            LIST_PUSH(diff->arena, &diff->sides[side], (struct line){block, instr});
    }
}

// The ends of both functions line up too.
static bool lines_up(const struct diff *diff, uint32_t i, uint32_t j) {
    if (i >= diff->sides[0].count || j >= diff->sides[1].count)
        return i >= diff->sides[0].count && j >= diff->sides[1].count;
    const struct mir_instr *a = diff->sides[0].items[i].instr, *b = diff->sides[1].items[j].instr;
    return a && b ? same_shape(&diff->pairing, a, b) : a == b;
}

struct skip {
    uint32_t first, second;
};

// The fewest lines to skip before `run` lines in a row line up again.
static bool find_skip(const struct diff *diff, uint32_t i, uint32_t j, uint32_t run,
                      uint32_t farthest, struct skip *skip) {
    for (uint32_t distance = 1; distance <= farthest; distance++)
        for (uint32_t first = 0; first <= distance; first++) {
            *skip = (struct skip){first, distance - first};
            uint32_t matched = 0;
            while (matched < run && lines_up(diff, i + first + matched, j + skip->second + matched))
                matched++;
            if (matched == run)
                return true;
        }
    return false;
}

static void add_rows(struct diff *diff, char mark, uint32_t *position, uint32_t count) {
    int side = mark != '-';
    for (; count && *position < diff->sides[side].count; count--, ++*position)
        LIST_PUSH(diff->arena, &diff->rows, (struct row){mark, diff->sides[side].items[*position]});
}

static bool agree(struct diff *diff, struct line a, struct line b) {
    return a.instr ? pair_registers(&diff->pairing, a.instr, b.instr)
                   : same_block_header(&diff->pairing, a.block, b.block);
}

static void align(struct diff *diff) {
    uint32_t i = 0, j = 0;
    while (i < diff->sides[0].count || j < diff->sides[1].count) {
        struct skip skip = {1, 1};
        if (!lines_up(diff, i, j)) {
            if (!find_skip(diff, i, j, 1, ANCHOR, &skip) &&
                !find_skip(diff, i, j, ANCHOR, LOOK_AHEAD, &skip))
                skip = (struct skip){1, 1};
        } else if (agree(diff, diff->sides[0].items[i], diff->sides[1].items[j])) {
            i++;
            add_rows(diff, ' ', &j, 1);
            continue;
        }
        add_rows(diff, '-', &i, skip.first);
        add_rows(diff, '+', &j, skip.second);
    }
}

static void print_label(struct text *out, const struct mir_block *block, bool in_full) {
    text_printf(out, "bb.%u:", block->number);
    if (!in_full)
        return;
    LIST_EACH (edge, &block->successors)
        text_printf(out, "%s%%bb.%u", edge == block->successors.items ? "  successors: " : ", ",
                    edge->block->number);
    LIST_EACH (live_in, &block->live_ins) {
        text_puts(out, live_in == block->live_ins.items ? "  liveins: " : ", ");
        mir_print_reg(out, block->function, live_in->reg);
    }
}

static void print_row(struct text *out, const struct row *row) {
    text_printf(out, "%c %s", row->mark, row->line.instr ? "  " : "");
    if (row->line.instr)
        mir_print_instr(out, row->line.block->function, row->line.instr);
    else
        print_label(out, row->line.block, row->mark != ' ');
    text_putc(out, '\n');
}

static bool is_near_change(const struct diff *diff, uint32_t index) {
    for (uint32_t i = index > CONTEXT ? index - CONTEXT : 0;
         i <= index + CONTEXT && i < diff->rows.count; i++)
        if (diff->rows.items[i].mark != ' ')
            return true;
    return false;
}

void mir_print_diff(struct text *out, struct arena *arena, const struct mir_function *first,
                    const char *first_title, const struct mir_function *second,
                    const char *second_title) {
    struct diff diff = {arena, correspondence_new(arena, first, second)};
    list_lines(&diff, 0);
    list_lines(&diff, 1);
    align(&diff);

    text_printf(out, "--- %s\n+++ %s\n", first_title, second_title);
    uint32_t shown = 0, next = 0;
    for (uint32_t i = 0; i < diff.rows.count; i++) {
        if (!is_near_change(&diff, i))
            continue;
        if (shown && (i != next || shown == MOST_ROWS))
            text_puts(out, "  ...\n");
        if (shown++ == MOST_ROWS)
            break;
        print_row(out, &diff.rows.items[i]);
        next = i + 1;
    }
}
