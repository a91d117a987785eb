// All that a Csmith program needs to run under qemu-hexagon, for which Debian has no C library.
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

enum { WRITE = 64, EXIT = 93 };

int main(void);

static void call_system(int number, int first, const void *bytes, int size) {
    register int r0 __asm__("r0") = first;
    register const void *r1 __asm__("r1") = bytes;
    register int r2 __asm__("r2") = size;
    register int r6 __asm__("r6") = number;
    __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r6) : "memory");
}

void _start(void) {
    call_system(EXIT, main(), NULL, 0);
}

// Its one call prints the checksum, which goes out as four bytes.
int printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    uint32_t checksum = va_arg(arguments, uint32_t);
    va_end(arguments);
    call_system(WRITE, 1, &checksum, sizeof checksum);
    return 0;
}

void *memcpy(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(void *, const void *, size_t)
    __attribute__((alias("memcpy")));

void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = (char)byte;
    return to;
}

// Hexagon has no instruction that divides.

struct division {
    uint64_t quotient, remainder;
};

static struct division divide(uint64_t dividend, uint64_t divisor) {
    struct division result = {0, 0};
    for (int bit = 63; bit >= 0; bit--) {
        result.remainder = result.remainder << 1 | (dividend >> bit & 1);
        if (result.remainder >= divisor) {
            result.remainder -= divisor;
            result.quotient |= (uint64_t)1 << bit;
        }
    }
    return result;
}

static struct division divide_signed(int64_t dividend, int64_t divisor) {
    struct division result = divide(dividend < 0 ? -(uint64_t)dividend : (uint64_t)dividend,
                                    divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor);
    return (struct division){(dividend < 0) != (divisor < 0) ? -result.quotient : result.quotient,
                             dividend < 0 ? -result.remainder : result.remainder};
}

#define HELPER(name, type, how, part)       \
    type __hexagon_##name(type a, type b) { \
        return (type)how(a, b).part;        \
    }

HELPER(udivsi3, uint32_t, divide, quotient)
HELPER(umodsi3, uint32_t, divide, remainder)
HELPER(udivdi3, uint64_t, divide, quotient)
HELPER(umoddi3, uint64_t, divide, remainder)
HELPER(divsi3, int32_t, divide_signed, quotient)
HELPER(modsi3, int32_t, divide_signed, remainder)
HELPER(divdi3, int64_t, divide_signed, quotient)
HELPER(moddi3, int64_t, divide_signed, remainder)
