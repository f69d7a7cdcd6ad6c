// The floor for running programs: no limits, no isolation, and the output is thrown away.
// Usage: spawn_loop PROGRAM JOBS RUNS FOLDER INPUTS, where FOLDER holds 1.in to INPUTS.in.
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int run(char *program, const char *input) {
    char *arguments[] = {program, NULL}, *environment[] = {NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0);
    pid_t child;
    int status = posix_spawn(&child, program, &actions, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int count, char **words) {
    if (count != 6 || dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO) < 0) return 2;
    int jobs = atoi(words[2]), runs = atoi(words[3]), inputs = atoi(words[5]);
    for (int job = 0; job < jobs; job++) {
        pid_t worker = fork();
        if (worker < 0) return 2;
        if (worker > 0) continue;
        for (int index = job; index < runs; index += jobs) {
            char input[4096];
            snprintf(input, sizeof input, "%s/%d.in", words[4], index % inputs + 1);
            if (!run(words[1], input)) return 1;
        }
        return 0;
    }
    int failed = 0;
    for (int status; wait(&status) > 0;) failed |= status != 0;
    return failed;
}
