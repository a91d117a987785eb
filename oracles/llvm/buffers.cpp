// Replaces the two functions through which LLVM's hash tables and pools get their memory. Its own
// always ask for an alignment, which takes the allocator's slow path.
#include <llvm/Support/MemAlloc.h>

#include <new>

static bool needsAlignment(size_t alignment) {
    return alignment > alignof(void *);
}

void *llvm::allocate_buffer(size_t size, size_t alignment) {
    return needsAlignment(alignment) ? operator new(size, std::align_val_t(alignment))
                                     : operator new(size);
}

void llvm::deallocate_buffer(void *ptr, size_t size, size_t alignment) {
    if (needsAlignment(alignment))
        operator delete(ptr, size, std::align_val_t(alignment));
    else
        operator delete(ptr, size);
}
