#include "core/passes/gen_pred/agenda.h"

struct listing {
    uint32_t place; // counted from 1; 0 until it is listed
    bool waiting;
};

struct turn {
    uint64_t time; // the sweep, then the place
    struct mir_instr *instr;
};

struct agenda agenda_open(const struct mir_function *function) {
    return (struct agenda){function->arena,
                           ARENA_ARRAY(function->arena, struct listing, function->instr_limit)};
}

void agenda_add(struct agenda *agenda, struct mir_instr *instr) {
    struct listing *listing = &agenda->listings[instr->id];
    if (listing->waiting)
        return;
    listing->waiting = true;
    if (!listing->place)
        listing->place = ++agenda->listed;
    bool this_sweep = listing->place > agenda->place && listing->place <= agenda->sweep_size;
    struct turn turn = {(uint64_t)(agenda->sweep + !this_sweep) << 32 | listing->place, instr};

    LIST_PUSH(agenda->arena, &agenda->turns, turn);
    struct turn *heap = agenda->turns.items;
    uint32_t hole = agenda->turns.count - 1;
    for (; hole && heap[(hole - 1) / 2].time > turn.time; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = turn;
}

static struct turn pop_earliest(struct agenda *agenda) {
    struct turn *heap = agenda->turns.items;
    struct turn earliest = heap[0], last = LIST_POP(&agenda->turns);
    uint32_t hole = 0;
    for (uint32_t child = 1; child < agenda->turns.count; child = 2 * hole + 1) {
        child += child + 1 < agenda->turns.count && heap[child + 1].time < heap[child].time;
        if (heap[child].time > last.time)
            break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = last;
    return earliest;
}

struct mir_instr *agenda_next(struct agenda *agenda) {
    if (!agenda->turns.count)
        return NULL;
    struct turn turn = pop_earliest(agenda);
    if (turn.time >> 32 != agenda->sweep)
        agenda->sweep_size = agenda->listed;
    agenda->sweep = (uint32_t)(turn.time >> 32);
    agenda->place = (uint32_t)turn.time;
    agenda->listings[turn.instr->id].waiting = false;
    return turn.instr;
}
