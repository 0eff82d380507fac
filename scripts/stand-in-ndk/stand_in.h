// All that the stand-in NDK's C library declares. Each standard header includes it.
#pragma once
#include <stdarg.h>
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define EOF (-1)
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define isnan(x) __builtin_isnan(x)
#define assert(condition) ((condition) ? (void)0 : abort())

extern int errno;
extern char **environ;
__attribute__((noreturn)) void exit(int);
__attribute__((noreturn)) void abort(void);
char *getenv(const char *);
long read(int, void *, size_t);
long write(int, const void *, size_t);
int open(const char *, int, int);
int close(int);

void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void free(void *);

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
char *strcpy(char *, const char *);
char *strchr(const char *, int);
char *strstr(const char *, const char *);
int isdigit(int);
int isspace(int);
int atoi(const char *);
double strtod(const char *, char **);

typedef struct { int descriptor; } FILE;
extern FILE *stdout, *stderr;
FILE *fopen(const char *, const char *);
int fclose(FILE *);
int fflush(FILE *);
size_t fread(void *, size_t, size_t, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
int fputc(int, FILE *);
int fputs(const char *, FILE *);
int putchar(int);
int puts(const char *);
int printf(const char *, ...);
int fprintf(FILE *, const char *, ...);
int snprintf(char *, size_t, const char *, ...);
int vsnprintf(char *, size_t, const char *, va_list);

double fabs(double), sqrt(double), exp(double), fmax(double, double);
float fabsf(float), sqrtf(float), expf(float), fmaxf(float, float);

// There are no threads: these exist so that find_package(Threads) succeeds.
typedef long pthread_t;
int pthread_create(pthread_t *, const void *, void *(*)(void *), void *);
int pthread_detach(pthread_t), pthread_join(pthread_t, void **);
int pthread_atfork(void (*)(void), void (*)(void), void (*)(void));
void pthread_exit(void *);

// These link, and do nothing.
enum { RTLD_LAZY = 1, RTLD_NOW = 2, ANDROID_LOG_INFO = 4 };
void *dlopen(const char *, int);
void *dlsym(void *, const char *);
int dlclose(void *);
char *dlerror(void);
int __android_log_print(int, const char *, const char *, ...);

#ifdef __cplusplus
}
#endif
