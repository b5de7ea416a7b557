/* What the page needs beyond rubble_client.h, whose conventions hold here too. It is not public. */
#ifndef RUBBLE_PAGE_CALLS_H
#define RUBBLE_PAGE_CALLS_H

#include "client/library/rubble_client.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "wrong_password", or "" while the connection is open. */
RUBBLE_API const char* rubble_close_reason(RubbleClient* client);

/* The picture that rubble-client draws of a client's match, without its panels. Free it before the client. */
typedef struct RubbleScreen RubbleScreen;
RUBBLE_API RubbleScreen* rubble_screen_new(RubbleClient* client);
RUBBLE_API void rubble_screen_free(RubbleScreen* screen);
/* Call it after each poll and seek. */
RUBBLE_API int32_t rubble_screen_observe(RubbleScreen* screen);

typedef struct RubbleFrame {
    const RubbleColor* pixels; /* they last until the next call */
    int32_t width, height;
    RubblePoint corner; /* of the camera */
    float zoom;
    int32_t slot; /* of the player who is played or followed, or -1 */
    int32_t can_climb;
} RubbleFrame;
RUBBLE_API int32_t rubble_screen_draw(RubbleScreen* screen, int32_t width, int32_t height, float text_scale,
                                      RubbleFrame* out, size_t size);
RUBBLE_API int32_t rubble_screen_draw_weapon(RubbleScreen* screen, int32_t weapon, RubblePicture* out,
                                             size_t size);

RUBBLE_API int32_t rubble_screen_follow_next(RubbleScreen* screen);
RUBBLE_API int32_t rubble_screen_pan(RubbleScreen* screen, float x, float y);
RUBBLE_API int32_t rubble_screen_magnify(RubbleScreen* screen, float factor);

#ifdef __cplusplus
}
#endif

#endif
