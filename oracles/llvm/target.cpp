// Starts LLVM, and makes its targets.
#include "oracles/llvm/bridge.hpp"

extern "C" {
#include "oracles/guard.h"
}

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/InitializePasses.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/PassRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/SubtargetFeature.h>

#include <map>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace {

void onFatalError(void *, const char *reason, bool) {
    guard_abandon(reason);
}

// As in llc, warnings and remarks are not failures, and an error is.
void onDiagnostic(const DiagnosticInfo *diagnostic, void *) {
    if (diagnostic->getSeverity() != DS_Error)
        return;
    SmallString<512> message;
    raw_svector_ostream stream(message);
    if (const auto *parsing = dyn_cast<DiagnosticInfoMIRParser>(diagnostic)) {
        parsing->getDiagnostic().print(nullptr, stream, false, false);
    } else {
        DiagnosticPrinterRawOStream printer(stream);
        diagnostic->print(printer);
    }
    guard_abandon(message.c_str());
}

LLVMContext *startLLVM() {
#define START_TARGET(name)              \
    LLVMInitialize##name##TargetInfo(); \
    LLVMInitialize##name##Target();     \
    LLVMInitialize##name##TargetMC();   \
    LLVMInitialize##name##AsmPrinter(); \
    LLVMInitialize##name##AsmParser()
    START_TARGET(AMDGPU);
    START_TARGET(Hexagon);
    START_TARGET(X86);
#undef START_TARGET
    initializeCore(*PassRegistry::getPassRegistry());
    initializeCodeGen(*PassRegistry::getPassRegistry());

    install_fatal_error_handler(onFatalError);
    errs().FD = memfd_create("llvm-errors", MFD_CLOEXEC);
    auto *context = new LLVMContext;
    context->setDiagnosticHandlerCallBack(onDiagnostic);
    return context;
}

const Target *findArchitecture(const Triple &triple) {
    bridge::context();
    std::string reason;
    return TargetRegistry::lookupTarget(triple, reason);
}

// LLVM only warns of a CPU or feature that it does not know, and goes on with another.
bool checkNames(const Target &architecture, const Triple &triple, mir_target_spec spec,
                error *error) {
    std::unique_ptr<MCSubtargetInfo> known(architecture.createMCSubtargetInfo(triple, "", ""));
    if (*spec.cpu && !known->isCPUStringValid(spec.cpu))
        return fail(error, "'%s' is not a CPU of %s in LLVM %s", spec.cpu, spec.triple,
                    llvm_version());
    for (StringRef feature : split(spec.features, ',')) {
        auto isNamed = [&](const SubtargetFeatureKV &entry) {
            return feature.ltrim("+-").equals_insensitive(entry.Key);
        };
        if (!feature.empty() && none_of(known->getAllProcessorFeatures(), isNamed))
            return fail(error, "'%s' is not a feature of %s in LLVM %s", feature.str().c_str(),
                        spec.triple, llvm_version());
    }
    return true;
}

struct TargetRequest {
    const Target *architecture;
    Triple triple;
    mir_target_spec spec;
    bridge::Target made;
};

void makeTarget(void *argument) {
    auto &request = *static_cast<TargetRequest *>(argument);
    request.made.machine = request.architecture->createTargetMachine(
        request.triple, request.spec.cpu, SubtargetFeatures(request.spec.features).getString(),
        TargetOptions(), std::nullopt);

    // The machine keeps the subtarget; the function only selects it.
    Module module("", bridge::context());
    auto *type = FunctionType::get(Type::getVoidTy(bridge::context()), false);
    request.made.subtarget = request.made.machine->getSubtargetImpl(
        *Function::Create(type, Function::ExternalLinkage, "f", module));
}

mir_target *findTarget(mir_target_spec spec, bool checkSpec, error *error) {
    static auto &made = *new std::map<std::array<std::string, 3>, mir_target *>;
    mir_target *&target = made[{spec.triple, spec.cpu, spec.features}];
    if (target)
        return target;

    Triple triple(Triple::normalize(spec.triple));
    TargetRequest request = {findArchitecture(triple), triple, spec, {}};
    if (!request.architecture) {
        fail(error, "target '%s' is not supported: mirfuzz has amdgcn, hexagon and x86_64",
             spec.triple);
        return nullptr;
    }
    mir_target_spec checked = {spec.triple, spec.cpu, checkSpec ? spec.features : ""};
    if (!checkNames(*request.architecture, triple, checked, error))
        return nullptr;
    guard_failure failure;
    if (!guard_run(makeTarget, &request, &failure)) {
        fail(error, "LLVM cannot make the target %s %s: %s", spec.triple, spec.cpu,
             failure.symptom);
        return nullptr;
    }
    mir_tables tables = bridge::tablesOf(*new bridge::Target(request.made));
    static auto &firsts = *new std::map<const Target *, mir_target *>;
    tables.namesake = firsts[request.architecture];
    target = mir_target_new(spec, &tables);
    if (!tables.namesake)
        firsts[request.architecture] = target;
    return target;
}

MemoryBufferRef bufferOf(const source *source) {
    return {StringRef(source->chars, source->length), source->name};
}

} // namespace

LLVMContext &bridge::context() {
    static LLVMContext *context = startLLVM();
    return *context;
}

bridge::Target &bridge::targetOf(const mir_target *target) {
    return *static_cast<Target *>(target->tables.context);
}

void bridge::adoptModule(Module &module, const TargetMachine &machine) {
    module.setTargetTriple(machine.getTargetTriple());
    module.setDataLayout(machine.createDataLayout());
    for (Function &function : module) {
        function.removeFnAttr("target-cpu");
        function.removeFnAttr("target-features");
    }
}

std::string bridge::takeErrorOutput() {
    int file = errs().FD;
    std::string output(std::max<off_t>(lseek(file, 0, SEEK_CUR), 0), '\0');
    output.resize(std::max<ssize_t>(pread(file, output.data(), output.size(), 0), 0));
    lseek(file, 0, SEEK_SET);
    return output;
}

const char *llvm_version(void) {
    return LLVM_VERSION_STRING;
}

mir_target *llvm_target(mir_target_spec spec, error *error) {
    return findTarget({spec.triple, spec.cpu ? spec.cpu : "", spec.features ? spec.features : ""},
                      true, error);
}

// Features in IR come from a compiler, perhaps of another release, so unknown ones are let through.
mir_target *llvm_retarget(mir_target *target, const char *cpu, const char *features, error *error) {
    std::string joined = features ? features : "";
    if (*target->spec.features)
        joined += (joined.empty() ? "" : ",") + std::string(target->spec.features);
    return findTarget({target->spec.triple, cpu ? cpu : target->spec.cpu, joined.c_str()}, false,
                      error);
}

bool llvm_same_architecture(const char *triple, const char *other) {
    return Triple(Triple::normalize(triple)).getArch() ==
           Triple(Triple::normalize(other)).getArch();
}

bool llvm_has_architecture(const char *triple) {
    return findArchitecture(Triple(Triple::normalize(triple)));
}

bool llvm_is_bitcode(const source *source) {
    const auto *bytes = reinterpret_cast<const unsigned char *>(source->chars);
    return source->length >= 4 && isBitcode(bytes, bytes + source->length);
}

const char *llvm_bitcode_triple(arena *arena, const source *source) {
    std::optional<std::string> triple =
        expectedToOptional(getBitcodeTargetTriple(bufferOf(source)));
    return triple && !triple->empty() ? arena_strdup(arena, triple->c_str()) : nullptr;
}
