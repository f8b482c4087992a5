#include "base/embedded.hpp"

#include "base/paths.hpp"

namespace relctl {

fs::path write_embedded(const std::string& name, const fs::path& folder) {
    fs::path path = folder / base_name(name);
    write_file(path, embedded_files().at(name));
    return path;
}

}  // namespace relctl
