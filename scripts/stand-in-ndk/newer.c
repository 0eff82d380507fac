// Functions that Android's C library gained after API 21, so that a test can build
// a library that an older device would refuse.
int __register_atfork(void *prepare, void *parent, void *child, void *library) { return 0; }
#if API >= 28
long getrandom(void *to, unsigned long size, unsigned flags) { return -1; }
#endif
