// The two ways into LLVM: building a function directly, and parsing a file.
#include "oracles/llvm/convert.hpp"
#include "oracles/llvm/pipeline.hpp"

extern "C" {
#include "oracles/llvm/run.h"
#include "oracles/symptom.h"
}

#include <llvm/AsmParser/SlotMapping.h>
#include <llvm/CodeGen/MIRParser/MIParser.h>
#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/CodeGen/MIRPrinter.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLTraits.h>

#include <map>

using namespace llvm;

namespace {

void reject(arena *arena, const std::string &log, const char *reason, trial &trial) {
    const char *complaint = symptom_of_verifier_log(arena, log.c_str());
    trial.verdict = VERDICT_INVALID_INPUT;
    trial.log = complaint ? arena_strdup(arena, log.c_str()) : nullptr;
    trial.symptom = complaint ? complaint : arena_strndup(arena, reason, strcspn(reason, "\n"));
}

const char *reasonOf(const guard_failure &failure) {
    return *failure.reason ? failure.reason : failure.symptom;
}

class TextStream : public raw_ostream {
  public:
    explicit TextStream(text &out) : raw_ostream(true), out(out) {
    }

  private:
    void write_impl(const char *chars, size_t length) override {
        text_append(&out, chars, length);
    }
    uint64_t current_pos() const override {
        return out.length;
    }

    text &out;
};

// How LLVM 22's private MIRParserImpl begins.
struct ParserInternals {
    SourceMgr sources;
    LLVMContext *context;
    yaml::Input input;
    StringRef fileName;
    SlotMapping slots;
    std::unique_ptr<PerTargetMIParsingState> names;
};

// NULL unless the parser's layout is as expected.
ParserInternals *findInternals(MIRParser &parser, StringRef fileName) {
    auto *internals = reinterpret_cast<ParserInternals *>(parser.Impl.get());
    bool fits = internals->context == &bridge::context() &&
                internals->fileName.size() == fileName.size() && !internals->names;
    return fits ? internals : nullptr;
}

// A MIR file as LLVM's parser reads it, which includes verifying each function.
struct ParsedFile {
    explicit ParsedFile(const mir_target *target)
        : target(target), machine(*bridge::targetOf(target).machine), moduleInfo(&machine) {
    }

    bool parse(StringRef chars, guard_failure &failure) {
        auto begin = [&] {
            parser = createMIRParser(MemoryBuffer::getMemBuffer(chars, name), bridge::context());
            internals = findInternals(*parser, name);
            module = parser->parseIRModule([&](StringRef, StringRef) {
                return machine.createDataLayout().getStringRepresentation();
            });
            bridge::adoptModule(*module, machine);
        };
        bridge::takeErrorOutput();
        return bridge::guarded(begin, failure) && parseFunctions(failure);
    }

    // Goes on with the function after one that the verifier rejected.
    bool resume(guard_failure &failure) {
        internals->input.nextDocument();
        return !internals->input.setCurrentDocument() || parseFunctions(failure);
    }

    bool parseFunctions(guard_failure &failure) {
        auto work = [&] {
            if (parser->parseMachineFunctions(*module, moduleInfo))
                guard_abandon("LLVM cannot parse the file");
        };
        swapNames();
        bool parsed = bridge::guarded(work, failure);
        swapNames();
        return parsed;
    }

    // Each parser indexes all of the target's names, which on AMDGPU takes twenty times as long as
    // reading a function. So they take turns to hold one index.
    void swapNames() const {
        using Names = decltype(internals->names);
        static auto &spares = *new std::map<const mir_target *, Names>;
        if (internals)
            std::swap(spares[target], internals->names);
    }

    std::unique_ptr<MachineFunction> &find(const mir_function *function) {
        return moduleInfo.MachineFunctions[module->getFunction(function->name)];
    }

    static constexpr StringRef name = "<input>";
    const mir_target *target;
    TargetMachine &machine;
    std::unique_ptr<MIRParser> parser;
    ParserInternals *internals = nullptr;
    std::unique_ptr<Module> module;
    MachineModuleInfo moduleInfo;
};

void scrap(ParsedFile *file) {
    guard_failure ignored;
    bridge::guarded([&] { delete file; }, ignored);
}

// A function that the verifier rejects fails alone. Any other error aborts the batch.
void parseBatch(arena *arena, ParsedFile &file, batch &batch) {
    guard_failure failure;
    for (bool parsed = file.parse(text_string(batch.file), failure); !parsed;
         parsed = file.resume(failure)) {
        // The parser makes each machine function before it reads it.
        size_t begun = file.moduleInfo.MachineFunctions.size();
        reject(arena, bridge::takeErrorOutput(), reasonOf(failure), batch.failure);
        if (!begun || !batch.failure.log || !file.internals) {
            batch.aborted = true;
            batch.culprit = begun ? begun - 1 : batch.count;
            return;
        }
        batch.failure.input = batch.trials[begun - 1].input;
        batch.trials[begun - 1] = batch.failure;
    }
}

void printInput(ParsedFile &file, batch &batch) {
    TextStream before(batch.before);
    for (size_t i = 0; i < batch.count; i++) {
        if (batch.trials[i].verdict != VERDICT_OK)
            continue;
        if (!batch.before.length)
            printMIR(before, *file.module);
        printMIR(before, file.moduleInfo, *file.find(batch.functions[i]));
    }
}

void runParsed(arena *arena, ParsedFile &file, batch &batch) {
    TextStream after(batch.after);
    auto print = [&](const MachineFunction &result, const MachineModuleInfo &owner) {
        if (batch.request.wants_result)
            printMIR(after, owner, result);
    };
    for (size_t i = 0; i < batch.count; i++) {
        if (batch.trials[i].verdict != VERDICT_OK)
            continue;
        size_t printed = batch.after.length;
        bridge::runPasses(arena, batch.functions[i]->target, batch.request.passes,
                          std::move(file.find(batch.functions[i])), print, batch.trials[i]);
        if (batch.trials[i].verdict != VERDICT_OK)
            text_truncate(&batch.after, printed);
    }
}

} // namespace

void llvm_run_plain(arena *arena, trial_request request, const mir_function *function,
                    bool wants_input, trial *trial) {
    std::unique_ptr<MachineFunction> built;
    std::string complaints;
    auto prepare = [&] {
        built = bridge::build(function);
        if (request.out_of_ssa)
            built->getProperties().resetIsSSA();
        complaints = bridge::verify(*built);
        if (complaints.empty() && wants_input)
            trial->input = bridge::readBack(arena, *built, function);
    };
    guard_failure failure;
    if (!bridge::guarded(prepare, failure))
        return reject(arena, complaints, reasonOf(failure), *trial);
    if (!complaints.empty())
        return reject(arena, complaints, "", *trial);

    auto readResult = [&](const MachineFunction &result, const MachineModuleInfo &) {
        if (request.wants_result)
            trial->result = bridge::readBack(arena, result, function);
    };
    bridge::runPasses(arena, function->target, request.passes, std::move(built), readResult,
                      *trial);
}

void llvm_run_batch(arena *arena, batch *batch) {
    auto *file = new ParsedFile(batch->functions[0]->target);
    parseBatch(arena, *file, *batch);
    guard_failure failure;
    if (!batch->aborted && batch->wants_input &&
        !bridge::guarded([&] { printInput(*file, *batch); }, failure)) {
        batch->aborted = true;
        reject(arena, "", reasonOf(failure), batch->failure);
    }
    if (!batch->aborted)
        runParsed(arena, *file, *batch);
    scrap(file);
}

const char *llvm_find_syntax_error(arena *arena, mir_target *target, const source *source) {
    auto *file = new ParsedFile(target);
    guard_failure failure;
    bool parsed = file->parse({source->chars, source->length}, failure);
    scrap(file);
    const char *place = parsed ? nullptr : llvm_place_of_syntax_error(failure.reason);
    return place ? arena_printf(arena, "%s%.*s", source->name, int(strcspn(place, "\n")), place)
                 : nullptr;
}

const char *llvm_place_of_syntax_error(const char *message) {
    for (StringRef buffer : {"<input>", "<stdin>", "YAML"})
        if (StringRef(message).starts_with(buffer.str() + ":"))
            return message + buffer.size();
    return nullptr;
}
