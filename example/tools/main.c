/* The tinyrt command: runs a chain of one-input operators over a row of numbers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tinyrt/tinyrt.h>

enum { MAX_VALUES = 256 };

static int usage(void) {
  fprintf(stderr, "usage: tinyrt --version\n       tinyrt [--backend NAME] OPERATOR... NUMBER...\n");
  return 2;
}

static int parse_number(const char *text, float *value) {
  char *end;
  *value = (float)strtod(text, &end);
  return end != text && *end == '\0';
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "--version") == 0) {
    printf("tinyrt %s\n", tinyrt_version());
    return 0;
  }
  const char *backend = "cpu";
  int first_op = 1;
  if (argc > 2 && strcmp(argv[1], "--backend") == 0) {
    backend = argv[2];
    first_op = 3;
  }

  float values[MAX_VALUES], results[MAX_VALUES];
  int first_number = first_op;
  while (first_number < argc && !parse_number(argv[first_number], values)) first_number++;
  if (first_number == first_op || first_number >= argc || argc - first_number > MAX_VALUES) return usage();
  size_t count = (size_t)(argc - first_number);
  for (size_t i = 0; i < count; i++)
    if (!parse_number(argv[first_number + i], &values[i])) return usage();

  for (int op = first_op; op < first_number; op++) {
    tinyrt_tensor input = {values, 1, count}, output = {results, 1, count};
    tinyrt_status status = tinyrt_run(backend, argv[op], &input, 1, &output);
    if (status != TINYRT_OK) {
      fprintf(stderr, "tinyrt: %s on %s: %s\n", argv[op], backend, tinyrt_status_text(status));
      return 1;
    }
    memcpy(values, results, count * sizeof(float));
  }
  for (size_t i = 0; i < count; i++) printf("%f%s", values[i], i + 1 < count ? " " : "\n");
  return 0;
}
