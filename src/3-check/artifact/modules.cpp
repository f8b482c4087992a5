#include "artifact/modules.hpp"

#include "base/paths.hpp"

namespace relctl {
namespace {

std::optional<ModuleFile> file_ending_in(const char* extension, const Strings& suffixes,
                                         const std::string& member) {
    const Strings parts = split(base_name(member), ".");
    if (parts.size() < 2 || parts.size() > 3 || parts.back() != extension) return std::nullopt;
    const std::string suffix = parts.size() == 3 ? parts[1] : "";
    if (!matches_any(suffixes, suffix)) return std::nullopt;
    return ModuleFile{.name = parts[0] == "__init__" ? base_name(folder_of(member)) : parts[0],
                      .suffix = suffix};
}

}  // namespace

std::optional<std::string> ModuleFile::python() const {
    const std::string prefix = suffix.starts_with("cp3") ? "cp3" : "cpython-3";
    if (!suffix.starts_with(prefix)) return std::nullopt;
    return "3." + std::string(trim(split_once(suffix.substr(prefix.size()), "-").first, "dmu"));
}

std::optional<ModuleFile> module_file(const std::string& member) {
    return file_ending_in("so", {"", "abi3*", "cpython-*"}, member);
}

std::optional<ModuleFile> windows_module_file(const std::string& member) {
    return file_ending_in("pyd", {"", "cp3[0-9]*-win*"}, member);
}

std::optional<ModuleFile> module_file(const MemberFacts& binary) {
    return binary.elf->dll ? windows_module_file(binary.name) : module_file(binary.name);
}

bool is_module(const MemberFacts& binary) {
    const std::optional<ModuleFile> file = module_file(binary);
    return file && (binary.elf->defined.contains("PyInit_" + file->name) ||
                    binary.elf->defined.contains("PyModExport_" + file->name));
}

}  // namespace relctl
