#include "oracles/exec/hexagon/machine.h"

#include "core/mir/instr.h"

enum { NULL_PAGE = 1 << 20, STACK_POINTER = 0x6ff00000 };

static uint32_t both_words(uint32_t lanes) {
    return lanes << LANES | lanes;
}

static struct slot *slot_at(const struct machine *machine, uint32_t index) {
    return &machine->program->slots.items[index];
}

// Changes only the given lanes. It does not branch, since which they are cannot be predicted.
static inline void assign(struct slot *slot, const struct slot *value, uint32_t lanes) {
    for (uint32_t lane = 0; lane < LANES; lane++)
        slot->lanes[lane] ^=
            (slot->lanes[lane] ^ value->lanes[lane]) & -(uint64_t)(lanes >> lane & 1);
    slot->undefined ^= (slot->undefined ^ value->undefined) & both_words(lanes);
}

static void stop(struct machine *machine, uint32_t lanes, enum ending ending) {
    EACH_LANE(lane, lanes & machine->active)
    machine->lanes[lane].ending = ending;
    machine->active &= ~lanes;
}

static void require_defined(struct machine *machine, uint32_t undefined) {
    if (undefined && machine->strict)
        stop(machine, undefined_lanes(undefined), ENDING_UNDEFINED);
}

uint32_t hexagon_machine_argument(const struct machine *machine, uint32_t lane,
                                  const struct physical *physical) {
    if (physical->kind == PHYSICAL_STACK)
        return STACK_POINTER + (physical->reg << 12);
    uint32_t value = input_value(&machine->memory.inputs[lane], register_place(physical->reg, 0));
    if (physical->kind == PHYSICAL_WORD && physical->number < ARGUMENT_REGISTERS)
        return extend(value, machine->program->extensions[physical->number]);
    return physical->kind == PHYSICAL_PREDICATE ? (uint8_t)value : value;
}

struct machine *hexagon_machine_new(struct arena *arena, struct program *program,
                                    uint64_t first_input, bool unaliased) {
    struct machine *machine = ARENA_NEW(arena, struct machine);
    machine->program = program;
    machine->memory.arena = arena;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        machine->memory.inputs[lane] = input_numbered(first_input + lane, unaliased);
        LIST_EACH (physical, &program->physicals) {
            struct slot *slot = slot_at(machine, physical->slot);
            slot->lanes[lane] = hexagon_machine_argument(machine, lane, physical);
            slot->undefined = 0;
        }
        LIST_EACH (entry, &program->symbols.entries)
            memory_store(&machine->memory, lane, entry->address, 4, entry->value, 0);
    }
    return machine;
}

static inline struct slot compute(const struct slot *slots, const struct step *step) {
    const struct slot *a = &slots[step->in[0]], *b = &slots[step->in[1]];
    const struct slot *c = &slots[step->in[2]], *d = &slots[step->in[3]];
    struct slot result;
#pragma clang loop unroll(disable)
    for (uint32_t lane = 0; lane < LANES; lane++)
        result.lanes[lane] =
            step->operation(a->lanes[lane], b->lanes[lane], c->lanes[lane], d->lanes[lane]);
    result.undefined =
        both_words(undefined_lanes(a->undefined | b->undefined | c->undefined | d->undefined));
    return result;
}

static struct slot take_half(const struct slot *pair, uint32_t word) {
    struct slot half = {.undefined = both_words(pair->undefined >> LANES * word & ALL_LANES)};
    for (uint32_t lane = 0; lane < LANES; lane++)
        half.lanes[lane] = (uint32_t)(pair->lanes[lane] >> 32 * word);
    return half;
}

static struct slot narrow(struct slot value) {
    uint32_t undefined = undefined_lanes(value.undefined);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        undefined |= (uint32_t)(value.lanes[lane] > UINT8_MAX) << lane;
        value.lanes[lane] &= UINT8_MAX;
    }
    value.undefined = both_words(undefined);
    return value;
}

static struct slot pack(const struct slot *low, const struct slot *high) {
    struct slot pair = {.undefined = undefined_lanes(high->undefined) << LANES |
                                     undefined_lanes(low->undefined)};
    for (uint32_t lane = 0; lane < LANES; lane++)
        pair.lanes[lane] = high->lanes[lane] << 32 | (uint32_t)low->lanes[lane];
    return pair;
}

static uint32_t lanes_from(const struct machine *machine, uint32_t block) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < LANES; lane++)
        lanes |= (uint32_t)(machine->lanes[lane].last_block == block) << lane;
    return lanes & machine->active;
}

// The active lanes in which bit 0 of a slot is not `sense`.
static uint32_t lanes_unlike(struct machine *machine, const struct slot *condition,
                             uint32_t sense) {
    require_defined(machine, condition->undefined);
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < LANES; lane++)
        lanes |= ((condition->lanes[lane] ^ sense) & 1) << lane;
    return lanes & machine->active;
}

static struct slot find_addresses(struct machine *machine, const struct step *step) {
    const struct slot *base = slot_at(machine, step->in[0]),
                      *offset = slot_at(machine, step->in[1]);
    uint64_t shift = slot_at(machine, step->in[2])->lanes[0];
    require_defined(machine, base->undefined | offset->undefined);
    struct slot addresses;
    for (uint32_t lane = 0; lane < LANES; lane++)
        addresses.lanes[lane] = (uint32_t)(base->lanes[lane] + (offset->lanes[lane] << shift));
    return addresses;
}

static struct slot load(struct machine *machine, const struct step *step) {
    struct slot addresses = find_addresses(machine, step), result = {0};
    EACH_LANE(lane, machine->active) {
        uint32_t undefined;
        uint64_t bytes = memory_load(&machine->memory, lane, (uint32_t)addresses.lanes[lane],
                                     step->size, &undefined);
        result.lanes[lane] = step->operation(bytes, 0, 0, 0);
        result.undefined |= both_words((uint32_t)(undefined != 0) << lane);
    }
    return result;
}

static void store(struct machine *machine, const struct step *step) {
    struct slot addresses = find_addresses(machine, step);
    const struct slot *value = slot_at(machine, step->in[3]);
    EACH_LANE(lane, lanes_unlike(machine, slot_at(machine, step->out), 0)) {
        uint32_t address = (uint32_t)addresses.lanes[lane], undefined = 0;
        if (machine->memory.inputs[lane].unaliased && machine->strict &&
            address + NULL_PAGE < 2 * NULL_PAGE)
            stop(machine, 1 << lane, ENDING_NULL_STORE);
        uint64_t old = step->kind == STEP_MODIFY
                           ? memory_load(&machine->memory, lane, address, step->size, &undefined)
                           : 0;
        undefined = undefined || value->undefined >> lane & 1 ? 0x0f : 0;
        undefined |= value->undefined >> LANES >> lane & 1 ? 0xf0 : 0;
        memory_store(&machine->memory, lane, address, step->size,
                     step->operation(value->lanes[lane], old, 0, 0), undefined);
    }
}

static void observe(struct machine *machine, const struct step *step) {
    struct event event = {step->size, (uint8_t)machine->active, step->number, step->instr,
                          *slot_at(machine, step->in[0])};
    if (event.kind == EVENT_CALL)
        require_defined(machine, event.value.undefined);
    if (event.kind == EVENT_MEMORY) {
        for (uint32_t lane = 0; lane < LANES; lane++)
            event.value.lanes[lane] = machine->memory.digests[lane];
        event.value.undefined = machine->memory.holds_undefined;
    }
    LIST_PUSH(machine->memory.arena, &machine->events, event);
}

// Stands for whatever a callee does to memory.
static void store_as_callee(struct machine *machine, const struct slot *pointer) {
    require_defined(machine, pointer->undefined);
    EACH_LANE(lane, machine->active) {
        uint64_t place = register_place(0, machine->lanes[lane].calls);
        memory_store(&machine->memory, lane, (uint32_t)pointer->lanes[lane], CELL_SIZE,
                     rng_mix(place), 0);
    }
}

static void call(struct machine *machine, const struct step *step) {
    const struct mir_regmask *regmask = step->regmask;
    EACH_LANE(lane, machine->active)
    machine->lanes[lane].calls++;
    if (machine->program->callees_store && step->in[0] != SLOT_UNDEFINED)
        store_as_callee(machine, slot_at(machine, step->in[0]));
    if (!regmask || !regmask->preserved)
        return;
    LIST_EACH (physical, &machine->program->physicals) {
        bool is_word = physical->kind == PHYSICAL_WORD;
        bool preserved = regmask->preserved[physical->reg / 32] >> physical->reg % 32 & 1;
        if (!preserved && (is_word || physical->kind == PHYSICAL_PREDICATE))
            assign(slot_at(machine, physical->slot),
                   slot_at(machine, SLOT_UNDEFINED + (is_word ? HEXAGON_WORD : HEXAGON_PRED)),
                   machine->active);
    }
}

static struct slot receive(const struct machine *machine, mir_reg reg) {
    struct slot result = {0};
    EACH_LANE(lane, machine->active)
    result.lanes[lane] =
        input_value(&machine->memory.inputs[lane], register_place(reg, machine->lanes[lane].calls));
    return result;
}

static struct slot run_opaque(struct machine *machine, const struct step *step) {
    const struct mir_instr *instr = step->instr;
    bool has_effects = mir_has(instr, MIR_OP_STORES | MIR_OP_SIDE_EFFECTS) ||
                       !mir_has(instr, MIR_OP_DESCRIBED) || mir_is(instr, MIR_INLINEASM);
    struct slot hash = *slot_at(machine, step->in[0]);
    EACH_LANE(number, machine->active) {
        struct lane *lane = &machine->lanes[number];
        lane->opaque_values += hash.lanes[number];
        if (has_effects)
            hash.lanes[number] = lane->opaque_effects =
                rng_mix(lane->opaque_effects + hash.lanes[number]);
    }
    return hash;
}

// The lanes wait at the start of a block, so that others on their way there can join them.
static void leave(struct machine *machine, uint32_t lanes, uint32_t from, uint32_t to) {
    EACH_LANE(lane, lanes) {
        machine->lanes[lane].last_block = from;
        machine->lanes[lane].next_step = machine->program->block_starts[to];
    }
    machine->active &= ~lanes;
    machine->waiting |= lanes;
}

static void dispatch(struct machine *machine, const struct step *step) {
    const struct slot *address = slot_at(machine, step->in[0]);
    require_defined(machine, address->undefined);
    EACH_LANE(lane, machine->active) {
        uint64_t block = address->lanes[lane] - block_address(0);
        if (block < machine->program->function->block_limit)
            leave(machine, 1 << lane, step->out, (uint32_t)block);
    }
    stop(machine, ALL_LANES, ENDING_UNSUPPORTED);
}

// The steps that produce no value.
static void act(struct machine *machine, const struct step *step) {
    switch (step->kind) {
    case STEP_BRANCH:
        leave(machine, lanes_unlike(machine, slot_at(machine, step->in[0]), step->size), step->out,
              step->number);
        break;
    case STEP_STORE:
    case STEP_MODIFY:
        store(machine, step);
        break;
    case STEP_DISPATCH:
        dispatch(machine, step);
        break;
    case STEP_OBSERVE:
        observe(machine, step);
        break;
    case STEP_CALL:
        call(machine, step);
        break;
    case STEP_UNSUPPORTED:
        EACH_LANE(lane, machine->active)
        machine->lanes[lane].unsupported = step->instr;
        stop(machine, ALL_LANES, ENDING_UNSUPPORTED);
        break;
    default:
        stop(machine, ALL_LANES, step->kind == STEP_FINISH ? ENDING_FINISHED : ENDING_UNREACHABLE);
    }
}

static inline void perform(struct machine *machine, struct slot *slots, const struct step *step) {
    struct slot result;
    uint32_t lanes = machine->active;
    switch (step->kind) {
    case STEP_COMPUTE:
        result = compute(slots, step);
        break;
    case STEP_MOVE_FROM:
        lanes = lanes_from(machine, step->number);
        __attribute__((fallthrough));
    case STEP_MOVE:
        result = slots[step->in[0]];
        break;
    case STEP_NARROW:
        result = narrow(slots[step->in[0]]);
        break;
    case STEP_HALF:
        result = take_half(&slots[step->in[0]], step->number);
        break;
    case STEP_PACK:
        result = pack(&slots[step->in[0]], &slots[step->in[1]]);
        break;
    case STEP_LOAD:
        result = load(machine, step);
        break;
    case STEP_RECEIVE:
        result = receive(machine, step->number);
        break;
    case STEP_OPAQUE:
        result = run_opaque(machine, step);
        break;
    default:
        act(machine, step);
        return;
    }
    assign(&slots[step->out], &result, lanes);
}

// Wakes the lanes that are furthest behind, and returns the step that they wait at.
static uint32_t wake(struct machine *machine) {
    uint32_t earliest = UINT32_MAX;
    EACH_LANE(lane, machine->waiting) {
        uint32_t next = machine->lanes[lane].next_step;
        machine->active = next < earliest ? 0 : machine->active;
        earliest = next < earliest ? next : earliest;
        machine->active |= (uint32_t)(next == earliest) << lane;
    }
    machine->waiting &= ~machine->active;
    return earliest;
}

void hexagon_machine_run(struct machine *machine, uint32_t lanes) {
    struct slot *slots = machine->program->slots.items;
    machine->waiting = lanes;
    while (machine->waiting) {
        const struct step *first = &machine->program->steps.items[wake(machine)], *step = first;
        uint32_t woken = machine->active;
        while (machine->active)
            perform(machine, slots, step++);
        EACH_LANE(number, woken & machine->waiting) {
            struct lane *lane = &machine->lanes[number];
            lane->steps += (uint64_t)(step - first);
            if (lane->steps > machine->step_limit) {
                lane->ending = ENDING_TOO_LONG;
                machine->waiting &= ~(1U << number);
            }
        }
    }
}
