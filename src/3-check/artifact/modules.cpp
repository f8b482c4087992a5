#include "artifact/modules.hpp"

#include "base/paths.hpp"

namespace relctl {

std::optional<std::string> ModuleFile::python() const {
    if (!suffix.starts_with("cpython-3")) return std::nullopt;
    return "3." + std::string(trim(split_once(suffix.substr(9), "-").first, "dmu"));
}

std::optional<ModuleFile> module_file(const std::string& member) {
    const Strings parts = split(base_name(member), ".");
    if (parts.size() < 2 || parts.size() > 3 || parts.back() != "so") return std::nullopt;
    const std::string suffix = parts.size() == 3 ? parts[1] : "";
    if (!suffix.empty() && !suffix.starts_with("abi3") && !suffix.starts_with("cpython-"))
        return std::nullopt;
    return ModuleFile{.name = parts[0] == "__init__" ? base_name(folder_of(member)) : parts[0],
                      .suffix = suffix};
}

bool is_module(const MemberFacts& binary) {
    const std::optional<ModuleFile> file = module_file(binary.name);
    return file && (binary.elf->defined.contains("PyInit_" + file->name) ||
                    binary.elf->defined.contains("PyModExport_" + file->name));
}

}  // namespace relctl
