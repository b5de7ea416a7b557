/* What the page needs beyond rubble_client.h, whose conventions hold here too. It is not public. */
#ifndef RUBBLE_PAGE_CALLS_H
#define RUBBLE_PAGE_CALLS_H

#include "client/library/rubble_client.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "wrong_password", or "" while the connection is open. */
RUBBLE_API const char* rubble_close_reason(RubbleClient* client);

/* The match as rubble-client draws it, without the display. Make it once the client has a viewport, and
 * free it before the client. */
typedef struct RubbleScreen RubbleScreen;
RUBBLE_API RubbleScreen* rubble_screen_new(RubbleClient* client);
RUBBLE_API void rubble_screen_free(RubbleScreen* screen);
/* Through the presenter's camera, with `density` pixels to a unit of the viewport. */
RUBBLE_API int32_t rubble_screen_draw(RubbleScreen* screen, int32_t width, int32_t height, float density,
                                      RubblePicture* out, size_t size);

#ifdef __cplusplus
}
#endif

#endif
