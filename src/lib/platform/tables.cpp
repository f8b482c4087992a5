#include "platform/tables.hpp"

#include "yaml/reader.hpp"

namespace relctl {
namespace {

// A key may name several things at once: "i686 x86_64".
std::map<std::string, Strings> words_by_key(Reader& reader, const YamlNode* node) {
    std::map<std::string, Strings> result;
    for (std::size_t i = 0; node != nullptr && i < node->keys.size(); ++i) {
        for (const std::string& key : split(node->keys[i].text)) result[key] = reader.words(&node->items[i]);
    }
    return result;
}

PlatformTables load_tables() {
    PlatformTables tables;
    Reader reader;

    const YamlNode platforms = embedded_yaml("policies/platforms.yaml");
    tables.symbol_families = reader.texts(platforms.find("families"));
    for (const Libc libc : {Libc::glibc, Libc::musl}) {
        for (const YamlNode* row :
             Reader::items(platforms.find(libc == Libc::glibc ? "manylinux" : "musllinux"))) {
            tables.levels.push_back({.libc = libc,
                                     .level = reader.version(row->find("level")).value_or(Version{}),
                                     .alias = reader.text(row->find("alias")).value_or(""),
                                     .libraries = reader.words(row->find("libraries")),
                                     .forbidden = words_by_key(reader, row->find("forbidden")),
                                     .lifted = words_by_key(reader, row->find("lifted")),
                                     .versions = words_by_key(reader, row->find("versions"))});
        }
    }

    const YamlNode libraries = embedded_yaml("policies/libraries.yaml");
    tables.driver_libraries = reader.texts(libraries.find("driver"));
    tables.runtime_libraries = reader.texts(libraries.find("runtimes"));
    tables.rocm_libraries = reader.texts(libraries.find("rocm"));
    tables.torch_libraries = reader.texts(libraries.find("torch"));
    for (const YamlNode* row : Reader::items(libraries.find("toolkit"))) {
        tables.toolkit_libraries.push_back(
            {.names = reader.texts(row->find("names")), .folders = reader.texts(row->find("folders"))});
    }
    tables.torch_namespaces = reader.texts(libraries.find("torch_namespaces"));
    tables.symbols = words_by_key(reader, libraries.find("symbols"));
    tables.provided_headers = reader.texts(libraries.find("provided_headers"));
    tables.retired = reader.texts(libraries.find("retired"));
    for (const YamlNode* row : Reader::items(libraries.find("companions")))
        tables.companions[reader.text(row->find("of")).value_or("")] = reader.texts(row->find("opens"));
    reader.throw_if_any();
    return tables;
}

}  // namespace

const PlatformTables& platform_tables() {
    static const PlatformTables tables = load_tables();
    return tables;
}

Supplier supplier_of(const std::string& library) {
    const PlatformTables& tables = platform_tables();
    if (matches_any(tables.driver_libraries, library)) return Supplier::driver;
    if (matches_any(tables.torch_libraries, library)) return Supplier::torch;
    if (matches_any(tables.rocm_libraries, library)) return Supplier::rocm;
    const auto names_it = [&](const ToolkitLibrary& row) { return matches_any(row.names, library); };
    return std::ranges::any_of(tables.toolkit_libraries, names_it) ? Supplier::toolkit : Supplier::unknown;
}

Strings nvidia_folders(const std::string& library) {
    Strings folders;
    for (const ToolkitLibrary& row : platform_tables().toolkit_libraries) {
        if (!matches_any(row.names, library)) continue;
        for (const std::string& folder : row.folders) folders.push_back("nvidia/" + folder);
    }
    return folders;
}

Strings companions_of(const std::string& library) {
    for (const auto& [glob, companions] : platform_tables().companions) {
        if (matches_glob(glob, library)) return companions;
    }
    return {};
}

}  // namespace relctl
