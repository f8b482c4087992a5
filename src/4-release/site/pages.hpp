#pragma once

#include "site/catalog.hpp"

namespace relctl {

// In the head of every page that relctl writes. It replaces no other.
constexpr const char* page_mark = R"(<meta name="generator" content="relctl">)";

struct Page {
    std::string path;
    std::string text;
};

// Each comes before any that links to it. Throws Malformed if variants contradict each other.
std::vector<Page> pages_of(const Catalog& catalog);

// The paths of those that have it, but for the front page.
Strings pages_that_list(const PublishedFile& file);

}  // namespace relctl
