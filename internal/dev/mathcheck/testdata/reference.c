/* Reads lines of the form "NAME LANE COUNT OPERAND..." and prints the true value of each, by MPFR.
 * A geometric function's operands are the lanes of one vector and then those of the other. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <mpfr.h>

#define NEAR MPFR_RNDN
#define IS(text) (strcmp(name, text) == 0)
#define UNARY(text, f) if (IS(text)) return (void)mpfr_##f(r, x[0], NEAR);
#define SAME(f) UNARY(#f, f)
#define BINARY(text, f) if (IS(text)) return (void)mpfr_##f(r, x[0], x[1], NEAR);

/* A wide number holds any sum of doubles, or of their products. */
enum { PRECISION = 256, WIDE = 4400, MAX_OPERANDS = 8 };

static mpfr_t r, wide, other, x[MAX_OPERANDS];

static void norm(int n) {
  mpfr_set_zero(wide, 1);
  for (int i = 0; i < n; i++) mpfr_fma(wide, x[i], x[i], wide, NEAR);
  mpfr_sqrt(r, wide, NEAR);
}

static void geometric(const char *name, int lane, int n) {
  if (IS("length")) {
    norm(n);
  } else if (IS("distance")) {
    for (int i = 0; i < n / 2; i++) mpfr_sub(x[i], x[i], x[n / 2 + i], NEAR);
    norm(n / 2);
  } else if (IS("normalize")) {
    norm(n);
    if (mpfr_zero_p(r)) mpfr_set(r, x[lane], NEAR);
    else mpfr_div(r, x[lane], r, NEAR);
  } else if (IS("dot")) {
    mpfr_set_zero(wide, 1);
    for (int i = 0; i < n / 2; i++) mpfr_fma(wide, x[i], x[n / 2 + i], wide, NEAR);
    mpfr_set(r, wide, NEAR);
  } else if (IS("cross")) {
    int i = (lane + 1) % 3, j = (lane + 2) % 3;
    if (lane == 3) mpfr_set_zero(r, 1);
    else mpfr_fmms(r, x[i], x[n / 2 + j], x[j], x[n / 2 + i], NEAR);
  } else {
    fprintf(stderr, "no reference for %s\n", name);
    exit(1);
  }
}

static void evaluate(const char *name, int lane, int n) {
  SAME(sqrt) SAME(cbrt) SAME(exp) SAME(exp2) SAME(exp10) SAME(expm1) SAME(log) SAME(log2) SAME(log10) SAME(log1p)
  SAME(sin) SAME(cos) SAME(tan) SAME(sinpi) SAME(cospi) SAME(tanpi) SAME(asin) SAME(acos) SAME(atan)
  SAME(asinpi) SAME(acospi) SAME(atanpi) SAME(sinh) SAME(cosh) SAME(tanh) SAME(asinh) SAME(acosh) SAME(atanh)
  SAME(erf) SAME(erfc) UNARY("tgamma", gamma) UNARY("sincos", sin) UNARY("fabs", abs)
  UNARY("floor", rint_floor) UNARY("ceil", rint_ceil) UNARY("trunc", rint_trunc) UNARY("round", rint_round) UNARY("rint", rint)
  BINARY("divide", div) BINARY("hypot", hypot) BINARY("atan2", atan2) BINARY("atan2pi", atan2pi)
  BINARY("pow", pow) BINARY("pown", pow) BINARY("fmod", fmod) BINARY("fdim", dim) BINARY("copysign", copysign)
  BINARY("remainder", remainder) BINARY("remquo", remainder) BINARY("fmin", min) BINARY("fmax", max)
  if (IS("powr")) { /* OpenCL, unlike MPFR, has no exception for a NaN to the power 0, or 1 to a NaN */
    if (mpfr_unordered_p(x[0], x[1])) mpfr_set_nan(r);
    else mpfr_powr(r, x[0], x[1], NEAR);
  } else if (IS("recip")) {
    mpfr_ui_div(r, 1, x[0], NEAR);
  } else if (IS("rsqrt")) { /* mpfr_rec_sqrt drops the sign of a zero */
    mpfr_sqrt(other, x[0], NEAR);
    mpfr_ui_div(r, 1, other, NEAR);
  } else if (IS("rootn")) {
    mpfr_rootn_si(r, x[0], mpfr_get_si(x[1], NEAR), NEAR);
  } else if (IS("ldexp")) {
    mpfr_mul_2si(r, x[0], mpfr_get_si(x[1], NEAR), NEAR);
  } else if (IS("fma") || IS("mad")) {
    mpfr_fma(r, x[0], x[1], x[2], NEAR);
  } else if (IS("degrees") || IS("radians")) {
    mpfr_const_pi(other, NEAR);
    mpfr_div_ui(other, other, 180, NEAR);
    (IS("degrees") ? mpfr_div : mpfr_mul)(r, x[0], other, NEAR);
  } else if (IS("modf")) {
    if (mpfr_inf_p(x[0])) mpfr_set_zero(r, mpfr_sgn(x[0]));
    else mpfr_frac(r, x[0], NEAR);
  } else if (IS("frexp")) {
    mpfr_exp_t exponent;
    mpfr_frexp(&exponent, r, x[0], NEAR);
  } else if (IS("mix")) {
    mpfr_sub(wide, x[1], x[0], NEAR);
    mpfr_fma(r, wide, x[2], x[0], NEAR);
  } else if (IS("smoothstep")) {
    mpfr_sub(wide, x[1], x[0], NEAR);
    mpfr_dim(other, x[2], x[0], NEAR);
    mpfr_div(other, other, wide, NEAR);
    if (mpfr_cmp_ui(other, 1) > 0) mpfr_set_ui(other, 1, NEAR);
    mpfr_mul_si(r, other, -2, NEAR);
    mpfr_add_ui(r, r, 3, NEAR);
    mpfr_mul(r, r, other, NEAR);
    mpfr_mul(r, r, other, NEAR);
  } else {
    geometric(name, lane, n);
  }
}

int main(void) {
  char name[32];
  int lane, n;
  mpfr_inits2(PRECISION, r, other, (mpfr_ptr)NULL);
  mpfr_init2(wide, WIDE);
  for (int i = 0; i < MAX_OPERANDS; i++) mpfr_init2(x[i], PRECISION);
  while (scanf("%31s %d %d", name, &lane, &n) == 3 && n <= MAX_OPERANDS) {
    for (int i = 0; i < n; i++) {
      double operand;
      if (scanf("%lf", &operand) != 1) return 1;
      mpfr_set_d(x[i], operand, NEAR);
    }
    mpfr_clear_flags();
    evaluate(name, lane, n);
    /* Far outside the range of a double, all numbers are alike. */
    if (mpfr_overflow_p() || (mpfr_regular_p(r) && mpfr_get_exp(r) > 5000)) mpfr_set_si_2exp(r, mpfr_signbit(r) ? -1 : 1, 5000, NEAR);
    else if (mpfr_underflow_p() || (mpfr_regular_p(r) && mpfr_get_exp(r) < -5000)) mpfr_set_si_2exp(r, mpfr_signbit(r) ? -1 : 1, -5000, NEAR);
    mpfr_printf("%Ra\n", r);
  }
  return !feof(stdin);
}
