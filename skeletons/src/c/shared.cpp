// The shared library has no code of its own: cmake/c.cmake links the static ones into it.
