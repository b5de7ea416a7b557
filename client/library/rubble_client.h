/* librubble_client: join a Rubble match or play a recording, from any language that can call C.
 *
 * Units are pixels, seconds and degrees. x grows to the right, y downwards, and a positive angle turns
 * clockwise. Text is UTF-8, and may come from other players.
 *
 * Errors. A function that fails returns NULL or -1, and rubble_last_error() says why.
 *
 * Growth. Later versions add fields only at the end of a struct, and values only at the end of an enum. Every
 * struct is passed with the caller's sizeof, so old callers and new libraries work together, and the reverse:
 * fields that one side does not know are zero.
 *
 * Lists. A function that takes (out, capacity, size) copies up to `capacity` items of `size` bytes each, and
 * returns how many there are in all. With a capacity of 0 it only counts. Lists are empty until there is a
 * match.
 *
 * Lifetime. Pointers that the library gives are never NULL unless a comment says so, and last until the next
 * rubble_poll(), rubble_seek() or rubble_close().
 *
 * Threads. No call waits for the network. Use each client from one thread at a time. The library's only
 * thread is a short one in which rubble_connect() looks up a host's name. */
#ifndef RUBBLE_CLIENT_H
#define RUBBLE_CLIENT_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(RUBBLE_BUILDING_LIBRARY)
#define RUBBLE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define RUBBLE_API __attribute__((visibility("default")))
#else
#define RUBBLE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct RubbleClient RubbleClient;

/* These three never grow. A colour is not premultiplied. */
typedef struct RubblePoint {
    float x, y;
} RubblePoint;
typedef struct RubbleRect {
    int32_t x, y, width, height;
} RubbleRect;
typedef struct RubbleColor {
    uint8_t red, green, blue, alpha;
} RubbleColor;

/* Such as "1.0.0". */
RUBBLE_API const char* rubble_version(void);
/* Why this thread's last failed call failed. It lasts until the next failure. */
RUBBLE_API const char* rubble_last_error(void);

/* ---- Opening and polling ---- */

/* All but the address may be NULL or 0. */
typedef struct RubbleOptions {
    const char* address; /* HOST:PORT */
    const char* name;
    const char* room;
    const char* password;
    const char* token;
    const char* server_key; /* 64 hexadecimal digits, to pin the server */
    const char* link;       /* a simulated network, such as "rtt=150,loss=5" */
    int32_t spectate;
    int32_t team;
    float timeout_s; /* for the server's first answer; 0 is 10 */
    /* A secret key by which servers know this player again: 64 hexadecimal digits of your own random choice.
     * Without it the library keeps one in `identity_folder`, or else among the user's own files. */
    const char* identity;
    const char* identity_folder;
} RubbleOptions;

/* Connects over UDP. rubble_poll() does the work, and gives RUBBLE_FAILED for an unknown host. */
RUBBLE_API RubbleClient* rubble_connect(const RubbleOptions* options, size_t size);
/* It starts playing at its first tick. */
RUBBLE_API RubbleClient* rubble_open_recording(const char* path);
/* The same from a file's contents, which are copied. */
RUBBLE_API RubbleClient* rubble_open_recording_bytes(const uint8_t* bytes, size_t count);
/* Says goodbye, without waiting for an answer, and frees the client. NULL is ignored. */
RUBBLE_API void rubble_close(RubbleClient* client);

/* Connects through datagrams that the caller carries, over a WebSocket or an engine's own network. They may
 * be lost, repeated or reordered. `address` and `link` are not used. */
RUBBLE_API RubbleClient* rubble_connect_carried(const RubbleOptions* options, size_t size);
enum { RUBBLE_MAX_DATAGRAM = 1200 };
/* Hands over one from the server, for the next poll. Each direction keeps the latest 4,096. */
RUBBLE_API int32_t rubble_put_datagram(RubbleClient* client, const uint8_t* bytes, size_t count);
/* Takes the next one for the server and returns its size, or 0 if there is none. Take them all after each
 * poll. `out` holds `capacity` bytes, at least RUBBLE_MAX_DATAGRAM. */
RUBBLE_API int32_t rubble_take_datagram(RubbleClient* client, uint8_t* out, size_t capacity);
/* Says goodbye, and repeats it in later polls until the server has heard. A caller who carries the datagrams
 * calls this, and takes them, before rubble_close(). For a live match only. */
RUBBLE_API int32_t rubble_leave(RubbleClient* client);

enum RubbleState {
    RUBBLE_CONNECTING,
    RUBBLE_LOADING,
    RUBBLE_PLAYING,
    RUBBLE_RECONNECTING,
    RUBBLE_ENDED, /* the match or the recording is over, and its last tick can still be read */
    RUBBLE_FAILED /* refused, kicked or cut off: see RubbleStatus.message */
};

/* Receives, moves the match on to the present, sends, and returns a RubbleState. It never waits. Call it once
 * a frame, about 60 times a second or more. */
RUBBLE_API int32_t rubble_poll(RubbleClient* client);

typedef struct RubbleStatus {
    const char* message; /* why it failed, or "" */
    const char* name;    /* the one that the server gave */
    double time_ticks;   /* the moment that the lists show; a second is 60 ticks */
    uint32_t last_tick;  /* of a recording */
    uint32_t generation; /* 0 until there is a match; rises with each new level, or new pictures */
    int32_t state;
    int32_t slot;   /* of one's own player, or -1 */
    float progress; /* of a download, from 0 to 1 */
    float round_trip_s;
    float loss; /* of incoming datagrams, from 0 to 1 */
    float received_bytes_per_s;
    uint32_t first_tick; /* of a recording */
    int32_t sending;     /* commands are on their way, and would be lost by leaving now */
} RubbleStatus;
RUBBLE_API int32_t rubble_get_status(RubbleClient* client, RubbleStatus* out, size_t size);

typedef struct RubbleInput {
    int32_t move; /* negative walks left, positive right */
    int32_t jump;
    int32_t fire;
    int32_t carve; /* at the target */
    int32_t weapon;
    float aim_degrees;
    RubblePoint target;
    int32_t climb; /* negative is up; positive is down, and drops through a platform */
} RubbleInput;
/* It holds until the next call. For a live match only. */
RUBBLE_API int32_t rubble_set_input(RubbleClient* client, const RubbleInput* input, size_t size);
/* The middle of the screen: on a thin link, what is near it comes first. Where the match limits the view, a
 * spectator is sent only what is near it. For a live match only. */
RUBBLE_API int32_t rubble_set_focus(RubbleClient* client, float x, float y);
/* Sends the rules a command, such as "say" with {"text": "hello"}. Commands arrive once and in order. `name`
 * has up to 32 ASCII letters, digits, `_`, `-` and `.`; `args` is a JSON object of up to 1,024 bytes, or
 * NULL. It fails for a spectator, and while 64 are waiting. For a live match only. */
RUBBLE_API int32_t rubble_send(RubbleClient* client, const char* name, const char* args);

/* For a recording only. A speed is 0 to pause, or from 1/16 to 64. A tick past the end is the last. */
RUBBLE_API int32_t rubble_set_speed(RubbleClient* client, double speed);
RUBBLE_API int32_t rubble_seek(RubbleClient* client, uint32_t tick);

/* ---- The match: one's own character, shots and carves predicted, and all else interpolated ---- */

typedef struct RubbleMatch {
    const char* level_name;
    const char* winner; /* "" until the round is over, and for a draw */
    RubbleRect bounds;
    RubblePoint parallax_origin;
    RubblePoint character_size;
    RubbleColor background; /* transparent if the level has none */
    int32_t picture_count;
    int32_t full_health;
    float gravity, wind; /* px/s^2 */
    uint32_t round;
    int32_t round_over;
    uint32_t round_ends_at_tick; /* or 0 */
} RubbleMatch;
/* Fails until there is a match. */
RUBBLE_API int32_t rubble_get_match(RubbleClient* client, RubbleMatch* out, size_t size);
/* Team 1 first. */
RUBBLE_API int32_t rubble_get_team_scores(RubbleClient* client, int32_t* out, size_t capacity, size_t size);

typedef struct RubblePlayer {
    const char* name;
    int32_t slot, team, score, deaths;
    uint32_t character; /* the id of the one that they control now, or 0 */
} RubblePlayer;
/* Everyone who plays, with a character or without: the list for a scoreboard. */
RUBBLE_API int32_t rubble_get_players(RubbleClient* client, RubblePlayer* out, size_t capacity, size_t size);

/* The slot, score and deaths are its player's. While nobody controls it they are -1, 0 and 0. */
typedef struct RubbleCharacter {
    const char* name; /* its own if the rules gave it one, or else its player's */
    RubblePoint centre;
    float aim_degrees;
    int32_t slot, team, score, deaths;
    int32_t alive, health, grounded, move, weapon;
    RubblePoint velocity;
    RubblePoint size;
    int32_t full_health;
    int32_t climbing; /* on a ladder */
    int32_t on_rope;
    RubblePoint rope_end; /* the point that it hangs from */
    int32_t has_sprite;   /* rubble_get_sprites() draws it */
    uint64_t weapons;     /* bit n is set if it may choose weapon n */
    int32_t out_of_sight; /* too far to be sent: it is not `alive`, and has only its name, slot and scores */
    const char* player;   /* who controls it, or "" */
    uint32_t id;          /* 0 from a server or a recording that gives none */
    uint32_t mount;       /* the body that it is seated on, or 0 */
    RubbleColor color;    /* its team's, or else its player's */
} RubbleCharacter;
/* Those that players control come first. */
RUBBLE_API int32_t rubble_get_characters(RubbleClient* client, RubbleCharacter* out, size_t capacity,
                                         size_t size);

/* An entity is of a kind that the scenario declares. A piece is ground that has come loose. */
enum RubbleBodyKind { RUBBLE_SEESAW, RUBBLE_CRATE, RUBBLE_ENEMY, RUBBLE_ENTITY, RUBBLE_PIECE };
typedef struct RubbleBody {
    const char* name;
    uint32_t id;
    int32_t kind;
    RubblePoint origin; /* its centre, a seesaw's pivot, or the origin of a piece's frame */
    float angle_degrees;
    int32_t health;
    const char* class_name; /* "seesaw", "crate", "enemy", "piece", or an entity's kind */
    int32_t carrier;        /* the slot of the player that it is attached to, or -1 */
    RubbleRect bounds;      /* of its shape, in its own frame */
    uint32_t revision;      /* a piece must be painted again when this changes */
    int32_t front;          /* draw it over characters */
    int32_t animated;       /* it has a sprite sheet, so ask for its figures at every frame */
} RubbleBody;
RUBBLE_API int32_t rubble_get_bodies(RubbleClient* client, RubbleBody* out, size_t capacity, size_t size);

enum RubbleJointKind { RUBBLE_HINGE, RUBBLE_ROPE, RUBBLE_WELD, RUBBLE_SPRING, RUBBLE_SLIDER };
typedef struct RubbleJoint {
    const char* name;
    uint32_t id;
    int32_t kind;
    RubblePoint a, b; /* its ends */
    float length;     /* a rope's greatest, or a spring's at rest */
} RubbleJoint;
RUBBLE_API int32_t rubble_get_joints(RubbleClient* client, RubbleJoint* out, size_t capacity, size_t size);

/* A ladder has `climb`, and water has `buoyancy`. They stay the same while the generation does. */
typedef struct RubbleZone {
    const char* name;
    const RubblePoint* outline;
    int32_t outline_count;
    int32_t climb;
    float gravity_scale, drag, buoyancy;
    int32_t drawn; /* 0 if the level has art of its own for it */
} RubbleZone;
RUBBLE_API int32_t rubble_get_zones(RubbleClient* client, RubbleZone* out, size_t capacity, size_t size);

/* A rectangle that the rules added. It may move, change or go at any poll. */
typedef struct RubbleAddedZone {
    uint32_t id;
    const char* name;
    RubblePoint corner, size;
    int32_t climb;
    float gravity_scale, drag, buoyancy;
    int32_t drawn;
} RubbleAddedZone;
RUBBLE_API int32_t rubble_get_added_zones(RubbleClient* client, RubbleAddedZone* out, size_t capacity,
                                          size_t size);

typedef struct RubbleProjectile {
    uint32_t id; /* that of one's own shot changes when the server's takes its place */
    int32_t weapon;
    RubblePoint centre;
    float heading_degrees;
} RubbleProjectile;
RUBBLE_API int32_t rubble_get_projectiles(RubbleClient* client, RubbleProjectile* out, size_t capacity,
                                          size_t size);

/* Inputs, characters and projectiles name a weapon by its place in this list. */
typedef struct RubbleWeapon {
    const char* name;
    int32_t selectable;
    float speed;
    float gravity, wind; /* factors on the match's */
    float reload_s;
    int32_t blast_radius;
    int32_t hitscan;                     /* it has no projectile, only a "beam" event */
    int32_t has_sprite, has_shot_sprite; /* rubble_get_sprites() draws it in the hand, and in flight */
} RubbleWeapon;
RUBBLE_API int32_t rubble_get_weapons(RubbleClient* client, RubbleWeapon* out, size_t capacity, size_t size);

typedef struct RubbleEvent {
    const char* type; /* such as "carved", "hit" or "message"; ignore those that you do not know */
    const char* player;
    const char* by;
    const char* text;
    uint32_t tick;
    int32_t x, y, amount;
    int32_t x2, y2;     /* a second place, for the types that have one; or else x and y again */
    uint32_t character; /* in place of `player`, for a character that nobody controls; or 0 */
} RubbleEvent;
/* Those that the last poll or seek reached. */
RUBBLE_API int32_t rubble_get_events(RubbleClient* client, RubbleEvent* out, size_t capacity, size_t size);

enum RubbleValueKind { RUBBLE_BOOLEAN, RUBBLE_NUMBER, RUBBLE_TEXT };
typedef struct RubbleValue {
    const char* key;
    const char* text;
    double number; /* 0 or 1 for a boolean */
    int32_t kind;
    /* The rest is for attributes. */
    uint32_t body;         /* the entity or character that has it, or 0 */
    const char* player;    /* the player who has it, or "" */
    const char* label;     /* what the game calls it on a player's display, or "" */
    int32_t display_order; /* from 1, or 0 if it is not for the display */
    int64_t integer;       /* a whole number exactly, which `number` rounds past 2^53; or else 0 */
} RubbleValue;
/* What the rules have published, by key. */
RUBBLE_API int32_t rubble_get_values(RubbleClient* client, RubbleValue* out, size_t capacity, size_t size);
/* The attributes that this client may see: players' by name, then entities' by id, and each one's by key. */
RUBBLE_API int32_t rubble_get_attributes(RubbleClient* client, RubbleValue* out, size_t capacity,
                                         size_t size);

/* What `rubble-client --json` prints. NULL until there is a match. It lasts until the next call. */
RUBBLE_API const char* rubble_state_json(RubbleClient* client);

/* ---- Drawing ---- */

typedef struct RubblePicture {
    const RubbleColor* pixels; /* in reading order; they last until the next call */
    int32_t width, height;
} RubblePicture;
/* Decodes one of the level's pictures. They stay the same while the generation does. */
RUBBLE_API int32_t rubble_get_picture(RubbleClient* client, int32_t index, RubblePicture* out, size_t size);

/* The diagonal flip swaps x and y, and comes first. */
enum RubbleFlip { RUBBLE_FLIP_HORIZONTAL = 1, RUBBLE_FLIP_VERTICAL = 2, RUBBLE_FLIP_DIAGONAL = 4 };

/* Part of a picture stretched over a box, or else a filled outline. Both are in a frame that is turned by the
 * angle and then moved to the origin. */
typedef struct RubbleFigure {
    const RubblePoint* outline; /* NULL with a picture; it lasts until the next call that lists figures */
    int32_t outline_count;
    int32_t picture; /* or -1 */
    RubbleRect source;
    int32_t flips;
    RubblePoint origin;
    float angle_degrees;
    RubblePoint box_corner, box_size;
    RubbleColor color; /* the outline's fill, or a tint for the picture */
    float damage;      /* the share of its health that a tile has lost */
    int32_t animated;  /* it will show another part of a picture later */
} RubbleFigure;

enum RubbleRole { RUBBLE_DECORATION, RUBBLE_TERRAIN, RUBBLE_BREAKABLE, RUBBLE_SOLID, RUBBLE_PLATFORM };
typedef struct RubbleLayer {
    const char* name;
    int32_t role; /* draw a terrain layer only where terrain remains */
    int32_t visible;
    RubblePoint parallax;
    int32_t foreground; /* draw it over all that moves */
} RubbleLayer;
/* Back to front. */
RUBBLE_API int32_t rubble_get_layers(RubbleClient* client, RubbleLayer* out, size_t capacity, size_t size);

/* A layer's standing tiles and objects that touch an area, in drawing order. */
RUBBLE_API int32_t rubble_get_layer_figures(RubbleClient* client, int32_t layer, const RubbleRect* area,
                                            RubbleFigure* out, size_t capacity, size_t size);
/* A body's look, in its own frame. A piece, or a seesaw, crate or enemy without art, gives its shape as white
 * outlines. An entity without art gives nothing. */
RUBBLE_API int32_t rubble_get_body_figures(RubbleClient* client, uint32_t id, RubbleFigure* out,
                                           size_t capacity, size_t size);
/* Every block of debris, with its fading in its colour. */
RUBBLE_API int32_t rubble_get_debris(RubbleClient* client, RubbleFigure* out, size_t capacity, size_t size);
/* The characters, held weapons and shots for which the game has sprite sheets, each in its present frame. */
RUBBLE_API int32_t rubble_get_sprites(RubbleClient* client, RubbleFigure* out, size_t capacity, size_t size);

/* Paints an area as rubble-client shows it, with craters, cracks and what players have built, on a
 * transparent ground. With an id of 0 it paints the visible layers that have no parallax and are not
 * `foreground`, and with a piece's id that piece, in its own frame. `out` holds `capacity` pixels, in reading
 * order. Returns 1 if an animated tile is in the picture, or else 0. */
RUBBLE_API int32_t rubble_paint(RubbleClient* client, uint32_t id, const RubbleRect* area, RubbleColor* out,
                                size_t capacity);

/* Rectangles that hold all the terrain and tiles that the last poll or seek changed. A new level is one. */
RUBBLE_API int32_t rubble_get_changes(RubbleClient* client, RubbleRect* out, size_t capacity, size_t size);

enum RubbleGround {
    RUBBLE_GROUND_TERRAIN = 1,  /* carvable terrain is here now */
    RUBBLE_GROUND_ORIGINAL = 2, /* the level had terrain here; without it, a player built it */
    RUBBLE_GROUND_BLOCKED = 4,  /* terrain, a solid or a standing tile */
    RUBBLE_GROUND_PLATFORM = 8  /* solid from above only */
};
/* Writes a byte of RubbleGround bits for each pixel of an area, in reading order. `out` holds `capacity`. */
RUBBLE_API int32_t rubble_read_ground(RubbleClient* client, const RubbleRect* area, uint8_t* out,
                                      size_t capacity);

/* ---- The presenter: controls, camera, sounds and display, as rubble-client has them ----
 *
 * It is off until rubble_set_viewport(). From then on rubble_poll() sets the input and the focus, sends
 * commands and steers a recording. Each frame:
 *   1. report what the devices did, and poll;
 *   2. call rubble_present(), and draw the match through its camera;
 *   3. measure what rubble_get_unmeasured() lists;
 *   4. draw rubble_get_shapes() over the match, and start rubble_get_sounds().
 * Places and sizes are in the screen's own units, such as CSS pixels, from its top left corner. */

typedef struct RubbleViewport {
    float width, height;                                    /* from 1 to 16,384 */
    float density;                                          /* device pixels to a unit; 0 is 1 */
    float inset_left, inset_top, inset_right, inset_bottom; /* what a notch or a keyboard covers */
    int32_t touch;       /* begin with touch controls; later they go by the device that was last used */
    int32_t text_field;  /* you put a field of your own on `chat_box`, and report RUBBLE_DRAFT */
    int32_t muted;       /* begin without sound */
    const char* buttons; /* your own for the menu, a line each, such as "Leave"; may be NULL */
} RubbleViewport;
/* Call it after opening, and whenever the screen changes. */
RUBBLE_API int32_t rubble_set_viewport(RubbleClient* client, const RubbleViewport* viewport, size_t size);

enum RubbleDeviceEventKind {
    RUBBLE_KEY_DOWN,   /* key; repeats too */
    RUBBLE_KEY_UP,     /* key */
    RUBBLE_KEY_LABEL,  /* key, text: what this keyboard prints on it, for the help */
    RUBBLE_TYPED,      /* text, which is added to the chat line */
    RUBBLE_DRAFT,      /* text: all that your own field holds */
    RUBBLE_MOUSE_MOVE, /* at */
    RUBBLE_MOUSE_DOWN, /* at, id: 0 is the left button, 1 the middle and 2 the right */
    RUBBLE_MOUSE_UP,   /* at, id */
    RUBBLE_WHEEL,      /* at, amount: in clicks, positive away from the user */
    RUBBLE_TOUCH_DOWN, /* at, id: the finger's */
    RUBBLE_TOUCH_MOVE,
    RUBBLE_TOUCH_UP,
    RUBBLE_TOUCH_CANCEL,
    RUBBLE_FOCUS_LOST /* all that is held is let go */
};
typedef struct RubbleDeviceEvent {
    const char* key; /* by its place, as the web's KeyboardEvent.code: "KeyA", "Digit1", "Space", "ArrowUp" */
    const char* text;
    int32_t kind;
    int32_t id;
    RubblePoint at;
    float amount;
} RubbleDeviceEvent;
enum RubbleAnswer {
    RUBBLE_ANSWER_USED = 1, /* the event is the presenter's, so keep it from a browser or an engine */
    RUBBLE_ANSWER_TYPING =
        2 /* the chat line is open now, so show a keyboard; Enter sends and Escape closes */
};
/* Returns RubbleAnswer bits. */
RUBBLE_API int32_t rubble_put_device_event(RubbleClient* client, const RubbleDeviceEvent* event, size_t size);

typedef struct RubbleGamepad {
    int32_t id;              /* from 0 to 15 */
    RubblePoint left, right; /* the sticks, from -1 to 1 */
    uint32_t buttons;        /* from bit 0: A B X Y LB RB LT RT Back Start L3 R3 Up Down Left Right */
    int32_t standard;        /* the system knows its layout */
} RubbleGamepad;
/* It holds until the next call, so report one that is unplugged as all zeros. */
RUBBLE_API int32_t rubble_set_gamepad(RubbleClient* client, const RubbleGamepad* pad, size_t size);

/* Shows a line of your own for a few seconds, among the rules' messages. */
RUBBLE_API int32_t rubble_notify(RubbleClient* client, const char* text);

typedef struct RubblePresentation {
    const char* title;   /* the game's, or else the level's name */
    const char* pressed; /* the one of your `buttons` that was pressed since the last call, or "" */
    const char* draft;   /* what the chat line holds */
    RubblePoint corner;  /* the point of the world at the screen's top left corner */
    float zoom;          /* the screen's units to a pixel of the world */
    int32_t slot;        /* of the player who is played or followed, or -1 */
    int32_t icon;        /* the game's picture, or -1 */
    int32_t typing;      /* the chat line is open */
    RubbleRect chat_box;
    int32_t muted;
    int32_t over_button; /* the mouse is on something that can be pressed */
} RubblePresentation;
/* Moves the camera and lays the display out. Fails until there is a match. */
RUBBLE_API int32_t rubble_present(RubbleClient* client, RubblePresentation* out, size_t size);

typedef struct RubbleUnmeasured {
    const char* text; /* it lasts until the next call that lists these */
} RubbleUnmeasured;
/* The texts whose widths the layout had to guess. Give each to rubble_set_text_width(). */
RUBBLE_API int32_t rubble_get_unmeasured(RubbleClient* client, RubbleUnmeasured* out, size_t capacity,
                                         size_t size);
/* `width` is a share of the font's size: 2.5 for text that is 250 wide at a size of 100. */
RUBBLE_API int32_t rubble_set_text_width(RubbleClient* client, const char* text, float width);

enum RubbleShapeKind { RUBBLE_SHAPE_BOX, RUBBLE_SHAPE_TEXT, RUBBLE_SHAPE_PICTURE };
/* A box is filled with its colour. Text is one line in a bold font, centred on the box and no wider, in the
 * direction of its own first letter. A picture is stretched over the box. */
typedef struct RubbleShape {
    const char* text;
    int32_t kind;
    RubblePoint corner, size;
    RubbleColor color; /* for a picture, a tint */
    RubbleColor rim;   /* a box's border, inside it, or an outline round letters; often transparent */
    float rim_width;
    float radius;    /* of a box's corners */
    float text_size; /* the font's */
    int32_t picture; /* for rubble_get_picture(), though it may lie beyond `picture_count` */
    RubbleRect source;
    int32_t smooth; /* blend the picture's pixels; else keep them sharp */
} RubbleShape;
/* Back to front. Their texts last until the next call of this or of rubble_present(). */
RUBBLE_API int32_t rubble_get_shapes(RubbleClient* client, RubbleShape* out, size_t capacity, size_t size);

typedef struct RubbleRegion {
    const char* name; /* such as "feed", "jump", "panel:power" or "choice:1" */
    const char* text; /* all that it says, for a screen reader */
    RubbleRect box;
    int32_t control; /* it can be pressed */
    int32_t inner;   /* it is a button within a panel */
} RubbleRegion;
/* Where the panels and controls are. Those that are not `inner` never overlap. */
RUBBLE_API int32_t rubble_get_regions(RubbleClient* client, RubbleRegion* out, size_t capacity, size_t size);

typedef struct RubbleSound {
    int32_t clip; /* for rubble_get_sound_clip() */
    float gain;   /* from 0 to 1 */
    float pan;    /* from -1, left, to 1 */
} RubbleSound;
/* Those to start now, as of the last rubble_present(). */
RUBBLE_API int32_t rubble_get_sounds(RubbleClient* client, RubbleSound* out, size_t capacity, size_t size);

typedef struct RubbleSoundClip {
    const int16_t* samples; /* of one channel */
    int32_t count;
    int32_t sample_rate;
} RubbleSoundClip;
/* One of the level's sounds or a stock one. They are numbered from 0, stay the same while the generation
 * does, and past the last it fails. */
RUBBLE_API int32_t rubble_get_sound_clip(RubbleClient* client, int32_t clip, RubbleSoundClip* out,
                                         size_t size);

/* The events of the last 5 s, oldest first, also after a seek: what to draw fire and dust from. */
RUBBLE_API int32_t rubble_get_recent_events(RubbleClient* client, RubbleEvent* out, size_t capacity,
                                            size_t size);

#ifdef __cplusplus
}
#endif

#endif
