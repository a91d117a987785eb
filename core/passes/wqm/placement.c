// A switch goes where SCC is dead, if it writes SCC and there is such a place. WQM is entered as
// late as possible and everything else as early as possible, so that few instructions run on more
// lanes than they need.

#include "core/passes/wqm/placement.h"

void list_places(struct places *places, struct mir_block *block) {
    struct shader *shader = places->shader;
    *places = (struct places){.shader = shader, .block = block, .list = places->list};
    places->list.count = 0;
    for (struct mir_instr *instr = first_non_phi(block); instr; instr = instr->next) {
        if (instr->flags & MIR_BUNDLED_PRED)
            continue;
        if (places->first_terminator == places->list.count && !mir_has(instr, MIR_OP_TERMINATOR))
            places->first_terminator++;
        LIST_PUSH(shader->arena, &places->list, (struct place){instr});
        if (instr == shader->exec_ready)
            places->after_exec_ready = places->list.count;
        if (instr == shader->exec_ready || instr == shader->live_mask_copy)
            places->after_prologue = places->list.count;
    }
    places->end = places->list.count;
    LIST_PUSH(shader->arena, &places->list, (struct place){NULL});
}

static struct mir_instr *instr_at(const struct places *places, uint32_t place) {
    return places->list.items[place].instr;
}

static bool writes(const struct mir_instr *instr, mir_reg reg) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->reg == reg && mir_is_def(operand))
            return true;
    return false;
}

static bool writes_exec(const struct amdgpu *gpu, const struct mir_instr *instr) {
    return writes(instr, gpu->exec_pair) || writes(instr, gpu->exec_lo);
}

static void find_scc_liveness(struct places *places) {
    const struct shader *shader = places->shader;
    uint32_t until = shader->blocks[places->block->number].scc_live_out ? places->end + 1 : 0;
    places->list.items[places->end].scc_live_until = until;
    for (uint32_t place = places->end; place-- > 0;) {
        const struct mir_instr *instr = instr_at(places, place);
        bool read = false;
        MIR_EACH_OPERAND (operand, instr) {
            if (operand->reg != shader->gpu->scc)
                continue;
            if (mir_is_def(operand))
                until = 0;
            read |= mir_reads_reg(operand) && !mir_has(instr, MIR_OP_DEBUG);
        }
        if (read && !until)
            until = place + 1;
        places->list.items[place].scc_live_until = until;
    }
    places->knows_scc = true;
}

static uint32_t scc_live_until(struct places *places, uint32_t place) {
    if (!places->knows_scc)
        find_scc_liveness(places);
    return places->list.items[place].scc_live_until;
}

static uint32_t skip_debug(const struct places *places, uint32_t place) {
    look_up_slot(places->shader, instr_at(places, place));
    while (place < places->end && mir_has(instr_at(places, place), MIR_OP_DEBUG))
        place++;
    return place;
}

// Both searches return a place where SCC is live only if they find no other.

static uint32_t search_forward(struct places *places, const struct request *request) {
    uint32_t place = skip_debug(places, request->earliest);
    for (uint32_t until; (until = scc_live_until(places, place));) {
        if (until > places->end)
            reaches(places->shader, DEFECT_SCC_LIVE_OUT);
        if (until >= places->end || skip_debug(places, until) > request->latest)
            break;
        place = skip_debug(places, until);
    }
    return place;
}

static uint32_t search_backward(struct places *places, const struct request *request) {
    uint32_t place = request->latest;
    if (scc_live_until(places, place))
        look_up_slot(places->shader, instr_at(places, request->earliest));
    for (uint32_t at = place; scc_live_until(places, place) && at-- > request->earliest;)
        if (writes(instr_at(places, at), places->shader->gpu->scc))
            place = at;
    return place;
}

// Exact code in a branch that only helpers take runs with no lane at all.
static bool prefers_late(const struct places *places, const struct request *request) {
    bool bounds_exact_region = enters_wqm(request) || (leaves_wqm(request) && request->wqm_follows);
    for (uint32_t place = request->earliest; bounds_exact_region && place < request->latest;
         place++)
        if (amdgpu_misbehaves_without_lanes(places->shader->gpu, instr_at(places, place)))
            return leaves_wqm(request);
    return request->to == MODE_WQM;
}

// Whether LLVM takes the switch to write SCC. Only the entry block enters WQM with S_WQM.
static bool is_thought_to_write_scc(const struct places *places, const struct request *request) {
    return request->from == MODE_WQM || (request->to & MODES_STRICT) ||
           ((request->to & MODE_WQM) && !places->block->previous);
}

// The start of an `if` or a waterfall loop, which keeps EXEC for later. The copy for an `if` also
// claims to write EXEC.
static bool saves_exec(const struct amdgpu *gpu, const struct mir_instr *instr) {
    bool moves = instr->opcode == gpu->mask_ops[AMDGPU_MASK_MOV] ||
                 (mir_is(instr, MIR_COPY) && writes_exec(gpu, instr));
    return moves && instr->operands[1].reg == gpu->exec;
}

// A join, an `else` or the end of a waterfall loop, which brings back lanes that were saved
// earlier.
static bool restores_lanes(const struct amdgpu *gpu, const struct mir_instr *instr) {
    if (overwrites_exec(gpu, instr))
        return true;
    return (instr->opcode == gpu->mask_ops[AMDGPU_MASK_OR] ||
            instr->opcode == gpu->mask_terminators[AMDGPU_MASK_OR] ||
            instr->opcode == gpu->mask_ops[AMDGPU_MASK_OR_SAVEEXEC]) &&
           writes_exec(gpu, instr);
}

// Helper lanes must be dropped after those that were saved in WQM come back, and before EXEC is
// saved for a join that runs in Exact.
static uint32_t keep_helpers_out(const struct places *places, const struct request *request,
                                 uint32_t place) {
    const struct shader *shader = places->shader;
    for (uint32_t at = place; at < request->latest; at++)
        if (restores_lanes(shader->gpu, instr_at(places, at)) &&
            !imitates(shader, DEFECT_EXACT_BEFORE_RESTORE))
            place = at + 1;
    if (shader->blocks[places->block->number].out & MODE_WQM)
        return place;
    for (uint32_t at = request->earliest; at < place; at++)
        if (saves_exec(shader->gpu, instr_at(places, at)) &&
            !imitates(shader, DEFECT_EXACT_AFTER_SAVE))
            return at;
    return place;
}

// The end of a strict region would undo a write of EXEC inside it.
static uint32_t stay_below_exec_writes(const struct places *places, const struct request *request,
                                       uint32_t place) {
    for (uint32_t at = place; at < request->latest; at++)
        if (overwrites_exec(places->shader->gpu, instr_at(places, at)) &&
            !imitates(places->shader, DEFECT_STRICT_SPANS_EXEC_WRITE))
            place = at + 1;
    return place;
}

// A strict region may come before the live mask is saved, but not before EXEC is set up.
static uint32_t stay_after_prologue(const struct places *places, const struct request *request,
                                    uint32_t place) {
    uint32_t limit = enters_wqm(request) ? places->after_prologue : places->after_exec_ready;
    return place < limit && !imitates(places->shader, DEFECT_SWITCH_BEFORE_INIT) ? limit : place;
}

struct choice {
    uint32_t place;
    bool keeps_scc;
    bool was_pushed_down; // by SCC
};

// A switch that writes SCC also goes below any writes of EXEC at the place that it finds.
static struct choice avoid_live_scc(struct places *places, const struct request *request,
                                    bool late) {
    struct shader *shader = places->shader;
    track_register(shader, shader->gpu->scc);
    uint32_t found = late ? search_backward(places, request) : search_forward(places, request);
    uint32_t place = found;
    while (place < request->latest && writes_exec(shader->gpu, instr_at(places, place)))
        place++;
    bool forgets = place != found && scc_live_until(places, place) &&
                   imitates(shader, DEFECT_EXEC_WRITE_HIDES_SCC);
    return (struct choice){place, !forgets, !late && found > request->earliest};
}

static struct choice choose_place(struct places *places, const struct request *request) {
    bool late = prefers_late(places, request);
    struct choice choice = {late ? request->latest : request->earliest};
    if (is_thought_to_write_scc(places, request) ||
        (leaves_wqm(request) && scc_live_until(places, choice.place) &&
         !imitates(places->shader, DEFECT_STRICT_EXIT_CLOBBERS_SCC)))
        choice = avoid_live_scc(places, request, late);
    if (leaves_wqm(request))
        choice.place = keep_helpers_out(places, request, choice.place);
    if (request->to & MODES_STRICT)
        choice.place = stay_below_exec_writes(places, request, choice.place);
    choice.place = stay_after_prologue(places, request, choice.place);
    return choice;
}

// When SCC has pushed the end of a strict region down, the next search starts above that end. LLVM
// may then stop before it: at an earlier def of SCC, or at the save of SCC that went in with it.
static struct mir_instr *stay_after_last_switch(struct places *places, struct choice *choice) {
    if (choice->place < places->last_switch &&
        !imitates(places->shader, DEFECT_SWITCH_INSIDE_STRICT))
        choice->place = places->last_switch;
    if (choice->place == places->last_switch && choice->was_pushed_down && places->last_scc_save &&
        imitates(places->shader, DEFECT_SWITCH_INSIDE_STRICT))
        return places->last_scc_save;
    return instr_at(places, choice->place);
}

struct placement place_switch(struct places *places, const struct request *request) {
    struct choice choice = choose_place(places, request);
    struct mir_instr *before = stay_after_last_switch(places, &choice);
    bool among_terminators = choice.place > places->first_terminator;
    bool is_overridden =
        choice.place < places->last_switch || before != instr_at(places, choice.place);
    places->last_switch = choice.place;
    places->last_scc_save = NULL;
    if (choice.keeps_scc && scc_live_until(places, choice.place) && !among_terminators) {
        struct mir_instr *restore = save_scc(places->shader, places->block, before);
        places->last_scc_save = restore->previous;
        return (struct placement){restore, false, is_overridden};
    }
    if (leaves_wqm(request) && places->first_terminator < places->end)
        look_up_slot(places->shader, before);
    return (struct placement){before, among_terminators || choice.place == places->end,
                              is_overridden};
}
