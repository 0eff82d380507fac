#include "tolerance.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const tolerance tight = {1e-6, 0};

/* The number after key in the entry that runs from start to end, or 0. */
static double number(const char *start, const char *end, const char *key) {
  const char *at = strstr(start, key);
  return at && (!end || at < end) ? strtod(at + strlen(key), NULL) : 0;
}

/* Each entry starts with its name, and JSON escapes the quotes inside strings, so a search finds only keys. */
tolerance tolerance_for(const char *test) {
  const char *path = getenv("CROSSWRIGHT_TOLERANCES");
  if (!path) return tight;
  static char json[1 << 16];
  FILE *file = fopen(path, "rb");
  size_t size = file ? fread(json, 1, sizeof json, file) : 0;
  if (file) fclose(file);
  if (size == 0 || size == sizeof json) {
    fprintf(stderr, "%s is missing, empty or over 64 KiB\n", path);
    exit(1);
  }
  json[size] = '\0';

  char key[96];
  snprintf(key, sizeof key, "\"name\": \"%s\"", test);
  tolerance found = tight;
  for (const char *entry = strstr(json, key); entry; entry = strstr(entry + 1, key)) {
    const char *next = strstr(entry + 1, "\"name\":");
    found = (tolerance){number(entry, next, "\"absolute\":"), number(entry, next, "\"relative\":")};
  }
  return found;
}

static double magnitude(double value) { return value < 0 ? -value : value; }

int tolerance_accepts(tolerance allowed, double got, double expected) {
  return magnitude(got - expected) <= allowed.absolute + allowed.relative * magnitude(expected);
}
