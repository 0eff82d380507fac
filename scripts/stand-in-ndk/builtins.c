// What the compiler calls on 32-bit processors, which a real NDK gets from compiler-rt.
#pragma GCC visibility push(hidden)
typedef unsigned long long u64;

u64 __udivmoddi4(u64 a, u64 b, u64 *rest) {
	u64 left = 0;
	for (int i = 0; i < 64; i++) {
		left = left << 1 | a >> 63;
		a <<= 1;
		if (left >= b) left -= b, a |= 1;
	}
	if (rest) *rest = left;
	return a;
}
u64 __udivdi3(u64 a, u64 b) { return __udivmoddi4(a, b, 0); }
u64 __umoddi3(u64 a, u64 b) { return a - __udivdi3(a, b) * b; }
long long __divdi3(long long a, long long b) {
	long long quotient = __udivdi3(a < 0 ? -a : a, b < 0 ? -b : b);
	return (a < 0) == (b < 0) ? quotient : -quotient;
}
long long __moddi3(long long a, long long b) { return a - __divdi3(a, b) * b; }

#ifdef __arm__
unsigned __aeabi_uidiv(unsigned a, unsigned b) { return __udivdi3(a, b); }
int __aeabi_idiv(int a, int b) { return __divdi3(a, b); }
u64 __aeabi_uidivmod(unsigned a, unsigned b) { return __umoddi3(a, b) << 32 | __aeabi_uidiv(a, b); }
u64 __aeabi_idivmod(int a, int b) { return (u64)__moddi3(a, b) << 32 | (unsigned)__aeabi_idiv(a, b); }
__attribute__((naked)) void __aeabi_uldivmod(void) {
	__asm__("push {r4, lr}; sub sp, #16; add r4, sp, #8; str r4, [sp]; bl __udivmoddi4;"
	        "ldrd r2, r3, [sp, #8]; add sp, #16; pop {r4, pc}");
}

static void copy(char *to, const char *from, unsigned size) { while (size--) *to++ = *from++; }
static void clear(char *to, unsigned size) { while (size--) *to++ = 0; }
#define ALIGNED(suffix) \
	void __aeabi_memcpy##suffix(void *to, const void *from, unsigned size) { copy(to, from, size); } \
	void __aeabi_memclr##suffix(void *to, unsigned size) { clear(to, size); }
ALIGNED() ALIGNED(4) ALIGNED(8)
void __aeabi_unwind_cpp_pr0(void) {}
void __aeabi_unwind_cpp_pr1(void) {}
#endif
