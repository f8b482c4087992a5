#include <fmt/format.h>
#include <set>

#include "artifact/modules.hpp"
#include "base/paths.hpp"
#include "base/quantity.hpp"
#include "packaging/pythons.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace {

// Whether a Python on the wheel's platform looks for the suffix. Before 3.11, musl's Pythons said "gnu".
bool is_for_platform(const ModuleFile& file, const CheckContext& context) {
    const Strings parts = split(file.suffix, "-");
    const bool is_spelled_so = context.machine == "x86_64" || context.machine == "aarch64";
    if (parts.size() < 3 || !is_spelled_so || !context.policy) return true;
    return parts[2] == context.machine &&
           (parts.back() == "gnu" || context.policy->platform.libc == Libc::musl);
}

bool can_be_imported(const std::string& member) {
    return std::ranges::all_of(split(folder_of(installed_path(member)), "/"),
                               [](const std::string& folder) { return is_word(folder, "_"); });
}

void check_named_files(const CheckContext& context, Findings& findings) {
    std::set<std::string> served;
    std::map<std::string, const MemberFacts*> foreign;
    for (const MemberFacts& member : context.artifact.members) {
        const std::optional<ModuleFile> file = module_file(member.name);
        if (!file || member.symlink || !can_be_imported(member.name)) continue;
        const std::string name = join_path(folder_of(member.name), file->name);
        if (!is_for_platform(*file, context)) {
            if (member.elf && member.elf->machine == context.machine) foreign[name] = &member;
            continue;
        }
        served.insert(name);
        if (file->suffix.empty() || (member.elf && member.elf->kind != ElfFacts::Kind::inert) ||
            !member.damage.empty())
            continue;
        findings.error(rule::python_abi, member.name,
                       "it is named as a module, and " +
                           (member.elf ? "has no code that could be loaded"
                                       : fmt::format("its {} are no ELF file", format_size(member.size))),
                       member.elf ? "ship the linked library, and not its debug information or an object"
                                  : "build it again; if it is a pointer of Git LFS, run `git lfs pull`");
    }
    for (const auto& [name, member] : foreign) {
        if (served.contains(name)) continue;
        findings.add(error_if(!context.loading.opens_modules), rule::python_abi, member->name,
                     fmt::format("its suffix is another platform's, so no Python on {} looks for it",
                                 context.policy.value().platform.tag()),
                     "take the suffix from the Python that the wheel is for");
    }
}

// Such as CMake's lib_core.so, where `import` looks for _core.so.
void check_misnamed_files(const CheckContext& context, Findings& findings) {
    std::set<std::string> modules;
    std::set<std::string> needed;
    for (const MemberFacts* binary : context.binaries()) {
        if (is_module(*binary)) modules.insert(module_file(binary->name).value().name);
        needed.insert(binary->elf->needed.begin(), binary->elf->needed.end());
    }
    for (const MemberFacts* binary : context.binaries()) {
        const std::string file = base_name(binary->name);
        const std::string stem = split_once(file, ".").first;
        for (const std::string& name : {stem, stem.starts_with("lib") ? stem.substr(3) : stem}) {
            if (is_module(*binary) || modules.contains(name) || needed.contains(file) ||
                !binary->elf->defined.contains("PyInit_" + name))
                continue;
            findings.add(
                error_if(modules.empty() && !context.loading.opens_modules &&
                         !context.loading.opens_libraries),
                rule::python_abi, binary->name,
                fmt::format("it is the module {}, and `import` does not look for it under this name", name),
                fmt::format("name it {}.so, or with the suffix of its Python", name));
            break;
        }
    }
}

void check_python_tags(const CheckContext& context, const WheelName& name, Findings& findings) {
    const std::optional<std::string> python = oldest_python_of(name);
    if (!python || name.pythons.size() != 1 || name.abis.size() != 1 || !name.abis[0].starts_with("cp3"))
        return;
    const std::optional<Headers> metadata = context.artifact.metadata();
    const std::string range = metadata ? metadata->first("Requires-Python").value_or("") : "";
    if (python_release(*python) >= Version{{3, 8}} && trim(name.abis[0], "td") != name.pythons[0]) {
        findings.error(rule::python_abi, "",
                       fmt::format("no Python takes the tags {}-{}", name.pythons[0], name.abis[0]),
                       "leave the tags to the build backend");
    } else if (!allows_python(range, *python)) {
        findings.error(
            rule::python_abi, "",
            fmt::format("it is for Python {} alone, which `Requires-Python: {}` rules out", *python, range),
            "correct `requires-python`, or drop this wheel");
    } else if (std::ranges::none_of(context.artifact.members, [](const MemberFacts& each) {
                   return each.elf || module_file(each.name);
               })) {
        findings.warning(rule::python_abi, "",
                         fmt::format("it is tagged {}, and holds no native code", name.abis[0]),
                         "see whether its build went on after a compiler had failed");
    }
}

}  // namespace

void check_module_files(const CheckContext& context, Findings& findings) {
    const std::optional<WheelName>& name = context.artifact.wheel_name;
    if (!name ||
        std::ranges::none_of(name->platforms, [](const std::string& tag) { return tag.contains("linux"); }))
        return;
    check_python_tags(context, *name, findings);
    check_named_files(context, findings);
    check_misnamed_files(context, findings);
}

}  // namespace relctl
