#include "platform/windows.hpp"

#include "yaml/reader.hpp"

namespace relctl {

DllSupplier supplier_of_dll(const std::string& name) {
    static const auto table = [] {
        using enum DllSupplier;
        const YamlNode file = embedded_yaml("policies/windows.yaml");
        Reader reader;
        std::vector<std::pair<DllSupplier, Strings>> rows;
        for (const auto& [supplier, key] : {std::pair{system, "system"},
                                            {python, "python"},
                                            {redistributable, "redistributable"},
                                            {driver, "driver"},
                                            {other_driver, "other_drivers"},
                                            {torch, "torch"},
                                            {toolkit, "toolkit"},
                                            {rocm, "rocm"}})
            rows.emplace_back(supplier, reader.texts(file.find(key)));
        reader.throw_if_any();
        return rows;
    }();
    const std::string stem = name.ends_with(".dll") ? name.substr(0, name.size() - 4) : name;
    for (const auto& [supplier, globs] : table) {
        if (matches_any(globs, stem)) return supplier;
    }
    return DllSupplier::unknown;
}

std::string linux_name_of_dll(const std::string& name) {
    const auto [stem, rest] = split_once(name, name.contains("64_") ? "64_" : "_");
    // As in nvrtc64_120_0, for 12.0.
    const std::string number = rest.substr(0, std::min<std::size_t>(rest.find_first_not_of(digits), 2));
    return "lib" + stem + ".so." + number;
}

}  // namespace relctl
