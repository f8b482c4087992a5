#include "compilers/cicc.hpp"

#include "compilers/flags.hpp"
#include "compilers/nvcc_listing.hpp"

namespace relctl {
namespace {

// The flags that are `plain` are those that bench/kernel_mutations.py uses, and those for messages.
const FlagTable& cicc_flags() {
    using enum FlagRole;
    using enum FlagRow::Form;
    static const FlagTable table{
        {other_job, is_switch, "-g -show-src -lto --device-syntax-only"},
        {line_info, is_switch, "-generate-line-info"},
        {plain, separate,
         "-o -arch --frandom-seed --orig_src_file_name --orig_src_path_name --include_file_name "
         "--module_id_file_name --gen_c_file_name --stub_file_name --gen_device_file_name --gnu_version "
         "--diag_suppress --diag_warning --diag_error --template_backtrace_limit --pending_instantiations "
         "-ftz -prec_div -prec_sqrt -fmad -maxreg"},
        {plain, is_switch,
         "--c++[0-9][0-9] -m64 -tused -w --promote_warnings --*display_error_number --no-version-ident "
         "--static-host-stub --device-hidden-visibility --allow_managed --extended-lambda "
         "--relaxed_constexpr "
         "--gen_module_id_file -fast-math --gen_div_approx_ftz --device-c --unsigned_chars "
         "--unsigned_wchar_t"},
    };
    return table;
}

std::string toolkit_of(const std::string& preprocessor) {
    const auto macro = [&](const std::string& name) {
        return split_once(split_once(preprocessor, " -D__CUDACC_VER_" + name + "__=").second, " ").first;
    };
    return macro("MAJOR") + "." + macro("MINOR");
}

}  // namespace

std::optional<PtxStage> ptx_stage_of(const CallStage& stage) {
    if (!stage.name.starts_with("compute_") || !stage.preprocessor) return std::nullopt;
    const std::optional<Strings> words = shell_words(split_once(stage.command.line, " ").second);
    if (!words) return std::nullopt;
    const std::vector<CallFlag> flags = parse_flags(*words, cicc_flags());
    const auto file_of = [&](const char* name) {
        const auto flag = std::ranges::find(flags, name, &CallFlag::name);
        return flag != flags.end() ? split_once(flag->value, call_folder).second : "";
    };
    PtxStage ptx{.ptx = file_of("-o"),
                 .device_code = file_of("--gen_device_file_name"),
                 .stub = file_of("--stub_file_name"),
                 .has_line_info = last_flag(flags, FlagRole::line_info) != nullptr};
    if (!ptx.ptx.ends_with(".ptx") || ptx.device_code.empty() || ptx.stub.empty() ||
        last_flag(flags, FlagRole::other_job) != nullptr)
        return std::nullopt;
    if (!unsafe_flag(flags)) ptx.toolkit = toolkit_of(stage.preprocessor->line);
    return ptx;
}

ToolCommand unoptimised_command(const ToolCommand& command, const PtxStage& stage, const std::string& ptx) {
    ToolCommand unoptimised = command;
    for (std::string* text : {&unoptimised.line, &unoptimised.key})
        *text = replace_all(*text, " -o " + intermediate(stage.ptx), " -O0 -o " + intermediate(ptx));
    return unoptimised;
}

std::string key_without_dialect(const ToolCommand& command) {
    const auto [program, flags] = split_once(command.key, " --c++");
    return program + " " + split_once(flags, " ").second;
}

}  // namespace relctl
