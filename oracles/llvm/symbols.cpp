extern "C" {
#include "oracles/llvm/symbols.h"
}

#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ELFObjectFile.h>

#include <map>

using namespace llvm;

// The program is linked at a fixed address, so its symbols' values are run-time addresses.
static std::string findFunction(uint64_t address) {
    static auto &program = *new std::optional(
        expectedToOptional(object::ObjectFile::createObjectFile("/proc/self/exe")));
    if (!program)
        return "";
    const auto *file = cast<object::ELF64LEObjectFile>(program->getBinary());
    const auto &elf = file->getELFFile();
    const auto *table = file->DotSymtabSec;
    for (const auto &symbol : cantFail(elf.symbols(table)))
        if (symbol.getType() == ELF::STT_FUNC && address - symbol.st_value < symbol.st_size)
            return demangle(
                cantFail(symbol.getName(cantFail(elf.getStringTableForSymtab(*table)))));
    return "";
}

const char *llvm_function_at(const void *address) {
    static auto &names = *new std::map<const void *, std::string>;
    auto [entry, isNew] = names.try_emplace(address);
    if (isNew)
        entry->second = findFunction(reinterpret_cast<uint64_t>(address));
    return entry->second.empty() ? nullptr : entry->second.c_str();
}
