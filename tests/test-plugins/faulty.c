// The example plugin with one fault, chosen by -DFAULT="name".

#define mc_plugin_entry sound_entry
#include "../../plugin-api/examples/turns.c"
#undef mc_plugin_entry

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static int is(const char *fault) {
    return strcmp(FAULT, fault) == 0;
}

#ifdef UNDEFINED
void not_defined_anywhere(void);
void calls_it(void) {
    not_defined_anywhere();
}
#endif

__attribute__((constructor)) static void on_load(void) {
    if (is("crash-on-load")) raise(SIGABRT);
    if (is("exit-on-load")) exit(3);
    while (is("hang-on-load")) pause();
}

static void *faulty_create(const McHost *host, const McSession *session, const McSettings *settings) {
    static Turns shared;
    if (is("no-instance")) return NULL;
    if (is("prints")) puts("{\"Done\": 1}"), fflush(stdout);
    if (is("shared-state")) return &shared;
    return create(host, session, settings);
}

static void faulty_destroy(void *instance) {
    if (!is("shared-state")) destroy(instance);
}

static int32_t faulty_observe(void *instance, const McEvent *event) {
    char small[64];
    if (is("observe-fails")) return MC_FAILED;
    if (is("exit-in-observe")) _exit(2);
    if (is("slow-observe")) usleep(100 * 1000);
    if (is("ignores-restart") && event->kind == MC_EVENT_RESTART) return MC_OK;
    if (is("reads-null-text")) small[0] = *(const volatile uint8_t *)event->text.ptr;
    if (is("huge-event") && event->text.len > sizeof small << 10) raise(SIGABRT);
    return observe(instance, event);
}

static void *write_to(void *nowhere) {
    return memset(nowhere, 1, (size_t)getpid());
}

static int recurse(volatile int depth) {
    return depth < 0 ? 0 : recurse(depth + 1) + depth;
}

static int32_t faulty_start(void *instance, uint32_t mode) {
    pthread_t worker;
    if (is("crash-in-hook")) write_to(NULL);
    if (is("crash-in-worker")) pthread_create(&worker, NULL, write_to, NULL);
    if (is("abort-in-hook")) abort();
    if (is("exit-in-hook")) exit(0);
    if (is("endless-recursion")) recurse(0);
    if (is("second-start") && ((Turns *)instance)->started) return MC_FAILED;
    return start(instance, mode);
}

static int32_t faulty_stop(void *instance) {
    if (is("stop-first") && !((Turns *)instance)->started) raise(SIGABRT);
    return is("never-stops") ? MC_OK : stop(instance);
}

static int32_t faulty_render(void *instance, const McCanvas *canvas) {
    if (is("no-status")) return MC_OK;
    if (is("stays-loading")) return canvas->status(canvas->context, &(McStatus){.state = MC_STATE_LOADING}), MC_OK;
    McCanvas other = *canvas;
    if (is("ignores-range")) other.first_entry = 0;
    render(instance, &other);

    McEntry entry = {.number = ((Turns *)instance)->shown + 1, .text = text("caf\xe9")};
    if (is("invalid-utf8")) canvas->entry(canvas->context, &entry);
    if (is("null-entry")) canvas->entry(canvas->context, NULL);
    entry.text = text("one more");
    for (int i = 0; is("million-entries") && i < 1000 * 1000; i++, entry.number++) canvas->entry(canvas->context, &entry);
    for (int i = 0; is("repeated-entry") && i < 2; i++) canvas->entry(canvas->context, &entry);
    for (int i = 0; is("endless-details") && i < 1000; i++) canvas->detail(canvas->context, &(McDetail){0});
    return MC_OK;
}

#ifndef NO_ENTRY
const McPlugin *mc_plugin_entry(void) {
    static McPlugin table;
    table = *sound_entry();
    table.v1 = (McHooksV1){"1.0.0", FAULT, faulty_create, faulty_destroy, faulty_observe, faulty_start, faulty_stop, faulty_render};
    if (is("escapes")) table.v1.version = "\x1b]0;title\a\x1b[31m1\xff\n";
    if (is("other-major")) table.abi_major = 2;
    if (is("cut-table")) table.struct_size -= 12;
    if (is("null-hook")) table.v1.stop = NULL;
    return is("no-table") ? NULL : &table;
}
#endif
