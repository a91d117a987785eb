// Runs under qemu-hexagon. Each record on standard input names a function and gives its arguments
// and memory. The record goes to standard output with the result and the memory that it left.
// FUNCTIONS is a list of X(name), and MEMORY_WORDS the size of the memory.

typedef unsigned long long function(unsigned *, unsigned, unsigned, unsigned, unsigned, unsigned);

#define X(name) function name;
FUNCTIONS
#undef X
#define X(name) name,
static function *const functions[] = {FUNCTIONS};

// The linker puts this where the test expects it.
__attribute__((section(".record"), aligned(8))) struct {
    unsigned memory[MEMORY_WORDS], words[6];
} record;

enum { READ = 63, WRITE = 64, EXIT = 93 };

static int call_system(int number, int first, void *bytes, int size) {
    register int r0 __asm__("r0") = first;
    register void *r1 __asm__("r1") = bytes;
    register int r2 __asm__("r2") = size;
    register int r6 __asm__("r6") = number;
    __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r6) : "memory");
    return r0;
}

static int transfer(int number, int stream) {
    for (int done = 0, step; done < (int)sizeof record; done += step) {
        step = call_system(number, stream, (char *)&record + done, sizeof record - done);
        if (step <= 0)
            return 0;
    }
    return 1;
}

void _start(void) {
    while (transfer(READ, 0)) {
        unsigned *w = record.words;
        unsigned long long result = functions[w[0]](record.memory, w[1], w[2], w[3], w[4], w[5]);
        w[0] = (unsigned)result;
        w[1] = (unsigned)(result >> 32);
        transfer(WRITE, 1);
    }
    call_system(EXIT, 0, 0, 0);
}
