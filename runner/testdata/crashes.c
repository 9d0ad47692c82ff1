// Built as a library that stands in for IGC, and with MAIN as a program that calls it.
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

int compile(char how);

#ifdef MAIN
static void recover(int number) { _exit(number); }

int main(int argc, char **argv) {
  signal(SIGFPE, recover);
  return compile(argv[argc - 1][0]);
}
#else
#define APART __attribute__((noinline))
volatile int zero;
int (*volatile nowhere)(void);

APART int divide(int n) { return n / zero; }
APART int give_up(void) { abort(); }
APART int pong(int n);
APART int ping(int n) { return zero ? 0 : pong(n + 1) ^ zero; }
APART int pong(int n) { return zero ? 0 : ping(n + 1) ^ zero; }

// GCC describes such a frame with DWARF expressions.
APART int realigned(int n) {
  volatile char wide[64] __attribute__((aligned(64))), varying[n];
  wide[0] = varying[0] = 1;
  return divide(n) + wide[0] + varying[0];
}

int compile(char how) {
  if (how == 'd') return realigned(how) + zero;
  if (how == 'a') return give_up() + zero;
  if (how == 'n') return nowhere() + zero;
  if (how == 'r') return ping(0) + zero;
  return 0;
}
#endif
