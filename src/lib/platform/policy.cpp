#include "platform/policy.hpp"

#include <fmt/format.h>
#include <mutex>
#include <regex>

#include "base/error.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

std::vector<Policy> add_up_levels(Libc libc, const std::string& machine) {
    std::vector<Policy> policies;
    Policy policy{.platform = {.libc = libc, .machine = machine}};
    for (const PlatformLevel& level : platform_tables().levels) {
        if (level.libc != libc) continue;
        policy.platform.level = level.level;
        policy.libraries.insert(level.libraries.begin(), level.libraries.end());
        for (const auto& [library, symbols] : level.forbidden) {
            policy.forbidden[library].insert(symbols.begin(), symbols.end());
        }
        for (const auto& [library, symbols] : level.lifted) {
            for (const std::string& symbol : symbols) policy.forbidden[library].erase(symbol);
        }
        const auto added = level.versions.find(machine);
        if (added == level.versions.end()) continue;
        policy.versions.insert(added->second.begin(), added->second.end());
        policies.push_back(policy);
    }
    return policies;
}

}  // namespace

std::optional<Platform> Platform::parse(std::string_view text) {
    for (const PlatformLevel& level : platform_tables().levels) {
        const auto [alias, machine] = split_once(text, "_");
        if (!alias.empty() && alias == level.alias) return Platform{.level = level.level, .machine = machine};
    }
    const Strings parts = split(text, "_");
    if (parts.size() < 3 || (parts[0] != "manylinux" && parts[0] != "musllinux")) return std::nullopt;
    const std::optional<Version> level = Version::parse(parts[1] + "." + parts[2]);
    if (!level) return std::nullopt;
    return Platform{.libc = parts[0] == "manylinux" ? Libc::glibc : Libc::musl,
                    .level = *level,
                    .machine = join({parts.begin() + 3, parts.end()}, "_")};
}

std::string Platform::policy() const {
    return fmt::format("{}_{}_{}", libc == Libc::glibc ? "manylinux" : "musllinux", level.part(0),
                       level.part(1));
}

Platform parse_policy(std::string_view text) {
    const std::optional<Platform> platform = Platform::parse(lower(text));
    Strings known;
    for (const PlatformLevel& level : platform_tables().levels) {
        known.push_back(Platform{.libc = level.libc, .level = level.level}.policy());
        if (!platform || platform->policy() != known.back()) continue;
        if (platform->machine.empty() || level.versions.contains(platform->machine)) return *platform;
        require_known_machine(platform->machine);
        throw Malformed(
            fmt::format("{} does not exist for the processor `{}`", known.back(), platform->machine));
    }
    throw Malformed(fmt::format("`{}` is not a known policy: {}", text, suggest(text, known)));
}

void require_known_machine(const std::string& machine) {
    Strings known;
    for (const PlatformLevel& level : platform_tables().levels) {
        for (const auto& [name, versions] : level.versions) known.push_back(name);
    }
    if (std::ranges::contains(known, machine)) return;
    sort_unique(known);
    const std::map<std::string, std::string> other_names{
        {"arm64", "aarch64"}, {"amd64", "x86_64"}, {"x64", "x86_64"}};
    throw Malformed(
        fmt::format("`{}` is not a processor as wheels name it: {}", machine,
                    suggest(other_names.contains(machine) ? other_names.at(machine) : machine, known)));
}

std::optional<std::string> linux_machine(std::string_view tag) {
    if (tag.starts_with("linux_")) return std::string(tag.substr(6));
    const std::optional<Platform> platform = Platform::parse(tag);
    return platform ? std::optional(platform->machine) : std::nullopt;
}

bool pypi_accepts_platform(const std::string& tag) {
    if (const std::optional<Platform> platform = Platform::parse(tag)) {
        const bool is_alias = !tag.starts_with(platform->policy());
        if (is_alias) return policy_of(*platform).has_value();
        return std::ranges::contains(
                   Strings{"x86_64", "i686", "aarch64", "armv7l", "ppc64le", "s390x", "riscv64"},
                   platform->machine) ||
               (platform->machine == "ppc64" && platform->libc == Libc::glibc);
    }
    static const std::regex others(
        R"(any|win32|win_(amd64|arm64|ia64)|linux_armv[67]l|pyemscripten_\d+_\d+_wasm32|)"
        R"(macosx_(10_\d+|[1-9]\d_0)_(ppc|ppc64|i386|x86_64|arm64|intel|fat|fat3|fat64|universal2?)|)"
        R"(ios_\d+_\d+_(arm64|x86_64)_iphone(os|simulator)|android_\d+_(armeabi_v7a|arm64_v8a|x86|x86_64))");
    return std::regex_match(tag, others);
}

bool Policy::allows_library(const std::string& name) const {
    return libraries.contains(name) || is_dynamic_loader(name) ||
           (platform.libc == Libc::musl && name.starts_with("libc.musl-"));
}

bool Policy::allows_version(const std::string& version) const {
    const auto [family, number] = split_symbol_version(version);
    // musl has no symbol versions, so only a need for glibc's own tells against it.
    if (platform.libc == Libc::musl) return family != "GLIBC" || number == Version{{2, 0}};
    return versions.contains(version) || !std::ranges::contains(platform_tables().symbol_families, family);
}

const std::vector<Policy>& policies_for(Libc libc, const std::string& machine) {
    static std::mutex mutex;
    static std::map<std::pair<Libc, std::string>, std::vector<Policy>> known;
    const std::scoped_lock lock(mutex);
    const auto [place, is_new] = known.try_emplace({libc, machine});
    if (is_new) place->second = add_up_levels(libc, machine);
    return place->second;
}

std::optional<Policy> policy_of(const Platform& platform) {
    const std::vector<Policy>& policies = policies_for(platform.libc, platform.machine);
    const auto later = std::ranges::upper_bound(policies, platform.level, {},
                                                [](const Policy& policy) { return policy.platform.level; });
    if (later == policies.begin()) return std::nullopt;
    Policy found = *std::prev(later);
    for (int minor = found.platform.level.part(1) + 1; minor <= std::min(platform.level.part(1), 99);
         ++minor) {
        found.versions.insert(fmt::format("GLIBC_2.{}", minor));
    }
    found.platform = platform;
    return found;
}

std::pair<std::string, Version> split_symbol_version(const std::string& version) {
    const auto [family, number] = split_once(version, "_");
    return {family, Version::parse(number).value_or(Version{})};
}

bool is_dynamic_loader(std::string_view library) {
    return library.starts_with("ld-linux") || library.starts_with("ld64.so.") ||
           library.starts_with("ld-musl-");
}

}  // namespace relctl
