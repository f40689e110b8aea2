/* Loaded in front of the library, to show that each kind of fault is found: see planted.txt. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <instep.h>
#include <stdlib.h>

#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

InstepResult instep_world_hash(const InstepWorld *world, uint64_t *hash) {
    uint64_t value;
    InstepResult result = REAL(instep_world_hash)(world, &value);
    if (result == INSTEP_OK) *hash = value;
    return result;
}

InstepResult instep_rules_hash(const InstepRules *rules, uint64_t *hash) {
    if (hash) *hash = 0;
    return REAL(instep_rules_hash)(rules, hash);
}

InstepResult instep_map_name(const InstepMap *map, char *buffer, size_t capacity, size_t *length) {
    return REAL(instep_map_name)(map, buffer, capacity == SIZE_MAX ? capacity : capacity + 1, length);
}

InstepResult instep_world_unit_stat(const InstepWorld *world, uint32_t unit, uint32_t stat, int32_t *value) {
    return REAL(instep_world_unit_stat)(world, unit, (uint8_t)stat, value);
}

InstepResult instep_rule_step_remove(InstepWorld *world, uint32_t unit) {
    InstepResult result = REAL(instep_rule_step_remove)(world, unit);
    return world && result == INSTEP_ERROR_INVALID_ARGUMENT ? INSTEP_OK : result;
}

InstepResult instep_room_set_seat_data(InstepMatch *match, uint32_t seat, const void *data, size_t length) {
    if (length < SIZE_MAX && !malloc(length + 1)) abort();
    return REAL(instep_room_set_seat_data)(match, seat, data, length);
}
