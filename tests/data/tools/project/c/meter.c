#include <stdlib.h>

int level(void) {
    int *reading = NULL;
    int marks[2] = {0, 1};
    int last = marks[2];
    return *reading + last;
}
