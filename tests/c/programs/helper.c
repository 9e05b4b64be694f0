// A function and a table in another file than the skeletons that use them.
#include "helper.h"

const double lookup[2] = {0.25, FROM_THE_COMMAND_LINE};

static int dot(int x) { return x + x; }  // language.c has another

int tripled(int x) { return dot(x) + x; }
