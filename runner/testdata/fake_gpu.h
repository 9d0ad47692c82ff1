/* The compiler and the GPU behind the fake drivers, which misbehave on request. Nothing is compiled:
 * a build's options say how the build goes, and a kernel's name says what it does.
 * Files in $FAKE_GPU are the state of the hardware, which all processes share. */
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { IP_VERSION = 20 << 22 | 1 << 14 };

struct kernel { char name[32]; unsigned char *arg; size_t local_bytes; int indirect; };

static int is(const char *a, const char *b) { return strcmp(a, b) == 0; }

static const char *state(const char *name) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/%s", getenv("FAKE_GPU"), name);
  return path;
}

static long count(const char *name) {
  struct stat s;
  return stat(state(name), &s) ? 0 : s.st_size;
}

static void add_one(const char *name) {
  FILE *f = fopen(state(name), "a");
  fputc('.', f);
  fclose(f);
}

static void load_igc(void) {
  const char *beside = getenv("FAKE_IGC");
  if (!dlopen("libigc.so.2", RTLD_LAZY | RTLD_NOLOAD) && beside) dlopen(beside, RTLD_LAZY);
}

static long resets_at_start;

static int open_context(void) {
  resets_at_start = count("resets");
  return unlink(state("resetting")) != 0;
}

static int context_is_lost(void) { return count("wedged") || count("resets") != resets_at_start; }

static void dump(const char *name) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", getenv("IGC_DumpToCustomDir"), name);
  fclose(fopen(path, "w"));
}

static void deadlock(int signal) { for (;;) pause(); }

/* Like IGC, this takes a signal that has no handler; and like IGC after a crash in malloc, it then hangs. */
static void crash(void) {
  struct sigaction old;
  sigaction(SIGSEGV, NULL, &old);
  if (old.sa_handler == SIG_DFL) signal(SIGSEGV, deadlock);
  *(volatile int *)8 = 0;
}

enum build { BUILT, NO_COMPILER, BAD_OPTIONS, FAILED };
static const char *build_log = "";

static enum build build(const unsigned char *spirv, const char *options) {
  static int damaged;
  const char *cache = getenv("NEO_CACHE_PERSISTENT");
  if (!cache || !is(cache, "0")) return NO_COMPILER;
  if (spirv[5] > 3 && !count("reads_more")) exit(1); /* as old IGC does on a version that it does not read */
  if (getenv("IGC_ShaderDumpEnable")) dump("stages.ll");
  if (getenv("IGC_ShaderDumpEnableAll")) dump("passes.ll");
  if (damaged || is(options, "crash")) crash();
  damaged = is(options, "damage");
  if (is(options, "killed")) raise(SIGKILL);
  if (is(options, "hang")) for (;;) pause();
  if (is(options, "meet")) for (add_one("met"); count("met") < 2;) usleep(1000);
  if (is(options, "unknown")) return BAD_OPTIONS;
  if (is(options, "exit_on_all")) exit(1);
  if (spirv[12] != 1) return BUILT; /* only the tests' modules have this bound */
  if (is(options, "exit")) fputs("LLVM ERROR: no way\n", stderr), exit(1);
  if (strncmp(options, "log:", 4)) return BUILT;
  build_log = strdup(options + 4);
  return FAILED;
}

/* Every program's binary is the file "binary". */
static void read_binary(void *to) {
  FILE *f = fopen(state("binary"), "r");
  if (fread(to, count("binary"), 1, f) != 1) abort();
  fclose(f);
}

static struct kernel *new_kernel(const char *name) {
  struct kernel *k = calloc(1, sizeof *k);
  snprintf(k->name, sizeof k->name, "%s", name);
  return k;
}

static void run(struct kernel *k) {
  const char *simd = getenv("IGC_ForceOCLSIMDWidth");
  add_one("launches");
  if (is(k->name, "reset")) add_one("resets");
  if (is(k->name, "wedge")) add_one("wedged");
  if (is(k->name, "ask") && !count("wrong")) *(uint32_t *)k->arg += 0x01020304;
  if (is(k->name, "stray")) k->arg[-1] = 0, k->arg[4] = 0xff;
  if (is(k->name, "simd")) k->arg[0] = simd ? atoi(simd) : 0;
  if (is(k->name, "spin")) for (add_one("spinning");;) pause();
  if (is(k->name, "page_fault")) {
    fprintf(stderr, "Segmentation fault from GPU at 0x%x, ctx_id: %d, aborting.\n", 0xabc000, getpid());
    abort();
  }
  if (is(k->name, "alone")) {
    k->arg[0] = mkdir(state("busy"), 0700) == 0;
    usleep(5000);
    rmdir(state("busy"));
  }
}
