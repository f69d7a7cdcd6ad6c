// Speaks testlib's protocol without its header: the first argument is the input, standard input
// and output lead to the contestant, the exit code is the verdict, and standard error says why.
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { ACCEPTED = 0, WRONG_ANSWER = 1, JURY_FAILURE = 3 } Verdict;
enum { MOST_SNIFFS = 2, LONGEST_WORD = 15 };

static _Noreturn void quit(Verdict verdict, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    exit(verdict);
}

// The contestant's next word, which is empty once it has ended. It may send any bytes.
static const char *next_word(void) {
    static char word[LONGEST_WORD + 1];
    int c = getchar(), length = 0;
    while (isspace(c)) c = getchar();
    while (c != EOF && !isspace(c)) {
        if (length == LONGEST_WORD) quit(WRONG_ANSWER, "a word is too long\n");
        word[length++] = isgraph(c) ? c : '?';
        c = getchar();
    }
    word[length] = '\0';
    return word;
}

static long long coordinate(char name, long long most) {
    const char *word = next_word();
    char *end;
    long long value = strtoll(word, &end, 10);
    if (*end != '\0' || value < 1 || value > most)
        quit(WRONG_ANSWER, "%c must be from 1 to %lld, got `%s`\n", name, most, word);
    return value;
}

int main(int argc, char **argv) {
    long long width, height, bone_x, bone_y;
    FILE *input = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (!input || fscanf(input, "%lld %lld %lld %lld", &width, &height, &bone_x, &bone_y) != 4)
        quit(JURY_FAILURE, "cannot read the input\n");
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    printf("%lld %lld\n", width, height);

    const char *command;
    for (int sniffs = 1; strcmp(command = next_word(), "sniff") == 0; sniffs++) {
        if (sniffs > MOST_SNIFFS) quit(WRONG_ANSWER, "sniffed more than %d times\n", MOST_SNIFFS);
        long long x = coordinate('x', width), y = coordinate('y', height);
        printf("%lld\n", llabs(x - bone_x) + llabs(y - bone_y));
    }
    if (*command == '\0') quit(WRONG_ANSWER, "ended without digging\n");
    if (strcmp(command, "dig") != 0)
        quit(WRONG_ANSWER, "expected `sniff` or `dig`, got `%s`\n", command);

    long long x = coordinate('x', width), y = coordinate('y', height);
    if (x != bone_x || y != bone_y)
        quit(WRONG_ANSWER, "dug at (%lld, %lld), not at (%lld, %lld)\n", x, y, bone_x, bone_y);
    if (*next_word() != '\0') quit(WRONG_ANSWER, "went on after digging\n");
    return ACCEPTED;
}
