#pragma once

#include "base/files.hpp"
#include "config/tables.hpp"

namespace relctl {

// The built-in builder: a root file system made from the definition in containers/.

struct BuilderRequest {
    Version cuda;        // Empty for none.
    int newest_gcc = 0;  // That the toolkit accepts. 0 for no limit.
    bool clang = false;
    std::string python;
    Strings packages;
};

struct Builder {
    fs::path root;
    std::string identity;  // Changes with any installed package, and with the definition.
    std::string title;
};

constexpr const char* builder_prefix = "/opt/builder";
constexpr const char* default_python = "3.12";

// Made on first use, and cached.
Builder obtain_builder(const BuilderRequest& request);

}  // namespace relctl
