// Runs one of LLVM's schedulers, and reads out the graph that it began with and the order it made.
#include "oracles/llvm/sched.hpp"

extern "C" {
#include "core/passes/sched/pipeline.h"
}

#include <llvm/CodeGen/TargetInstrInfo.h>

using namespace llvm;
using bridge::ListQueue;
using bridge::ListScheduler;
using bridge::Workshop;

namespace {

uint32_t indexOf(const SDNode *node) {
    return node ? node->getCombinerWorklistIndex() : DAG_NONE;
}

struct TableHazards : ScheduleHazardRecognizer {
    const dag_node *nodes = nullptr;
    sched_pipeline pipeline = {};

    void adopt(const dag &dag, dag_scheduler scheduler) {
        nodes = dag.nodes;
        pipeline = sched_pipeline_for(&dag, scheduler);
        MaxLookAhead = sched_pipeline_memory(&pipeline);
    }
    uint8_t pipeOf(const SUnit *unit) const {
        uint32_t index = indexOf(unit->getNode());
        return index == DAG_NONE ? 0 : nodes[index].pipe;
    }
    HazardType getHazardType(SUnit *unit, int stalls) override {
        return isEnabled() && pipeline.busy_for[pipeOf(unit)] > -stalls ? Hazard : NoHazard;
    }
    void EmitInstruction(SUnit *unit) override {
        if (unit->getNode()->isMachineOpcode())
            sched_pipeline_issue(&pipeline, pipeOf(unit));
    }
    bool atIssueLimit() const override {
        return sched_pipeline_is_full(&pipeline);
    }
    void RecedeCycle() override {
        sched_pipeline_wait(&pipeline, 1);
    }
    void Reset() override {
        sched_pipeline_clear(&pipeline);
    }
};

struct Request {
    struct arena *arena;
    sched_graph &graph;
    sched_order *order;
    sched_member *members;
};

// The case's own latencies and preferences replace the target's.
void tuneUnits(const dag &dag, std::vector<SUnit> &units) {
    for (SUnit &unit : units) {
        const dag_node &node = dag.nodes[indexOf(unit.getNode())];
        if (node.prefers_ilp)
            unit.SchedulingPref = Sched::ILP;
        if (!node.latency)
            continue;
        unit.Latency = node.latency - 1;
        for (SDep &succ : unit.Succs) {
            if (succ.isCtrl())
                continue;
            succ.setLatency(unit.Latency);
            for (SDep &pred : succ.getSUnit()->Preds)
                if (!pred.isCtrl() && pred.getSUnit() == &unit)
                    pred.setLatency(unit.Latency);
        }
    }
}

sched_unit describeUnit(arena *arena, const SUnit &unit) {
    sched_link *links = ARENA_ARRAY(arena, sched_link, unit.Preds.size());
    for (auto [i, pred] : enumerate(unit.Preds))
        links[i] = {pred.getSUnit()->NodeNum, pred.getLatency(),
                    static_cast<uint16_t>(pred.isCtrl() ? 0 : pred.getReg().id()),
                    static_cast<uint8_t>(pred.isCtrl() ? SCHED_CHAIN : SCHED_DATA)};
    uint8_t traits = unit.isCall * SCHED_CALL | unit.isCallOp * SCHED_CALL_OPERAND |
                     unit.isTwoAddress * SCHED_TWO_ADDRESS | unit.isCommutable * SCHED_COMMUTABLE |
                     unit.hasPhysRegDefs * SCHED_DEFINES_PHYSICAL |
                     unit.hasPhysRegClobbers * SCHED_CLOBBERS_PHYSICAL |
                     unit.isScheduleLow * SCHED_LOW |
                     (unit.SchedulingPref == Sched::ILP) * SCHED_PREFERS_ILP;
    return {links,
            static_cast<uint32_t>(unit.Preds.size()),
            static_cast<uint32_t>(unit.Succs.size()),
            indexOf(unit.getNode()),
            unit.Latency,
            unit.NumRegDefsLeft,
            traits};
}

void describeGraph(const Request &request, std::vector<SUnit> &units) {
    tuneUnits(*request.graph.dag, units);
    sched_unit *described = ARENA_ARRAY(request.arena, sched_unit, units.size());
    for (const SUnit &unit : units) {
        described[unit.NodeNum] = describeUnit(request.arena, unit);
        for (const SDNode *node = unit.getNode(); node; node = node->getGluedNode()) {
            sched_member &member = request.members[indexOf(node)];
            member.unit = unit.NodeNum;
            member.glued_to = indexOf(node->getGluedNode());
            member.result_count = node->getNumValues();
        }
    }
    request.graph.units = described;
    request.graph.unit_count = units.size();
}

// Passes every call on to the scheduler's own queue. It is the first to see the new graph, and it
// stops LLVM where a failed assertion would otherwise go on to damage the heap.
struct QueueTap : SchedulingPriorityQueue {
    std::unique_ptr<ListQueue> queue;
    const Request *request = nullptr;
    const std::vector<SUnit> *units = nullptr;

    explicit QueueTap(SchedulingPriorityQueue *own) : queue(static_cast<ListQueue *>(own)) {
    }
    void initNodes(std::vector<SUnit> &all) override {
        units = &all;
        describeGraph(*request, all);
        queue->initNodes(all);
    }
    void addNode(const SUnit *unit) override {
        if (units->size() > request->graph.unit_limit)
            guard_abandon("the scheduler outgrows its vector of units");
        queue->addNode(unit);
    }
    void remove(SUnit *unit) override {
        if (!is_contained(queue->ready, unit))
            guard_abandon("the scheduler removes a unit that is not in its queue");
        queue->remove(unit);
    }
    SUnit *pop() override {
        queue->setCurCycle(getCurCycle());
        return queue->pop();
    }
    // clang-format off
    bool isBottomUp() const override { return true; }
    bool empty() const override { return queue->ready.empty(); }
    bool tracksRegPressure() const override { return queue->tracksPressure; }
    void push(SUnit *unit) override { queue->push(unit); }
    void updateNode(const SUnit *unit) override { queue->updateNode(unit); }
    void scheduledNode(SUnit *unit) override { queue->scheduledNode(unit); }
    void unscheduledNode(SUnit *unit) override { queue->unscheduledNode(unit); }
    void releaseState() override { queue->releaseState(); }
    // clang-format on
};

uint32_t numberNode(const sched_graph &graph, const SDNode *node) {
    return indexOf(node) != DAG_NONE ? indexOf(node)
                                     : graph.dag->node_count + node->getNodeId() - graph.unit_count;
}

// A save has the register on its edge in, and a restore is the unit after its save.
sched_step describeCopy(const SUnit &unit) {
    auto isData = [](const SDep &pred) { return !pred.isCtrl(); };
    bool saves = find_if(unit.Preds, isData)->isAssignedRegDep();
    Register reg = find_if((saves ? unit : (&unit)[-1]).Preds, isData)->getReg();
    return {nullptr, unit.NodeNum, DAG_NONE, static_cast<uint16_t>(reg.id()),
            static_cast<uint8_t>(saves ? SCHED_SAVE : SCHED_RESTORE)};
}

void describeSteps(const Request &request, const ListScheduler &scheduler) {
    auto &steps = request.order->steps;
    steps.capacity = request.graph.dag->node_count;
    steps.items = ARENA_ARRAY(request.arena, sched_step, steps.capacity);
    mir_target *target = request.graph.dag->target->mir;
    for (const SUnit *unit : reverse(scheduler.Sequence)) {
        if (!unit->getNode())
            LIST_PUSH(request.arena, &steps, describeCopy(*unit));
        uint8_t kind = unit->OrigNode == unit ? SCHED_NODE : SCHED_CLONE;
        for (const SDNode *node = unit->getNode(); node; node = node->getGluedNode()) {
            const struct mir_opcode *opcode =
                node->isMachineOpcode() ? mir_opcode(target, node->getMachineOpcode()) : nullptr;
            LIST_PUSH(request.arena, &steps,
                      sched_step{opcode, unit->NodeNum, numberNode(request.graph, node), 0, kind});
        }
    }
    std::reverse(steps.items, steps.items + steps.count);
}

// An unfolded unit is left without edges. Unfolding it again finds the nodes that replaced it.
void describeSplits(const Request &request, const ListScheduler &scheduler) {
    for (const SUnit &unit : ArrayRef(scheduler.SUnits).take_front(request.graph.unit_count)) {
        SmallVector<SDNode *, 2> halves;
        uint32_t node = request.graph.units[unit.NodeNum].node;
        if (unit.isScheduled || !unit.Succs.empty() || !request.members[node].unfolding ||
            !scheduler.TII->unfoldMemoryOperand(*scheduler.DAG, unit.getNode(), halves) ||
            halves[0]->getNodeId() < 0 || halves[1]->getNodeId() < 0)
            continue;
        LIST_PUSH(request.arena, &request.order->splits,
                  sched_split{node, numberNode(request.graph, halves[0]),
                              numberNode(request.graph, halves[1])});
    }
}

// Each run starts as a new scheduler's would.
void prepareScheduler(ListScheduler &scheduler, const Request &request) {
    const dag &dag = *request.graph.dag;
    static_cast<TableHazards *>(scheduler.hazards)->adopt(dag, request.graph.scheduler);
    auto &tap = *static_cast<QueueTap *>(scheduler.queue);
    tap.request = &request;
    tap.setCurCycle(0);
    // LLVM reserves this many. One repair adds up to three before the queue hears of them.
    request.graph.unit_limit = 2 * scheduler.DAG->allnodes_size();
    scheduler.SUnits.clear();
    scheduler.SUnits.reserve(request.graph.unit_limit + 3);
    ListQueue &queue = *tap.queue;
    queue.tickets = 0;
    if (!queue.tracksPressure)
        return;
    copy(ArrayRef(dag.target->limits, dag.target->class_count), queue.limits.begin());
    for (const dag_limit &limit : ArrayRef(dag.tuning.limits.items, dag.tuning.limits.count))
        queue.limits[limit.reg_class] = limit.limit;
}

ListScheduler &schedulerFor(Workshop &workshop, dag_scheduler kind) {
    ListScheduler *&scheduler = workshop.schedulers[kind];
    if (!scheduler) {
        scheduler = workshop.newScheduler(dag_scheduler_names[kind]);
        delete std::exchange(scheduler->hazards, new TableHazards);
        scheduler->queue = new QueueTap(scheduler->queue);
        scheduler->DAG = workshop.CurDAG;
    }
    return *scheduler;
}

void run(void *argument) {
    const auto &request = *static_cast<Request *>(argument);
    const dag &dag = *request.graph.dag;
    Workshop &workshop = bridge::workshopOf(dag.target);
    for (uint32_t index = 0; index < dag.node_count; index++)
        request.members[index].unfolding = bridge::findUnfolding(workshop, dag.nodes[index]);
    bridge::buildDag(workshop, dag);
    bridge::applySchedulerOptions(dag.tuning);
    ListScheduler &scheduler = schedulerFor(workshop, request.graph.scheduler);
    prepareScheduler(scheduler, request);
    if (!request.order) {
        scheduler.BB = workshop.blocks[dag.exit];
        scheduler.BuildSchedGraph();
        describeGraph(request, scheduler.SUnits);
        return;
    }
    scheduler.Run(workshop.CurDAG, workshop.blocks[dag.exit]);
    describeSteps(request, scheduler);
    describeSplits(request, scheduler);
    request.order->unit_count = scheduler.SUnits.size();
    request.order->node_count = dag.node_count + scheduler.SUnits.size() - request.graph.unit_count;
}

void deleteScheduler(void *scheduler) {
    delete static_cast<ListScheduler *>(scheduler);
}

} // namespace

bool llvm_schedule(arena *arena, const dag *dag, dag_scheduler scheduler, sched_graph *graph,
                   sched_order *order, guard_failure *failure) {
    Request request = {arena, *graph, order, ARENA_ARRAY(arena, sched_member, dag->node_count)};
    *graph = {dag, scheduler, request.members};
    if (order)
        *order = {};
    if (guard_run(run, &request, failure))
        return true;

    // Known defects crash often enough that leaking would matter.
    Workshop &workshop = bridge::workshopOf(dag->target);
    workshop.CurDAG->UpdateListeners = nullptr;
    ListScheduler *ruined = std::exchange(workshop.schedulers[scheduler], nullptr);
    guard_failure ignored;
    guard_run(deleteScheduler, ruined, &ignored);
    return false;
}
