// The stand-in NDK's whole C++ library: operator new and operator delete.
#include <stand_in.h>

#ifdef __LP64__
void *_Znwm(size_t size) { return malloc(size); }
#else
void *_Znwj(size_t size) { return malloc(size); }
#endif
void _ZdlPv(void *block) { free(block); }
