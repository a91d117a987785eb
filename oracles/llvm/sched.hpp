// What the scheduler's bridge files share, and the layout of the classes whose headers LLVM does
// not install. Only members that are used here have names.
#pragma once

#include "oracles/llvm/bridge.hpp"

extern "C" {
#include "oracles/llvm/sched.h"
}

#include <llvm/CodeGen/ScheduleDAG.h>
#include <llvm/CodeGen/ScheduleHazardRecognizer.h>
#include <llvm/CodeGen/SelectionDAGISel.h>

#include <map>

namespace llvm {

class ScheduleDAGSDNodes : public ScheduleDAG {
  public:
    MachineBasicBlock *BB;
    SelectionDAG *DAG;
    const InstrItineraryData *InstrItins;
    std::vector<SUnit *> Sequence;

    void Run(SelectionDAG *dag, MachineBasicBlock *block);
    void BuildSchedGraph();
    void computeLatency(SUnit *unit);
};

} // namespace llvm

namespace bridge {

struct ListQueue : llvm::SchedulingPriorityQueue {
    std::vector<llvm::SUnit *> ready;
    unsigned tickets;
    uint8_t tracksPressure, followsSource; // bools, but any byte until the layout is checked
    void *units;
    llvm::MachineFunction *function;
    void *targetHooks[3];
    llvm::ScheduleDAGSDNodes *owner;
    std::vector<unsigned> sethiUllman, pressure, limits;
};

struct ListScheduler : llvm::ScheduleDAGSDNodes {
    uint8_t needsLatency;
    llvm::SchedulingPriorityQueue *queue;
    std::vector<llvm::SUnit *> pending;
    llvm::ScheduleHazardRecognizer *hazards;
};

// An empty function of one target, in which DAGs are built and scheduled one after another.
struct Workshop : llvm::SelectionDAGISel {
    dag_target description = {};
    llvm::MachineBasicBlock *blocks[DAG_EXITS] = {};
    ListScheduler *schedulers[DAG_SCHEDULERS] = {}; // made on first use
    std::map<std::vector<unsigned>, std::optional<sched_unfolding>> unfoldings;

    explicit Workshop(mir_target *target);
    void Select(llvm::SDNode *) override {
    }
    ListScheduler *newScheduler(llvm::StringRef name);
};

Workshop &workshopOf(const dag_target *target);

// Sets the command-line options that LLVM's schedulers read.
void applySchedulerOptions(const dag_tuning &tuning);

inline uint16_t typeNumber(llvm::MVT type) {
    return type == llvm::MVT::Other     ? DAG_CHAIN
           : type == llvm::MVT::Glue    ? DAG_GLUE
           : type == llvm::MVT::Untyped ? DAG_UNTYPED
                                        : DAG_FIRST_TARGET_TYPE + type.SimpleTy;
}

inline llvm::MVT typeOf(uint16_t number) {
    const llvm::MVT common[] = {llvm::MVT::Other, llvm::MVT::Glue, llvm::MVT::Untyped};
    return number < DAG_FIRST_TARGET_TYPE
               ? common[number]
               : static_cast<llvm::MVT::SimpleValueType>(number - DAG_FIRST_TARGET_TYPE);
}

// The opcode that stands for each kind of node but an instruction. A scheduler treats a merge as it
// does a label, and a merge needs no class of its own.
constexpr unsigned nodeOpcodes[DAG_KINDS] = {
    0,
    llvm::ISD::TokenFactor,
    llvm::ISD::CopyToReg,
    llvm::ISD::CopyFromReg,
    llvm::ISD::INLINEASM,
    llvm::ISD::MERGE_VALUES,
};

// Replaces the workshop's DAG. Each node has its index as its worklist index.
void buildDag(Workshop &workshop, const dag &dag);

// How the target unfolds a node's load, or null. It may replace the workshop's DAG.
const sched_unfolding *findUnfolding(Workshop &workshop, const dag_node &node);

} // namespace bridge
