// Moves the wall clock of each Linux program that preloads it by DAYS, which the compiler is given.
// libfaketime would not do: Go programs such as Gitea never ask the C library for the time.
#define _GNU_SOURCE
#include <elf.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

// Timers run on the monotonic clock, which stays where it is.
int clock_gettime(clockid_t clock, struct timespec *now) {
  int result = syscall(SYS_clock_gettime, clock, now);
  if (result == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
    now->tv_sec += DAYS * 86400L;
  }
  return result;
}

int gettimeofday(struct timeval *now, void *zone) {
  struct timespec exact;
  (void)zone;
  clock_gettime(CLOCK_REALTIME, &exact);
  TIMESPEC_TO_TIMEVAL(now, &exact);
  return 0;
}

time_t time(time_t *copy) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return copy ? *copy = now.tv_sec : now.tv_sec;
}

#ifdef __aarch64__
#define SYMBOL "__kernel_clock_gettime"
#else
#define SYMBOL "__vdso_clock_gettime"
#endif

// Go looks its clock up in the kernel's vDSO. This is the least ELF image that it accepts in its place.
static struct image {
  Elf64_Ehdr header;
  Elf64_Phdr segments[2];
  Elf64_Dyn dynamic[5];
  Elf64_Sym symbols[2];
  Elf64_Verdef version;
  Elf64_Word hash[5];
  char names[32];
} image = {
    .header = {.e_phoff = offsetof(struct image, segments), .e_phnum = 2},
    .segments = {{.p_type = PT_LOAD}, {.p_type = PT_DYNAMIC, .p_offset = offsetof(struct image, dynamic)}},
    .dynamic = {{DT_SYMTAB, {offsetof(struct image, symbols)}},
                {DT_HASH, {offsetof(struct image, hash)}},
                {DT_VERDEF, {offsetof(struct image, version)}},
                {DT_STRTAB, {offsetof(struct image, names)}}},
    .symbols[1] = {.st_name = 1, .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), .st_shndx = 1},
    .version = {.vd_flags = VER_FLG_BASE},
    // One bucket, which holds symbol 1.
    .hash = {1, 2, 1},
    .names = "\0" SYMBOL,
};

// Go finds the vDSO through the auxiliary vector, which follows the arguments and the environment.
__attribute__((constructor)) static void replace_vdso(int count, char **arguments) {
  char **variable = arguments + count + 1;
  while (*variable) {
    variable++;
  }
  image.symbols[1].st_value = (Elf64_Addr)clock_gettime - (Elf64_Addr)&image;
  for (Elf64_auxv_t *entry = (Elf64_auxv_t *)(variable + 1); entry->a_type != AT_NULL; entry++) {
    if (entry->a_type == AT_SYSINFO_EHDR) {
      entry->a_un.a_val = (Elf64_Addr)&image;
    }
  }
}
