#include "platform/symbols.hpp"

#include <unordered_map>

#include "yaml/reader.hpp"

namespace relctl {
namespace {

using FirstReleases = std::unordered_map<std::string, Version>;

FirstReleases first_releases(const YamlNode& by_release) {
    FirstReleases releases;
    for (const YamlNode& release : by_release.keys) {
        const Version version = Version::parse(release.text).value();
        for (std::string& symbol : split(by_release.find(release.text)->text))
            releases[std::move(symbol)] = version;
    }
    return releases;
}

std::optional<Version> release_in(const FirstReleases& releases, const std::string& symbol) {
    const auto found = releases.find(symbol);
    return found == releases.end() ? std::nullopt : std::optional(found->second);
}

struct PythonSymbols {
    Strings pythons;
    std::unordered_map<std::string, std::uint64_t> exported;  // A bit for each of those Pythons.
    FirstReleases stable;
};

const PythonSymbols& python_symbols() {
    static const PythonSymbols table = [] {
        const YamlNode policy = embedded_yaml("policies/python.yaml");
        PythonSymbols symbols{.stable = first_releases(*policy.find("stable"))};
        Reader reader;
        for (const YamlNode* row : Reader::items(policy.find("exports"))) {
            const std::uint64_t this_and_later = UINT64_MAX << symbols.pythons.size();
            for (const std::string& name : reader.words(row->find("adds")))
                symbols.exported[name] |= this_and_later;
            for (const std::string& name : reader.words(row->find("drops")))
                symbols.exported[name] &= ~this_and_later;
            symbols.pythons.push_back(row->find("python")->text);
        }
        return symbols;
    }();
    return table;
}

}  // namespace

std::optional<Version> glibc_release_with(const std::string& symbol) {
    static const FirstReleases releases =
        first_releases(*embedded_yaml("policies/glibc.yaml").find("symbols"));
    return release_in(releases, symbol);
}

bool is_python_symbol(const std::string& symbol) {
    return symbol.starts_with("Py") || symbol.starts_with("_Py") || symbol.starts_with("PY_");
}

const Strings& known_pythons() { return python_symbols().pythons; }

bool python_has(const std::string& python, const std::string& symbol) {
    const PythonSymbols& table = python_symbols();
    const auto found = table.exported.find(symbol);
    const auto row = std::ranges::find(table.pythons, python) - table.pythons.begin();
    return found != table.exported.end() && ((found->second >> row) & 1U) != 0;
}

std::optional<Version> stable_python_with(const std::string& symbol) {
    return release_in(python_symbols().stable, symbol);
}

}  // namespace relctl
