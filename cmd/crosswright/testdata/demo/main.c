#include <stdio.h>

const char *demo_speed(char *buffer);

int main(void) {
  char buffer[16];
  return puts(demo_speed(buffer)) < 0;
}
