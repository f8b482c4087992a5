#pragma once

#include "base/files.hpp"

namespace relctl {

// How relctl knows what it wrote among a user's files. It replaces only that, and never takes it for
// a source.

constexpr const char* build_info_name = "build.json";
constexpr const char* manifest_name = "manifest.json";

// The files of a core's folder that its record lists, the record too. Nothing if it has no record.
std::optional<Strings> files_of_core(const fs::path& folder);

bool is_manifest(const fs::path& file);

constexpr const char* site_catalog_name = "relctl-index.json";

// A file of saved stages starts with this, then its format's number and a line break.
constexpr std::string_view saved_stages_mark = "relctl saved stages, format ";

bool is_saved_stages(const fs::path& file);

// `--in-place` lists each of its copies in a .gitignore, under a heading.
void mark_as_placed(const fs::path& folder, const Strings& names);

// The names in the folder that are marked so.
Strings placed_in(const fs::path& folder);

}  // namespace relctl
