// Unbuffered files for the stand-in NDK. Formats ignore width, and print every
// floating-point number in fixed notation.
#include <stand_in.h>

static FILE standard[] = {{1}, {2}};
FILE *stdout = &standard[0], *stderr = &standard[1];

FILE *fopen(const char *path, const char *mode) {
	enum { WRITE_ONLY = 01, CREATE = 0100, TRUNCATE = 01000, APPEND = 02000 };
	FILE *file = malloc(sizeof *file);
	file->descriptor = open(path, *mode == 'r' ? 0 : WRITE_ONLY | CREATE | (*mode == 'a' ? APPEND : TRUNCATE), 0666);
	return file->descriptor < 0 ? NULL : file;
}
int fclose(FILE *file) { return close(file->descriptor); }
int fflush(FILE *file) { return 0; }
size_t fread(void *to, size_t size, size_t count, FILE *file) {
	long done = read(file->descriptor, to, size * count);
	return done > 0 ? done / size : 0;
}
size_t fwrite(const void *from, size_t size, size_t count, FILE *file) {
	long done = write(file->descriptor, from, size * count);
	return done > 0 ? done / size : 0;
}
int fputc(int c, FILE *file) { return fwrite(&(char){c}, 1, 1, file) ? c : EOF; }
int fputs(const char *text, FILE *file) { return fwrite(text, 1, strlen(text), file); }
int putchar(int c) { return fputc(c, stdout); }
int puts(const char *text) { return fputs(text, stdout), putchar('\n'); }

typedef struct { char *text; size_t room, size; } Buffer;

static void put(Buffer *out, char c) {
	if (out->size + 1 < out->room) out->text[out->size] = c;
	out->size++;
}
static void put_number(Buffer *out, unsigned long long value, unsigned base) {
	if (value >= base) put_number(out, value / base, base);
	put(out, "0123456789abcdef"[value % base]);
}
static void put_real(Buffer *out, double value, int digits) {
	if (value < 0) put(out, '-'), value = -value;
	double half = 0.5;
	for (int i = 0; i < digits; i++) half /= 10;
	value += half;
	put_number(out, (unsigned)value, 10);
	if (digits) put(out, '.');
	while (digits--) put(out, '0' + (int)(value = (value - (unsigned)value) * 10));
}

int vsnprintf(char *text, size_t room, const char *format, va_list args) {
	Buffer out = {text, room, 0};
	for (; *format; format++) {
		if (*format != '%') {
			put(&out, *format);
			continue;
		}
		int precision = -1, longs = 0;
		while (strchr("-+ 0123456789", *++format)) {}
		if (*format == '.')
			for (precision = 0; isdigit(*++format);) precision = precision * 10 + *format - '0';
		for (; *format == 'l' || *format == 'z'; format++) longs++;
		if (*format == 's') {
			for (const char *s = va_arg(args, const char *); *s && precision--;) put(&out, *s++);
		} else if (*format == 'c' || *format == '%') {
			put(&out, *format == '%' ? '%' : va_arg(args, int));
		} else if (strchr("feg", *format)) {
			put_real(&out, va_arg(args, double), precision < 0 ? 6 : precision);
		} else if (strchr("di", *format)) {
			long long value = longs > 1 ? va_arg(args, long long) : longs ? va_arg(args, long) : va_arg(args, int);
			if (value < 0) put(&out, '-');
			put_number(&out, value < 0 ? -value : value, 10);
		} else {
			unsigned long long value = longs > 1 ? va_arg(args, unsigned long long)
				: longs || *format == 'p' ? va_arg(args, unsigned long) : va_arg(args, unsigned);
			put_number(&out, value, *format == 'u' ? 10 : 16);
		}
	}
	if (room) text[out.size < room ? out.size : room - 1] = 0;
	return out.size;
}

static int print(FILE *file, const char *format, va_list args) {
	char text[4096];
	vsnprintf(text, sizeof text, format, args);
	return fputs(text, file);
}

#define WITH_ARGS(call) { va_list args; va_start(args, format); int size = call; va_end(args); return size; }
int snprintf(char *text, size_t room, const char *format, ...) WITH_ARGS(vsnprintf(text, room, format, args))
int fprintf(FILE *file, const char *format, ...) WITH_ARGS(print(file, format, args))
int printf(const char *format, ...) WITH_ARGS(print(stdout, format, args))
