#include "survey/switches.hpp"

#include "base/lists.hpp"
#include "base/patterns.hpp"
#include "packaging/names.hpp"

namespace relctl {
namespace {

using Kind = BuildSwitch::Kind;

// Its groups: the name, the default, and the rest of the line.
constexpr const char* variable_read =
    R"((?i)env\w{0,20}(?:\.get)?[(\[]\s*["'](\w+)["'](?!\]\s*=[^=])\s*(?:,\s*(?:default\s*=\s*)?["']?(\w*))?(?=(.{0,200})))";

bool means_on(const std::string& value) { return has_match("(?i)^(?:1|on|true|yes|y|enabled|auto)$", value); }

bool has_other_purpose(const std::string& name) {
    return has_match(
        "(?i)(?:^|_)(?:no|not|skip|disable|without|only|cpu|static|shared|system|clang|debug|tests?|examples?"
        "|"
        "bench\\w*|jit|rocm|hip|experimental|deprecated|fake|mock|download|fetch|bundle|link|install|dlopen)("
        "?:_|$)",
        name);
}

// USE_CUDA and CUDA_ENABLED, but not CUDA_HOME or USE_CUDA_LTO.
bool turns_on(const std::string& what, const std::string& name, const SurveyedProject& project) {
    const std::string prefix = escaped_name(project.python.name.value_or(""));
    return !has_other_purpose(lower(name).starts_with(prefix) ? name.substr(prefix.size()) : name) &&
           has_match(
               "(?i)(?:^|_)" + what + "(?:_(?:enabled?|support|backend|build|ext|extensions?|ops|kernels))?$",
               name);
}

std::vector<BuildSwitch> variables_that_are_off(const SurveyedProject& project) {
    std::vector<BuildSwitch> found;
    for (const auto& [file, code] : project.setup_files()) {
        for (const Strings& read : find_all(variable_read, code)) {
            const std::string& name = read[0];
            // With FORCE_BUILD off, a project downloads one of its released wheels. relctl sets FORCE_CUDA
            // itself.
            const bool is_switch = turns_on("(?:cuda|gpu|ext|extensions?|ops|kernels)", name, project) ||
                                   name.ends_with("_FORCE_BUILD");
            if (!is_switch || name == "FORCE_CUDA" || !name.contains('_') || means_on(read[1]) ||
                std::ranges::contains(found, name, &BuildSwitch::name))
                continue;
            const Strings compared = find_each(R"((?:==|\bin\b)\s*[(\[{]?\s*["'](\w+))", read[2]);
            const std::string usual = name.ends_with("_FORCE_BUILD") ? "TRUE" : "1";
            found.push_back({Kind::variable, name,
                             !compared.empty() && means_on(compared[0]) ? compared[0] : usual, file});
        }
    }
    return found;
}

// Each with its default as its value.
std::vector<BuildSwitch> cmake_options(const SurveyedProject& project) {
    std::vector<BuildSwitch> options;
    for (const auto& [file, code] : project.cmake_files()) {
        for (
            const Strings& each : find_all(
                R"re((?i)(?|option\s*\(\s*(\w+)\s+"(?:[^"\\]|\\.){0,500}"\s*([^)\s]*)|\bset\s*\(\s*(\w+)\s+"?(\w+)"?\s+CACHE\s+BOOL\s+"[^"]{0,500}"\s*\)))re",
                code)) {
            if (!std::ranges::contains(options, each[0], &BuildSwitch::name))
                options.push_back({Kind::cmake, each[0], each[1], file});
        }
    }
    return options;
}

bool is_set_by_project(const SurveyedProject& project, const std::string& name) {
    const std::string settings = project.text_of("pyproject.toml") + all_text(project.setup_files());
    return has_match(R"(^[^#\n]*(?:-D|\b))" + name + R"((?::BOOL)?["']?\s*=)", settings);
}

std::optional<BuildSwitch> cmake_switch(const SurveyedProject& project) {
    if (project.cmake_files().empty()) return std::nullopt;
    const std::vector<BuildSwitch> options = cmake_options(project);
    // A workflow knows which one counts, even if that is in a submodule that is not checked out.
    for (const auto& [file, text] : project.ci_files()) {
        for (const std::string& name : find_each(R"((?i)-D(\w+)(?::BOOL)?=(?:on|1|true)\b)", text)) {
            const auto option = std::ranges::find(options, name, &BuildSwitch::name);
            if (!turns_on("cuda", name, project) ||
                (option == options.end() && project.empty_submodules.empty()))
                continue;
            if (option != options.end() && means_on(option->value)) return std::nullopt;
            return BuildSwitch{Kind::cmake, name, "ON", option != options.end() ? option->file : file};
        }
    }
    // One of several words, as in set(BACKEND cpu CACHE STRING "cpu, cuda or hip").
    for (const auto& [file, code] : project.cmake_files()) {
        const std::vector<Strings> choices = find_all(
            R"re((?i)\bset\s*\(\s*(\w*(?:backend|device|platform|runtime))\s+"?(?:cpu|none)"?\s+CACHE\s+STRING\s+"[^"]{0,200}?\b(cuda)\b)re",
            code);
        if (!choices.empty()) return BuildSwitch{Kind::cmake, choices[0][0], choices[0][1], file};
    }
    // Where a project has both, its GPU is OpenCL.
    for (const std::string what : {"cuda", "gpu"}) {
        const BuildSwitch* option =
            find_first(options, [&](const BuildSwitch& each) { return turns_on(what, each.name, project); });
        if (option == nullptr || (what == "gpu" && !project.has_cuda_sources())) continue;
        // A default such as ${CUDA_FOUND} is the project's own way to find out.
        if (means_on(option->value) || option->value.contains('$')) return std::nullopt;
        return BuildSwitch{Kind::cmake, option->name, "ON", option->file};
    }
    return std::nullopt;
}

std::optional<BuildSwitch> meson_switch(const SurveyedProject& project) {
    for (const auto& [file, code] : project.texts_named({"meson.options", "meson_options.txt"})) {
        for (const Strings& option :
             find_all(R"(option\s*\(\s*'([\w-]+)'[^)]{0,500}?value\s*:\s*(false|'disabled'))", code)) {
            if (turns_on("(?:cuda|gpu)", replace_all(option[0], "-", "_"), project))
                return BuildSwitch{Kind::meson, option[0], option[1] == "false" ? "true" : "enabled", file};
        }
    }
    return std::nullopt;
}

}  // namespace

BuildSwitch::Setting BuildSwitch::setting_for(const SurveyedProject& project) const {
    if (kind == Kind::variable) return {"env", name, value};
    const std::string flag = "-D" + name + "=" + value;
    if (kind == Kind::meson) return {"config_settings", "setup-args", flag};
    if (project.uses_scikit_build_core()) return {"config_settings", "cmake.define." + name, value};
    return {"env", "CMAKE_ARGS", flag};
}

std::vector<BuildSwitch> cuda_switches_that_are_off(const SurveyedProject& project) {
    std::vector<BuildSwitch> found = variables_that_are_off(project);
    const std::optional<BuildSwitch> option =
        project.python.backend == "mesonpy" ? meson_switch(project) : cmake_switch(project);
    if (option && !is_set_by_project(project, option->name)) found.push_back(*option);
    return found;
}

std::vector<BuildSwitch> native_switches(const SurveyedProject& project) {
    std::vector<BuildSwitch> found = cmake_options(project);
    std::erase_if(found, [&](const BuildSwitch& option) {
        return !has_match("(?i)(?:^|_)native(?:_(?:arch|opt\\w*|cpu|flags))?$", option.name) ||
               has_other_purpose(option.name) || !(means_on(option.value) || option.value.contains('$')) ||
               is_set_by_project(project, option.name);
    });
    for (BuildSwitch& option : found) option.value = "OFF";
    return found;
}

Strings variables_read_in(const std::string& code) {
    Strings names = find_each(variable_read, code);
    sort_unique(names);
    return names;
}

bool needs_pretended_gpu(const SurveyedProject& project) {
    const std::string code = all_text(project.setup_files());
    // With one of these it has its own way to build where there is no GPU.
    return code.contains("cuda.is_available(") &&
           !has_match("FORCE_CUDA|TORCH_CUDA_ARCH_LIST", join(variables_read_in(code), "\n"));
}

}  // namespace relctl
