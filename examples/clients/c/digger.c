/* Joins a match, walks to and fro, shoots and digs, and tells what happens.
 *
 *     cc digger.c $(pkg-config --cflags --libs rubble-client) -o digger
 *     ./digger localhost:7777 10
 */
#define _POSIX_C_SOURCE 200809L
#include <rubble_client.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <time.h>
#endif

enum { frames_per_second = 60, most_characters = 128, most_events = 256 };

static void wait_a_frame(void) {
#ifdef _WIN32
    Sleep(1000 / frames_per_second);
#else
    const struct timespec frame_time = {0, 1000000000 / frames_per_second};
    nanosleep(&frame_time, NULL);
#endif
}

static void steer(RubbleClient* client, int own_slot, int frame) {
    RubbleCharacter characters[most_characters];
    const int count = rubble_get_characters(client, characters, most_characters, sizeof characters[0]);
    for (int i = 0; i < count && i < most_characters; ++i) {
        if (characters[i].slot != own_slot) continue;
        RubbleInput input = {0};
        input.move = frame / 90 % 2 == 0 ? 1 : -1;
        input.jump = frame % 60 == 30;
        input.fire = 1;
        input.aim_degrees = input.move > 0 ? 0 : 180;
        input.carve = characters[i].grounded && frame % 60 < 10;
        input.target.x = characters[i].centre.x + 45.0F * (float)input.move;
        input.target.y = characters[i].centre.y + 20;
        rubble_set_input(client, &input, sizeof input);
    }
}

static void tell_events(RubbleClient* client) {
    RubbleEvent events[most_events];
    const int count = rubble_get_events(client, events, most_events, sizeof events[0]);
    for (int i = 0; i < count && i < most_events; ++i) {
        printf("tick %u: %s at %d, %d\n", (unsigned)events[i].tick, events[i].type, events[i].x, events[i].y);
    }
    fflush(stdout);
}

int main(int argc, char** argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: digger HOST:PORT SECONDS\n");
        return 2;
    }
    const RubbleOptions options = {.address = argv[1], .name = "digger"};
    RubbleClient* client = rubble_connect(&options, sizeof options);
    if (client == NULL) {
        fprintf(stderr, "%s\n", rubble_last_error());
        return 1;
    }

    const double frames = strtod(argv[2], NULL) * frames_per_second;
    RubbleStatus status = {0};
    for (int frame = 0; frame < frames && status.state != RUBBLE_ENDED && status.state != RUBBLE_FAILED;) {
        if (rubble_poll(client) < 0) break;
        rubble_get_status(client, &status, sizeof status);
        if (status.state == RUBBLE_PLAYING) steer(client, status.slot, frame++);
        tell_events(client);
        wait_a_frame();
    }

    if (status.state == RUBBLE_FAILED) fprintf(stderr, "%s\n", status.message);
    rubble_close(client);
    return status.state == RUBBLE_FAILED;
}
