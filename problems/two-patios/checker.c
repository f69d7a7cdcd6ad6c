// Speaks testlib's protocol without its header: the arguments are the input, the contestant's
// output and the jury's answer; the exit code is the verdict, and standard error says why.
#include <ctype.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { ACCEPTED = 0, WRONG_ANSWER = 1, JURY_FAILURE = 3 } Verdict;
enum { LONGEST_WORD = 15 };

// A file of answers, and the verdict that a mistake in it earns.
typedef struct {
    FILE *file;
    Verdict blame;
} Answers;

static int question;

static _Noreturn void quit(Verdict verdict, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (question > 0) fprintf(stderr, "question %d: ", question);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(verdict);
}

// Whether there is another word. Output is untrusted: it may hold any bytes, at any length.
static bool read_word(Answers answers, char word[LONGEST_WORD + 1]) {
    int length = 0, c;
    while (isspace(c = getc(answers.file))) {}
    for (; c != EOF && !isspace(c); c = getc(answers.file)) {
        if (length == LONGEST_WORD) quit(answers.blame, "a word is too long");
        word[length++] = isgraph(c) ? c : '?';
    }
    word[length] = '\0';
    return length > 0;
}

// Nine digits at most, so that the sum of two squares cannot overflow.
static long long width(Answers answers, const char *word) {
    size_t digits = strspn(word, "0123456789");
    if (digits > 9 || word[digits] != '\0')
        quit(answers.blame, "`%s` is not a patio's width", word);
    return atoll(word);
}

// Reads one answer: true for a pair that uses all the tiles, and false for `impossible`.
static bool lays_patios(Answers answers, long long tiles) {
    char word[LONGEST_WORD + 1];
    if (!read_word(answers, word)) quit(answers.blame, "the answer is missing");
    if (strcmp(word, "impossible") == 0) return false;
    long long a = width(answers, word);
    if (!read_word(answers, word)) quit(answers.blame, "the second width is missing");
    long long b = width(answers, word), used = a * a + b * b;
    if (used != tiles)
        quit(answers.blame, "widths %lld and %lld use %lld tiles, not %lld", a, b, used, tiles);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 4) quit(JURY_FAILURE, "usage: checker INPUT OUTPUT ANSWER");
    FILE *input = fopen(argv[1], "r");
    Answers contestant = {fopen(argv[2], "r"), WRONG_ANSWER};
    Answers jury = {fopen(argv[3], "r"), JURY_FAILURE};
    if (!input || !contestant.file || !jury.file) quit(JURY_FAILURE, "cannot open the three files");

    int questions;
    if (fscanf(input, "%d", &questions) != 1) quit(JURY_FAILURE, "the input has no Q");
    for (question = 1; question <= questions; question++) {
        long long tiles;
        if (fscanf(input, "%lld", &tiles) != 1) quit(JURY_FAILURE, "the input has no N");
        bool possible = lays_patios(jury, tiles), found = lays_patios(contestant, tiles);
        if (possible && !found) quit(WRONG_ANSWER, "%lld tiles do make two patios", tiles);
        if (found && !possible) quit(JURY_FAILURE, "the jury missed the contestant's patios");
    }
    question = 0;
    char word[LONGEST_WORD + 1];
    if (read_word(contestant, word)) quit(WRONG_ANSWER, "`%s` comes after the last answer", word);
    return ACCEPTED;
}
