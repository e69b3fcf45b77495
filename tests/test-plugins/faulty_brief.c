// The example plugin with one fault in its brief, chosen by -DFAULT="name".

#define mc_plugin_entry sound_entry
#include "../../plugin-api/examples/last-command.c"
#undef mc_plugin_entry

static int is(const char *fault) {
    return strcmp(FAULT, fault) == 0;
}

static void *faulty_create(const McHost *host, const McSession *session, const McSettings *settings) {
    return is("no-instance") ? NULL : create(host, session, settings);
}

static int32_t faulty_brief(void *instance, const McBriefCanvas *canvas) {
    static char huge[1 << 20];
    McRow row = {.kind = 9999, .status = 9999, .text = text("a\x1b[31m row\n\xe2\x80\xae with password=MadeUpValue91x")};
    if (is("silent")) return MC_OK;
    if (is("fails")) return MC_FAILED;
    if (!is("no-standing")) brief(instance, canvas);
    if (is("only-when-started") && ((LastCommand *)instance)->state == MC_STATE_STOPPED) return MC_OK;
    if (is("invalid-utf8")) row.text = text("caf\xe9");
    if (is("huge-text")) row.text = (McStr){memset(huge, 'x', sizeof huge), sizeof huge};
    if (is("null-lists")) row.item_count = row.evidence_count = 1000;
    if (is("own-goal")) row.kind = MC_ROW_GOAL;
    for (int i = 0; i < (is("endless-rows") ? 1000 : 1); i++) canvas->row(canvas->context, is("null-row") ? NULL : &row);
    return MC_OK;
}

static int32_t render_tests(void *instance, const McCanvas *canvas) {
    (void)instance;
    McStatus status = {.settled = 1, .tests = MC_TESTS_PASSED, .changed_since_tests = 1, .tests_text = text("3 pass")};
    canvas->status(canvas->context, &status);
    return MC_OK;
}

const McPlugin *mc_plugin_entry(void) {
    static McPluginV3 table;
    table = *(const McPluginV3 *)sound_entry();
    table.v3 = (McHooksV3){faulty_create, faulty_brief};
    if (is("silent")) table.base.v1.render = render_tests;
    return &table.base;
}
