/* What the manual's fragments of C take as given. */
#include <stdlib.h>

#include "instep.h"

enum { BLINK = 1 };

extern const char SERVERS[], *invite;
extern float fraction, stick_x, stick_y, *floats;
extern size_t batch_capacity, batch_count, capacity, chosen, clicked, count;
extern size_t float_capacity, float_count, unit_capacity, unit_count;
extern uint32_t barracks, elapsed_microseconds, my_team, seat, worker;

extern InstepBatch *batches;
extern InstepEvent *events;
extern InstepMap *map;
extern InstepMapPoint goal, unit_place;
extern InstepMatch *match;
extern InstepMatchConfig config;
extern InstepPlayback *playback;
extern InstepRoomListing *rooms;
extern InstepRules *rules;
extern InstepSetup setup;
extern InstepSquarePlayer *players;
extern InstepSteam *steam;
extern InstepUnit *units;
extern InstepView view;
extern InstepWorld *world;

void play_death(uint32_t kind);
