// A plugin with no entries and one row in the brief: it says so when the last shell command failed.
//
//   cc -shared -fPIC -Iplugin-api/include plugin-api/examples/last-command.c -o last-command.so

#include "mc_plugin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int failed;
    int64_t time_ms;
    // The event's own strings are borrowed, so these are copies.
    char text[64], source[256];
    McLocation location;
    uint32_t state;
} LastCommand;

static McStr text(const char *string) {
    return (McStr){(const uint8_t *)string, strlen(string)};
}

static void *create(const McHost *host, const McSession *session, const McSettings *settings) {
    (void)host, (void)session, (void)settings;
    return calloc(1, sizeof(LastCommand));
}

static int32_t observe(void *instance, const McEvent *event) {
    LastCommand *self = instance;
    if (event->kind == MC_EVENT_RESTART) self->failed = 0;
    if (event->kind != MC_EVENT_TOOL_FINISHED || event->tool_kind != MC_TOOL_SHELL) return MC_OK;
    McStr source = event->location.source;
    self->failed = event->has_exit_code && event->exit_code != 0 && source.len > 0 && source.len <= sizeof self->source;
    if (!self->failed) return MC_OK;
    snprintf(self->text, sizeof self->text, "The last command exited with status %d", event->exit_code);
    self->time_ms = event->time_ms;
    self->location = event->location;
    self->location.source.ptr = memcpy(self->source, source.ptr, source.len);
    return MC_OK;
}

static int32_t start(void *instance, uint32_t mode) {
    (void)mode;
    ((LastCommand *)instance)->state = MC_STATE_WAITING;
    return MC_OK;
}

static int32_t stop(void *instance) {
    ((LastCommand *)instance)->state = MC_STATE_STOPPED;
    return MC_OK;
}

static int32_t render(void *instance, const McCanvas *canvas) {
    canvas->status(canvas->context, &(McStatus){.state = ((LastCommand *)instance)->state, .settled = 1});
    return MC_OK;
}

// Whether started or not. The host adds the goal, the agent's state and git's rows.
static int32_t brief(void *instance, const McBriefCanvas *canvas) {
    LastCommand *self = instance;
    canvas->standing(canvas->context, &(McStanding){.settled = 1, .tests = MC_STANDING_NONE});
    McRow row = {
        .kind = MC_ROW_PROBLEM,
        .status = MC_ROW_STATUS_FAILED,
        .time_ms = self->time_ms,
        .text = text(self->text),
        .short_text = text("a command failed"),
        .evidence = &self->location,
        .evidence_count = 1,
    };
    if (self->failed) canvas->row(canvas->context, &row);
    return MC_OK;
}

const McPlugin *mc_plugin_entry(void) {
    // With no thread and no storage, the same create serves for the brief alone.
    static const McPluginV3 table = {
        .base = {
            .struct_size = sizeof(McPluginV3),
            .abi_major = MC_ABI_MAJOR,
            .v1 = {"1.0.0", "Says when the last command failed", create, free, observe, start, stop, render},
        },
        .v3 = {create, brief},
    };
    return &table.base;
}
