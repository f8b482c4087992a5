#include "compilers/gcc.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

bool is_source(const std::vector<CallFlag>& flags, const CallFlag& operand) {
    std::string language = "none";
    for (const CallFlag& flag : std::span(flags.data(), &operand)) {
        if (flag.role == FlagRole::language) language = flag.value;
    }
    // Without -cuid, clang names a CUDA module by a hash of all the flags.
    if (language == "cuda") return std::ranges::contains(flags, "-cuid", &CallFlag::name);
    return language == "none" ? matches_any({"*.c", "*.cc", "*.cpp", "*.cxx", "*.c++", "*.C"}, operand.value)
                              : language == "c" || language == "c++";
}

// The object's path is in the depfile, and often differs between cells. So the compiler is given a dummy
// of the same length, which breaks the lines at the same places, and the path is put back afterwards.
void add_depfile(const std::vector<CallFlag>& flags, const std::string& object, const std::string& name,
                 CallPlan& plan) {
    const CallFlag* target = last_flag(flags, FlagRole::target);
    const std::string path = target != nullptr ? target->value : object;
    Strings targets = target != nullptr ? Strings() : Strings{"-MQ", object};
    for (const CallFlag& flag : flags) {
        if (flag.role == FlagRole::target) append(targets, flag.words);
    }
    if (targets.size() == 2 && is_word(path, "_./+-") && !path.starts_with("./")) {
        targets[1].assign(path.size(), 'x');
        plan.depfile_start = path;
    }
    const std::string more = fmt::format(" {} -MF {}", shell_join(targets), intermediate(name + ".d"));
    plan.stages[0].command.line += more;
    plan.stages[0].command.key += more;
    const CallFlag* file = last_flag(flags, FlagRole::depfile);
    plan.outputs.emplace_back(
        name + ".d", file != nullptr ? file->value : fs::path(object).replace_extension(".d").string());
}

// Only folders that go by the Python may differ between cells. Another might be one of the compiler's own,
// which it skips without a trace.
bool is_python_folder(const CallFlag& flag) {
    const std::string name = base_name(flag.value);
    return flag.name == "-B"
               ? name.ends_with("compiler_compat")
               : flag.role == FlagRole::search_folder && matches_any({"*python*", "cp3*"}, name);
}

}  // namespace

ToolCommand gcc_command(const Strings& words, const std::string& output) {
    const std::vector<CallFlag> flags = parse_flags(std::span(words).subspan(1), gcc_flags());
    ToolCommand command{.line = shell_quote(words[0]),
                        .reads_sources = true,
                        .names_folder = last_flag(flags, FlagRole::names_folder) != nullptr};
    for (const CallFlag& flag : flags) {
        if (flag.role == FlagRole::output || flag.role == FlagRole::depfile || flag.role == FlagRole::target)
            continue;
        const bool is_intermediate = flag.role == FlagRole::operand && flag.value.starts_with(call_folder);
        const std::string text =
            is_intermediate ? intermediate(flag.value.substr(call_folder.size())) : shell_join(flag.words);
        // `=` and `$SYSROOT` stand for the system root, and `-I-` is no folder.
        const bool is_folder = (flag.role == FlagRole::search_folder || is_python_folder(flag)) &&
                               !matches_glob("[-=$]*", flag.value);
        const bool may_differ = is_folder && is_python_folder(flag);
        if (may_differ) command.unnamed_folders.push_back(command.search_folders.size());
        if (is_folder) command.search_folders.push_back(flag.value);
        command.line += " " + text;
        // Each of conda's Pythons passes on its own, though there is no debug information to apply it to.
        if (flag.role == FlagRole::debug_prefix_map && !command.names_folder) continue;
        command.key += " " + (may_differ ? flag.name + " <folder>" : text);
    }
    for (std::string* text : {&command.line, &command.key}) *text += " -o " + intermediate(output);
    return command;
}

const FlagTable& gcc_flags() {
    using enum FlagRole;
    using enum FlagRow::Form;
    static const FlagTable table{
        {compile, is_switch, "-c"},
        {search_folder, attached, "-I -isystem"},
        {macro, attached, "-D -U"},
        {output, attached, "-o"},
        {language, attached, "-x"},
        {all_depends, is_switch, "-MD"},
        {user_depends, is_switch, "-MMD"},
        {phony_targets, is_switch, "-MP"},
        {depfile, attached, "-MF"},
        {target, attached, "-MT -MQ"},
        {native, is_switch, "-*=native*"},
        {other_job, is_switch, "-E -S -M -MM -fsyntax-only"},
        {plain, is_switch,
         "-Wa,--noexecstack -Wa,-mbig-obj -Wl,* -Wp,-[DU]_FORTIFY_SOURCE -Wp,-D_FORTIFY_SOURCE=?"},
        {unknown, is_switch, "-W[ap],* -mllvm* -module* -moutline-dump*"},
        {debug_prefix_map, is_switch, "-fdebug-prefix-map=*"},
        {names_folder, is_switch,
         "-g -g[1-3] -ggdb -ggdb[1-3] -gdwarf -gdwarf-? -gline-tables-only -gz -gz=* -flto -flto=*"},
        {plain, is_switch,
         "-O* -W* -m* -std=* --std=* -stdlib=* -w -pedantic* -ansi -pipe -pthread -g0 -nostdinc* -shared -s "
         "-static-lib* -rdynamic -Qunused-arguments -fno-* -fPI[CE] -fpi[ce] -fvisibility* -fopenmp* "
         "-fexceptions -frtti -fwrapv -ftrapv -fcommon -fplt -fpermissive -fstrict-* -fstack-protector* "
         "-fstack-clash-protection -fcf-protection* -f*unwind-tables -fomit-frame-pointer -f*-sections "
         "-ffast-math -f*math-* -ffp-contract=* -f*-zeros -fassociative-math -freciprocal-math "
         "-ftrapping-math -fcx-limited-range -ftree-*vectorize -fvectorize -funroll-* -finline* -falign-* "
         "-fmerge-* -f*signed-char -fshort-* -fpack-struct* -fsemantic-interposition -fsized-deallocation "
         "-faligned-new* -fcoroutines -fconcepts* -fchar8_t -fms-extensions -fabi-version=* -ftls-model=* "
         "-ftemplate-* -fconstexpr-* -f*-charset=* -f*-prefix-map=* -frandom-seed=* -ffat-lto-objects "
         "-fuse-ld=* -fuse-linker-plugin -fmax-errors=* -ferror-limit=* -fmessage-length=* "
         "-fdiagnostics-color* -fdiagnostics-show-* -fcolor-diagnostics -fsanitize=* "
         "-frounding-math -fexcess-precision=* -ffloat-store -flax-vector-conversions -fhardened -fipa-pta "
         "-ftrivial-auto-var-init=* -fzero-call-used-regs=* -flto-partition=* "
         "-fpch-instantiate-templates --cuda-path=* --cuda-gpu-arch=sm_* --cuda-include-ptx=* "
         "--no-cuda-include-ptx=* --gcc-toolchain=*"},
        {plain, separate, "--sysroot --param -target --target -cuid -include -imacros"},
        {plain, attached, "-iquote -idirafter -isysroot -B -L -l"},
    };
    return table;
}

OrReason<CallPlan> plan_gcc_call(const Strings& words, const std::string& name) {
    const std::vector<CallFlag> flags = parse_flags(std::span(words).subspan(1), gcc_flags());
    const auto has = [&](FlagRole role) { return last_flag(flags, role) != nullptr; };
    if (!has(FlagRole::compile) && !has(FlagRole::other_job)) return because(Reason::Kind::links);
    if (const std::optional<Reason> reason = unsafe_flag(flags)) return std::unexpected(*reason);
    const CallFlag* source = last_flag(flags, FlagRole::operand);
    const bool has_depfile = has(FlagRole::all_depends) || has(FlagRole::user_depends);
    const bool prints = std::ranges::contains(flags, "-", &CallFlag::value);
    if (source == nullptr || std::ranges::count(flags, FlagRole::operand, &CallFlag::role) != 1 || prints ||
        std::ranges::count(flags, FlagRole::output, &CallFlag::role) > 1 || !is_source(flags, *source) ||
        (!has_depfile && (has(FlagRole::depfile) || has(FlagRole::target))))
        return because(Reason::Kind::other_job);
    const CallFlag* output = last_flag(flags, FlagRole::output);
    const std::string object = output != nullptr
                                   ? output->value
                                   : fs::path(base_name(source->value)).replace_extension(".o").string();
    if (base_name(object) == base_name(source->value)) return because(Reason::Kind::other_job);
    CallPlan plan{
        .stages = {{.file = source->value, .name = "host code", .command = gcc_command(words, name + ".o")}}};
    if (has_depfile) add_depfile(flags, object, name, plan);
    plan.outputs.emplace_back(name + ".o", object);
    return plan;
}

// Of several such flags, the last counts.
Strings GccDriver::with_line_tables(const Call& call) const {
    Strings words = call.words;
    if (!std::ranges::contains(words, "-c")) return words;
    // Each of conda's Pythons passes on its own, which fits no path here, but would keep them from sharing.
    std::erase_if(
        words, [](const std::string& word) { return word.starts_with("-fdebug-prefix-map=/home/conda/"); });
    words.insert(words.begin() + 1, "-g1");
    return words;
}

OrReason<CallPlan> GccDriver::plan(const Call& call, const CallSite& /*site*/) const {
    return plan_gcc_call(call.words, "host");
}

}  // namespace relctl
