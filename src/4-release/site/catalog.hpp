#pragma once

#include "base/json.hpp"
#include "rules/judge.hpp"

namespace relctl {

// What a site has published. Every page is made from this alone, so no file is read twice.

constexpr const char* plain_label = "simple";  // The index of the files that have no local version.

// Whom a wheel serves, or one build of a merged wheel.
struct PublishedBuild {
    Strings pythons;  // Those that it installs under. Empty for an sdist.
    Strings cudas;
    std::string torch;                   // Its requirement, such as "==2.11.*".
    std::map<std::string, int> drivers;  // The oldest for each GPU that it serves, by its id; 0 for AMD's.
    bool has_kernels = false;
};

struct PublishedFile : PublishedBuild {
    std::string name;
    std::string project;  // As in an address: "my-project".
    std::string version;
    std::string sha256;
    std::string base_url;         // Empty for a file that lies beside its page.
    std::string metadata_sha256;  // Empty where no metadata file is served.
    std::string requires_python;
    std::string platform;                // "x86_64" on Linux, "any", or another system's tag.
    std::vector<PublishedBuild> builds;  // Of a merged wheel. The catalog has them for no other.
    Json variant;                        // Its variant.json, or null.
    std::string upload_time;             // As 2027-01-31T12:00:00Z.
    std::optional<std::string> yanked;   // With the reason, which may be empty.
    bool is_removed = false;             // Its entry stays, so that it does not come back.
    Strings link_pages;                  // Those that list it beside its label's.

    [[nodiscard]] std::string label() const;
    [[nodiscard]] std::string folder() const { return label() + "/" + project; }
};

using Catalog = std::map<std::string, PublishedFile>;  // By name.

// All but its hashes and its place. The verdict is one that passed.
PublishedFile describe_for_index(const Verdict& verdict);

// For a page at the top of the site.
bool is_link_page_name(const std::string& name);

std::string catalog_text(const Catalog& catalog);
Catalog parse_catalog(std::string_view text);  // Throws Malformed.

}  // namespace relctl
