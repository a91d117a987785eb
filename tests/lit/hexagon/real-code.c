// Compiled C executes, with its globals, stack objects, calls, jump table and floating point.
// RUN: clang --target=hexagon -O2 -g -S -emit-llvm %s -o %t.ll
// RUN: mirfuzz check gen-pred --json %t.ll | FileCheck %s
// RUN: mirfuzz check pass:hexagon-bit-simplify,hexagon-early-if --json %t.ll | FileCheck %s
// CHECK-COUNT-5: "verdict": "ok", "blame": "none", "executed": true

struct item {
    short count;
    long long total;
};

extern int table[16];
extern int report(int, long long, char *, int, int, int, int);

int dispatch(int kind, struct item *item, long long amount) {
    char buffer[20];
    switch (kind) {
    case 0:
        return report(1, amount, buffer, 2, 3, 4, 5) + buffer[3];
    case 1:
        return table[3]++;
    case 2:
        return item->count /= kind + table[0];
    case 3:
        item->total += amount + 0x123456789abLL;
        return 9;
    case 4:
        return table[item->count & 15];
    }
    return 0;
}

int count_between(const unsigned char *bytes, int length, int low, int high) {
    int count = 0;
    for (int i = 0; i < length; i++)
        count += bytes[i] >= low && bytes[i] < high;
    return count;
}

// The caller extends these, and bit simplification relies on it.
long long narrow(struct item copy, _Bool flag, long long wide, signed char small) {
    return (flag ? wide : copy.total) + flag + small;
}

float clamp(float value, float limit) {
    return value > limit || value < -limit ? limit : value * 0.5F;
}

typedef signed char bytes __attribute__((vector_size(8)));

bytes larger(bytes a, bytes b, bytes c) {
    return ((a > b) & (b > c)) | (a == c);
}
