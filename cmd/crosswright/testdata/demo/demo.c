#include <string.h>

const char *demo_speed(char *buffer) { return strcpy(buffer, FAST ? "fast" : "slow"); }
