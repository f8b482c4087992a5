#include "lock/lock.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/markup.hpp"
#include "base/progress.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackageRequest, kind, platform, asks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LockedName, core, cell, label, split)

namespace {

constexpr unsigned lock_format = 1;

// Pins become arguments, and lines of a requirements file.
void require_sound_pin(const std::string& pin, const Strings& hashes) {
    const bool has_hashes = std::ranges::all_of(hashes, is_sha256);
    if (!has_hashes || !is_word(pin.substr(0, 1), "_") || has_control_character(pin))
        throw Malformed(fmt::format("its entry for `{}` is damaged", pin));
}

std::size_t asks_in_common(const PackageRequest& one, const PackageRequest& other) {
    return static_cast<std::size_t>(std::ranges::count_if(
        one.asks, [&](const std::string& ask) { return std::ranges::contains(other.asks, ask); }));
}

}  // namespace

const Pins* Lock::find(const PackageRequest& request) const {
    const auto found = sets.find(request);
    return found != sets.end() ? &found->second : nullptr;
}

std::map<std::string, std::string> Lock::preferences_for(const PackageRequest& request) const {
    std::vector<const PackageSets::value_type*> similar;
    for (const auto& set : sets) {
        const bool fits = request.kind == "python" || set.first.platform == request.platform;
        if (set.first.kind == request.kind && fits) similar.push_back(&set);
    }
    std::ranges::stable_sort(similar, std::greater(), [&](const auto* set) {
        return std::pair(set->first.platform == request.platform, asks_in_common(set->first, request));
    });
    std::map<std::string, std::string> pins;
    for (const auto* set : similar) {
        for (const auto& [pin, hashes] : set->second) pins.emplace(name_of_pin(pin), pin);
    }
    return pins;
}

PackageSets Lock::extensions_of(const PackageRequest& request) const {
    PackageSets found = sets;
    std::erase_if(found, [&](const auto& set) {
        const PackageRequest& other = set.first;
        const bool has_torch_alike = std::ranges::all_of(other.asks, [&](const std::string& ask) {
            return !ask.starts_with("torch==") || std::ranges::contains(request.asks, ask);
        });
        return other.kind != request.kind || other.platform != request.platform || !has_torch_alike ||
               asks_in_common(request, other) < request.asks.size();
    });
    return found;
}

void Lock::warn_of_lack(const PackageRequest& request) const {
    if (file.empty()) return;
    warn(fmt::format("{} lacks {} for {}, so that may get newer versions: run `relctl lock`", file,
                     request.kind == "conda" ? "a builder" : hide_addresses(join_some(request.asks, 5)),
                     request.platform));
}

std::string name_of_pin(const std::string& pin) { return pin.substr(0, pin.find_first_of("= @")); }

Strings pin_texts(const Pins& pins) {
    return map_each(pins, [](const auto& pin) { return pin.first; });
}

Strings replaced_pins(const PackageSets& then, const PackageSets& now) {
    Strings pins;
    for (const auto& [request, old] : then) {
        if (!now.contains(request)) continue;
        for (const auto& [pin, hashes] : now.at(request)) {
            const bool is_other_image = request.kind == "image" && old.contains(pin) && old.at(pin) != hashes;
            if (!old.contains(pin) || is_other_image) pins.push_back(pin);
        }
    }
    sort_unique(pins);
    return pins;
}

Json lock_document(const Lock& lock) {
    Json sets = Json::array();
    Pins all;
    for (const auto& [request, pins] : lock.sets) {
        sets.emplace_back(request)["packages"] = pin_texts(pins);
        for (const auto& [pin, hashes] : pins) append(all[pin], hashes);
    }
    for (auto& [pin, hashes] : all) sort_unique(hashes);
    return {{"format", lock_format}, {"names", lock.names}, {"sets", sets}, {"sha256", all}};
}

Lock parse_lock(const Json& document) {
    require_format(document, lock_format);
    try {
        Lock lock{.names = document.at("names").get<std::vector<LockedName>>()};
        const auto hashes = document.at("sha256").get<Pins>();
        for (const auto& [pin, each] : hashes) require_sound_pin(pin, each);
        for (const Json& set : document.at("sets").get<std::vector<Json>>()) {
            const auto request = set.get<PackageRequest>();
            Pins& pins = lock.sets[request];
            for (const std::string& pin : set.at("packages").get<Strings>()) {
                if (!hashes.contains(pin) || (request.kind != "python" && hashes.at(pin).empty()))
                    throw Malformed(fmt::format("it has no hash for `{}`", pin));
                pins[pin] = hashes.at(pin);
            }
            if (pins.empty() && !request.asks.empty() && request.kind != "python")
                throw Malformed("one of its sets is empty");
        }
        return lock;
    } catch (const Json::exception& error) {
        throw Malformed(split_once(error.what(), "] ").second);
    }
}

std::string lock_text(const Lock& lock) {
    const Json document = lock_document(lock);
    Strings hashes;
    for (const auto& [pin, each] : document["sha256"].items())
        hashes.push_back(Json(pin).dump() + ": " + each.dump());
    const Strings names = map_each(document["names"], [](const Json& name) { return name.dump(); });
    return fmt::format(
        "{{\n\"format\": {},\n\"names\": [\n{}\n],\n\"sets\": {},\n\"sha256\": {{\n{}\n}}\n}}\n", lock_format,
        join(names, ",\n"), document["sets"].dump(1), join(hashes, ",\n"));
}

}  // namespace relctl
