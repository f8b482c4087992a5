#include "gpu/target.hpp"

#include <array>
#include <fmt/format.h>

#include "base/lists.hpp"

namespace relctl {
namespace {

constexpr std::array<std::string_view, 3> prefixes{"sm_", "compute_", "lto_"};
constexpr std::array<std::string_view, 3> suffixes{"", "f", "a"};

}  // namespace

std::optional<Arch> Arch::parse(std::string_view text) {
    Arch arch;
    if (text.ends_with('a') || text.ends_with('f')) {
        arch.suffix = text.ends_with('a') ? ArchSuffix::exact : ArchSuffix::family;
        text.remove_suffix(1);
    }
    std::string number(text);
    if (number.size() >= 3 && number[number.size() - 2] == '.') number.erase(number.size() - 2, 1);
    if (!consists_of(number, digits) || number.size() < 2 || number.size() > 3 || number[0] == '0') {
        return std::nullopt;
    }
    arch.number = std::stoi(number);
    return arch;
}

std::string Arch::text() const {
    return fmt::format("{}{}", number, suffixes.at(static_cast<std::size_t>(suffix)));
}

std::string Arch::dotted() const {
    return capability_text(number).append(suffixes.at(static_cast<std::size_t>(suffix)));
}

std::optional<Target> Target::parse(std::string_view text) {
    for (const CodeKind kind : {CodeKind::cubin, CodeKind::ptx, CodeKind::lto}) {
        const std::string_view prefix = prefixes.at(static_cast<std::size_t>(kind));
        if (!text.starts_with(prefix) || text.contains('.')) continue;
        if (const auto arch = Arch::parse(text.substr(prefix.size()))) {
            return Target{.kind = kind, .arch = *arch};
        }
    }
    return std::nullopt;
}

std::string Target::text() const {
    if (kind == CodeKind::hip) return id;
    return std::string(prefixes.at(static_cast<std::size_t>(kind))) + arch.text();
}

Strings target_names(const std::vector<Target>& targets) {
    return map_each(targets, [](const Target& target) { return target.text(); });
}

std::string capability_text(int capability) { return fmt::format("{}.{}", capability / 10, capability % 10); }

bool is_amd_processor(const std::string& text) {
    return matches_any({"gfx[6-9][0-9][0-9a-f]", "gfx[1-5][0-9][0-9][0-9a-f]"}, text);
}

}  // namespace relctl
