#include <stdio.h>

int main(void) {
    puts("mirfuzz " MIRFUZZ_VERSION);
}
