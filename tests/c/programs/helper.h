// What language.c gets from another file.
#pragma once

extern const double lookup[2];
int tripled(int x);
