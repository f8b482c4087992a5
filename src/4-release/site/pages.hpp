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

}  // namespace relctl
