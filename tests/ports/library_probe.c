/* Does what each line of its input says, and prints what it finds, so that two builds of the library can be
 * compared. Its input is UTF-8, which arguments on Windows are not.
 *
 *     open|PATH                       prints the state at the recording's end
 *     join|HOST:PORT|NAME|PASSWORD    says its name in chat, and prints that when it comes back
 */
#define _POSIX_C_SOURCE 200809L
#include <rubble_client.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static const char* next_word(void) {
    return strtok(NULL, "|\n");
}

static void show_recording(void) {
    RubbleClient* client = rubble_open_recording(next_word());
    const char* state =
        client != NULL && rubble_seek(client, UINT32_MAX) == 0 ? rubble_state_json(client) : NULL;
    puts(state != NULL ? state : rubble_last_error());
    rubble_close(client);
}

static int show_chat(RubbleClient* client) {
    RubbleEvent events[64];
    const int count = rubble_get_events(client, events, 64, sizeof events[0]);
    for (int i = 0; i < count && i < 64; ++i) {
        if (strcmp(events[i].type, "chat") == 0)
            return printf("%s says %s\n", events[i].player, events[i].text);
    }
    return 0;
}

static void join(void) {
    RubbleOptions options = {.timeout_s = 60};
    options.address = next_word();
    options.name = next_word();
    options.password = next_word();
    char chat[256];
    snprintf(chat, sizeof chat, "{\"text\": \"%s\"}", options.name);
    RubbleClient* client = rubble_connect(&options, sizeof options);
    RubbleStatus status = {0};
    rubble_send(client, "say", chat);
    const struct timespec pause = {0, 5000000};
    while (rubble_poll(client) >= 0 && show_chat(client) == 0) {
        rubble_get_status(client, &status, sizeof status);
        if (status.state == RUBBLE_FAILED) puts(status.message);
        if (status.state >= RUBBLE_ENDED) break;
        nanosleep(&pause, NULL);
    }
    if (client == NULL) puts(rubble_last_error());
    rubble_close(client);
}

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin) != NULL) {
        const char* verb = strtok(line, "|");
        if (strcmp(verb, "open") == 0) show_recording();
        if (strcmp(verb, "join") == 0) join();
    }
    return 0;
}
