#pragma once

#include "base/process.hpp"
#include "base/version.hpp"

namespace relctl {

// Where torch comes from, if not from the user's usual index.
struct TorchSource {
    std::optional<std::string> index;
    std::optional<Version> cuda_on_own_index;  // On PyTorch's, whose address uv knows.
    bool is_for_cpu = false;                   // On that one too.
    std::string title;                         // Stands for `index` in a lock, which holds no address.
};

// Where packages are looked for, beside what the user's configuration says.
struct PackageSources {
    Strings find_links;
    TorchSource torch;
    bool is_only_pypi = false;  // Then the configuration's further indexes and constraints do not count.
};

// `uv pip ACTION`, with the user's index configuration and relctl's store of packages. It starts in
// `scratch`.
Command uv_command(const fs::path& uv, const std::string& action, const fs::path& python,
                   const PackageSources& sources, const fs::path& scratch);

// Has uv trust this machine's certificates, unless others are named.
void add_certificates(Environment& variables);

// Runs uv or pip, and shows the progress of fetching `what`. Addresses are hidden in what it says of errors.
Outcome run_installer(Command command, const std::string& what, const fs::path& scratch);

// Installers write the path of the Python that they ran for, which a container does not have.
void make_scripts_portable(const fs::path& bin);

}  // namespace relctl
