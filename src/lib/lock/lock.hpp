#pragma once

#include <map>
#include <optional>

#include "base/json.hpp"
#include "base/text.hpp"

namespace relctl {

// What a build asks of an index or a registry.
struct PackageRequest {
    std::string kind;      // "conda", "python" or "image"
    std::string platform;  // "linux-64", or "3.12 x86_64" and whatever tells its torch from another
    Strings asks;

    auto operator<=>(const PackageRequest&) const = default;
};

// The answer: each package, as "gxx=14.4.0=h1_7" or "setuptools==80.1", with the SHA-256 of its files.
using Pins = std::map<std::string, Strings>;
using PackageSets = std::map<PackageRequest, Pins>;

// What a cell's wheels are called.
struct LockedName {
    std::string core;
    std::map<std::string, std::string> cell;  // But for the axes that a wheel's tags say.
    std::string label;
    std::string split;  // As `wheel.split`. Empty where there is no label.

    auto operator<=>(const LockedName&) const = default;
};

// release.lock. Manifests and build.json hold the same document.
struct Lock {
    PackageSets sets;
    std::vector<LockedName> names;
    std::string file;  // For messages. Empty while it is being written, when it may well lack a set.

    [[nodiscard]] const Pins* find(const PackageRequest& request) const;

    // For a request that it lacks: the pin of each package, by its name, from the most similar set that has
    // one.
    [[nodiscard]] std::map<std::string, std::string> preferences_for(const PackageRequest& request) const;

    // The sets that ask for the same and more, as when a backend adds requirements of its own.
    [[nodiscard]] PackageSets extensions_of(const PackageRequest& request) const;

    void warn_of_lack(const PackageRequest& request) const;
};

std::string name_of_pin(const std::string& pin);
Strings pin_texts(const Pins& pins);

// The pins that `now` has in place of those of `then`, for the same requests.
Strings replaced_pins(const PackageSets& then, const PackageSets& now);

Json lock_document(const Lock& lock);
Lock parse_lock(const Json& document);  // Throws Malformed.

// A line for each package, so that a change is easy to review.
std::string lock_text(const Lock& lock);

}  // namespace relctl
