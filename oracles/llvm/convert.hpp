// Between the core's plain functions and LLVM's MachineFunctions, with no text in between.
// Virtual registers keep their numbers, and blocks are numbered in layout order.
#pragma once

#include "oracles/llvm/bridge.hpp"

namespace bridge {

// The memory operands that a plain function may have. Each is naturally aligned.
struct StockMemory {
    const char *text;
    llvm::MachineMemOperand::Flags flags;
    unsigned bits;
};

llvm::ArrayRef<StockMemory> stockMemory();

// The function as LLVM's parser would leave it, not yet verified.
std::unique_ptr<llvm::MachineFunction> build(const mir_function *function);

// `original` is what it was built from.
mir_function *readBack(arena *arena, const llvm::MachineFunction &built,
                       const mir_function *original);

} // namespace bridge
