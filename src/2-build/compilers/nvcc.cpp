#include "compilers/nvcc.hpp"

#include <set>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "compilers/gcc.hpp"
#include "compilers/nvcc_listing.hpp"

namespace relctl {
namespace {

constexpr int most_options_files = 64;

const FlagTable& nvcc_flags() {
    using enum FlagRole;
    using enum FlagRow::Form;
    static const FlagTable table{
        {macro, attached, "-D -U"},
        {macro, separate, "--define-macro --undefine-macro"},
        {output, separate, "-o --output-file"},
        {all_depends, is_switch, "-MD --generate-dependencies-with-compile"},
        {user_depends, is_switch, "-MMD --generate-nonsystem-dependencies-with-compile"},
        {phony_targets, is_switch, "-MP --generate-dependency-targets"},
        {target, separate, "-MT --dependency-target-name"},
        {options_file, separate, "-optf --options-file"},
        {for_tool, separate, "-Xptxas --ptxas-options -Xcudafe -Xcicc -Xfatbin -Xnvlink --nvlink-options"},
        {forwards, is_switch, "-*forward-unknown-*"},
        {seed, separate, "-frandom-seed --frandom-seed"},
        {line_info, is_switch, "-lineinfo --generate-line-info"},
        {relocatable, is_switch, "-dc --device-c -dlto --dlink-time-opt"},
        {relocatable, separate, "-rdc --relocatable-device-code"},
        {native, is_switch, "-*=native*"},
        {other_job, is_switch,
         "-E -M -MM -cuda -cubin -fatbin -ptx -optix-ir -ltoir -lib -run --preprocess --cuda --cubin "
         "--fatbin --ptx --optix-ir --ltoir --lib --run"},
        // What -Xcompiler passes on is checked in the host compiler's own call.
        {plain, separate,
         "-gencode --generate-code -arch --gpu-architecture -code --gpu-code -Xcompiler --compiler-options "
         "-Xlinker --linker-options -ccbin --compiler-bindir -std --std -x --x -MF --dependency-output "
         "-isystem --system-include --include-path -include --pre-include --library --library-path -cudart "
         "--cudart -cudadevrt --cudadevrt -t --threads -split-compile --split-compile -maxrregcount "
         "--maxrregcount -ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad -default-stream "
         "--default-stream -Werror --Werror -diag-suppress --diag-suppress -diag-warn --diag-warn "
         "-diag-error --diag-error -compress-mode --compress-mode -dopt --dopt -Ofc --Ofast-compile "
         "--optimize -ftemplate-depth --ftemplate-depth -ftemplate-backtrace-limit "
         "--ftemplate-backtrace-limit -static-global-template-stub --static-global-template-stub "
         "-device-entity-has-hidden-visibility --device-entity-has-hidden-visibility -target-dir "
         "--target-directory"},
        {plain, is_switch,
         "-c --compile -dw --device-w -dlink --device-link -shared --shared -g --debug -G --device-debug "
         "-w --disable-warnings -m64 --m64 -*use_fast_math "
         "-*expt-relaxed-constexpr -*extended-lambda -*extra-device-vectorization "
         "-*allow-unsupported-compiler -*restrict -W[a-z]* --W* -res-usage --resource-usage -src-in-ptx "
         "--source-in-ptx -*no-compress -*display-error-number -t[0-9]*"},
        {plain, attached, "-I -L -l -O"},
    };
    return table;
}

bool is_safe_for_tool(const std::string& word) {
    static const Strings safe = split(
        "[!-]* -v --verbose -O* --opt-level* -w -W* --W* -*warn* --disable-warnings --diag_* -*dlcm* -*dscm* "
        "--def-*-cache* -*maxrregcount* --register-usage-level* -*regUsageLevel* "
        "--allow-expensive-optimizations* --display_error_number -*compress* -*suppress-*");
    return matches_any(safe, word);
}

// Also those of nvcc's two variables, and of options files in their places.
std::vector<CallFlag> all_flags(const Call& call, const CallSite& site) {
    const auto parse = [](const std::optional<std::string>& text, const std::string& origin) {
        const std::optional<Strings> words = text.and_then(shell_words);
        return words ? parse_flags(*words, nvcc_flags())
                     : std::vector<CallFlag>{{.name = origin, .words = {origin}}};
    };
    const auto variable = [&](const std::string& name) {
        return parse(call.environment.contains(name) ? call.environment.at(name) : "", name);
    };
    std::vector<CallFlag> flags = variable("NVCC_PREPEND_FLAGS");
    append(flags, parse_flags(std::span(call.words).subspan(1), nvcc_flags()));
    append(flags, variable("NVCC_APPEND_FLAGS"));
    for (int count = 0; count <= most_options_files; ++count) {
        const auto file = std::ranges::find(flags, FlagRole::options_file, &CallFlag::role);
        if (file == flags.end()) break;
        const std::vector<CallFlag> more =
            parse(count < most_options_files ? site.read(file->value) : std::nullopt, file->name);
        flags.insert(flags.erase(file), more.begin(), more.end());
    }
    return flags;
}

std::optional<Reason> unsafe_nvcc_flag(std::vector<CallFlag> flags) {
    const bool forwards = last_flag(flags, FlagRole::forwards) != nullptr;
    for (CallFlag& flag : flags) {
        if (flag.role == FlagRole::unknown && forwards)
            flag.role = parse_flags(flag.words, gcc_flags())[0].role;
        if (flag.role == FlagRole::for_tool &&
            !std::ranges::all_of(split(flag.value, ", "), is_safe_for_tool))
            flag = {.name = join(flag.words, " ")};
    }
    return unsafe_flag(flags);
}

// nvcc names a module by its first external symbol, or if it has none by the time and its process number.
// This takes their place. Only relocatable code needs a name that no other object of the link has.
std::string module_seed(const std::vector<CallFlag>& flags) {
    const CallFlag* relocatable = last_flag(flags, FlagRole::relocatable);
    const bool must_be_unique = relocatable != nullptr && relocatable->value != "false";
    std::string text;
    for (const CallFlag& flag : flags) {
        if (flag.role == FlagRole::operand ||
            (must_be_unique && (flag.role == FlagRole::output || flag.role == FlagRole::macro)))
            text += flag.value + "\n";
    }
    return "s" + sha256(text).substr(0, 16);
}

}  // namespace

Strings NvccDriver::added_flags(const Call& call, const CallSite& site) const {
    const std::vector<CallFlag> flags = all_flags(call, site);
    if (!takes_seed_ || last_flag(flags, FlagRole::seed) != nullptr) return {};
    return {"--frandom-seed=" + module_seed(flags)};
}

Strings NvccDriver::without_line_info(const Call& call) const {
    Strings words{call.words[0]};
    for (const CallFlag& flag : parse_flags(std::span(call.words).subspan(1), nvcc_flags())) {
        if (flag.role != FlagRole::line_info) append(words, flag.words);
    }
    return words;
}

OrReason<CallPlan> NvccDriver::plan(const Call& call, const CallSite& site) const {
    const std::vector<CallFlag> flags = all_flags(call, site);
    if (std::ranges::none_of(flags, [](const CallFlag& flag) {
            return flag.role == FlagRole::operand && !matches_any({"*.[oa]", "*.so", "*.so.*"}, flag.value);
        }))
        return because(Reason::Kind::links);
    if (const std::optional<Reason> reason = unsafe_nvcc_flag(flags)) return std::unexpected(*reason);
    const std::optional<std::string> listing = site.dry_run(call.words);
    if (!listing) return because(Reason::Kind::stage_failed, "nvcc --dryrun");
    OrReason<CallPlan> plan = split_nvcc_listing(*listing);
    if (!plan) return plan;
    // An nvcc that takes no seed would give each of two such objects a name of its own.
    for (CallStage& stage : plan->stages) {
        if (!takes_seed_ && stage.command.line.contains(" --gen_module_id_file "))
            stage.command.key += module_seed(flags);
    }
    if (!plan->depfile) return plan;
    const CallFlag* target = last_flag(flags, FlagRole::target);
    if (target == nullptr) target = last_flag(flags, FlagRole::output);
    if (target == nullptr || !plan->link.empty())
        return because(Reason::Kind::unknown_flag, "-MD with no object");
    plan->depfile = {.target = target->value,
                     .has_system_headers = last_flag(flags, FlagRole::all_depends) != nullptr,
                     .has_phony_targets = last_flag(flags, FlagRole::phony_targets) != nullptr};
    return plan;
}

std::string format_depfile(const NvccDepfile& depfile, const std::string& source, const Strings& markers) {
    std::string rule = depfile.target + " : " + replace_all(source, " ", "\\ ");
    std::string phony_rules;
    std::set<std::string> seen{source};
    for (const std::string& marker : markers) {
        const auto [file, flags] = split_once(marker, "\" ");
        if ((flags.contains('3') && !depfile.has_system_headers) || file.starts_with('<') ||
            !seen.insert(file).second)
            continue;
        rule += " \\\n    " + replace_all(file, " ", "\\ ");
        phony_rules += "\n" + replace_all(file, " ", "\\ ") + ":\n";
    }
    return rule + "\n" + (depfile.has_phony_targets ? phony_rules : "");
}

}  // namespace relctl
