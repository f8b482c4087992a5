#include "compilers/compiler.hpp"

#include "base/paths.hpp"
#include "compilers/gcc.hpp"
#include "compilers/nvcc.hpp"

namespace relctl {

std::shared_ptr<const Compiler> recognise_compiler(std::string_view program) {
    const auto has = [&](std::string_view text) { return search(program, text) != std::string_view::npos; };
    if (!program.starts_with("\177ELF")) return nullptr;
    if (has("nvcc.profile") && has("cudafe++")) return std::make_shared<NvccDriver>(has("frandom-seed"));
    const bool is_gcc = has("cc1_options") && has("COLLECT_GCC_OPTIONS");
    return is_gcc || (has("CCC_OVERRIDE_OPTIONS") && has("-cc1as")) ? std::make_shared<GccDriver>() : nullptr;
}

bool is_compiler_tool(const std::string& path) {
    static const Strings tools = split("cc1 cc1plus as *-as objcopy *-objcopy cudafe++ cicc ptxas fatbinary");
    return matches_any(tools, base_name(path));
}

OrReason<Environment> compiler_variables(Environment variables) {
    static const Strings unsafe =
        split("DEPENDENCIES_OUTPUT SUNPRO_DEPENDENCIES GCC_COMPARE_DEBUG CCC_* CC_PRINT_* CC_LOG_* LD_AUDIT");
    static const Strings read = split(
        "PATH LD_LIBRARY_PATH LANG LANGUAGE LC_* TZ COLUMNS NO_COLOR CPATH *_INCLUDE_PATH "
        "LIBRARY_PATH COMPILER_PATH GCC_* CLANG_* NVCC_* NVVM* LIBNVVM* CICC_* CUDAFE_* PTXAS_* "
        "CONDA_BUILD_SYSROOT");
    for (const auto& [name, value] : variables) {
        // relctl preloads one library itself.
        if (matches_any(unsafe, name) || (name == "LD_PRELOAD" && split(value, " :").size() > 1))
            return because(Reason::Kind::variable, name);
    }
    std::erase_if(variables, [](const auto& variable) { return !matches_any(read, variable.first); });
    return variables;
}

}  // namespace relctl
