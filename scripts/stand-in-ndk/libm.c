// A few mathematical functions for the stand-in NDK.
double fabs(double x) { return __builtin_fabs(x); }
double fmax(double a, double b) { return a > b ? a : b; }

double sqrt(double x) {
	double root = x > 1 ? x : 1;
	for (int i = 0; i < 600; i++) root = (root + x / root) / 2;
	return x == 0 ? 0 : root;
}

double exp(double x) {
	if (x < -700) return 0;
	double sum = 1, term = 1;
	for (int i = 1; i < 20; i++) sum += term *= x / 1024 / i;
	for (int i = 0; i < 10; i++) sum *= sum;
	return sum;
}

float fabsf(float x) { return fabs(x); }
float fmaxf(float a, float b) { return fmax(a, b); }
float sqrtf(float x) { return sqrt(x); }
float expf(float x) { return exp(x); }
