/* The DirectML.dll in this process is the redistributable one, not Windows' own older copy. */
#include <stdio.h>
#include <string.h>
#include <tinyrt/tinyrt.h>
#include <windows.h>

int main(void) {
  printf("tinyrt %s\n", tinyrt_version());
  HMODULE dml = GetModuleHandleA("DirectML.dll");
  char path[MAX_PATH], system[MAX_PATH];
  if (!dml || !GetProcAddress(dml, "DMLCreateDevice") || !GetModuleFileNameA(dml, path, sizeof path)) {
    printf("DirectML.dll is not loaded\n");
    return 1;
  }
  printf("loaded %s\n", path);
  return _strnicmp(path, system, GetSystemDirectoryA(system, sizeof system)) == 0;
}
