/* Behaves as the first word of its input says, to the extent of the number after it. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

static char conduct[64], name[16], block[1 << 20];
static volatile char array[800 << 20];
static long amount;

static int is(const char *word) { return strcmp(conduct, word) == 0; }

static void touch(volatile char *memory, long mib) {
    for (long at = 0; at < mib << 20; at += 1024) memory[at] = 1;
}

static long recurse(long depth) {
    volatile char frame[32] = {1};
    return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

static void *spin(void *unused) {
    while (clock() < amount * (CLOCKS_PER_SEC / 1000)) {}
    return unused;
}

static void *hog(void *unused) {
    touch(array, amount);
    sleep(20);
    return unused;
}

static void in_threads(int count, void *(*work)(void *)) {
    pthread_t threads[8];
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, NULL) != 0) abort();
    if (work == hog) pthread_exit(NULL);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

static void flood(FILE *stream) {
    memset(block, ' ', sizeof block);
    while (amount-- > 0) fwrite(block, 1, sizeof block, stream);
}

static void use_devices(void) {
    char *input = mmap(NULL, 7, PROT_READ, MAP_SHARED, open("/dev/stdin", O_RDONLY), 0);
    if (memcmp(input, "devices", 7) != 0 || lseek(0, 0, SEEK_SET) != 0) abort();
    if (read(open("/dev/urandom", O_RDONLY), block, 8) != 8) abort();
    if (!freopen("/dev/stderr", "w", stderr) || !freopen("/dev/stdout", "w", stdout)) abort();
    if (!fopen("/dev/null", "w")) abort();
}

/* Leaves a child in a session of its own, which holds standard output open. */
static void leave_child(void) {
    int ready[2];
    if (pipe(ready) != 0) abort();
    pid_t child = fork();
    if (child < 0) exit(9);
    if (child == 0) setsid();
    close(ready[1]);
    if (child == 0) sleep(60), _exit(0);
    if (read(ready[0], block, 1) != 0) abort();
}

int main(void) {
    if (scanf("%63s %ld %15s", conduct, &amount, name) == 3) prctl(PR_SET_NAME, name);
    if (is("child")) leave_child();
    if (is("sleep") || is("child")) sleep(amount);
    if (is("spin")) spin(NULL);
    if (is("threads")) in_threads(4, spin);
    if (is("heap")) touch(malloc(amount << 20), amount);
    if (is("array")) touch(array, amount);
    if (is("orphan-thread")) in_threads(1, hog);
    if (is("recurse") && recurse(amount) != amount) abort();
    if (is("stderr")) flood(stderr);
    if (is("devices")) use_devices();
    puts("done");
    if (is("spaces")) flood(stdout);
}
