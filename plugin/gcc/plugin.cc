/* The entry point, and the passes. The first runs when every function is in SSA form and nothing
 * has been inlined, at every -O level, so estimates, features and counters all describe one CFG.
 * Two more only watch each function leave the compiler, and add its machine code to the unit. */
#include "gcc/apply.h"
#include "gcc/hotness.h"
#include "gcc/import.h"
#include "gcc/instrument.h"
#include "gcc/machine.h"
#include "gcc/names.h"
#include "gcc/own_code.h"
#include "gcc/relocate.h"
#include "gcc/snapshot.h"
#include "gcc/sums.h"
#include "gcc/version.h"

#include <context.h>
#include <langhooks.h>
#include <opts.h>
#include <output.h>
#include <plugin-version.h>
#include <toplev.h>

extern "C" {
#include "base/text.h"
#include "base/version.h"
#include "format/embed.h"
#include "gcc/outputs.h"
#include "ir/link.h"
}

int plugin_is_GPL_compatible;

/* The precompiled header that is being made, if any. Only the compilers of C and C++ define it. */
extern const char *pch_file __attribute__((weak));

namespace
{

Arena lasting; /* until the compiler exits */
Settings settings;
Outputs outputs;
EarlyUnit early;
Arena emitting; /* for the function that is being emitted */
ConstantArguments constants;

void report(const Error &problem)
{
    error_at(UNKNOWN_LOCATION, "staticprof: %s", problem.message);
}

bool makes_precompiled_header()
{
    for (unsigned i = 0; i < save_decoded_options_count; i++)
        if (text_starts(save_decoded_options[i].orig_option_with_args_text, "--output-pch"))
            return true;
    return false;
}

/* The second run of -fcompare-debug must make the same code, but no files. */
bool writes_files()
{
    return !flag_compare_debug && !flag_syntax_only && !makes_precompiled_header();
}

void start_unit(void *, void *)
{
    outputs = outputs_name(&lasting, &settings, mapped_path(&lasting, get_src_pwd()), aux_base_name,
                           main_input_filename);
    if (writes_files())
        outputs_remove(&outputs);
    if (!&pch_file)
        discarded_begin(&lasting);
}

/* A precompiled header saves and replaces the symbol table, with its hooks. So ours is added only
 * once no header can be loaded any more, and never while one is being made. */
void finish_function(void *, void *)
{
    if (&pch_file && !pch_file)
        discarded_begin(&lasting);
}

const char *embedded_unit(Arena *arena)
{
    return embed_assembly(arena, Bytes{outputs.unit.text, outputs.unit.size});
}

void finish_unit(void *, void *)
{
    if (outputs.stream) {
        outputs_finish(&outputs);
        if (settings.embed && asm_out_file)
            fprintf(asm_out_file, "\t%s\n", embedded_unit(&lasting));
    }
    Error problem;
    if (outputs.unit.text && writes_files() && !seen_error() && !werrorcount &&
        !outputs_write(&outputs, &problem))
        report(problem);
}

/* With -flto the code is made in the link, and only a top-level asm gets there. */
void finish_before_link(Arena *arena)
{
    outputs_finish(&outputs);
    if (settings.embed) {
        const char *assembly = embedded_unit(arena);
        symtab->finalize_toplevel_asm(build_string(strlen(assembly), assembly));
    }
}

void profile_unit()
{
    Arena arena = {};
    Origin *origins;
    Unit unit = import_unit(&arena, gcc_version.basever, &origins);
    unit.output = mapped_path(&arena, outputs.output);
    unit.machine.state = flag_generate_lto ? MACHINE_AT_LINK : MACHINE_RECORDED;
    unit.has_optimized = settings.optimized && !flag_generate_lto;
    unit.discarded = discarded_end();
    Program code = program_link(&arena, Units{&unit, 1, 1});
    ProgramProfile program =
        estimate_routines(&arena, program_analyze(&arena, &code), &settings.estimator);
    if (!flag_generate_lto)
        early = early_unit_keep(&lasting, &code, origins);

    if (settings.instruments)
        record_gcc_guess(&arena, &unit, origins);
    if (settings.apply)
        apply_probabilities(&program, origins);
    Error problem;
    if (settings.hotness && !hotness_apply(&arena, &settings, &unit, origins, &problem))
        report(problem);
    if (settings.instruments) {
        OwnCode counters;
        for (int f = 0; f < unit.functions.count; f++)
            counters.watch(DECL_STRUCT_FUNCTION(origins[f].node->decl));
        instrument_unit(&arena, &program, origins, settings.instruments);
    }
    outputs_prepare(&outputs, &settings, &program);
    if (flag_generate_lto)
        finish_before_link(&arena);
    arena_free(&arena);
}

const pass_data pass_description = {
    SIMPLE_IPA_PASS, "staticprof", OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0,
};

struct Pass : simple_ipa_opt_pass {
    Pass() : simple_ipa_opt_pass(pass_description, g)
    {
    }

    unsigned execute(function *) override
    {
        if (!seen_error())
            profile_unit();
        return 0;
    }
};

const pass_data constants_description = {
    GIMPLE_PASS, "*staticprof_constants", OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0,
};

struct ConstantsPass : gimple_opt_pass {
    ConstantsPass() : gimple_opt_pass(constants_description, g)
    {
    }

    unsigned execute(function *) override
    {
        if (outputs.stream)
            constants = constant_arguments_find(&emitting);
        if (outputs.stream && settings.optimized && !seen_error()) {
            Function fn = snapshot_import(&emitting);
            outputs_add_optimized(&outputs, &fn);
        }
        return 0;
    }
};

const pass_data machine_description = {
    RTL_PASS, "*staticprof_machine", OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0,
};

struct MachinePass : rtl_opt_pass {
    MachinePass() : rtl_opt_pass(machine_description, g)
    {
    }

    unsigned execute(function *) override
    {
        MachineBody body;
        if (outputs.stream && !seen_error() && machine_import(&emitting, &early, &constants, &body))
            outputs_add_body(&outputs, &body);
        constants = ConstantArguments{};
        arena_free(&emitting);
        return 0;
    }
};

void add_pass(const plugin_name_args *plugin, register_pass_info position)
{
    register_callback(plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

} // namespace

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *running)
{
    if (!version_check(&gcc_version, running))
        return 1;
    Error problem;
    settings = settings_default();
    bool sound = true;
    for (int i = 0; sound && i < plugin->argc; i++)
        sound =
            settings_add(&lasting, &settings, plugin->argv[i].key, plugin->argv[i].value, &problem);
    if (!sound || !settings_finish(&lasting, &settings, &problem)) {
        report(problem);
        return 1;
    }
    /* Not a warning of GCC's, which -Werror would make a failure. */
    if (settings.estimator.model && settings.estimator.model->warning)
        fnotice(stderr, "staticprof: warning: %s\n", settings.estimator.model->warning);
    if (settings.help)
        settings_help(stderr);

    static plugin_info info = {STATICPROF_VERSION, "See -fplugin-arg-staticprof-help."};
    register_callback(plugin->base_name, PLUGIN_INFO, nullptr, &info);

    /* A link with -flto loads the plugin again, but its units have all been seen. */
    bool linking = text_equal(lang_hooks.name, "GNU GIMPLE");
    if (linking || settings.instruments)
        add_pass(plugin, {relocate_make_pass(), "optimized", 1, PASS_POS_INSERT_BEFORE});
    if (linking || settings.hotness)
        hotness_register_grouping(plugin->base_name);
    if (linking)
        return 0;
    if (settings.instruments)
        add_pass(plugin, {sums_make_pass(), "ehdisp", 1, PASS_POS_INSERT_AFTER});
    add_pass(plugin, {new Pass, "build_ssa_passes", 1, PASS_POS_INSERT_AFTER});
    add_pass(plugin, {new ConstantsPass, "optimized", 1, PASS_POS_INSERT_AFTER});
    add_pass(plugin, {new MachinePass, "*free_cfg", 1, PASS_POS_INSERT_BEFORE});
    register_callback(plugin->base_name, PLUGIN_START_UNIT, start_unit, nullptr);
    register_callback(plugin->base_name, PLUGIN_FINISH_PARSE_FUNCTION, finish_function, nullptr);
    register_callback(plugin->base_name, PLUGIN_FINISH_UNIT, finish_unit, nullptr);
    return 0;
}
