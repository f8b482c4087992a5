#pragma once

#include <optional>
#include <set>

#include "platform/tables.hpp"

namespace relctl {

// A manylinux or musllinux level, with its processor if one was named.
struct Platform {
    Libc libc = Libc::glibc;
    Version level;
    std::string machine;

    // manylinux_2_28, manylinux_2_28_x86_64, manylinux2014_aarch64, musllinux_1_2_x86_64.
    static std::optional<Platform> parse(std::string_view text);
    [[nodiscard]] std::string policy() const;  // manylinux_2_28
    [[nodiscard]] std::string tag() const { return policy() + "_" + machine; }
};

// Like Platform::parse, but throws Malformed unless the tables have the level.
Platform parse_policy(std::string_view text);

// Throws Malformed unless some level exists for a processor of this name.
void require_known_machine(const std::string& machine);

// The processor of any Linux tag, linux_x86_64 too.
std::optional<std::string> linux_machine(std::string_view tag);

bool pypi_accepts_platform(const std::string& tag);

// All that one level allows on one processor.
struct Policy {
    Platform platform;
    std::set<std::string> libraries;
    std::set<std::string> versions;
    std::map<std::string, std::set<std::string>> forbidden;

    [[nodiscard]] bool allows_library(const std::string& name) const;
    [[nodiscard]] bool allows_version(const std::string& version) const;
};

// The levels that the tables have for this processor, oldest first.
const std::vector<Policy>& policies_for(Libc libc, const std::string& machine);

// For a level that the tables lack, the one before it with glibc's own versions added.
std::optional<Policy> policy_of(const Platform& platform);

// "GLIBCXX_3.4.30" as its family and its number, which is empty for a name like GLIBC_PRIVATE.
std::pair<std::string, Version> split_symbol_version(const std::string& version);

bool is_dynamic_loader(std::string_view library);

}  // namespace relctl
