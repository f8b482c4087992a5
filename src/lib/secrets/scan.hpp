#pragma once

#include "base/files.hpp"
#include "secrets/secrets.hpp"

namespace relctl {

// Where a file holds a secret: "demo/config.py in demo.whl holds the value of API_TOKEN". It looks
// inside wheels, tar files and compressed GPU code too. `name` is what to call the file.
std::optional<std::string> find_secret(const fs::path& file, const std::string& name, const Secrets& secrets);

// Throws if the file holds one. Call it before the file is stored anywhere.
void refuse_secrets(const fs::path& file, const std::string& name, const Secrets& secrets);

// For a scratch folder that is to be kept: hides the secrets in its logs, and removes every other file
// that holds one.
void scrub(const fs::path& folder, const Secrets& secrets);

}  // namespace relctl
